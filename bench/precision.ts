/** How far int8 log perplexities lie from fp32's, on real prompts: `node bench/precision.ts DATA`. */
import { wholePassage } from "../src/core/documents.ts";
import { at } from "../src/core/lists.ts";
import { mean } from "../src/core/numbers.ts";
import { ALPHA, perplexityMeter } from "../src/gain/signal.ts";
import { GENERATOR, HUB } from "../src/models/catalogue.ts";
import { openDecoder } from "../src/models/onnx-decoder.ts";
import { nodeSessions } from "../src/models/ort-node.ts";
import { prepare } from "../src/models/prepare.ts";
import { MODEL_CACHE } from "../src/node/paths.ts";
import { diskFiles } from "../src/storage/disk-files.ts";
import { dataFolder, openSet } from "./sets.ts";

const [QUESTIONS, PASSAGES] = [15, 4];

const files = diskFiles(MODEL_CACHE);
const prepared = await prepare(files, HUB, { kind: "generator", model: GENERATOR, precision: "fp32" });
const exact = await openDecoder(files, prepared, nodeSessions(MODEL_CACHE, 1));
const { engine, rows } = await openSet(dataFolder(process.argv[2]), "hotpotqa", "dev", { threads: 1 });
const errors: number[] = [];
for (const { question, answers } of rows.slice(0, QUESTIONS)) {
  const evidence = (await engine.search(question, { top: PASSAGES })).map(({ passage }) => [wholePassage(passage)]);
  const { answerTokens, tokensWithout, measured } = await engine.measure(
    { question, answer: at(answers, 0) },
    evidence,
  );
  const meter = await perplexityMeter(exact, tokensWithout, [answerTokens], [ALPHA]);
  const truths = (await meter(measured.map(({ tokens }) => tokens))).flat();
  errors.push(...measured.map(({ perplexity }, i) => Math.abs(Math.log(perplexity / at(truths, i)))));
}
console.log(
  `${errors.length} passages: mean error ${mean(errors).toFixed(3)}, largest ${Math.max(...errors).toFixed(3)}`,
);
