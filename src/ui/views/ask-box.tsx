import { computed, useSignal, useSignalEffect } from "@preact/signals";
import { counted } from "../../core/amounts.ts";
import { anticipate, ask, askAgain, chosen, inquiry, isAnswering, length, scope, stop, view } from "../state/asking.ts";
import { Segmented } from "./segmented.tsx";

const asked = computed(() => inquiry.value?.asked);

export function AskBox() {
  const draft = useSignal("");
  useSignalEffect(() => {
    if (asked.value) draft.value = asked.value;
  });
  const submit = (event: Event) => {
    event.preventDefault();
    if (draft.value.trim()) void ask(draft.value.trim());
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
    if (event.key === "Escape" && isAnswering.value) stop();
  };
  return (
    <div class="ask-box">
      <form onSubmit={submit}>
        <textarea
          aria-label="Question"
          placeholder="Ask your documents"
          rows={1}
          enterkeyhint="search"
          spellcheck={false}
          value={draft.value}
          onInput={(event) => anticipate((draft.value = event.currentTarget.value).trim())}
          onKeyDown={onKeyDown}
        />
        {isAnswering.value && draft.value.trim() === asked.value ? (
          <button key="stop" type="button" onClick={stop}>
            Stop
          </button>
        ) : (
          <button key="ask" type="submit" class="primary">
            Ask
          </button>
        )}
      </form>
      {inquiry.value && inquiry.value.question !== inquiry.value.asked && (
        <p class="muted">
          Searched for “{inquiry.value.question}”{" "}
          <button type="button" class="place-link" onClick={() => ask(asked.value!, true)}>
            Ask as typed
          </button>
        </p>
      )}
      {scope.value.length > 0 && (
        <p class="muted">
          Asking only in {scope.value.length === 1 ? scope.value[0] : counted(scope.value.length, "document")}.{" "}
          <button type="button" class="place-link" onClick={() => (chosen.value = [])}>
            Ask in all
          </button>
        </p>
      )}
      <div class="controls">
        <Segmented
          label="Choose evidence by"
          options={[
            ["relevance", "Relevance"],
            ["gain", "Gain"],
            ["both", "Side by side"],
          ]}
          value={view.value}
          onChange={(next) => (view.value = next)}
        />
        <Segmented
          label="Answer length"
          options={[
            ["auto", "Auto"],
            ["short", "Short"],
            ["long", "Long"],
          ]}
          value={length.value}
          onChange={(next) => {
            length.value = next;
            askAgain();
          }}
        />
      </div>
    </div>
  );
}
