import { type Citation, numberCitations } from "../../answer/quotes.ts";
import type { Answer } from "../../answer/reply.ts";
import { isVerdict } from "../../answer/support.ts";
import { counted } from "../../core/amounts.ts";
import { placeOf } from "../../core/documents.ts";
import { distinct } from "../../core/lists.ts";
import { openDocument } from "../state/viewer.ts";
import { Place } from "./place.tsx";

/** More places than this are counted, not named. */
const MOST_PLACES = 6;
const ENDING = /\p{P}$/u;

function Mark({ citation, number }: { citation: Citation; number: number }) {
  return (
    <button
      type="button"
      class="citation"
      aria-label={`Source ${number}: ${placeOf(citation)}`}
      aria-description={citation.quote}
      onClick={() => openDocument(citation.document, [citation.span])}
    >
      {number}
      <span class="quote" aria-hidden="true" data-place={placeOf(citation)} data-quote={citation.quote} />
    </button>
  );
}

function Sentences({ answer: { answer, length, sentences } }: { answer: Answer }) {
  const { numberOf } = numberCitations(sentences);
  const isList = answer.includes("\n");
  const [Whole, Each] = isList ? (["ul", "li"] as const) : (["p", "span"] as const);
  return (
    <Whole class="answer-text" data-length={length} dir="auto">
      {sentences.map(({ text, citations }, i) => (
        <Each key={i} title={length === "short" ? citations.map(({ quote }) => quote).join("\n") : undefined}>
          {text.replace(ENDING, "")}
          {/* A mark that wrapped by itself would seem to belong to the next sentence. */}
          <span class="cited">
            {ENDING.exec(text)?.[0]}
            {length === "long" &&
              citations.map((one) => <Mark key={numberOf(one)} citation={one} number={numberOf(one)} />)}
          </span>{" "}
        </Each>
      ))}
    </Whole>
  );
}

function Rivals({ rivals }: { rivals: Citation[] }) {
  return (
    <div class="rivals">
      <p class="caution">Your documents differ on this.</p>
      {rivals.map((one, i) => (
        <blockquote key={i}>
          <p dir="auto">{one.quote}</p>
          <Place source={one} spans={[one.span]} />
        </blockquote>
      ))}
    </div>
  );
}

function Declined({ answer: { guess, survey } }: { answer: Answer }) {
  return (
    <>
      <p class="answer-text declined">Your documents do not answer this.</p>
      {survey && <p class="muted">{survey.note}</p>}
      {guess && (
        <details class="caution">
          <summary>Show the model's own guess</summary>
          <strong>From its memory,</strong> with no source, and often wrong: {guess}
        </details>
      )}
    </>
  );
}

/** A finished answer with its sources. */
export function AnswerBody({ answer }: { answer: Answer }) {
  const { source, context, survey, rivals, aligned, removed = [] } = answer;
  if (source === "none") return <Declined answer={answer} />;
  const spansAt = (place: string) => context.filter((one) => placeOf(one) === place).flatMap(({ spans }) => spans);
  const all = distinct(context, placeOf);
  const places = all
    .slice(0, MOST_PLACES)
    .flatMap((one, i) => [i > 0 && " · ", <Place key={placeOf(one)} source={one} spans={spansAt(placeOf(one))} />]);
  return (
    <>
      <Sentences answer={answer} />
      {survey && <p class="muted">{survey.note}</p>}
      {source === "memory" ? (
        <p class="caution">
          <strong>From the model's memory,</strong> so it may be wrong. No passage that it read has all these words.
        </p>
      ) : (
        <p class="muted">
          {isVerdict(answer.answer) ? "The model's reading of" : "From"} {places}
          {all.length > MOST_PLACES && ` and ${all.length - MOST_PLACES} more`}
          {aligned && ". Written with this collection's adapter"}
          {removed.length > 0 &&
            `. ${counted(removed.length, "sentence")} of the model's failed the check and gave way to the evidence.`}
        </p>
      )}
      {rivals && <Rivals rivals={rivals} />}
    </>
  );
}
