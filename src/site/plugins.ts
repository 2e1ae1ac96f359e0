/** What the build does to the app's files. */
import type { Plugin } from "vite";
import { securityPolicy } from "./headers.ts";

/** The page has its policy from its first byte, whatever the host sends. It fetches no models itself. */
export const policyPlugin: Plugin = {
  name: "security-policy",
  apply: "build",
  transformIndexHtml: (html) =>
    html.replace(
      /<meta charset.*/,
      `$&\n    <meta http-equiv="Content-Security-Policy" content="${securityPolicy()}" />`,
    ),
};

const WRAPPED =
  /new Worker\(new URL\((?:``\+)?new URL\(`([\w./-]+)`,import\.meta\.url\)\.href,``\+import\.meta\.url\),\{type:`module`\}/g;

/** Vite hides a worker's address from a second bundler. Written plainly, it is found by that of the library's user. */
export const plainWorkersPlugin: Plugin = {
  name: "plain-workers",
  apply: "build",
  generateBundle(_, bundle) {
    for (const file of Object.values(bundle)) {
      if (file.type === "chunk")
        file.code = file.code.replace(WRAPPED, 'new Worker(new URL("./$1",import.meta.url),{type:"module"}');
    }
  },
};
