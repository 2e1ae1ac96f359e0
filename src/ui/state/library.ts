import { signal } from "@preact/signals";
import { fromEvent } from "file-selector";
import type { Added, InputFile } from "../../engine/engine.ts";
import sample from "../sample.json";
import { clearQuestion } from "./asking.ts";
import { engine, showProblem } from "./engine.ts";
import { clearTrial } from "./trial.ts";

export interface FileNote {
  file: string;
  text: string;
  failed: boolean;
}

/** Files that are still to be read. */
export const unread = signal(0);
/** What the user should know about files that were not simply added. */
export const fileNotes = signal<FileNote[]>([]);

function notesOn(name: string, { file, status, error, warnings = [] }: Added): FileNote[] {
  const outcomes = {
    added: file === name ? undefined : `Kept as ${file}, because another document has its name.`,
    replaced: "It replaced its earlier version.",
    unchanged: "It is already here.",
    duplicate: `It is already here, as ${file}.`,
    failed: error,
  };
  return [outcomes[status] ?? [], warnings].flat().map((text) => ({ file: name, text, failed: status === "failed" }));
}

async function add(files: InputFile[]): Promise<void> {
  let read = 0;
  unread.value += files.length;
  const report = (added: Added) => {
    fileNotes.value = [...fileNotes.value, ...notesOn(files[read++]!.name, added)];
    unread.value--;
  };
  try {
    await (await engine()).api.add(files, { report });
  } finally {
    unread.value -= files.length - read;
  }
}

/** Adds the files and folders of a drop or of a file input. */
export function addFrom(event: Event): Promise<void> {
  return fromEvent(event)
    .then((found) => {
      const files = found.filter((item) => item instanceof File);
      const named = files.map((content) => ({ name: (content.path ?? content.name).replace(/^\.?\//, ""), content }));
      return add(named.filter(({ name }) => !name.includes("/.")));
    })
    .catch(showProblem);
}

export function addSample(): void {
  const fetchFile = async (name: string) => {
    const response = await fetch(`sample/${name}`);
    if (!response.ok) throw new Error(`The sample could not be loaded: ${name} answered ${response.status}.`);
    return { name, content: await response.blob() };
  };
  Promise.all(sample.files.map(fetchFile)).then(add).catch(showProblem);
}

/** What is on screen may quote the document, so that goes too. */
export function remove(name: string): void {
  clearQuestion();
  clearTrial();
  engine()
    .then(({ api }) => api.remove(name))
    .catch(showProblem);
}
