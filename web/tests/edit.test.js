import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { frog, pointOf, scenarioFile, shows, visit } from "./harness.js";

/** @import { TestContext } from "node:test" */

const LEVEL = `# My first level.
size = [6, 4]

# The hero.
[[frog]]
at = [0, 0] # top left
`;

const SAVED = `# My first level.
map = """
....#.
....#.
....#.
....#.
"""

# The hero.
[[frog]]
at = [0, 1] # top left

[[item]]
at = [5, 0]
points = 1

[[portal]]
ends = [[1, 1], [5, 1]]

[[monster]]
at = [1, 3]
hp = 9
atk = 1
points = 2
name = "<script>alert(1)</script>"
moves = "patrol"
route = "RRLL"
`;

/**
 * Opens the editor on a text whose board is 6x4, with a Tiled map `m.tmx` beside it.
 * @param {TestContext} t
 * @param {string} text
 */
async function editor(t, text, tiledMap = "") {
  const path = scenarioFile(t, text);
  writeFileSync(join(dirname(path), "m.tmx"), tiledMap);
  const program = await frog(t, ["edit", path]);
  const page = await visit(t, program.printed);
  await page.locator("#verdict span").waitFor();
  /** @param {string} name */
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const settled = () => page.locator("body:not([aria-busy=true])").waitFor();
  /** @param {number[]} cell */
  const point = (cell) => pointOf(page, [6, 4], cell, 72);
  /** @type {(tool: string, ...cells: number[][]) => Promise<void>} */
  async function use(tool, ...cells) {
    await press(tool);
    for (const cell of cells) {
      await page.mouse.move(...(await point(cell)));
      if (cell === cells[0]) await page.mouse.down();
    }
    await page.mouse.up();
    await settled();
  }
  const source = () => settled().then(() => page.locator("#source").inputValue());
  const asksBeforeLeaving = () =>
    settled().then(() =>
      page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true }))),
    );
  return { path, program, page, press, point, use, source, asksBeforeLeaving };
}

test("a level is painted, checked, undone, play-tested and saved", async (t) => {
  const { path, page, press, use } = await editor(t, LEVEL);
  await use("Rock", [4, 0], [4, 3]);
  await use("Item", [5, 0]);
  await shows(page, "#warnings", "item 0 at [5, 0] cannot be reached");
  await use("Portal", [1, 1], [5, 1]);
  await page.locator("#warnings:empty").waitFor({ state: "attached" });

  await shows(page, "#costs", /cmux[1-9]/);

  await use("Water", [0, 0]);
  await shows(page, "#verdict", /✕ Line \d+: .*water/);
  assert(await page.locator("#play").isDisabled());
  await page.keyboard.press("Control+z");
  await shows(page, "#verdict", /^[^✕]*valid/);

  await use("Monster", [1, 3]);
  await page.locator("#thing-hp").fill("9");
  await page.locator("#thing-name").fill("<script>alert(1)</script>");
  await use("Route", [1, 3], [3, 3]);
  await use("Select", [0, 0], [0, 1]);
  await use("Frog", [2, 2]);
  await use("Erase", [2, 2]);

  await press("Play-test");
  const game = page.frameLocator("iframe");
  await game.locator("#status", { hasText: "Your move" }).waitFor();
  await page.keyboard.press("ArrowRight");
  await game.getByRole("img", { name: "is at 5, 1." }).waitFor();
  await press("Back to the editor");

  assert.equal(readFileSync(path, "utf8"), LEVEL);
  await press("Save");
  await shows(page, "#state", /^saved$/);
  assert.equal(readFileSync(path, "utf8"), SAVED);
});

test("a file that is not TOML opens as text, and is mended there", async (t) => {
  const { path, page } = await editor(t, "size = [6, 4\n");
  await shows(page, "#verdict", "✕ Line 1");
  await page.locator("#source").fill(LEVEL);
  await page.keyboard.press("Control+s");
  await shows(page, "#verdict", /^[^✕]*valid/);
  await shows(page, "#state", /^saved$/);
  assert.equal(readFileSync(path, "utf8"), LEVEL);
});

test("a second tab does not let the first save over another program's change", async (t) => {
  const { path, program, page, press, use, source } = await editor(t, LEVEL);
  await use("Item", [5, 0]);
  writeFileSync(path, `${LEVEL}hp = 9\n`);
  await shows(await visit(t, program.printed), "#verdict", "valid");
  for (const agrees of [false, true]) {
    const asked = page.waitForEvent("dialog").then((d) => (agrees ? d.accept() : d.dismiss()));
    await Promise.all([asked, press("Save")]);
    const text = await source();
    assert.equal(readFileSync(path, "utf8"), agrees ? text : `${LEVEL}hp = 9\n`);
  }
});

test("leaving asks whenever something would be lost", async (t) => {
  const { page, press, use, asksBeforeLeaving } = await editor(t, LEVEL);
  assert(!(await asksBeforeLeaving()));
  await use("Item", [5, 0]);
  await press("Save");
  assert(!(await asksBeforeLeaving()));
  await press("Undo");
  assert(await asksBeforeLeaving());
  await press("Redo");
  assert(!(await asksBeforeLeaving()));
  await page.locator("#scenario-name").pressSequentially("Mi");
  assert(await asksBeforeLeaving());
});

test("typed text outlives the program, and can be downloaded", async (t) => {
  const { program, page, press, source, asksBeforeLeaving } = await editor(t, LEVEL);
  await press("Source");
  program.child.kill("SIGKILL");
  await program.exit;
  await page.locator("#source").fill(`${LEVEL}# Précieux.\n`);
  await shows(page, "#trouble", "does not answer");
  await press("Save");
  assert.equal(await source(), `${LEVEL}# Précieux.\n`);
  assert(await asksBeforeLeaving());
  const [download] = await Promise.all([page.waitForEvent("download"), press("Download the text")]);
  assert.equal(readFileSync(await download.path(), "utf8"), await source());
});

test("a map with an error is never replaced, and the error leads to its line", async (t) => {
  const rock = `map = """\n${"  ######\n".repeat(4)}"""\n[[frog]]\n`;
  const short = rock.replace('#\n"""', '\n"""');
  const { page, press, use, source } = await editor(t, short);
  await use("Grass", [3, 2]);
  assert.equal(await source(), short);
  await press("Line 5");
  await page.keyboard.type("  ######");
  await shows(page, "#verdict", "no room");
  await use("Grass", [0, 0]);
  assert.equal(await source(), rock.replace("#", "."));
});

test("a double click removes one thing, and keys do not act behind the play-test", async (t) => {
  const items = [1, 2, 3, 4].map((x) => `\n[[item]]\nat = [${x}, 1]\n`);
  const { page, press, point, use, source } = await editor(t, LEVEL + items.join(""));
  // Both clicks come before the program has answered the first.
  await page.route("**/edit", (route) => setTimeout(() => route.continue(), 300));
  await press("Erase");
  await page.mouse.dblclick(...(await point([1, 1])));
  await page.mouse.click(...(await point([2, 1])));
  assert.equal(await source(), LEVEL + items[2] + items[3]);
  await use("Select", [3, 1]);
  await page.getByRole("button", { name: "Remove" }).dblclick();
  assert.equal(await source(), LEVEL + items[3]);

  await use("Select", [4, 1]);
  await press("Play-test");
  await page.frameLocator("iframe").locator("#board").waitFor();
  for (const key of ["Delete", "Control+z"]) {
    await page.getByRole("button", { name: "Back to the editor" }).press(key);
  }
  assert.equal(await source(), LEVEL + items[3]);
});

test("a Tiled map's faults name that file, and its things can be moved", async (t) => {
  const map = `<map orientation="orthogonal" width="6" height="4" tilewidth="8" tileheight="8">
    <objectgroup><object type="water" x="16" y="8" width="16" height="8"/><object type="watr"/>
    <object type="item" name="Fly" x="20" y="12"/></objectgroup></map>`;
  const { page, use, source } = await editor(t, 'map_file = "m.tmx"\n[[frog]]\n', map);
  await shows(page, "#verdict", "✕ m.tmx, line 3: item 0 at [2, 1] cannot be on water");
  await shows(page, "#warnings", "m.tmx, line 2: `watr` is ignored");
  await page.locator("#verdict button").click();
  await page.locator("#imported").waitFor();
  assert.equal(await page.locator("#thing-name").inputValue(), "Fly");
  await use("Select", [2, 1], [2, 2]);
  await shows(page, "#notice", "m.tmx is no longer read");
  assert.match(await source(), /\n\.\.~~\.\.\n[^]*at = \[2, 2\]\nname = "Fly"/);
});
