import { signal } from "@preact/signals";
import { fromEvent } from "file-selector";
import type { Added } from "../../collection/importing.ts";
import { chunks } from "../../core/lists.ts";
import type { InputFile } from "../../core/reading.ts";
import { isClutter } from "../../documents/formats.ts";
import sample from "../sample.json" with { type: "json" };
import { clearQuestion } from "./asking.ts";
import { engine, showProblem, withEngine } from "./engine.ts";
import { clearGrid } from "./grid.ts";
import { clearTrial } from "./trial.ts";
import { viewing } from "./viewer.ts";

/** How many drops are still being stored. Until they are, the engine must not be restarted. */
export const arriving = signal(0);

/** Handing thousands of files to the worker at once would hold the page up. */
const FILES_A_MESSAGE = 20;

async function add(files: InputFile[]): Promise<void> {
  arriving.value++;
  try {
    const { api } = await engine();
    for (const some of chunks(files, FILES_A_MESSAGE)) await api.take(some);
    await api.readTaken();
  } finally {
    arriving.value--;
  }
}

function unlessClutter(content: File & { path?: string }): InputFile[] {
  const name = (content.path ?? (content.webkitRelativePath || content.name)).replace(/^\.?\//, "");
  // A file that was picked by itself is always wanted.
  return name.includes("/") && isClutter(name) ? [] : [{ name, content, revises: true }];
}

/** Adds the files and folders of a drop or of a file input. */
export async function addFrom(event: Event): Promise<void> {
  try {
    const picked = event.type === "change" && (event.target as HTMLInputElement).files;
    const files = picked ? [...picked] : (await fromEvent(event)).filter((item) => item instanceof File);
    await add(files.flatMap(unlessClutter));
  } catch (error) {
    showProblem(error);
  }
}

export function addSample(): void {
  const fetchFile = async (name: string) => {
    const response = await fetch(`sample/${name}`);
    if (!response.ok) throw new Error(`The sample could not be loaded: ${name} answered ${response.status}.`);
    return { name, content: await response.blob() };
  };
  Promise.all(sample.files.map(fetchFile)).then(add).catch(showProblem);
}

/** Brings back the version that a file replaced, beside the new one. */
export function keepBoth({ file, earlier }: Added): void {
  void withEngine((api) => api.dismiss(file).then(() => add([{ name: file, content: earlier! }])));
}

/** Whatever on screen may quote a document. */
export function clearScreen(): void {
  clearQuestion();
  clearTrial();
  clearGrid();
  viewing.value = undefined;
}

export function remove(name: string): void {
  clearScreen();
  void withEngine((api) => api.remove(name));
}
