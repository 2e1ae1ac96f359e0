import { useSignal } from "@preact/signals";
import { messageOf } from "../../core/errors.ts";

/** Runs one job at a time for a part of a dialog, and shows how it is going and how it ended. */
export function useOutcome() {
  const shown = useSignal<{ text: string; kind?: "working" | "failure" }>({ text: "" });
  const working = (text: string) => void (shown.value = { text, kind: "working" });
  const run = async (label: string, job: () => Promise<unknown>) => {
    working(label);
    shown.value = await (async () => job())().then(
      (result) => ({ text: typeof result === "string" ? result : "" }),
      (error: unknown) => ({ text: messageOf(error), kind: "failure" }),
    );
  };
  const { text, kind } = shown.value;
  const outcome = (
    <p role="status" class={kind === "failure" ? kind : `muted ${kind ?? ""}`}>
      {text}
    </p>
  );
  return { run, working, busy: kind === "working", outcome };
}
