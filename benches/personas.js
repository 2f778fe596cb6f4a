// Plays personas as `faultfinder measure people` does: each types an answer once, and presses a button if asked again.

import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";

import { NAMES, REPOSITORY } from "./site.js";

/**
 * @typedef {{opening: string, answers: Record<string, string | string[]>, path: string[]}} Persona
 * @typedef {{id: string, kind: string, text: string, yes?: string, no?: string, unsure?: string, options?: Option[]}} Node
 * @typedef {{label: string, to?: string}} Option
 */

const FOLDER = join(REPOSITORY, "tests/personas");

/** @returns {{chart: string, nodes: Node[], personas: Persona[]}[]} */
export function readPersonas() {
  return readdirSync(FOLDER).map((file) => {
    const personas = readFileSync(join(FOLDER, file), "utf8").trim().split("\n").map((line) => JSON.parse(line));
    const { nodes } = JSON.parse(readFileSync(join(FOLDER, personas[0].chart), "utf8"));
    return { chart: basename(file, ".jsonl"), nodes, personas };
  });
}

/**
 * Returns the typed turns, and whether they led to the persona's outcome. One that goes astray stops there.
 * @param {import("./tab.js").Tab} tab
 * @param {Node[]} nodes
 * @param {Persona} persona
 */
export async function play(tab, nodes, { opening, answers, path }) {
  const route = path.flatMap((id) => nodes.filter((node) => node.id === id));
  /** @param {number} from */
  const locate = async (from) => {
    const { text } = pending(nodes, await tab.transcript());
    return route.findIndex((node, step) => step >= from && node.text === text);
  };
  const turns = [await tab.say(opening)];
  let step = await locate(0);
  while (step >= 0 && step < path.length - 1) {
    const pass = path.slice(0, step).filter((id) => id === path[step]).length;
    const answer = [answers[path[step]]].flat()[pass];
    if (answer) turns.push(await tab.say(answer));
    const isStuck = (await locate(step)) === step && !(await tab.press(button(route[step], path[step + 1])));
    step = isStuck ? -1 : await locate(step + 1);
  }
  return { turns, arrived: step >= 0 };
}

/**
 * The page shows no ids, so a node is known by its text: the outcome if one is shown, or else the latest.
 * @param {Node[]} nodes
 * @param {string} transcript
 */
function pending(nodes, transcript) {
  /** @param {string} text */
  const plain = (text) => text.toLowerCase().replace(/\W+/g, " ").trim();
  const shown = plain(transcript);
  /** @param {Node} node */
  const end = ({ text }) => (shown.includes(plain(text)) ? shown.lastIndexOf(plain(text)) + plain(text).length : 0);
  const outcome = nodes.find((node) => node.kind === "outcome" && end(node) > 0);
  return outcome ?? nodes.toSorted((a, b) => end(b) - end(a) || b.text.length - a.text.length)[0];
}

/** @type {(node: Node, to: string) => string} */
function button(node, to) {
  const options = node.options ?? [
    { label: NAMES.yes, to: node.yes },
    { label: NAMES.no, to: node.no },
    { label: NAMES.unsure, to: node.unsure },
  ];
  return options.find((option) => option.to === to)?.label ?? NAMES.next;
}
