import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { BrowserContext } from "@playwright/test";
import { build } from "vite";
import { HUB, hubPath } from "../../src/models/catalogue.ts";
import { WORK } from "../sets.ts";
import { PEER_MODEL, type PeerSetting } from "./setting.ts";

const FOLDERS = { "/peer": join(WORK, "peer"), "/peer-models": join(WORK, "peer-models") };

/** Builds the peer's page and fetches its model. Returns the folders to serve. */
export async function setUpPeer(): Promise<Record<string, string>> {
  const outDir = resolve(FOLDERS["/peer"]);
  await build({
    configFile: false,
    logLevel: "error",
    root: "bench/peer",
    base: "./",
    build: { outDir, emptyOutDir: true },
  });
  for (const name of PEER_MODEL.files) {
    const path = join(FOLDERS["/peer-models"], hubPath(PEER_MODEL, name));
    if (existsSync(path)) continue;
    const response = await fetch(`${HUB}/${hubPath(PEER_MODEL, name)}`);
    if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, new Uint8Array(await response.arrayBuffer()));
  }
  return FOLDERS;
}

/** Passages a second, in a fresh page that may use threads. */
export async function peerEmbedding(context: BrowserContext, origin: string, texts: string[], setting: PeerSetting) {
  const page = await context.newPage();
  await page.goto(`${origin}/peer/`);
  if (!(await page.evaluate("crossOriginIsolated"))) throw new Error("The peer's page has no threads");
  const rate = await page.evaluate(([passages, chosen]) => peerEmbed(passages, chosen), [texts, setting] as const);
  await page.close();
  return rate;
}
