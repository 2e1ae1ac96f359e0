#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { GainfulError, hasCode } from "../core/errors.ts";
import { aligningCommand } from "./aligning.ts";
import { askingCommands } from "./asking.ts";
import { collectionCommands } from "./collections.ts";
import { documentCommands } from "./documents.ts";
import { evaluatingCommand } from "./evaluating.ts";
import { exchangingCommands } from "./exchanging.ts";
import { judgingCommands } from "./judging.ts";
import { warn } from "./output.ts";
import { servingCommand } from "./serving.ts";
import { tuningCommand } from "./tuning.ts";
import { workingCommands } from "./working.ts";

const WRONG_USAGE = 2;

const program = new Command("gainful").description(manifest.description).version(manifest.version).exitOverride();
documentCommands(program);
askingCommands(program);
judgingCommands(program);
workingCommands(program);
collectionCommands(program);
evaluatingCommand(program);
tuningCommand(program);
aligningCommand(program);
exchangingCommands(program);
servingCommand(program);

// A reader such as `head` may close the pipe once it has enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && WRONG_USAGE;
  else if (error instanceof GainfulError) {
    warn(error.message);
    process.exitCode = hasCode(error, "usage") ? WRONG_USAGE : 1;
  } else throw error;
}
