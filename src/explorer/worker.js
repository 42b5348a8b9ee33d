// Answers the page's requests with the WebAssembly module, fetching the ranges that a probe lacks
// until it lacks none. `bindings/wasm` is the module's source.

import { Failure } from "./backend.js";
import { download, downloadRange } from "./download.js";

/** @import { Range } from "./download.js" */

/** @typedef {{memory: WebAssembly.Memory, buffer: (length: number) => number, call: () => number}} Module */

// Publishing puts in each list the names that the file, or its parts, have on the site.
const UNPACKER = ["unpack.bin"];
const PROBES = ["probes.wasm.xz"];

/** @type {Promise<WebAssembly.Module> | null} */
let compiling = null;
/** @type {Promise<Module> | null} */
let opening = null;
/**
 * Probes that run at once often lack the same range.
 * @type {Map<string, ReturnType<typeof downloadRange>>}
 */
const coming = new Map();

/** @type {(code: WebAssembly.Module) => Promise<Module>} */
const instantiate = async (code) => /** @type {Module} */ ((await WebAssembly.instantiate(code)).exports);

/** @type {(module: Module, ...input: Uint8Array[]) => Uint8Array<ArrayBuffer>} */
function exchange({ memory, buffer, call }, ...input) {
  // Addresses come as signed numbers, and any call may move the memory.
  let address = buffer(input.reduce((sum, { length }) => sum + length, 0)) >>> 0;
  for (const bytes of input) {
    new Uint8Array(memory.buffer).set(bytes, address);
    address += bytes.length;
  }
  const length = call();
  const reply = buffer(length) >>> 0;
  return new Uint8Array(memory.buffer.slice(reply, reply + length));
}

/** @type {(module: Module, message: object, bytes?: Uint8Array) => {reply?: unknown, lacks?: Range[]}} */
function send(module, message, bytes = new Uint8Array()) {
  const line = new TextEncoder().encode(`${JSON.stringify(message)}\n`);
  const response = JSON.parse(new TextDecoder().decode(exchange(module, line, bytes)));
  if (response.fault) throw new Failure(response.fault);
  return response;
}

/** @param {string[]} parts */
const joined = async (parts) => new Blob(await Promise.all(parts.map(download)));

async function compile() {
  const [unpacker, packed] = await Promise.all([joined(UNPACKER), joined(PROBES)]);
  try {
    const unzipped = new Response(unpacker.stream().pipeThrough(new DecompressionStream("gzip")));
    const unpack = await instantiate(await WebAssembly.compile(await unzipped.arrayBuffer()));
    return await WebAssembly.compile(exchange(unpack, new Uint8Array(await packed.arrayBuffer())));
  } catch (error) {
    throw new Failure({ reason: `the explorer's code is damaged, or this browser cannot run it: ${error}` });
  }
}

async function open() {
  compiling ??= compile().catch((error) => {
    compiling = null;
    throw error;
  });
  const [module, manifest] = await Promise.all([compiling.then(instantiate), download("manifest.json")]);
  send(module, { ask: "open", place: new URL(".", import.meta.url).href }, manifest);
  return module;
}

/** @type {(module: Module, range: Range) => Promise<void>} */
async function supply(module, range) {
  const key = JSON.stringify(range);
  const piece = coming.get(key) ?? downloadRange(range).finally(() => coming.delete(key));
  coming.set(key, piece);
  const { file, start, bytes } = await piece;
  send(module, { ask: "supply", file, start }, bytes);
}

/** @param {object} request */
async function answer(request) {
  const module = await (opening ??= open());
  for (;;) {
    const { reply, lacks } = send(module, request);
    if (!lacks) return reply;
    await Promise.all(lacks.map((range) => supply(module, range)));
  }
}

onmessage = async ({ data: { id, request } }) => {
  try {
    postMessage({ id, reply: await answer(request) });
  } catch (error) {
    const reason = `the browser could not work this out (${error}); try a smaller position`;
    const { fault, mayPass } = error instanceof Failure ? error : new Failure({ reason });
    // The site may have been published anew, and a module that has crashed cannot go on.
    if (mayPass) opening = null;
    postMessage({ id, fault });
  }
};
