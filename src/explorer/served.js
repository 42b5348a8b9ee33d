// Starts the explorer on the server's JSON API.

import { Failure, withRetries } from "./backend.js";
import { start } from "./main.js";

/** @import { Table } from "./backend.js" */

/** @type {(route: string, fields?: object) => Promise<any>} */
function get(route, fields = {}) {
  const query = new URLSearchParams(Object.entries(fields));
  return withRetries(async () => {
    const [response, body] = await fetch(`api/${route}?${query}`)
      .then(async (response) => [response, await response.json()])
      .catch(() => {
        throw new Failure({ reason: "the server does not answer. Is it still running?" });
      });
    if (!response.ok) throw new Failure({ reason: body.error, ...body });
    return body;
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
  probe: (question) => get("probe", question),
});
