import { titled } from "../../src/core/documents.ts";
import { at } from "../../src/core/lists.ts";
import { nodeModels } from "../../src/node/models.ts";
import { type Corpus, realCorpus } from "../scale/corpus.ts";
import { PASSAGES, raceSearch } from "./search.ts";
import { type Race, workloadOf } from "./track.ts";

async function sampleCorpus(count: number): Promise<Corpus> {
  const [{ passages, questions }, embedder] = [await workloadOf(undefined, count), await nodeModels().embedder()];
  const vectors = await embedder.embed(passages.map(titled));
  return {
    embedder,
    passages: passages.map((passage, i) => ({ ...passage, vector: at(vectors, i) })),
    questions: questions.map(({ question }) => question),
  };
}

export const search: Race = async function* ({ data, scaled }) {
  const count = Math.max(100, scaled(PASSAGES));
  const corpus = await (data ? realCorpus(data) : sampleCorpus(count));
  yield await raceSearch({ ...corpus, passages: corpus.passages.slice(0, count) });
};
