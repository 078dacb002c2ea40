import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { frog, playing, pointOf, scenarioFile, shows, standsAt, visit } from "./harness.js";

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

const WALLED_IN = `
terrain = [{ kind = "rock", x = "0100" }]
frog = [{ at = [0, 0] }, { at = [1, 1] }]
item = [{ name = "Pearl", at = [8, 2] }]
`;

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

  await shows(page, "#news", /Most points in 200 turns wins.*Arrows or WASD/);
  await page.getByRole("button", { name: "Help" }).click();
  await shows(page, "#guide", /in health.*Bites.*Safe ground.*Portals.*Item 1 is picked up/s);
  await page.keyboard.press("Escape");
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
  await shows(page, "#reason", "because Item 1 was picked up");
  await page.getByRole("button", { name: "See the board" }).click();
  await page.getByRole("button", { name: "Scores" }).click();
  await page.reload();
  await shows(page, "#verdict", "You win!");
  await page.goto("about:blank");
  const { code, output } = await exit;
  assert.equal(code, 0);
  assert.match(output, /Scores\n +7 {2}<script>/);
});

test("a local match is left without a winner, replayed, and played again", async (t) => {
  const page = await playing(t, LEVEL);
  /** @param {string} name */
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  await move(page, "d", 1);
  await move(page, "d", 2);
  await press("Leave");
  await shows(page, "#question-means", /^If you leave, this match ends without a winner.$/);
  await press("Yes");
  await shows(page, "#verdict", "You left the match");
  assert.equal(await page.locator(".winner").count(), 0);
  await press("Watch the replay");
  await shows(page, "#turn", "Turn 1 of");
  await press("Scores");
  await press("Play again");
  await shows(page, "#status", "Your move");
  await standsAt(page, 0, 0);
});

test("bots wait for their watcher, who sets the pace, and can replay the record", async (t) => {
  const path = scenarioFile(t, "size = [9, 3]\nradius = 1\nturns = 90\n" + WALLED_IN);
  const record = join(dirname(path), "match.json");
  const options = ["--web", "--backend=clear", "--bots=reflex,reflex", "--record", record];
  const { printed } = await frog(t, ["play", path, ...options]);
  await setTimeout(1500);
  let page = await visit(t, printed, { reducedMotion: "reduce" });
  /** @param {string} name */
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const turn = async () => Number((await page.locator("#turn").innerText()).split(" ")[1]);
  await shows(page, "#turn", /Turn [0-3] of/);

  // A slow click spans several turns.
  await page.getByRole("button", { name: "Watch" }).nth(1).click({ delay: 700 });
  await page.getByRole("img", { name: "Frog 1 is at" }).waitFor();
  await press("Faster");
  await shows(page, "#speed", "2×");
  await press("Pause");
  await shows(page, "#status", "Paused");
  await setTimeout(300);
  const paused = await turn();
  await setTimeout(600);
  assert.equal(await turn(), paused);
  await press("Skip to the end");
  await shows(page, "#reason", "its last turn was played");

  page = await visit(t, (await frog(t, ["replay", record, "--web"])).printed);
  await page.getByRole("slider").fill("40");
  await press("One turn back");
  await shows(page, "#turn", "Turn 39 of");
  await page.mouse.move(...(await pointOf(page, [9, 3], [8, 2], 88)));
  await shows(page, "#card", "Pearl");
  await page.getByLabel("Lift the fog").uncheck();
  await page.mouse.move(...(await pointOf(page, [9, 3], [8, 2], 88)));
  await shows(page, "#card", "Never seen");
  await press("Play");
  await shows(page, "#turn", /Turn 4\d of/);
  await press("Scores");
  await shows(page, "#verdict", "share the win");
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
