import { signal, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { View } from "../../collection/view.ts";
import { hasCode, messageOf } from "../../core/errors.ts";
import { engine } from "../state/engine.ts";
import { PasswordForm } from "./password-form.tsx";

/** The last that was typed here. It lasts until the tab closes. */
const password = signal<string | undefined>(undefined);

const percent = (share: number) => `${100 * share}%`;

export function PagePicture({ document, view: { part, boxes } }: { document: string; view: View }) {
  const picture = useSignal<{ url?: string; error?: unknown }>({});
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const drawn = engine()
      .then(({ api }) => api.draw(document, part, password.value))
      .then((image) => ({ url: URL.createObjectURL(image) }))
      .catch((error: unknown) => ({ error, url: undefined }))
      .then((outcome) => (picture.value = outcome));
    return () => void drawn.then(({ url }) => url && URL.revokeObjectURL(url));
  }, [password.value]);
  const { url, error } = picture.value;
  if (error) {
    return (
      <div class="note" role="alert">
        <p>The page cannot be shown. {messageOf(error)}</p>
        {hasCode(error, "password") && <PasswordForm onEnter={(typed) => (password.value = typed)} />}
      </div>
    );
  }
  if (!url) return <p class="muted working">Drawing page {part}…</p>;
  const reveal = () => frame.current?.querySelector("mark")?.scrollIntoView({ block: "center", inline: "center" });
  return (
    <div class="picture" ref={frame}>
      <img src={url} alt={`Page ${part}`} onLoad={reveal} />
      {boxes.map(({ left, top, right, bottom }, i) => (
        <mark
          key={i}
          style={{
            left: percent(left),
            top: percent(top),
            width: percent(right - left),
            height: percent(bottom - top),
          }}
        />
      ))}
    </div>
  );
}
