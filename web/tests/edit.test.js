import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { frog, pointOf, scenarioFile, shows, visit } from "./harness.js";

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
route = "RRL"
`;

test("a level is painted, checked, undone, play-tested and saved", async (t) => {
  const path = scenarioFile(t, LEVEL);
  const page = await visit(t, (await frog(t, ["edit", path])).printed);
  /** @param {string} name */
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const settled = () => page.locator("body[aria-busy=false]").waitFor();
  /** @type {(tool: string, ...cells: number[][]) => Promise<void>} */
  async function use(tool, ...cells) {
    await press(tool);
    for (const cell of cells) {
      await page.mouse.move(...(await pointOf(page, [6, 4], cell, 72)));
      if (cell === cells[0]) await page.mouse.down();
    }
    await page.mouse.up();
    await settled();
  }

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
  await use("Route", [1, 3], [3, 3], [2, 3]);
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
  const path = scenarioFile(t, "size = [6, 4\n");
  const page = await visit(t, (await frog(t, ["edit", path])).printed);
  await shows(page, "#verdict", "✕ Line 1");
  await page.locator("#source").fill(LEVEL);
  await page.keyboard.press("Control+s");
  await shows(page, "#verdict", /^[^✕]*valid/);
  await shows(page, "#state", /^saved$/);
  assert.equal(readFileSync(path, "utf8"), LEVEL);
});
