// Runs the program for the tests, in folders that are removed afterwards.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

/** @param {string} path From the project's root. */
export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const program = process.env.TABLEBASE ?? inProject("target/debug/tablebase");

/** @param {string[]} words */
export const run = (...words) =>
  execFileSync(program, [...words, "--quiet"], { encoding: "utf8", maxBuffer: Infinity });

export function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), "tablebase-"));
  after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/**
 * Serves the small committed tables and those of these games, and returns the address.
 * @param {string[]} specs
 * @returns {Promise<string>}
 */
export async function serve(...specs) {
  const folder = newFolder();
  cpSync(inProject("tables"), folder, { recursive: true, filter: (path) => statSync(path).size < 1e5 });
  if (specs.length > 0) run("generate", ...specs, "--dir", folder);
  const server = spawn(program, ["serve", "--port", "0", "--dir", folder, "--quiet"]);
  after(() => server.kill());
  return (await once(createInterface(server.stdout), "line"))[0];
}
