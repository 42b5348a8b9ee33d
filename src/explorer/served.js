// Starts the explorer on the server's JSON API.

import { Failure, withRetries } from "./backend.js";
import { start } from "./main.js";

/** @import { Table } from "./backend.js" */

const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
/** A browser has few connections to a host, and a search holds one for seconds. */
let probes = new AbortController();

/** @type {(route: string, fields?: object, signal?: AbortSignal) => Promise<any>} */
function get(route, fields = {}, signal) {
  const query = new URLSearchParams(Object.entries(fields));
  return withRetries(async () => {
    const [response, body] = await fetch(`api/${route}?${query}`, { signal })
      .then(async (response) => [response, await response.json()])
      .catch(() => {
        const kind = signal?.aborted ? "cancelled" : "io";
        throw new Failure({ kind, reason: "the server does not answer. Is it still running?" });
      });
    if (response.ok) return body;
    // Only whoever runs the server can use the command.
    const command = isLocal ? /make it with: (.*)$/.exec(body.error)?.[1] : undefined;
    throw new Failure({ reason: body.error, ...body, remedy: body.remedy && { ...body.remedy, command } });
  });
}

start({
  games: () => get("games"),
  async tables() {
    /** @type {(Table & {served: boolean})[]} */
    const tables = await get("tables");
    return tables.filter(({ served }) => served);
  },
  situation: (place) => get("situation", place),
  probe: (question) => get("probe", question, probes.signal),
  giveWay() {
    probes.abort();
    probes = new AbortController();
  },
});
