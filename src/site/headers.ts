/** The headers that the app's files are served with. Where a host does not send them, the service worker adds them. */
import { HUB } from "../models/catalogue.ts";
import { LIBRARIES } from "../models/webllm-catalogue.ts";

/** WASM threads need these. */
export const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

/** The hub sends large files from its own other hosts, and WebLLM's libraries are not on it. */
function reachedFor(source: string): string[] {
  const { origin } = new URL(source);
  return origin === HUB ? [HUB, "https://*.hf.co", `${LIBRARIES}/`] : [origin];
}

/** Allows the app's own origin and, for a worker, the address that models come from. */
export function securityPolicy(source?: string): string {
  return [
    "default-src 'self'",
    "script-src 'self' 'wasm-unsafe-eval'",
    // The plotting library writes a style element. Styles can load nothing that the other rules forbid.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' blob:",
    ["connect-src 'self'", ...(source ? reachedFor(source) : [])].join(" "),
    "object-src 'none'",
    "frame-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

/** A worker takes its policy from its own script's headers, and not from its page. */
export function siteHeaders(source = HUB): Record<string, string> {
  return {
    ...ISOLATION,
    "Content-Security-Policy": securityPolicy(source),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
  };
}
