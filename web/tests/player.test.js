// Matches in which the browser is the whole player.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { LAUNCH, PROGRAM, browser, frog, shows, standsAt, visit } from "./harness.js";
import { PATIENCE, confirm, hosting, level, move, sit } from "./links.js";

/** @import { TestContext } from "node:test" */

/**
 * A browser with a profile on the disk, and a way to kill it.
 * @param {TestContext} t
 * @param {string} profile
 * @param {string} link
 */
async function launch(t, profile, link) {
  const context = await chromium.launchPersistentContext(profile, LAUNCH);
  t.after(() => context.close());
  context.setDefaultTimeout(PATIENCE);
  const page = await context.newPage();
  await page.goto(link);
  async function kill() {
    const session = await context.browser()?.newBrowserCDPSession();
    const processes = await session?.send("SystemInfo.getProcessInfo");
    assert(processes);
    const closed = context.waitForEvent("close");
    for (const { id } of processes.processInfo.reverse()) process.kill(id, "SIGKILL");
    await closed;
  }
  return { page, kill };
}

test("a phone plays by touch, upright and sideways, and a second tab takes over", async (t) => {
  const { plainLinks } = await hosting(t, level("[4, 4]"), ["--bots=reflex"]);
  const viewport = { width: 390, height: 844 };
  const phone = await browser.newContext({ viewport, hasTouch: true, isMobile: true });
  t.after(() => phone.close());
  phone.setDefaultTimeout(PATIENCE);
  const first = await phone.newPage();
  await first.goto(plainLinks[0]);
  assert.equal(await first.evaluate(() => isSecureContext), false);
  await shows(first, "#door", "could change its code");
  await sit(first, "Wanda");
  await shows(first, "#terms", /Wanda plays on the host's copy.*bot that the host runs/s);
  await first.getByRole("button", { name: "We all have these words" }).tap();
  await shows(first, "#status", "Your move");
  await first.getByRole("button", { name: "Right" }).tap();
  await standsAt(first, 1, 0);

  const second = await phone.newPage();
  await second.setViewportSize({ width: 844, height: 390 });
  await second.goto(plainLinks[0]);
  await shows(first, "#player-failure", "opened elsewhere");
  await shows(second, "#status", "Your move");
  await second.getByRole("button", { name: "Right" }).tap();
  await shows(second, "#audit", "The audit passed");
  await second.reload();
  await shows(second, "#audit", "The audit passed");
  await shows(second, "#ranking", /Wanda.*3/s);
  const bytes = Number(await second.locator("html").getAttribute("data-player-bytes"));
  assert(bytes > 0 && bytes < 500e6);
});

test("two browsers, a program and a bot play through crashes, and then play again", async (t) => {
  const match = await hosting(t, level("[0, 4]", "[2, 4]", "[4, 4]"), ["--bots=reflex"]);
  const { folder, invites, plainLinks } = match;
  writeFileSync(folder("moves"), "stay\nstay\n");
  /** @type {(state: string, ...more: string[]) => ReturnType<typeof frog>} */
  const native = (state, ...more) =>
    frog(
      t,
      ["join", invites[2], "--moves", folder("moves"), "--state", folder(state), ...more],
      /./,
    );
  const program = await native("first");
  const ann = await visit(t, plainLinks[0]);
  let bob = await launch(t, folder("profile"), plainLinks[1]);
  await sit(ann, "Ann");
  await sit(bob.page, "Bob");
  await shows(ann, "#seats", /Ann.*Bob/s);
  await confirm(ann);
  await ann.locator("#lobby-status", { hasText: /[1-9]\d%/ }).waitFor();
  await ann.reload();
  await confirm(bob.page);
  await Promise.all([move(ann, "d"), move(bob.page, "w")]);
  await standsAt(bob.page, 0, 3);

  await bob.kill();
  await shows(ann, "#status", "Paused: waiting for Bob");
  match.host.child.kill("SIGKILL");
  await shows(ann, "#player-trouble", "No connection to the host");
  await match.host.exit;
  await match.start();
  bob = await launch(t, folder("profile"), plainLinks[1]);
  await standsAt(bob.page, 0, 3);
  await Promise.all([move(ann, "d"), move(bob.page, "Space")]);
  for (const page of [ann, bob.page]) await shows(page, "#audit", "The audit passed");
  await shows(bob.page, "#verdict", "Ann wins");
  assert.equal((await program.exit).code, 0);

  await native("second", "--again");
  for (const page of [ann, bob.page])
    await page.getByRole("button", { name: "Play again" }).click();
  for (const page of [ann, bob.page]) await confirm(page);
  // A reload before the confirmation is stored would ask for it again.
  await shows(ann, "#status", "Your move");
  await ann.reload();
  await Promise.all([move(ann, "s"), move(bob.page, "Space")]);
  await standsAt(ann, 0, 1);
});

test("a garbled link and a full disk are named, and leave the seat free", async (t) => {
  const { links } = await hosting(t, level("[4, 4]"), []);
  const page = await visit(t, links[0].replace("frog1-A", "frog1-B"));
  await shows(page, "#player-failure", "garbled");
  const full = await visit(t, "about:blank");
  const session = await full.context().newCDPSession(full);
  const origin = new URL(links[0]).origin;
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 20e6 });
  await full.goto(links[0]);
  await shows(full, "#player-failure", "storage is full");
  await page.goto(links[0]);
  await sit(page, "Ann");
  await shows(page, "#lobby-status", "Waiting for Frog 1 to connect");
});

test("the page as one file is small, takes a seat as the player's own, and has the demo", async (t) => {
  const { folder, invites } = await hosting(t, level("[4, 4]"), []);
  const { exit } = await frog(t, ["page", folder("page")], /./);
  assert.equal((await exit).code, 0);
  const url = `file://${folder("page/frog.html")}`;
  const page = await visit(t, `${url}#${invites[0]}`);
  assert((await page.content()).length < 2e6);
  await sit(page, "Ann");
  await shows(page, "#seats", "Ann");
  assert.doesNotMatch(await page.locator("#terms").innerText(), /host's copy/);

  await page.goto(url);
  await page.getByRole("button", { name: "Play against bots" }).click();
  await move(page, "Space");
  await shows(page, "#turn", "Turn 1 of");
});

test("Battleship plays by link", async (t) => {
  const program = join(dirname(PROGRAM), "examples", "battleship");
  const { links } = await hosting(t, "", ["--bots=random"], program);
  const page = await visit(t, links[0]);
  await sit(page, "Ann");
  await confirm(page);
  await page.getByRole("button", { name: "Hide my fleet at random" }).click();
  const sea = page.getByRole("region", { name: "Their sea" });
  await sea.getByRole("button", { name: "c3, water" }).click();
  await sea.getByRole("button", { name: /c3, (hit|miss)/ }).waitFor();
  await shows(page, "#status", "Your turn");
  await page.getByLabel("Your action").fill("c3");
  await page.keyboard.press("Enter");
  await shows(page, "#alert", "You have shot at c3 already");
});
