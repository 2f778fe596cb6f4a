// Runs the parts that the arguments name, prints their figures, and writes them to `target/bench.json`.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { env } from "onnxruntime-web";

import { launch } from "./chromium.js";
import { loading } from "./loading.js";
import { model } from "./models.js";
import { scale } from "./scale.js";
import { REPOSITORY, SITE, readManifest } from "./site.js";
import { slow } from "./slow.js";
import { turns } from "./turns.js";

/** @import { Figures } from "./numbers.js" */

/** @type {Record<string, (browser: import("playwright-core").BrowserContext, name: string) => Promise<Figures>>} */
const PARTS = { encoder: model, nli: model, larger: model, generator: model, turns, loading, slow, scale };

/** @param {string} cause */
function refuse(cause) {
  console.error(`error: ${cause}`);
  process.exit(2);
}

const named = process.argv.slice(2).flatMap((name) => (name === "models" ? ["encoder", "nli", "larger", "generator"] : name));
const unknown = named.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) refuse(`there is no part "${unknown}", only models, ${Object.keys(PARTS).join(", ")}`);
if (!existsSync(join(SITE, "index.html"))) refuse(`there is no site in ${SITE}: run make dist, or set SITE`);

const browser = await launch();
const setting = {
  browser: `Chromium ${browser.browser()?.version()}`,
  peer: `onnxruntime-web ${env.versions.web}`,
  processor: cpus()[0]?.model,
};
console.log(Object.values(setting).join(", "));
if (!readManifest().generator) console.log("The site's manifest has no generator, so our GPT-2's rows are left out.");

/** @type {Figures} */
const figures = {};
try {
  for (const part of named.length > 0 ? named : Object.keys(PARTS)) {
    console.log(`\n${part}`);
    for (const [name, value] of Object.entries(await PARTS[part](browser, part))) {
      figures[name] = Number(value.toFixed(3));
      console.log(`  ${name.padEnd(32)}${value.toFixed(Number.isInteger(value) ? 0 : 2).padStart(10)}`);
    }
  }
} finally {
  await browser.close();
}
// Only this run's figures: an older one's may be of another build.
mkdirSync(join(REPOSITORY, "target"), { recursive: true });
writeFileSync(join(REPOSITORY, "target/bench.json"), `${JSON.stringify({ ...figures, setting }, null, 2)}\n`);
