// Only what is meant as a move spends a turn.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { playing, pointOf, shows, standsAt } from "./harness.js";

/** @import { Page } from "playwright-core" */

const POND = `
radius = 1
map = """
.......~.
.......~.
.......~.
"""
frog = [{ at = [0, 0] }]
item = [{ at = [8, 2] }]
`;

const PLAIN = `size = [256, 256]\nfrog = [{ at = [0, 0] }]\nitem = [{ at = [255, 255] }]`;

/**
 * Checks that no turn but `turn` has been played, nor is about to be.
 * @type {(page: Page, turn: number) => Promise<void>}
 */
async function restsAt(page, turn) {
  await setTimeout(500);
  assert.match(await page.locator("#turn").innerText(), new RegExp(`^Turn ${turn} of`));
}

/**
 * Touches the page: a list of fingers for each moment.
 * @type {(page: Page, ...moments: number[][][]) => Promise<void>}
 */
async function touch(page, ...moments) {
  const session = await page.context().newCDPSession(page);
  const start = Date.now() / 1000;
  for (const [i, fingers] of [...moments, []].entries()) {
    await session.send("Input.dispatchTouchEvent", {
      type: i === 0 ? "touchStart" : fingers.length > 0 ? "touchMove" : "touchEnd",
      touchPoints: fingers.map(([x, y], id) => ({ x, y, id })),
      timestamp: start + i / 50,
    });
  }
}

test("quick keys keep their order, and stray clicks spend no turn", async (t) => {
  const page = await playing(t, POND);
  /** @param {number[]} cell */
  const at = (...cell) => pointOf(page, [9, 3], cell, 88);
  await Promise.all([..."dsd"].map((key) => page.keyboard.press(key)));
  await standsAt(page, 2, 1);

  for (const part of ["#minimap", "#stats", "#status"]) await page.locator(part).click();
  await page.mouse.click(...(await at(2, -1)));
  await page.mouse.click(...(await at(7, 1)));
  await shows(page, "#news", "Frogs cannot enter water or rock");
  await page.mouse.click(...(await at(8, 0)));
  await shows(page, "#news", "no way there");
  await page.mouse.move(...(await at(3, 1)));
  await page.mouse.down();
  await page.mouse.move(...(await at(5, 1)));
  await page.mouse.up();
  await restsAt(page, 3);

  await page.mouse.dblclick(...(await at(3, 1)), { delay: 60 });
  await standsAt(page, 3, 1);
  await restsAt(page, 4);
});

test("Escape and every dialog stop a walk", async (t) => {
  const page = await playing(t, PLAIN);
  const button = (/** @type {string} */ name) => () => page.getByRole("button", { name }).click();
  for (const stop of [() => page.keyboard.press("Escape"), button("Help"), button("Leave")]) {
    await page.mouse.click(900, 700);
    await shows(page, "#queue", "to walk");
    await stop();
    await page.locator("#queue").waitFor({ state: "hidden" });
    await setTimeout(200);
    const turn = Number((await page.locator("#turn").innerText()).split(" ")[1]);
    await restsAt(page, turn);
    await page.keyboard.press("Escape");
  }
  const before = await page.locator("#board").getAttribute("aria-label");
  assert.match(before ?? "", /is at \d\d?, \d\d?\./);
  assert.doesNotMatch(before ?? "", /is at 0, 0/);
});

for (const [width, height] of [
  [360, 740],
  [740, 360],
]) {
  test(`a phone of ${width}x${height} reaches everything, and nothing covers the board`, async (t) => {
    const page = await playing(t, PLAIN, {
      viewport: { width, height },
      hasTouch: true,
      isMobile: true,
    });
    const board = await page.locator("#board").boundingBox();
    assert(board && board.height > 240);
    for (const part of ["#stats", "#status", "#news", "#pad", "#leave"]) {
      const box = await page.locator(part).boundingBox();
      assert(box && box.x + box.width <= width && box.y + box.height <= height, part);
      /** @type {boolean[]} */
      const apart = [
        box.x >= board.x + board.width || box.x + box.width <= board.x,
        box.y >= board.y + board.height || box.y + box.height <= board.y,
      ];
      assert(apart.includes(true), part);
    }

    await page.getByRole("button", { name: "Right" }).tap();
    await standsAt(page, 1, 0);
    await page.keyboard.press("Space");
    await shows(page, "#turn", "Turn 2 of");
    await standsAt(page, 1, 0);

    const [x, y] = [board.x + 150, board.y + 100];
    // prettier-ignore
    await touch(page, [[x, y], [x + 30, y]], [[x - 60, y], [x + 90, y]]);
    await restsAt(page, 2);
    await touch(page, [[x, y]], [[x + 5, y + 90]]);
    await standsAt(page, 1, 1);

    await page.getByRole("button", { name: "Log" }).tap();
    await page.locator("#protection").scrollIntoViewIfNeeded();
    await page.getByRole("button", { name: "Board", exact: true }).tap();
    await restsAt(page, 3);
  });
}
