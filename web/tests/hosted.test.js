import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { frog, scenarioFile, shows, visit } from "./harness.js";

const NAME = "<script>alert(1)</script>";

const LEVEL = `
size = [4, 4]
radius = 1
frog = [{ name = "Ann", at = [0, 0] }, { name = "${NAME}", at = [3, 3] }]
item = [{ at = [2, 0], points = 3, goal = true }]
`;

test("two pages play an encrypted match through a host, and wait out a crash", async (t) => {
  const path = scenarioFile(t, LEVEL);
  /** @param {string} name */
  const state = (name) => ["--state", join(dirname(path), name)];
  const host = await frog(
    t,
    ["host", path, "--json", "--turn-seconds=600", ...state("host")],
    /{.*}/,
  );
  const { invites } = JSON.parse(host.printed);
  /** @param {number} seat */
  async function sit(seat) {
    const player = await frog(t, ["join", invites[seat], "--web", ...state(`seat${seat}`)]);
    return { ...player, page: await visit(t, player.printed, { reducedMotion: "reduce" }) };
  }

  const ann = await sit(0);
  await shows(ann.page, "#lobby-status", `Waiting for ${NAME} to connect`);
  let rival = await sit(1);
  for (const { page } of [ann, rival]) await shows(page, "#status", "Your move");
  const words = await ann.page.locator("#words").innerText();
  assert.match(words, /\w+\W+\w+/);
  assert.equal(await rival.page.locator("#words").innerText(), words);

  await ann.page.keyboard.press("d");
  await shows(ann.page, "#status", `Waiting for ${NAME}`);
  await shows(ann.page, "#timer", /^[56]\d\d$/);
  await rival.page.keyboard.press("w");
  await shows(ann.page, "#turn", "Turn 1 of");
  await shows(ann.page, "#ciphertext", /^[0-9a-f]{32,}$/);
  await shows(rival.page, "#status", "Your move");

  rival.child.kill("SIGKILL");
  await shows(ann.page, "#status", `Paused: waiting for ${NAME}`);
  assert(await ann.page.locator("#timer").isHidden());
  await shows(rival.page, "#offline", "does not answer");
  await rival.exit;
  rival = await sit(1);
  await rival.page.getByRole("img", { name: "is at 3, 2." }).waitFor();

  for (const { page } of [ann, rival]) {
    await shows(page, "#status", "Your move");
    await page.keyboard.press("d");
  }
  await shows(ann.page, "#verdict", "You win!");
  await shows(rival.page, "#verdict", "Ann wins");
  for (const { exit } of [host, ann, rival]) assert.equal((await exit).code, 0);
});
