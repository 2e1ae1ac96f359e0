import type { ComponentChild } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { View } from "../../collection/view.ts";
import type { Span } from "../../core/documents.ts";

function highlighted({ text, start, end }: View["blocks"][number], highlights: Span[]): ComponentChild[] {
  const pieces: ComponentChild[] = [];
  let done = start;
  const upTo = (offset: number) => text.slice(done - start, (done = Math.max(done, Math.min(end, offset))) - start);
  for (const span of highlights.toSorted((a, b) => a.start - b.start)) {
    if (span.end > done && span.start < end) pieces.push(upTo(span.start), <mark>{upTo(span.end)}</mark>);
  }
  return [...pieces, upTo(end)];
}

export function DocumentText({ view: { blocks, paged }, highlights }: { view: View; highlights: Span[] }) {
  const article = useRef<HTMLElement>(null);
  useEffect(() => article.current?.querySelector("mark")?.scrollIntoView({ block: "center" }), []);
  return (
    <article ref={article}>
      {blocks.map((block, i) => {
        const Tag = block.kind === "heading" ? "h3" : "p";
        const turns = !paged && block.page && block.page !== blocks[i - 1]?.page;
        return (
          <Tag
            key={block.start}
            dir="auto"
            class={block.kind}
            data-level={block.level}
            data-page={turns ? block.page : undefined}
          >
            {highlighted(block, highlights)}
          </Tag>
        );
      })}
      {!blocks.length && <p class="muted">No text was read from this page.</p>}
    </article>
  );
}
