import { Parser } from "htmlparser2";
import { GainfulError } from "../core/errors.ts";
import { checkLimit } from "./limits.ts";
import { listZip, type Zipped } from "./zip.ts";

/** An element's name has no prefix, since programs choose their own. Its attributes' names keep theirs. */
export interface Xml {
  name: string;
  attributes: Record<string, string>;
  children: Xml[];
  /** The text directly inside it. */
  text: string;
}

export function childrenOf(parent: Xml | undefined, name: string): Xml[] {
  return parent?.children.filter((node) => node.name === name) ?? [];
}

export function child(parent: Xml | undefined, ...path: string[]): Xml | undefined {
  return path.reduce((node, name) => node?.children.find((inner) => inner.name === name), parent);
}

/** The outermost elements of that name, at any depth. */
export function within(parent: Xml | undefined, name: string): Xml[] {
  return parent?.children.flatMap((node) => (node.name === name ? [node] : within(node, name))) ?? [];
}

/** Office files open as this older container when they are encrypted, or are of the formats before 2007. */
const COMPOUND_FILE = [0xd0, 0xcf, 0x11, 0xe0];

/** A zip archive of XML parts, as Office files and EPUB books are. */
export class Package {
  private readonly parts: Map<string, Zipped>;

  private constructor(parts: Map<string, Zipped>) {
    this.parts = parts;
  }

  static async open(bytes: Uint8Array<ArrayBuffer>): Promise<Package> {
    if (COMPOUND_FILE.every((byte, i) => bytes[i] === byte)) {
      const cause = "It is protected by a password, or in Office's old format.";
      throw new GainfulError("unreadable", `${cause} Save a copy in the current format, without a password.`);
    }
    const parts = await listZip(new Blob([bytes]), (files, size) => {
      checkLimit("archiveFiles", files);
      checkLimit("documentUnpacked", size);
    });
    return new Package(new Map(parts.map((part) => [part.path.toLowerCase(), part])));
  }

  /** The path that a link in the part `from` leads to. */
  static resolve(link: string, from: string): string {
    return decodeURIComponent(new URL(link, `file:///${from}`).pathname.slice(1));
  }

  has(path: string): boolean {
    return this.parts.has(path.toLowerCase());
  }

  part(path: string): Zipped {
    const part = this.parts.get(path.toLowerCase());
    if (part) return part;
    throw new GainfulError("unreadable", `It is damaged, or not what its extension says: it has no ${path}.`);
  }

  /** A part's root. An element for which `take` returns true is left out, so that a long part is never whole in memory. */
  async xml(path: string, take?: (element: Xml, parent: Xml) => boolean): Promise<Xml> {
    const open: Xml[] = [{ name: "", attributes: {}, children: [], text: "" }];
    const parser = new Parser(
      {
        onopentag(name, attributes) {
          checkLimit(
            "depth",
            open.push({ name: name.slice(name.indexOf(":") + 1), attributes, children: [], text: "" }),
          );
        },
        ontext(text) {
          open.at(-1)!.text += text;
        },
        onclosetag() {
          if (open.length < 2)
            throw new GainfulError("unreadable", `It is damaged: ${path} is cut short. Save it again.`);
          const [element, parent] = [open.pop()!, open.at(-1)!];
          if (!take?.(element, parent)) parent.children.push(element);
        },
      },
      { xmlMode: true },
    );
    const decoder = new TextDecoder();
    const write = (bytes: Uint8Array) => parser.write(decoder.decode(bytes, { stream: true }));
    await this.part(path).pipeTo(new WritableStream({ write }));
    parser.end();
    return open[0]!.children[0] ?? open[0]!;
  }
}
