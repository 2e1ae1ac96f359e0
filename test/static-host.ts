import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";
import { ISOLATION } from "../src/browser/isolation.ts";
import { MODEL_CACHE } from "../src/node/paths.ts";

/** A plain static host on loopback, with no special headers: the app under a sub-path, and models in the hub's layout. */
export async function staticHost(extra: Record<string, string> = {}, port = 0) {
  const mounts = Object.entries({ "/tools/gainful": "dist/app", "/models": MODEL_CACHE, ...extra });
  const handlers = mounts.map(([prefix, folder]) => ({ prefix, handle: sirv(folder, { dev: true }) }));
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const url = request.url ?? "";
    requests.push(url);
    const mount = handlers.find(({ prefix }) => url.startsWith(`${prefix}/`));
    if (!mount) return void response.writeHead(404).end();
    // The benchmark's peer has no service worker to add the headers that threads need.
    if (mount.prefix === "/peer") response.setHeaders(new Map(Object.entries(ISOLATION)));
    request.url = url.slice(mount.prefix.length);
    mount.handle(request, response);
  });
  await new Promise<void>((resolve) => server.listen(port, "127.0.0.1", resolve));
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { origin, app: `${origin}/tools/gainful/`, requests, close };
}
