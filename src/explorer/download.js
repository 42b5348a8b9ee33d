// Reading a site's files, whole or by ranges.

import { Failure, withRetries } from "./backend.js";

/** @typedef {{file: string, start: number, end: number, file_bytes: number}} Range */
/** @typedef {{file: string, start?: number, bytes: Uint8Array}} Piece Without `start`, a whole file. */

/** The most that is taken from a host that ignores ranges: as much as Cloudflare Pages allows a file. */
const LONGEST_TAKEN_WHOLE = 25 << 20;
const LONGEST_SILENCE_MS = 15_000;

/**
 * By the files' names, while a host that ignores ranges is sending them.
 * @type {Map<string, Promise<Piece>>}
 */
const comingWhole = new Map();

/**
 * Fetches a file, and has `read` take the response. A silent host counts as a failure.
 * @template Result
 * @param {string} file
 * @param {RequestInit} options
 * @param {(response: Response) => Promise<Result>} read
 */
function request(file, options, read) {
  const url = new URL(encodeURIComponent(file), import.meta.url);
  return withRetries(async () => {
    const stop = new AbortController();
    let timer = setTimeout(() => stop.abort(), LONGEST_SILENCE_MS);
    const watch = new TransformStream({
      transform(chunk, onward) {
        clearTimeout(timer);
        timer = setTimeout(() => stop.abort(), LONGEST_SILENCE_MS);
        onward.enqueue(chunk);
      },
    });
    try {
      const response = await fetch(url, { ...options, signal: stop.signal });
      const { ok, status, headers, body } = response;
      if (!ok) throw new Failure({ reason: `cannot read ${file}: the host answers with status ${status}` });
      return await read(new Response(body?.pipeThrough(watch), { status, headers }));
    } catch (error) {
      if (error instanceof Failure) throw error;
      throw new Failure({ reason: `cannot read ${file}; check the connection` });
    } finally {
      clearTimeout(timer);
      stop.abort();
    }
  });
}

/** @param {Response} response */
const bytesOf = async (response) => new Uint8Array(await response.arrayBuffer());

/**
 * A copy in the browser's cache is used only if the host says that it is current.
 * @param {string} file
 */
export const download = (file) => request(file, { cache: "no-cache" }, bytesOf);

/** @type {(range: Range, response: Response) => Promise<Piece>} */
function takeWhole({ file, file_bytes: length }, response) {
  if (length > LONGEST_TAKEN_WHOLE) {
    const reason = `this host cannot send part of a file, and ${file} is too large to read whole`;
    throw new Failure({ kind: "too_large", reason, remedy: { action: "fetch" } });
  }
  const take = () => bytesOf(response).then((bytes) => ({ file, bytes }));
  const coming = comingWhole.get(file) ?? take().finally(() => comingWhole.delete(file));
  comingWhole.set(file, coming);
  return coming;
}

/**
 * @param {Range} range
 * @returns {Promise<Piece>}
 */
export function downloadRange(range) {
  const { file, start, end } = range;
  // Through the cache, Chromium would send the requests for one file one after another.
  return request(file, { cache: "no-store", headers: { Range: `bytes=${start}-${end - 1}` } }, async (response) => {
    if (response.status !== 206) return takeWhole(range, response);
    const [, first, length] = /^bytes (\d+)-\d+\/(\d+|\*)$/.exec(response.headers.get("Content-Range") ?? "") ?? [];
    if (Number(first) !== start || !["*", String(range.file_bytes)].includes(length)) {
      const reason = `the host sent another range or length of ${file} than the site lists; it may be changing`;
      throw new Failure({ kind: "damaged", reason });
    }
    return { file, start, bytes: await bytesOf(response) };
  });
}
