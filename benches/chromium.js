// Finds and starts the browser.

import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const ON_MACOS = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
/** Only a hang takes this long. */
const PATIENCE_MS = 120_000;

/** A new profile, on disk: a private window's caches are too small for a model. */
export async function launch() {
  const { CHROME, PATH = "" } = process.env;
  const places = (CHROME ? [CHROME] : [...NAMES, ON_MACOS]).flatMap((name) =>
    PATH.split(delimiter).map((folder) => resolve(folder, name)),
  );
  const executablePath = places.find(existsSync);
  if (!executablePath) throw new Error("there is no Chromium here: set CHROME to its path");
  const context = await chromium.launchPersistentContext("", { executablePath });
  context.setDefaultTimeout(PATIENCE_MS);
  return context;
}
