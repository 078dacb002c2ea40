// Runs the real program, and opens its pages in Chromium.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions, Page } from "playwright-core" */

export const PROGRAM =
  process.env.FROG ?? fileURLToPath(new URL("../../target/release/frog", import.meta.url));

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => resolve(folder, process.env.CHROMIUM ?? "chromium"))
  .find(existsSync);
assert(executablePath, "put chromium on PATH, or name it in CHROMIUM");

/** Browsers trust loopback as they do https. Under this name it is as plain as a home network. */
export const PLAIN_HOST = "pond.test";

export const LAUNCH = {
  executablePath,
  args: ["--disable-gpu", "--disable-quic", `--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1`],
};

export const browser = await chromium.launch(LAUNCH);
after(() => browser.close());

/**
 * A file in a folder that goes with the test.
 * @type {(t: TestContext, text: string) => string}
 */
export function scenarioFile(t, text) {
  const folder = mkdtempSync(join(tmpdir(), "frog-"));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  writeFileSync(join(folder, "level.toml"), text);
  return join(folder, "level.toml");
}

/**
 * Starts the program, and waits until it prints something that matches `pattern`.
 * @param {TestContext} t
 * @param {string[]} args
 */
export async function frog(t, args, pattern = /http:\S+(?=\n)/, program = PROGRAM) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] });
  t.after(() => child.kill("SIGKILL"));
  let output = "";
  const exit = once(child, "close").then(([code]) => ({ code, output }));
  /** @type {string} */
  const printed = await new Promise((found, failed) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => (output += text).match(pattern)?.slice(0, 1).forEach(found));
    }
    exit.then(() => failed(new Error(output)), failed);
  });
  return { child, printed, exit };
}

/**
 * Opens a page. The test fails if that page throws, or breaks its content security policy.
 * @type {(t: TestContext, url: string, options?: BrowserContextOptions) => Promise<Page>}
 */
export async function visit(t, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  /** @type {string[]} */
  const errors = [];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (line) => /Security Policy/.test(line.text()) && errors.push(line.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  return page;
}

/**
 * Waits until an element holds some text.
 * @type {(page: Page, selector: string, text: string | RegExp) => Promise<void>}
 */
export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).waitFor();

/** @type {(page: Page, x: number, y: number) => Promise<void>} */
export const standsAt = (page, x, y) =>
  page.getByRole("img", { name: `is at ${x}, ${y}.` }).waitFor();

/**
 * Opens a match in the clear, and waits for its first move.
 * @type {(t: TestContext, level: string, options?: BrowserContextOptions) => Promise<Page>}
 */
export async function playing(t, level, options) {
  const { printed } = await frog(t, ["play", scenarioFile(t, level), "--web", "--backend=clear"]);
  const page = await visit(t, printed, { reducedMotion: "reduce", ...options });
  await shows(page, "#status", "Your move");
  return page;
}

/**
 * Where a cell is on the page, for a board that shows whole.
 * @param {Page} page
 * @param {number[]} size The board's width and height.
 * @param {number[]} cell
 * @param {number} largest The largest side, in pixels, that the page gives a cell.
 * @returns {Promise<[number, number]>}
 */
export async function pointOf(page, [columns, rows], [x, y], largest) {
  const box = await page.locator("#board").boundingBox();
  assert(box);
  const side = Math.floor(Math.min(box.width / (columns + 1), box.height / (rows + 1), largest));
  return [
    box.x + box.width / 2 + (x + 0.5 - columns / 2) * side,
    box.y + box.height / 2 + (y + 0.5 - rows / 2) * side,
  ];
}
