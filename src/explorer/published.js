// Starts the explorer on a published site. A worker runs the probes, so that solving a position
// on the spot does not freeze the page.

import { Failure } from "./backend.js";
import { download } from "./download.js";
import { start } from "./main.js";

/** @type {Worker | null} */
let worker = null;
/** @type {Map<number, {resolve: (reply: any) => void, reject: (error: Error) => void}>} */
const waiting = new Map();
let asked = 0;

function startWorker() {
  const started = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  started.onmessage = ({ data: { id, reply, fault } }) => {
    if (fault) waiting.get(id)?.reject(new Failure(fault));
    else waiting.get(id)?.resolve(reply);
    waiting.delete(id);
  };
  started.onerror = () => {
    const failure = new Failure({ reason: "the explorer's code did not load; check the connection" });
    waiting.forEach(({ reject }) => reject(failure));
    waiting.clear();
    worker = null;
  };
  return started;
}

/** @type {(request: object) => Promise<any>} */
const ask = (request) =>
  new Promise((resolve, reject) => {
    waiting.set((asked += 1), { resolve, reject });
    (worker ??= startWorker()).postMessage({ id: asked, request });
  });

start({
  games: () => ask({ ask: "games" }),
  tables: async () => new Response(await download("explorer-tables.json")).json(),
  situation: (place) => ask({ ask: "situation", ...place }),
  probe: (question) => ask({ ask: "probe", ...question }),
});
