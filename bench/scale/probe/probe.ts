/** The app's engine on a page's own thread, where its calls can be timed and its memory read. It shares the app's storage. */
import { type Engine, open } from "../../../src/browser/index.ts";
import { at } from "../../../src/core/lists.ts";
import { percentile, timedEach } from "../timing.ts";

let engine: Engine;

const probe = {
  async open(name: string) {
    engine = await open({ collection: name, models: [], gpu: false });
    if (engine.collection.unembedded()) throw new Error("Some passages have no vectors");
    engine.searchKeywords("first");
  },

  async search(questions: string[]) {
    const vectors = await (await engine.models.embedder()).embed(questions);
    const alone = await timedEach([...questions.entries()], ([i, question]) =>
      engine.collection.index().search(question, 10, at(vectors, i)),
    );
    const whole = await timedEach(questions, (question) => engine.search(question, { top: 10 }));
    return {
      indexMs: percentile(alone, 50),
      searchMs: percentile(whole, 50),
      searchMs95: percentile(whole, 95),
    };
  },

  /** The search after a change is counted with it, because some of the index's work waits until then. */
  async change(files: { name: string; text: string }[]) {
    const searching = (change: Promise<unknown>) => change.then(() => engine.searchKeywords("first"));
    const adding = await timedEach(files, ({ name, text }) =>
      searching(engine.add([{ name, content: new Blob([text]) }])),
    );
    const removing = await timedEach(files, ({ name }) => searching(engine.remove(name)));
    return { addMs: percentile(adding, 50), removeMs: percentile(removing, 50) };
  },
};

declare global {
  var scaleProbe: typeof probe;
}
globalThis.scaleProbe = probe;
