// Hosts a match, and takes its seats by link.

import { dirname, join } from "node:path";
import { PLAIN_HOST, frog, scenarioFile, shows } from "./harness.js";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

/** The ceremony and the audit of several players take minutes on a busy machine. */
export const PATIENCE = 600_000;

/** @type {(...frogs: string[]) => string} Frog 0 wins by two steps to the right. */
export const level = (...frogs) => `
size = [5, 5]
radius = 1
frog = [${["[0, 0]", ...frogs].map((at) => `{ at = ${at} }`)}]
item = [{ at = [2, 0], points = 3, goal = true }]
`;

/**
 * Starts a host. `start` starts it again, and `folder` gives paths that go with the test.
 * @param {TestContext} t
 * @param {string} scenario
 * @param {string[]} options
 */
export async function hosting(t, scenario, options, program = "") {
  const path = scenarioFile(t, scenario);
  /** @param {string} name */
  const folder = (name) => join(dirname(path), name);
  const args = ["--json", "--turn-seconds=0", "--state", folder("host"), ...options];
  const start = () =>
    program
      ? frog(t, ["host", ...args], /{.*}/, program)
      : frog(t, ["host", path, ...args], /{.*}/);
  const host = await start();
  /** @type {{ invites: string[], links: string[] }} */
  const { invites, links } = JSON.parse(host.printed);
  const plainLinks = links.map((link) => link.replaceAll("127.0.0.1", PLAIN_HOST));
  return { host, start, folder, invites, links, plainLinks };
}

/** @type {(page: Page, name: string) => Promise<void>} */
export async function sit(page, name) {
  page.setDefaultTimeout(PATIENCE);
  await page.getByLabel("Your name").fill(name);
  await page.getByRole("button", { name: "Take the seat" }).click();
}

/** @param {Page} page */
export const confirm = (page) =>
  page.getByRole("button", { name: "We all have these words" }).click();

/** @type {(page: Page, key: string) => Promise<void>} */
export async function move(page, key) {
  await shows(page, "#status", "Your move");
  await page.keyboard.press(key);
}
