// The editor page.

import { element, find, say } from "../shared/dom.js";
import { Document } from "./draft.js";
import { MapCanvas } from "./canvas.js";
import { inspect } from "./inspector.js";
import { offerTools } from "./tools.js";

/** The pause in typing after which the source is checked. */
const TYPING_MS = 400;

const file = await Document.open().catch((error) => {
  say("verdict", error.message);
  throw error;
});
const map = new MapCanvas(file);
const source = find("source", HTMLTextAreaElement);
const tester = find("tester", HTMLDialogElement);
/** The timer that will send what has been typed into the source, or 0. */
let typing = 0;

function showCheck() {
  const { error, check } = file.draft;
  const line = error?.line ? `Line ${error.line}: ` : "";
  const problem = file.trouble || (error && line + error.cause);
  say("verdict", problem ? `✕ ${problem}` : "✓ The scenario is valid.");
  find("verdict").className = problem ? "bad" : "good";
  // The last findings stay, dimmed, until the new ones come: the panel would jump otherwise.
  find("panel").dataset.checking = String(!error && !check);
  if (!error && !check) return;
  /** @type {(id: string, lines?: string[]) => void} */
  const list = (id, lines = []) =>
    find(id).replaceChildren(...lines.map((text) => element("li", {}, text)));
  list(
    "warnings",
    check?.warnings.map(({ message }) => message),
  );
  list("public", check?.public);
  const costs = (check?.costs ?? []).map(({ backend, bootstraps, depth, cmuxes }) =>
    [backend, bootstraps ?? "too many", depth ?? "", cmuxes ?? ""].map((value) =>
      element("td", {}, value.toLocaleString()),
    ),
  );
  find("costs").replaceChildren(...costs.map((cells) => element("tr", {}, ...cells)));
}

function show() {
  const { rows, text, error } = file.draft;
  document.title = `${file.unsaved ? "• " : ""}${file.name} · Frog editor`;
  say("title", file.name);
  say("state", file.unsaved ? "not saved" : "saved");
  find("undo", HTMLButtonElement).disabled = file.past.length === 0;
  find("redo", HTMLButtonElement).disabled = file.future.length === 0;
  find("play", HTMLButtonElement).disabled = Boolean(error);
  showCheck();
  if (file.busy) return;
  if (rows && String(rows) !== String(map.view.rows)) map.view.rows = rows;
  if (!typing && source.value !== text) source.value = text;
  map.redraw();
  inspect(file);
}

/** Sends what has been typed, so that it comes before whatever the person does next. */
function flush() {
  if (!typing) return;
  clearTimeout(typing);
  typing = 0;
  file.rewrite(source.value);
}

/** @param {boolean} shown */
function showSource(shown) {
  source.hidden = !shown;
  find("show-source").ariaPressed = String(shown);
}

file.addEventListener("change", show);
file.addEventListener("checked", () => {
  showCheck();
  map.redraw();
});
source.onblur = flush;
source.oninput = () => {
  clearTimeout(typing);
  typing = window.setTimeout(flush, TYPING_MS);
};
find("undo").onclick = () => file.undo();
find("redo").onclick = () => file.redo();
find("save").onclick = () => file.save();
find("show-source").onclick = () => showSource(source.hidden);
find("zoom-in").onclick = () => map.zoomBy(1.4);
find("zoom-out").onclick = () => map.zoomBy(1 / 1.4);
find("fit").onclick = () => map.fit();
find("play").onclick = () =>
  file.playTest(() => {
    const game = element("iframe", { src: "play.html", title: "Play-test" });
    game.onload = () => game.contentWindow?.focus();
    tester.append(game);
    tester.showModal();
  });
tester.onclose = () => tester.querySelector("iframe")?.remove();

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const active = /** @type {HTMLElement} */ (document.activeElement);
  const inField = active.matches("input, textarea");
  if (key === "delete" && !inField && file.selected) file.remove(file.selected);
  if (!event.ctrlKey && !event.metaKey) return;
  if (key === "s") {
    // Leaving a field commits it.
    active.blur();
    file.save();
    active.focus();
  } else if (inField || !["y", "z"].includes(key)) return;
  else if (key === "y" || event.shiftKey) file.redo();
  else file.undo();
  event.preventDefault();
});
addEventListener("beforeunload", (event) => {
  if (typing || (file.unsaved && file.past.length > 0)) event.preventDefault();
});

offerTools(file, map);
showSource(!file.draft.rows);
show();
