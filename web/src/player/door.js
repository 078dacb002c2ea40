// What the player itself says, on any game's page: before a seat is taken, and when something fails.

import { element } from "../shared/dom.js";

/** `Profile::NAME_LIMIT` */
const NAME_BYTES = 48;

const TRUST = "Whoever serves this page could change its code, and would then see what you see.";

/**
 * Shows a sheet that only its button closes.
 * @type {(id: string, button: string, ...parts: Node[]) => Promise<void>}
 */
function ask(id, button, ...parts) {
  const submit = element("button", { className: "primary" }, button);
  const form = element("form", {}, ...parts, submit);
  const dialog = element("dialog", { id, className: "sheet door" }, form);
  // The page's own keys must not take letters from a name.
  dialog.onkeydown = (event) => event.stopPropagation();
  dialog.onclose = () => dialog.isConnected && dialog.showModal();
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      dialog.remove();
      resolve();
    };
  });
}

export async function askName() {
  const input = element("input", { autocomplete: "off" });
  input.oninput = () => {
    const fits = new TextEncoder().encode(input.value.trim()).length <= NAME_BYTES;
    input.setCustomValidity(fits ? "" : "That name is too long.");
  };
  await ask(
    "door",
    "Take the seat",
    element("h2", {}, "You are invited"),
    element("label", {}, "Your name", input),
    element("p", {}, "Your seat is kept in this browser. Open the same link here to come back."),
    element("p", { className: "quiet" }, TRUST),
  );
  // Where it is granted, the browser will not clear the seat to make room.
  navigator.storage?.persist();
  return input.value.trim().toWellFormed();
}

export const offerDemo = () =>
  ask(
    "door",
    "Play against bots",
    element("h2", {}, document.title),
    element("p", {}, "To play with friends, open the link that your host sent you."),
    element("p", {}, "The demo makes every player's keys here, and plays under encryption."),
  );

/** @param {string} reason */
export async function showFailure(reason) {
  showTrouble("");
  const sentence = `${reason[0].toUpperCase()}${reason.slice(1)}.`;
  const title = element("h2", {}, "The player has stopped");
  await ask("player-failure", "Reload", title, element("p", { role: "alert" }, sentence));
  location.reload();
}

const trouble = element("p", { id: "player-trouble", role: "status" });

/** @param {string} text Empty once all is well. */
export function showTrouble(text) {
  if (!trouble.isConnected) document.body.append(trouble);
  if (trouble.textContent !== text) trouble.textContent = text;
}
