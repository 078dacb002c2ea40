import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { frog, scenarioFile, shows, standsAt, visit } from "./harness.js";

const NAME = "<script>alert(1)</script>";

const LEVEL = `
size = [4, 4]
radius = 1
frog = [{ name = "Ann", at = [0, 0] }, { name = "${NAME}", at = [3, 3] }]
item = [{ at = [2, 2], points = 3, goal = true }]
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
  await shows(ann.page, "#terms", /shows the whole match.*600 s/s);
  let rival = await sit(1);
  const words = await ann.page.locator("#lobby-words", { hasText: /\w+\W+\w+/ }).innerText();
  await shows(rival.page, "#lobby-words", words);
  await ann.page.getByRole("button", { name: "We all have these words" }).click();
  await shows(rival.page, "#lobby-status", "Waiting for you to confirm");
  await rival.page.getByRole("button", { name: "We all have these words" }).click();
  for (const { page } of [ann, rival]) await shows(page, "#status", "Your move");

  for (const key of "dsd") await ann.page.keyboard.press(key);
  await shows(ann.page, "#queue", "↓ →");
  await shows(ann.page, "#status", `Waiting for ${NAME}`);
  await shows(ann.page, "#timer", /^[56]\d\d$/);
  await rival.page.keyboard.press("w");
  await shows(ann.page, "#turn", "Turn 1 of");
  await shows(ann.page, "#ciphertext", /^[0-9a-f]{32,}$/);
  await shows(rival.page, "#status", "Your move");

  rival.child.kill("SIGKILL");
  await shows(ann.page, "#status", `Paused: waiting for ${NAME}`);
  assert(await ann.page.locator("#timer").isHidden());
  await shows(ann.page, "#ballots", "Agree to end the match");
  await shows(rival.page, "#offline", "does not answer");
  assert(await rival.page.locator("#timer").isHidden());
  await rival.exit;
  rival = await sit(1);
  await standsAt(rival.page, 3, 2);

  for (const turn of [2, 3]) {
    await shows(rival.page, "#status", "Your move");
    await rival.page.keyboard.press("Space");
    await shows(rival.page, "#turn", `Turn ${turn} of`);
  }
  await standsAt(ann.page, 2, 1);
  await ann.page.keyboard.press("s");
  await rival.page.keyboard.press("Space");
  await shows(ann.page, "#verdict", "You win!");
  await shows(rival.page, "#verdict", "Ann wins");
  for (const { page } of [ann, rival]) await shows(page, "#audit", "The audit passed");
  await rival.page.getByRole("button", { name: "Watch the replay" }).click();
  await shows(rival.page, "#log", "Ann picked up Item 0");
  for (const { page } of [ann, rival]) await page.goto("about:blank");
  for (const { exit } of [host, ann, rival]) assert.equal((await exit).code, 0);
});
