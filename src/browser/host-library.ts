import type { Span } from "../core/documents.ts";
import type { Languages } from "../core/models.ts";
import type { InputFile } from "../core/reading.ts";
import type { Session } from "./session.ts";

const archives = () => import("../archive/collection-archive.ts");

export function libraryCalls(session: Session) {
  return {
    /** Stores files, for `readTaken` to read. */
    take: (files: InputFile[]) => session.inbox.take(files),
    readTaken: async () => session.goOn(),
    /** Pauses or resumes reading and embedding. */
    setPaused: async (paused: boolean) => session.setPaused(paused),
    unlock: (password: string) => session.inbox.unlock(password).then(() => session.goOn()),
    async discard(which: "locked" | "all") {
      await session.inbox.discard(which);
      if (which === "all") session.setPaused(false);
    },
    dismiss: async (file?: string) => session.inbox.dismiss(file),
    remove(name: string) {
      session.inbox.dismiss(name);
      return session.changing(session.engine.remove(name));
    },
    view: async (name: string, highlights: Span[], part?: number) => session.engine.view(name, highlights, part),
    draw: (name: string, page: number, password?: string) => session.engine.draw(name, page, password),
    original: (name: string) => session.engine.collection.original(name),
    exportCollection: async () => new Response((await archives()).exportCollection(session.engine.collection)).blob(),
    importCollection: async (archive: Blob) =>
      session.changing((await archives()).importCollection(session.engine.collection, archive)),
    languages: () => session.engine.collection.languages(),
    /** It takes effect when the engine is next started. */
    setLanguages: (languages: Languages) => session.engine.collection.setLanguages(languages),
  };
}
