// How the engine's time and memory grow with the chart, the catalogue and the conversation, over the line protocol.

import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { median } from "./numbers.js";
import { REPOSITORY } from "./site.js";

const PROGRAM = join(process.env.CARGO_TARGET_DIR ?? join(REPOSITORY, "target"), "release/faultfinder");
const USUAL = { nodes: 60, charts: 10, turns: 10 };
const THINGS = ["pump", "belt", "fan", "valve", "filter", "hose", "motor"];
const STATES = ["leaking", "loose", "noisy", "blocked", "hot"];
const ANSWERS = ["I had a look and it is", "no, that one seems fine"];
const TIMED_TURNS = 40;

/**
 * Both answers lead on, and the last question leads round again, so that a conversation can have any length.
 * @param {number} index
 * @param {number} count
 */
function chart(index, count) {
  const questions = Array.from({ length: count - 1 }, (_, at) => ({
    id: `${at}`,
    kind: "question",
    text: `Is the ${THINGS[at % THINGS.length]} of unit ${index}.${at} ${STATES[at % STATES.length]}?`,
    yes: `${(at + 1) % (count - 1)}`,
    no: `${(at + 2) % (count - 1)}`,
  }));
  const last = { id: `${count - 2}`, kind: "choice", text: "What next?", options: [{ label: "Yes", to: "0" }, { label: "No", to: "0" }, { label: "Give up", to: "end" }] };
  const nodes = [...questions.slice(0, -1), last, { id: "end", kind: "outcome", text: "Have it repaired." }];
  return { version: 1, name: `machine-${index}`, description: `Machine ${index} is broken.`, start: "0", nodes };
}

/** @param {typeof USUAL} size */
async function measure({ nodes, charts, turns }) {
  const folder = mkdtempSync(join(tmpdir(), "faultfinder-"));
  const files = Array.from({ length: charts }, (_, index) => join(folder, `${index}.json`));
  files.forEach((file, index) => writeFileSync(file, JSON.stringify(chart(index, index === 0 ? nodes : USUAL.nodes))));
  const program = spawn(PROGRAM, ["chat", "--json", "--wording", "first", ...files], { stdio: ["pipe", "pipe", "inherit"] });
  const replies = createInterface(program.stdout)[Symbol.asyncIterator]();
  /** @param {object} request */
  const timed = async (request) => {
    const start = performance.now();
    program.stdin.write(`${JSON.stringify(request)}\n`);
    const { error } = JSON.parse((await replies.next()).value);
    if (error) throw new Error(error);
    return performance.now() - start;
  };

  const startMs = await timed({ op: "start", chart: "machine-0" });
  await timed({ op: "say", text: "it is broken" });
  for (let turn = 1; turn < turns; turn++) await timed({ op: "say", text: "yes" });
  const times = [];
  for (let turn = 0; turn < TIMED_TURNS; turn++) {
    times.push(await timed({ op: "say", text: ANSWERS[turn % ANSWERS.length] }));
    await timed({ op: "back" });
  }
  const kilobytes = Number(execFileSync("ps", ["-o", "rss=", "-p", `${program.pid}`]));
  program.stdin.end();
  rmSync(folder, { recursive: true });
  return { start_s: startMs / 1000, turn_ms: median(times), memory_mb: kilobytes / 1000 };
}

/** @returns {Promise<import("./numbers.js").Figures>} */
export async function scale() {
  const tenfold = Object.entries(USUAL).map(([name, count]) => [`${name}_x10`, { ...USUAL, [name]: 10 * count }]);
  const figures = [];
  for (const [name, size] of Object.entries({ usual: USUAL, ...Object.fromEntries(tenfold) })) {
    figures.push(...Object.entries(await measure(size)).map(([figure, value]) => [`${name}_${figure}`, value]));
  }
  return Object.fromEntries(figures);
}
