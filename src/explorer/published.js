// Starts the explorer on a published site. A worker runs the probes, so that a search does not
// freeze the page.

import { Failure } from "./backend.js";
import { download } from "./download.js";
import { start } from "./main.js";

/** How long an unwanted probe may go on. Only ending the worker stops a search, and a new one is slow to start. */
const GRACE_MS = 400;

/** @type {Worker | null} */
let worker = null;
/** @type {Map<number, {request: {ask: string}, resolve: (reply: any) => void, reject: (error: Error) => void}>} */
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

/** @type {(request: {ask: string}) => Promise<any>} */
const ask = (request) =>
  new Promise((resolve, reject) => {
    waiting.set((asked += 1), { request, resolve, reject });
    (worker ??= startWorker()).postMessage({ id: asked, request });
  });

function giveWay() {
  const unwanted = [...waiting].filter(([, { request }]) => request.ask === "probe");
  if (unwanted.length === 0) return;
  const replace = () => {
    if (!unwanted.some(([id]) => waiting.has(id))) return;
    worker?.terminate();
    for (const [id, { reject }] of unwanted) {
      waiting.delete(id);
      reject(new Failure({ kind: "cancelled", reason: "the search gave way to a later question" }));
    }
    worker = startWorker();
    for (const [id, { request }] of waiting) worker.postMessage({ id, request });
  };
  setTimeout(replace, GRACE_MS);
}

start({
  games: () => ask({ ask: "games" }),
  tables: async () => new Response(await download("explorer-tables.json")).json(),
  situation: (place) => ask({ ask: "situation", ...place }),
  probe: (question) => ask({ ask: "probe", ...question }),
  giveWay,
});
