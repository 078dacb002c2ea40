// The editor's palette, and what each tool does with the pointer.

import { element, find, say } from "../shared/dom.js";
import { cellsOf, setting } from "./draft.js";
import { spriteOf } from "./canvas.js";
import { TERRAINS, flood, heading, same, step, terrainAt } from "../shared/grid.js";
import { icon } from "../shared/shapes.js";
import { tile } from "../shared/tiles.js";

/** @import { Document, Keys, ThingKind } from "./draft.js" */
/** @import { MapCanvas } from "./canvas.js" */
/** @import { Shape } from "../shared/shapes.js" */
/** @import { Cell } from "../shared/types.js" */

/**
 * A gesture is the cells that the pointer has crossed, each next to the one before.
 * @typedef {object} Tool
 * @property {string} name
 * @property {Shape[]} picture
 * @property {string} hint
 * @property {(cells: Cell[]) => void} [during]
 * @property {(cells: Cell[]) => void} after
 */

/** A second click on a cell within this time is half of a double click, and does nothing. */
const DOUBLE_CLICK_MS = 500;

/** @type {(path: string) => Shape[]} */
const glyph = (path) => [[path, null, "#eef5ea", 2.2]];

/**
 * What a thing starts with.
 * @type {[ThingKind, Keys][]}
 */
const FRESH = [
  ["frog", {}],
  ["monster", { hp: 2, atk: 1, points: 2 }],
  ["item", { points: 1 }],
];

/** @type {(rows: string[], cells: Cell[], symbol: string) => string[]} */
function painted(rows, cells, symbol) {
  const grid = rows.map((row) => [...row]);
  for (const [x, y] of cells) if (grid[y]?.[x]) grid[y][x] = symbol;
  return grid.map((row) => row.join(""));
}

/** @type {Record<string, (cells: Cell[], rows: string[]) => Cell[]>} */
const BRUSHES = {
  pencil: (cells) => cells,
  box(cells) {
    const [xs, ys] = [0, 1].map((axis) => [cells[0][axis], cells[cells.length - 1][axis]]);
    /** @type {Cell[]} */
    const inside = [];
    for (let y = Math.min(...ys); y <= Math.max(...ys); y++) {
      for (let x = Math.min(...xs); x <= Math.max(...xs); x++) inside.push([x, y]);
    }
    return inside;
  },
  fill([start], rows) {
    const region = flood(start, (cell) => terrainAt(rows, cell) === terrainAt(rows, start));
    return [...region.values()].map(({ cell }) => cell);
  },
};

/**
 * A way that ends where it began, because a route repeats. It goes back over its own cells.
 * @type {(cells: Cell[]) => Cell[]}
 */
function closed(cells) {
  const back = [cells[cells.length - 1]];
  for (let at; (at = cells.findIndex((cell) => same(cell, back[back.length - 1]))) > 0;) {
    back.push(cells[at - 1]);
  }
  return [...cells, ...back.slice(1)];
}

/** @type {(file: Document, map: MapCanvas) => Tool[]} */
function toolsFor(file, map) {
  const { view } = map;
  /** @param {Cell[]} cells */
  const sketch = (cells) => (map.sketch = [cells[0], cells[cells.length - 1]]);
  /** @type {Tool} */
  const select = {
    name: "Select",
    picture: glyph("M9 5v19l5 -5l4 8l3 -1.5l-4 -7.5h7z"),
    hint: "Click a thing to edit it, or drag it to another cell.",
    during: sketch,
    after(cells) {
      const [from, to] = sketch(cells);
      file.select(() => file.thingAt(from));
      if (same(from, to)) return;
      file.changeSelected((thing, keys) => {
        const ends = cellsOf(keys).map((end) => (same(end, from) ? to : end));
        return setting(thing, thing[0] === "portal" ? { ends } : { at: to });
      });
    },
  };
  /** @type {Tool[]} */
  const terrains = Object.entries(TERRAINS).map(([symbol, { name, about }]) => {
    const brush = () => BRUSHES[find("brush", HTMLSelectElement).value];
    let before = view.rows;
    return {
      name,
      picture: tile(symbol),
      hint: `${about} Drag to paint.`,
      during(cells) {
        if (cells.length === 1) before = view.rows;
        view.rows = painted(before, brush()(cells, before), symbol);
      },
      after(gesture) {
        const cells = brush()(gesture, before);
        file.change(() => [{ do: "paint", cells, terrain: name }]);
      },
    };
  });
  /** @type {Tool[]} */
  const things = FRESH.map(([kind, keys]) => ({
    name: kind[0].toUpperCase() + kind.slice(1),
    picture: spriteOf(kind, keys, 0).shapes,
    hint: `Click a cell to place a new ${kind}.`,
    after: (cells) => file.add(() => [kind, { at: cells.at(-1), ...keys }]),
  }));
  /** @type {Tool} */
  const portal = {
    name: "Portal",
    picture: spriteOf("portal", {}, 0).shapes,
    hint: "Drag from one end to the other.",
    during: sketch,
    after(cells) {
      const ends = sketch(cells);
      if (!same(ends[0], ends[1])) file.add(() => ["portal", { ends }]);
    },
  };
  /** @type {Tool} */
  const route = {
    name: "Route",
    picture: glyph("M7 25V9h16v12m-4 -4l4 5l4 -5"),
    hint: "Drag from a monster along the cells that it patrols. The way back is added.",
    during: (cells) => (map.sketch = cells),
    after(gesture) {
      if (gesture.length < 2) return;
      const cells = closed(gesture);
      const steps = cells.slice(1).map(([x, y], i) => heading(x - cells[i][0], y - cells[i][1]));
      const route = steps.map((direction) => direction[0].toUpperCase()).join("");
      file.select(() => file.thingAt(cells[0]));
      file.changeSelected((thing) =>
        thing[0] === "monster" ? setting(thing, { moves: "patrol", route }) : [],
      );
    },
  };
  /** @type {Tool} */
  const erase = {
    name: "Erase",
    picture: glyph("M9 9l14 14M23 9L9 23"),
    hint: "Click a thing to remove it.",
    after([cell]) {
      file.select(() => file.thingAt(cell));
      file.removeSelected();
    },
  };
  return [select, ...terrains, ...things, portal, route, erase];
}

/**
 * Fills the palette, and gives the board's pointer to the chosen tool.
 * @type {(file: Document, map: MapCanvas) => void}
 */
export function offerTools(file, map) {
  const { view } = map;
  const tools = toolsFor(file, map);
  let tool = tools[0];
  /** @type {Cell[]} */
  let gesture = [];
  let lastClick = { tool, cell: "", time: -Infinity };
  const buttons = tools.map((choice) => {
    const onclick = () => {
      tool = choice;
      buttons.forEach((button, i) => (button.ariaPressed = String(tools[i] === tool)));
      say("hint", tool.hint);
    };
    return element("button", { onclick }, icon(choice.picture), choice.name);
  });
  find("tools").append(...buttons);
  buttons[0].click();

  view.canvas.oncontextmenu = (event) => event.preventDefault();
  view.canvas.onpointerdown = (event) => {
    const cell = view.cellAt(event);
    view.canvas.setPointerCapture(event.pointerId);
    // Leaving a field commits it, before the selection changes.
    /** @type {HTMLElement} */ (document.activeElement).blur();
    if (event.button !== 0 || !file.draft.rows || !terrainAt(view.rows, cell)) return;
    // Dragging bare ground with the arrow pans, which is how a finger does it.
    if (tool === tools[0] && !file.thingAt(cell)) return file.select(() => null);
    gesture = [cell];
    tool.during?.(gesture);
    map.redraw();
  };
  view.canvas.onpointermove = (event) => {
    const cell = view.cellAt(event);
    map.pointed = terrainAt(view.rows, cell) ? cell : null;
    say("cell", map.pointed?.join(", ") ?? "");
    map.redraw();
    let last = gesture.at(-1);
    if (!last && event.buttons) map.pan(event.movementX, event.movementY);
    if (!last || !map.pointed || same(last, cell)) return;
    while (!same(last, cell)) {
      last = step(last, heading(cell[0] - last[0], cell[1] - last[1]));
      gesture.push(last);
    }
    tool.during?.(gesture);
  };
  const finish = () => {
    [gesture, map.sketch] = [[], []];
    map.redraw();
  };
  view.canvas.onpointerup = ({ timeStamp: time }) => {
    if (gesture.length === 0) return;
    const cell = String(gesture);
    const again = tool === lastClick.tool && cell === lastClick.cell;
    // Painting twice does no harm, and its preview must be settled.
    if (tool.during || !again || time - lastClick.time > DOUBLE_CLICK_MS) tool.after(gesture);
    lastClick = { tool, cell, time };
    finish();
  };
  view.canvas.onpointercancel = () => {
    view.rows = file.draft.rows ?? view.rows;
    finish();
  };
}
