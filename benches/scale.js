// How the engine's time and memory grow with the chart, the catalogue and the conversation, over the line protocol.

import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { median, sum } from "./numbers.js";
import { REPOSITORY } from "./site.js";

const PROGRAM = join(process.env.CARGO_TARGET_DIR ?? join(REPOSITORY, "target"), "release/faultfinder");
/** The chart in use is so long that each timed turn has as many unasked questions ahead to read a message against. */
const USUAL = { nodes: 160, charts: 10, turns: 10 };
const NODES_OF_OTHER_CHARTS = 60;
const THINGS = ["pump", "belt", "fan", "valve", "filter", "hose", "motor"];
const STATES = ["leaking", "loose", "noisy", "blocked", "hot"];
const ANSWERS = ["I had a look and it is", "no, that one seems fine"];
const ROUNDS = 20;

/**
 * Both answers lead on. Questions are worded by their distance from the timed one, so that every size times the same.
 * @param {number} index
 * @param {number} count
 * @param {number} timed
 */
function chart(index, count, timed) {
  const questions = Array.from({ length: count - 1 }, (_, at) => {
    const place = 1000 + at - timed;
    const text = `Is the ${THINGS[place % THINGS.length]} of unit ${index}.${place} ${STATES[place % STATES.length]}?`;
    return { id: `${at}`, kind: "question", text, yes: `${at + 1}`, no: `${Math.min(at + 2, count - 1)}` };
  });
  const nodes = [...questions, { id: `${count - 1}`, kind: "outcome", text: "Have it repaired." }];
  return { version: 1, name: `machine-${index}`, description: `Machine ${index} is broken.`, start: "0", nodes };
}

/**
 * Starts the program, and leads its conversation to the timed question.
 * @param {typeof USUAL} size
 */
async function prepare({ nodes, charts, turns }) {
  const folder = mkdtempSync(join(tmpdir(), "faultfinder-"));
  const files = Array.from({ length: charts }, (_, index) => join(folder, `${index}.json`));
  files.forEach((file, index) => writeFileSync(file, JSON.stringify(chart(index, index === 0 ? nodes : NODES_OF_OTHER_CHARTS, turns - 1))));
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
  rmSync(folder, { recursive: true });
  return { program, timed, startMs, times: ANSWERS.map(() => /** @type {number[]} */ ([])) };
}

/** @returns {Promise<import("./numbers.js").Figures>} */
export async function scale() {
  const tenfold = Object.entries(USUAL).map(([name, count]) => [`${name}_x10`, { ...USUAL, [name]: 10 * count }]);
  const runs = [];
  for (const [name, size] of Object.entries({ usual: USUAL, ...Object.fromEntries(tenfold) })) runs.push({ name, ...(await prepare(size)) });
  // The sizes take turns, so that a drifting machine favours none.
  for (let round = 0; round < ROUNDS; round++) {
    for (const { timed, times } of runs) {
      for (const [at, text] of ANSWERS.entries()) {
        times[at].push(await timed({ op: "say", text }));
        await timed({ op: "back" });
      }
    }
  }
  const figures = runs.flatMap(({ name, program, startMs, times }) => {
    const kilobytes = Number(execFileSync("ps", ["-o", "rss=", "-p", `${program.pid}`]));
    program.stdin.end();
    // One answer takes more passes than the other, so a median of both would jump between the two.
    const turnMs = sum(times.map(median)) / times.length;
    return [[`${name}_start_s`, startMs / 1000], [`${name}_turn_ms`, turnMs], [`${name}_memory_mb`, kilobytes / 1000]];
  });
  return Object.fromEntries(figures);
}
