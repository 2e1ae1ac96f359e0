import { childrenOf, Package, type Xml } from "../xml.ts";

/** The parts that one part of an Office file refers to. */
export class Links {
  readonly file: Package;
  private readonly targets: { id: string; type: string; path: string }[];

  private constructor(file: Package, targets: { id: string; type: string; path: string }[]) {
    this.file = file;
    this.targets = targets;
  }

  static async of(file: Package, part: string): Promise<Links> {
    const list = part.replace(/[^/]*$/, "_rels/$&.rels");
    const targets = childrenOf(file.has(list) ? await file.xml(list) : undefined, "Relationship")
      .map(({ attributes }) => attributes)
      .filter(({ TargetMode, Type = "" }) => TargetMode !== "External" && !Type.endsWith("hyperlink"))
      .map(({ Id = "", Type = "", Target = "" }) => ({ id: Id, type: Type, path: Package.resolve(Target, part) }));
    return new Links(file, targets);
  }

  /** The main part of a file, which `usual` is for nearly every program. */
  static async main(bytes: Uint8Array<ArrayBuffer>, usual: string): Promise<{ path: string; links: Links }> {
    const file = await Package.open(bytes);
    const [stated = ""] = (await Links.of(file, "")).paths("officeDocument");
    const path = stated.split("/")[0] === usual.split("/")[0] ? stated : usual;
    file.part(path);
    return { path, links: await Links.of(file, path) };
  }

  /** Where an element's `r:id`, or another of its attributes, leads. */
  path({ attributes }: Xml, attribute = "id"): string | undefined {
    const id = Object.entries(attributes).find(([name]) => name.endsWith(`:${attribute}`))?.[1];
    return this.targets.find((target) => target.id === id)?.path;
  }

  paths(type: string): string[] {
    return this.targets.filter((to) => to.type.endsWith(`/${type}`) && this.file.has(to.path)).map(({ path }) => path);
  }

  async first(type: string): Promise<Xml | undefined> {
    const [path] = this.paths(type);
    return path ? this.file.xml(path) : undefined;
  }
}
