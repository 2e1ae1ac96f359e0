import { useEffect } from "preact/hooks";
import type { Answer } from "../../answer/reply.ts";
import { BUCKETS, type Item } from "../../rubric/items.ts";
import type { Grade } from "../../rubric/reward.ts";
import type { Verdict } from "../../rubric/verdicts.ts";
import { inquiry, type Side } from "../state/asking.ts";
import { gradeAnswer, grading, improveAnswer, setHouseRule } from "../state/grading.ts";

/** Evidence that is a figure, and no quotation. */
const MEASURE = /^\d+(?:%| words| sentences)$/;
const itemOf = ({ met, credit, evidence, ...item }: Verdict): Item => item;

function Row({ verdict, change }: { verdict: Verdict; change: (item?: Item) => void }) {
  const item = itemOf(verdict);
  const Evidence = MEASURE.test(verdict.evidence) ? "p" : "q";
  const isRule = grading.value.rules.includes(item.text);
  const reweigh = (weight: number) => change({ ...item, weight, class: weight >= 3 ? "essential" : "optional" });
  return (
    <li data-met={verdict.met}>
      <span class="verdict" role="img" aria-label={verdict.met ? "Met" : "Not met"} />
      <div>
        <textarea
          rows={1}
          aria-label="Item"
          defaultValue={item.text}
          onChange={({ currentTarget: { value } }) =>
            change(value.trim() ? { ...item, text: value.trim() } : undefined)
          }
        />
        {verdict.evidence && <Evidence class="muted">{verdict.evidence}</Evidence>}
      </div>
      <select
        aria-label="Weight"
        value={item.weight}
        onChange={({ currentTarget }) => reweigh(Number(currentTarget.value))}
      >
        {[5, 4, 3, 2, 1].map((weight) => (
          <option key={weight} value={weight}>
            {weight} {weight >= 3 ? "essential" : "optional"}
          </option>
        ))}
      </select>
      <label class="muted" title="Add this item to every rubric of this collection">
        <input type="checkbox" checked={isRule} onChange={() => setHouseRule(item, !isRule)} /> House rule
      </label>
      <button type="button" class="quiet" aria-label={`Remove the item ${item.text}`} onClick={() => change()}>
        ×
      </button>
    </li>
  );
}

function Editor({ answer, grade: { verdicts, buckets, penalty } }: { answer: Answer; grade: Grade }) {
  const items = verdicts.map(itemOf);
  const submitted = (use: (text: string) => unknown) => (event: Event) => {
    event.preventDefault();
    use(String(new FormData(event.currentTarget as HTMLFormElement).get("text")).trim());
  };
  const add = (text: string) =>
    text && gradeAnswer(answer, { items: [...items, { text, bucket: "general", class: "essential", weight: 3 }] });
  return (
    <fieldset disabled={!!grading.value.working}>
      {BUCKETS.filter((bucket) => buckets[bucket].of).map((bucket) => (
        <div key={bucket}>
          <h3>
            {bucket}{" "}
            <span class="muted">
              {Number(buckets[bucket].met.toFixed(1))} of {buckets[bucket].of}
            </span>
          </h3>
          <ul>
            {verdicts.map(
              (verdict, i) =>
                verdict.bucket === bucket && (
                  <Row
                    key={`${i} ${verdict.text}`}
                    verdict={verdict}
                    change={(item) => gradeAnswer(answer, { items: items.toSpliced(i, 1, ...(item ? [item] : [])) })}
                  />
                ),
            )}
          </ul>
        </div>
      ))}
      {penalty > 0 && <p class="muted">{penalty.toFixed(2)} was taken off for being longer than the reference.</p>}
      <form key={items.length} onSubmit={submitted(add)}>
        <input
          name="text"
          aria-label="A new item"
          placeholder={'Mentions "deposit" · At most 60 words · States that…'}
          autocomplete="off"
        />
        <button type="submit">Add an item</button>
      </form>
      <form onSubmit={submitted((reference) => gradeAnswer(answer, { reference }))}>
        <input
          name="text"
          aria-label="Your reference answer"
          placeholder="Your own answer, to write the rubric from"
          autocomplete="off"
        />
        <button type="submit">Rewrite the rubric</button>
      </form>
    </fieldset>
  );
}

/** How a long answer fares under its question's rubric, and a way to try for a better one. */
export function RubricPanel({ side, answer }: { side: Side; answer: Answer }) {
  const { grades, working, error, rewards, ranking } = grading.value;
  const isCurrent = ranking === inquiry.value?.ranking;
  const grade = isCurrent ? grades.get(answer.answer) : undefined;
  useEffect(() => {
    if (!grade && !(isCurrent && (working || error))) void gradeAnswer(answer);
  }, [answer, grade, working]);
  const [before = 0, ...tried] = rewards ?? [];
  const best = Math.max(...tried);
  return (
    <section class="rubric" aria-label="Rubric" data-side={side}>
      <details>
        <summary>
          Rubric{" "}
          <span class="muted">
            {grade &&
              `${grade.verdicts.filter(({ met }) => met).length} of ${grade.verdicts.length} items met, reward ${grade.reward.toFixed(2)}`}
          </span>
        </summary>
        {grade && <Editor answer={answer} grade={grade} />}
      </details>
      <div class="actions">
        <button type="button" disabled={!grade || !!working} onClick={() => improveAnswer(side, answer)}>
          Improve this answer
        </button>
        <p role="status" class={error ? "failure" : working ? "muted working" : "muted"}>
          {error ??
            working ??
            (rewards &&
              (best > before
                ? `The best of four raised the reward from ${before.toFixed(2)} to ${best.toFixed(2)}.`
                : "None of four more answers did better."))}
        </p>
      </div>
    </section>
  );
}
