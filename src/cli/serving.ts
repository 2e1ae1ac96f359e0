import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { GainfulError, messageOf } from "../core/errors.ts";
import { MODEL_CACHE, packageFolder } from "../node/paths.ts";
import { siteHeaders } from "../site/headers.ts";
import { type CommonOptions, command } from "./options.ts";
import { print, warn } from "./output.ts";

/** A browser keeps documents by the site's address, so the port must not change from run to run. */
const PORT = 4747;
const MODELS = "/models";

function port(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("Give a number up to 65535.");
  return Number(text);
}

async function serve(options: CommonOptions & { port: number; open: boolean }): Promise<void> {
  const { default: sirv } = await import("sirv");
  const folder = join(packageFolder("gainful"), "dist/app");
  const [app, models] = [sirv(folder, { dev: true }), sirv(MODEL_CACHE, { dev: true })];
  const server = createServer((request, response) => {
    // Another site can point its own name at this address, and would then be let in as the same origin.
    if (!/^(?:localhost|127\.0\.0\.1)(?::\d+)?$/.test(request.headers.host ?? "")) return response.writeHead(403).end();
    response.setHeaders(new Map(Object.entries(siteHeaders())));
    if (!request.url?.startsWith(`${MODELS}/`)) return app(request, response);
    request.url = request.url.slice(MODELS.length);
    models(request, response);
  });
  await once(server.listen(options.port, "127.0.0.1"), "listening").catch((cause: unknown) => {
    const remedy = "If Gainful is running already, use that. Otherwise give --port";
    throw new GainfulError("busy", `Could not use port ${options.port} (${messageOf(cause)}). ${remedy}.`, cause);
  });
  const url = `http://localhost:${(server.address() as AddressInfo).port}/`;
  print(options.json, { url }, `Gainful is at ${url} for this machine only. Ctrl-C stops it.`);
  if (!options.open || !process.stdout.isTTY) return;
  const { default: open } = await import("open");
  await open(url).catch(() => warn("No browser could be started. Open that address yourself."));
}

export function servingCommand(program: Command): void {
  command(program, "serve", "open the app, on loopback; its documents are the browser's, and not the store's")
    .option("--port <n>", "the port, or 0 for any that is free", port, PORT)
    .option("--no-open", "do not start a browser")
    .action(serve);
}
