import { FORMAT_NAMES } from "../../documents/formats.ts";
import sample from "../sample.json" with { type: "json" };
import { ask } from "../state/asking.ts";
import { documents } from "../state/engine.ts";
import { addSample } from "../state/library.ts";
import { AddFiles } from "./library.tsx";

function Explainer() {
  return (
    <dl class="explainer">
      <div data-side="relevance">
        <dt>Relevance</dt>
        <dd>The usual way. The model reads the passage that looks most like your question.</dd>
      </div>
      <div data-side="gain">
        <dt>Gain</dt>
        <dd>The model reads the sentences that most help it to answer, even when they lie in two documents.</dd>
      </div>
    </dl>
  );
}

export function Welcome() {
  return (
    <section class="welcome">
      <h2>Ask your own documents.</h2>
      <p class="lead">Everything runs in this tab, and works offline. No file and no question leaves your device.</p>
      <div class="drop-zone">
        <p>Drop files or a folder here</p>
        <div class="actions">
          <AddFiles primary />
          <button type="button" onClick={addSample}>
            Load the sample
          </button>
        </div>
        <p class="muted">{FORMAT_NAMES}</p>
      </div>
      <Explainer />
    </section>
  );
}

export function Suggestions() {
  const hasSample = sample.files.every((file) => documents.value.some(({ name }) => name === file));
  return (
    <section class="suggestions">
      {hasSample && (
        <>
          <h2>The sample is the handbook of a made-up island station. Try:</h2>
          {sample.questions.map(({ question }) => (
            <button key={question} type="button" onClick={() => ask(question)}>
              {question}
            </button>
          ))}
        </>
      )}
      <Explainer />
    </section>
  );
}
