import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { test } from "node:test";
import { frog, pointOf, scenarioFile, shows, visit } from "./harness.js";

/** @import { Page } from "playwright-core" */

const NAME = "<script>document.title='owned'</script>";

const LEVEL = `
name = "${NAME}"
ledger = "public"
radius = 1
map = """
.......#.
.......#.
.......#.
"""
frog = [{ name = "${NAME}", at = [0, 0] }, { at = [8, 0] }]
monster = [{ name = "<img src=x>", at = [2, 0], hp = 1, atk = 2, points = 3 }]
item = [{ name = "Fly", at = [0, 2], points = 1 }, { at = [6, 2], points = 4, goal = true }]
`;

/** @type {(page: Page, x: number, y: number) => Promise<void>} */
const standsAt = (page, x, y) => page.getByRole("img", { name: `is at ${x}, ${y}.` }).waitFor();

/** @type {(page: Page, key: string, turn: number) => Promise<void>} */
async function move(page, key, turn) {
  await shows(page, "#status", "Your move");
  await page.keyboard.press(key);
  await shows(page, "#turn", `Turn ${turn} of`);
}

/**
 * How bright the board is at a point of the page.
 * @type {(page: Page, point: number[]) => Promise<number>}
 */
const brightness = (page, point) =>
  page.locator("#board").evaluate((/** @type {HTMLCanvasElement} */ board, [x, y]) => {
    const { left, top } = board.getBoundingClientRect();
    return board.getContext("2d")?.getImageData(x - left, y - top, 1, 1).data[1] ?? 0;
  }, point);

test("a match is played by keys and clicks, survives a reload, and ends in scores", async (t) => {
  const { printed, exit } = await frog(t, [
    "play",
    scenarioFile(t, LEVEL),
    "--web",
    "--backend=clear",
  ]);
  const page = await visit(t, printed, { reducedMotion: "reduce" });
  /** @param {number[]} cell */
  const at = (...cell) => pointOf(page, [9, 3], cell, 88);

  await move(page, "ArrowRight", 1);
  await page.mouse.move(...(await at(2, 0)));
  await shows(page, "#card", "<img src=x>1 of 1 hp, 2 atk");
  await move(page, "d", 2);
  await shows(page, "#log", "You defeated <img src=x>");
  assert.deepEqual(await page.locator("#stats b").allTextContents(), ["3", "1", "3"]);

  await page.mouse.click(...(await at(4, 0)));
  await standsAt(page, 4, 0);
  const log = await page.locator("#log").textContent();
  await page.reload();
  await standsAt(page, 4, 0);
  assert.equal(await page.locator("#log").textContent(), log);
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(drawn)));
  const cells = [at(4, 1), at(1, 1), at(4, 2)];
  const [lit, remembered, unseen] = await Promise.all(
    cells.map(async (cell) => brightness(page, await cell)),
  );
  assert(lit > remembered + 30 && remembered > unseen + 30, `${[lit, remembered, unseen]}`);

  await page.mouse.click(...(await at(6, 2)));
  await shows(page, "#verdict", "You win!");
  await shows(page, "#ranking .winner", `${NAME}you7`);
  assert.equal(await page.title(), `${NAME} · Frog`);
  assert.equal(await page.locator("body script, main img, aside img").count(), 0);
  const { code, output } = await exit;
  assert.equal(code, 0);
  assert.match(output, /Scores\n +7 {2}<script>/);
});

test("a phone plays the largest board by taps and swipes", async (t) => {
  const level = `size = [256, 256]\nsight = "torch"\nfrog = [{ at = [250, 9] }]\nitem = [{ at = [0, 0] }]`;
  const { printed } = await frog(t, ["play", scenarioFile(t, level), "--web", "--backend=clear"]);
  const page = await visit(t, printed, { viewport: { width: 360, height: 740 }, hasTouch: true });
  await shows(page, "#status", "Your move");
  await page.getByRole("button", { name: "Left" }).tap();
  await standsAt(page, 249, 9);
  await shows(page, "#status", "Your move");
  await page.mouse.move(180, 200);
  await page.mouse.down();
  await page.mouse.move(185, 300);
  await page.mouse.up();
  await standsAt(page, 249, 10);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("the page's server wants its token, its host and its origin", async (t) => {
  const { printed } = await frog(t, ["play", "pond", "--web", "--backend=clear"]);
  const { origin } = new URL(printed);
  /** @type {(path: string, headers?: Record<string, string>) => Promise<number>} */
  async function status(path, headers) {
    const asking = request(new URL(path, printed), { headers }).end();
    const [answer] = await Promise.race([once(asking, "response"), once(asking, "upgrade")]);
    answer.socket.destroy();
    return answer.statusCode;
  }
  const upgrade = {
    connection: "upgrade",
    upgrade: "websocket",
    "sec-websocket-version": "13",
    "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
  };
  assert.equal(await status("play.html"), 200);
  assert.equal(await status("socket", { ...upgrade, origin }), 101);
  assert.equal(await status("/play.html"), 403);
  assert.equal(await status(`/${"0".repeat(32)}/socket`, { ...upgrade, origin }), 403);
  assert.equal(await status("play.html", { host: "other.invalid" }), 403);
  assert.equal(await status("socket", { ...upgrade, origin: "http://other.invalid" }), 403);
  assert.equal(await status("socket", upgrade), 403);
});
