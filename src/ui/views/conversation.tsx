import { clearQuestion, earlierTurns } from "../state/asking.ts";
import {
  conversationName,
  conversations,
  deleteConversation,
  exportConversation,
  openConversation,
  turns,
} from "../state/conversation.ts";
import { AnswerBody } from "./answer-body.tsx";
import { ExportButtons } from "./export-buttons.tsx";
import { LongList } from "./long-list.tsx";

function open(name?: string): void {
  clearQuestion();
  openConversation(name);
  location.hash = "ask";
}

export function ConversationList() {
  if (!conversations.value.length) return null;
  const remove = (name: string) => {
    if (name === conversationName.value) open();
    deleteConversation(name);
  };
  return (
    <details class="conversations">
      <summary>
        Conversations <span class="muted">{conversations.value.length}</span>
      </summary>
      <ul>
        {conversations.value.map((name) => (
          <li key={name}>
            <button
              type="button"
              class="name"
              title={name}
              aria-current={name === conversationName.value}
              onClick={() => open(name)}
            >
              {name}
            </button>
            <button
              type="button"
              class="quiet"
              aria-label={`Delete the conversation ${name}`}
              onClick={() => confirm(`Delete "${name}"?`) && remove(name)}
            >
              ×
            </button>
          </li>
        ))}
      </ul>
    </details>
  );
}

/** The turns before the one on screen, the latest first. */
export function Thread() {
  if (!turns.value.length) return null;
  return (
    <section class="thread" aria-label="This conversation">
      <div class="actions">
        <button type="button" class="quiet" onClick={() => open()}>
          New conversation
        </button>
        <ExportButtons save={exportConversation} />
      </div>
      {earlierTurns.value.length > 0 && (
        <details open={earlierTurns.value.length === turns.value.length}>
          <summary>Earlier in this conversation ({earlierTurns.value.length})</summary>
          <LongList items={earlierTurns.value.toReversed()} atATime={20}>
            {({ asked, answer, erased }, i) => (
              <li key={i}>
                <article>
                  <h2 dir="auto">{asked}</h2>
                  {erased ? (
                    <p class="muted">This answer was deleted with the document that it quoted.</p>
                  ) : (
                    <AnswerBody answer={answer} />
                  )}
                </article>
              </li>
            )}
          </LongList>
        </details>
      )}
    </section>
  );
}
