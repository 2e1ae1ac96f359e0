/** The package as a stranger gets it. With INSTALL=git, it comes from the last commit, and not from `npm pack`. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join, resolve } from "node:path";
import { expect } from "@playwright/test";
import { build, createServer } from "vite";
import { SMALL_GENERATOR } from "../../src/models/catalogue.ts";
import { ISOLATION } from "../../src/site/headers.ts";
import { launch } from "../chromium.ts";
import { makeScan } from "../file-makers.ts";
import { LONG } from "../long.ts";
import { makePdf } from "../pdf-maker.ts";
import { allowingAll, staticHost } from "../static-host.ts";
import { stockModels } from "./stock.ts";
import { button, test } from "./visit.ts";

const [IN_NODE, IN_BROWSER] = Array.from(
  readFileSync("docs/library.md", "utf8").matchAll(/```js\n([^`]+)```/g),
  ([, code]) => code,
);
const COMPILER = { strict: true, noEmit: true, target: "esnext", types: [] };

test("installed outside the checkout, the command, the app and the library work", async ({ folder }) => {
  test.setTimeout(600_000);
  const project = join(folder, "project");
  // npm hands its own settings down to scripts, and a stranger has none of them.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_registry)/.test(name)),
  );
  const run = (program, ...args) => execFileSync(program, args, { cwd: project, env, encoding: "utf8", stdio: "pipe" });
  const write = (name, content) =>
    writeFileSync(join(project, name), typeof content === "string" ? content : JSON.stringify(content));
  const command = join(project, "node_modules/.bin/gainful");
  mkdirSync(project);
  write("package.json", { private: true, type: "module" });
  const pack = () =>
    join(project, run("npm", "pack", "--silent", "--ignore-scripts", resolve(".")).trim().split("\n").at(-1));
  run(
    "npm",
    "install",
    "--prefer-offline",
    "--no-audit",
    process.env.INSTALL === "git" ? `git+file://${resolve(".")}` : pack(),
  );

  await test.step("add and ask", () => {
    cpSync("public/sample", join(project, "handbook"), { recursive: true });
    const common = ["--store", "shelf", "--generator", SMALL_GENERATOR.id];
    run(command, "add", "handbook", ...common);
    expect(run(command, "ask", "What is the home port of the Marigold?", ...common)).toContain("Scrabster");
  });

  await test.step("the library has types, which refuse a wrong call, and runs in Node", () => {
    write("node.ts", `${IN_NODE}\n// @ts-expect-error\nconst wrong: number = answer;`);
    write("main.ts", IN_BROWSER);
    for (const [file, module] of [
      ["node.ts", "nodenext"],
      ["main.ts", "preserve"],
    ]) {
      write("tsconfig.json", { compilerOptions: { ...COMPILER, module }, files: [file] });
      run(resolve("node_modules/.bin/tsc"));
    }
    write("node.js", IN_NODE);
    expect(run("node", "node.js")).toMatch(/4471.* documents/);
  });

  const context = await launch(join(folder, "profile"));
  const [page] = context.pages();

  await test.step("serve gives the app to this machine alone", async () => {
    const server = spawn(command, ["serve", "--port", "0", "--json"], { env });
    try {
      const { url } = JSON.parse(await once(server.stdout, "data"));
      await page.goto(url);
      await button(page, "Load the sample").click();
      await expect(page.getByText("5 documents")).toBeVisible();
      expect(() => run(command, "serve", "--port", new URL(url).port)).toThrow("Otherwise give --port");
      const [stranger] = await once(get(url, { headers: { host: "other.test" } }), "response");
      expect(stranger.statusCode).toBe(403);
    } finally {
      server.kill();
    }
  });

  if (!LONG) return context.close();

  await test.step("the library runs in a Vite project, in development and built", async () => {
    const source = await staticHost({ "/built": join(project, "dist") });
    source.intercept = allowingAll;
    const example = IN_BROWSER.replace("await open({", `await open({ models: "${source.origin}/models",`);
    write("main.ts", `${example}\nObject.assign(globalThis, { engine });`);
    write("index.html", '<script type="module" src="/main.ts"></script>');
    const settings = { root: project, configFile: false, logLevel: "error", worker: { format: "es" } };
    await build({ ...settings, base: "./" });
    await page.goto(`${source.app}icon.svg`);
    await stockModels(page, "/models", ["embedder"]);
    await page.goto(`${source.origin}/built/index.html`);
    expect(
      (await page.waitForEvent("console", { predicate: (line) => line.type() === "log", timeout: 120_000 })).text(),
    ).toMatch(/4471.* documents/);

    const files = [
      ["a.pdf", [...(await makePdf(["The shed is green."]))]],
      ["b.png", [...makeScan(["The ferry leaves at noon."])]],
    ];
    const statuses = (given) =>
      globalThis.engine
        .add(given.map(([name, bytes]) => ({ name, content: new Blob([Uint8Array.from(bytes)]) })))
        .then((rows) => rows.map(({ status, error }) => error ?? status));
    expect(await page.evaluate(statuses, files)).toEqual(["added", "added"]);

    write(
      "main.ts",
      `import { open } from "gainful";\nglobalThis.engine = await open({ models: "${source.origin}/models" });`,
    );
    const server = await (await createServer({ ...settings, server: { headers: ISOLATION } })).listen();
    await page.goto(server.resolvedUrls.local[0]);
    await page.waitForFunction(() => globalThis.engine);
    expect(await page.evaluate(statuses, files)).toEqual(["added", "added"]);
    await page.evaluate(() => globalThis.engine.embed());
    expect(await page.evaluate(async () => (await globalThis.engine.search("boat"))[0].passage.document)).toBe("b.png");
    await server.close();
    source.close();
  });
  await context.close();
});
