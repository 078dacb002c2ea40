// The editor page.

import { element, find, say } from "../shared/dom.js";
import { Document } from "./draft.js";
import { MapCanvas } from "./canvas.js";
import { showFindings } from "./findings.js";
import { inspect, isTyping } from "./inspector.js";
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

/** @type {import("./findings.js").Guide} */
const guide = {
  line(number) {
    showSource(true);
    const lines = source.value.split("\n");
    const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
    source.focus();
    source.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
    const height = parseFloat(getComputedStyle(source).lineHeight);
    source.scrollTo(0, number * height - source.clientHeight / 2);
  },
  cell(cell) {
    map.reveal(cell);
    file.select(() => file.thingAt(cell));
  },
};

function show() {
  const { rows, text, error, unread, keys } = file.draft;
  const unsaved = file.changed || file.version === null;
  document.title = `${unsaved ? "• " : ""}${file.name} · Frog editor`;
  say("title", file.name);
  say("state", unsaved ? "not saved" : "saved");
  find("undo", HTMLButtonElement).disabled = file.past.length === 0;
  find("redo", HTMLButtonElement).disabled = file.future.length === 0;
  find("play", HTMLButtonElement).disabled = Boolean(error || unread);
  showFindings(file, guide);
  if (file.busy) return;
  if (rows && String(rows) !== String(map.view.rows)) map.view.rows = rows;
  find("no-map").hidden = Boolean(rows);
  if (!rows) showSource(true);
  const left = keys?.map !== undefined && file.past.at(-1)?.keys?.map_file;
  say(
    "notice",
    left
      ? `The map and its things are now in this file, and ${left} is no longer read. Undo goes back.`
      : "",
  );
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
  showFindings(file, guide);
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
find("download").onclick = () => {
  const href = `data:application/toml;charset=utf-8,${encodeURIComponent(source.value)}`;
  element("a", { href, download: file.name.split(/[\\/]/).at(-1) }).click();
};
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
  if (tester.open) return;
  const key = event.key.toLowerCase();
  const active = /** @type {HTMLElement} */ (document.activeElement);
  const inField = active.matches("input, textarea");
  if (key === "delete" && !inField && !active.matches("select")) file.removeSelected();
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
  if (file.changed || file.busy || typing || isTyping()) event.preventDefault();
});

offerTools(file, map);
showSource(false);
show();
