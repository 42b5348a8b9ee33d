// A static file host on loopback, which notes what it sends and can be made to misbehave.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";

/** @import { IncomingMessage, ServerResponse } from "node:http" */

/** @type {Record<string, string | undefined>} */
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };

export class Host {
  ignoresRanges = false;
  /** Before each reply, in milliseconds. */
  delay = 0;
  /** @type {Map<string, Buffer>} */
  #files = new Map();
  /** @type {Map<string, Buffer>} Sent in place of the files of these names. */
  replaced = new Map();
  /** @type {{name: string, start: number, end: number}[]} */
  requests = [];

  /** @param {string} folder */
  constructor(folder) {
    this.folder = folder;
  }

  /**
   * Listens until the test ends, and returns the site's address, which is not the host's root.
   * @param {{after: (action: () => unknown) => void}} test
   */
  async start(test) {
    const server = createServer((request, response) => setTimeout(() => this.reply(request, response), this.delay));
    await once(server.listen(0, "127.0.0.1"), "listening");
    test.after(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${/** @type {{port: number}} */ (server.address()).port}/site/`;
  }

  /** @type {(request: IncomingMessage, response: ServerResponse) => unknown} */
  reply({ url = "", headers }, response) {
    const name = basename(decodeURIComponent(url.split("?")[0]));
    const path = join(this.folder, name);
    if (!this.#files.has(name) && existsSync(path)) this.#files.set(name, readFileSync(path));
    const bytes = this.replaced.get(name) ?? this.#files.get(name);
    if (!bytes) return response.writeHead(404).end();
    const range = this.ignoresRanges ? null : /^bytes=(\d+)-(\d+)$/.exec(headers.range ?? "");
    const [start, end] = [Number(range?.[1] ?? 0), Math.min(Number(range?.[2] ?? Infinity) + 1, bytes.length)];
    this.requests.push({ name, start, end });
    response.writeHead(range ? 206 : 200, {
      "content-type": TYPES[extname(name)] ?? "application/octet-stream",
      "content-length": end - start,
      ...(range && { "content-range": `bytes ${start}-${end - 1}/${bytes.length}` }),
    });
    return response.end(bytes.subarray(start, end));
  }
}
