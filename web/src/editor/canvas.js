// The editor's board: it draws the draft, and pans and zooms.

import { find } from "../shared/dom.js";
import { KINDS, cellsOf } from "./draft.js";
import { DIRECTIONS, clamp, step } from "../shared/grid.js";
import * as sprites from "../shared/sprites.js";
import { Viewport } from "../shared/viewport.js";

/** @import { Document, Keys, ThingKind } from "./draft.js" */
/** @import { Cell } from "../shared/types.js" */

/** The side, in CSS pixels, at which a cell can be made out. */
const READABLE_ZOOM = 24;

/** @type {(kind: ThingKind, keys: Keys, id: number) => sprites.Sprite} */
export function spriteOf(kind, keys, id) {
  if (kind === "frog") return sprites.frog(id);
  if (kind === "portal") return sprites.PORTAL;
  if (kind === "item") return sprites.item(keys);
  return sprites.monster({ ...keys, moves: String(keys.moves).trim().toLowerCase() });
}

/**
 * The cells of a patrol's route, if no step fails.
 * @type {(keys: Keys) => Cell[]}
 */
export function routeOf(keys) {
  const cells = cellsOf(keys);
  for (const letter of String(keys.route ?? "").toLowerCase()) {
    const direction = DIRECTIONS.find((direction) => direction[0] === letter);
    if (direction && cells.length > 0) cells.push(step(cells[cells.length - 1], direction));
  }
  return cells;
}

export class MapCanvas {
  view = new Viewport(find("board", HTMLCanvasElement));
  /** The cell under the pointer. */
  pointed = /** @type {Cell | null} */ (null);
  /** The cells of a gesture that is not finished. */
  sketch = /** @type {Cell[]} */ ([]);
  /** Whether the whole board is kept in view. */
  #fitted = true;
  #requested = false;

  /** @param {Document} file */
  constructor(file) {
    const { canvas } = this.view;
    this.file = file;
    new ResizeObserver(() => this.redraw()).observe(canvas);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoomBy(event.deltaY < 0 ? 1.2 : 1 / 1.2, this.view.cellAt(event));
    };
  }

  fit() {
    this.#fitted = true;
    this.redraw();
  }

  /**
   * Points a cell out, and brings it into view.
   * @param {Cell} cell
   */
  reveal(cell) {
    const { view } = this;
    this.pointed = cell;
    if (!this.#fitted || view.zoom < READABLE_ZOOM) {
      view.zoom = Math.max(view.zoom, READABLE_ZOOM);
      view.centre = [cell[0] + 0.5, cell[1] + 0.5];
      this.#fitted = false;
    }
    view.canvas.scrollIntoView({ block: "nearest" });
    this.redraw();
  }

  /** @type {(factor: number, around?: Cell) => void} */
  zoomBy(factor, around = this.view.centre) {
    const { view } = this;
    const before = view.zoom;
    view.zoom = clamp(before * factor, 1, 96);
    const [dx, dy] = around.map((at, i) => (at - view.centre[i]) * (before - view.zoom));
    this.pan(dx, dy);
  }

  /**
   * Drags the board by some CSS pixels.
   * @type {(dx: number, dy: number) => void}
   */
  pan(dx, dy) {
    const { centre, size, zoom } = this.view;
    [dx, dy].forEach((by, i) => (centre[i] = clamp(centre[i] - by / zoom, 0, size[i])));
    this.#fitted = false;
    this.redraw();
  }

  redraw() {
    if (!this.#requested) requestAnimationFrame(() => this.#draw());
    this.#requested = true;
  }

  #draw() {
    const { view, file } = this;
    this.#requested = false;
    if (this.#fitted) {
      view.zoom = clamp(view.zoomToFit, 1, 72);
      view.centre = [view.size[0] / 2, view.size[1] / 2];
    }
    view.begin();
    for (const kind of KINDS) {
      file.things(kind).forEach((keys, id) => this.#drawThing(kind, keys, id));
    }
    const selected = file.selected && file.keysOf(file.selected);
    for (const cell of selected ? cellsOf(selected) : []) view.outline(cell, "#ffd34d");
    const { error, warnings, check } = file.draft;
    if (error?.at) {
      view.outline(error.at, "#ff3b55");
      view.label("✕", error.at[0] + 0.2, error.at[1] + 0.22, "#ff8a98", 0.4);
    }
    for (const { at } of [...warnings, ...(check?.warnings ?? [])]) {
      if (at) view.label("!", at[0] + 0.15, at[1] + 0.25, "#ffd34d", 0.55);
    }
    view.trail(this.sketch, "#ffd34d");
    for (const cell of this.sketch.slice(0, 1)) view.outline(cell, "#ffd34d");
    if (this.pointed) view.outline(this.pointed, "#fff");
  }

  /** @type {(kind: ThingKind, keys: Keys, id: number) => void} */
  #drawThing(kind, keys, id) {
    const { view } = this;
    view.trail(routeOf(keys), kind === "portal" ? "#d9c2ff" : "#fff");
    for (const [x, y] of cellsOf(keys)) {
      view.sprite(spriteOf(kind, keys, id), [x, y], kind === "portal" ? {} : { lift: 0 });
      view.label(kind === "portal" ? sprites.portalLetter(id) : String(id), x + 0.84, y + 0.84);
    }
  }
}
