// All that the benchmark assumes about the built site.

import { readFileSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("..", import.meta.url));
export const SITE = resolve(process.env.SITE ?? join(REPOSITORY, "dist"));

const CPU_WORKER = "worker-cpu_loader.js";
export const MODELS_FOLDER = "models";

export const SELECTORS = {
  buttonsWork: "html[data-state=buttons], html[data-state=ready]",
  typingWorks: "html[data-state=ready]",
  largerReaderSettled: "html[data-larger=ready], html[data-larger=off]",
  wordingWorks: "html[data-wording=ready]",
  log: "[role=log]",
  settledLog: "[role=log]:not([aria-busy=true])",
};
export const NAMES = { textBox: "Your message", restart: "Restart", yes: "Yes", no: "No", unsure: "Not sure", next: "Done" };

/** @typedef {"small" | "readers" | "all"} Stage How many of the models load: up to the small reader, both readers, or GPT-2 too. */

/** @returns {Record<string, object | undefined>} By the models' names. */
export const readManifest = () => JSON.parse(readFileSync(join(SITE, MODELS_FOLDER, "manifest.json"), "utf8"));

/** Its address, in whichever folder the build put it. */
export function findCpuWorker() {
  const path = readdirSync(SITE, { recursive: true, encoding: "utf8" }).find((path) => basename(path) === CPU_WORKER);
  if (!path) throw new Error(`there is no ${CPU_WORKER} in ${SITE}`);
  return `/${path}`;
}

/** Runs in a worker, where wasm-bindgen's loader returns the running instance. */
export const WORKER_MEMORY = "wasm_bindgen().then((instance) => instance.memory.buffer.byteLength)";
