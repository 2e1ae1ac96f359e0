/** The three axes, by models that the reward does not use. */
import { join } from "node:path";
import { Memo } from "../../src/collection/memo.ts";
import { at } from "../../src/core/lists.ts";
import { logSumExp, mean, softmax } from "../../src/core/numbers.ts";
import { sentences } from "../../src/core/sentences.ts";
import { HUB } from "../../src/models/catalogue.ts";
import { openEncoder } from "../../src/models/onnx-encoder.ts";
import { nodeSessions } from "../../src/models/ort-node.ts";
import { prepare, readPrepared } from "../../src/models/prepare.ts";
import { CHECKING_RECIPES } from "../../src/models/recipes.ts";
import { Tokenizer } from "../../src/models/tokenizer.ts";
import { findGenerator } from "../../src/node/find-generator.ts";
import { nodeModels } from "../../src/node/models.ts";
import { modelFiles as files, MODEL_CACHE } from "../../src/node/paths.ts";
import { openFolderStore } from "../../src/storage/folder-store.ts";
import { FOLDER, THREADS, type Written } from "./data.ts";

const ENTAILMENT = 2;

const models = nodeModels({ threads: THREADS });
const memo = new Memo(await openFolderStore(join(FOLDER, "verdicts")), async () => true);
const { model } = await findGenerator(files, "FacebookAI/roberta-large-mnli", HUB);
const prepared = await prepare(files, HUB, { kind: "reranker", model, precision: "rotated-int8", packed: false });
const encoder = await openEncoder(prepared, nodeSessions(MODEL_CACHE, THREADS));
// Its own tokenizer's settings name no special tokens. The reward's judge has the same vocabulary.
const alike = await prepare(files, HUB, CHECKING_RECIPES.judge);
const tokenizer = await Tokenizer.read((name) => readPrepared(files, alike, name));

async function once(axis: string, context: string, text: string, judge: () => Promise<number>): Promise<number> {
  const item = { scope: [axis, context], content: text, documents: [] };
  return at(await memo.values([item], async () => [await judge()]), 0);
}

export const AXES: Record<string, (text: string, written: Written) => Promise<number>> = {
  /** The share of sentences that RoBERTa-large finds entailed by the evidence. */
  async "grounding, %"(text, { evidence }) {
    const verdicts: number[] = [];
    for (const { start, end } of sentences(text)) {
      const claim = text.slice(start, end);
      const entailed = await once("grounding", evidence, claim, async () => {
        const logits = at(await encoder(["relevance"], [tokenizer.pair(512, evidence, claim, 3 / 4)]), 0);
        return at(softmax([...logits]), ENTAILMENT);
      });
      verdicts.push(Number(entailed > 0.5));
    }
    return 100 * (mean(verdicts) || 0);
  },
  /** Fluency stands in for it: the mean log-probability of a token, as the 360M model's reply to the bare question. */
  "composition, nats": (text, { question }) =>
    once("composition", question, text, async () => {
      const generator = await models.generator();
      const reply = generator.tokenize(text || ".");
      const tokens = [...generator.prompt([{ role: "user", content: question }]), ...reply.slice(0, -1)];
      const rows = await generator.logits(tokens, reply.length);
      return mean(rows.map((row, i) => at(row, at(reply, i)) - logSumExp(row)));
    }),
  /** How well it answers what was asked: the MS MARCO reranker's logit. */
  "instructions, logit": (text, { question }) =>
    once("instructions", question, text, async () =>
      at(await (await models.selector()).relevance(question, [text]), 0),
    ),
};
