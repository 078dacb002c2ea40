// A canvas that shows part of a board. The game and the editor both draw through it, in cells.

import { penOf } from "./dom.js";
import { clamp } from "./grid.js";
import { INK, bitmap } from "./shapes.js";
import { overview, tile, tileAt } from "./tiles.js";

/** @import { Shape } from "./shapes.js" */
/** @import { Sprite } from "./sprites.js" */
/** @import { Cell } from "./types.js" */

/** Smaller cells, in CSS pixels, are drawn as flat colours. */
const DETAIL = 12;

export class Viewport {
  /** The point of the board, in cells, that is in the middle of the canvas. */
  centre = /** @type {Cell} */ ([0, 0]);
  /** The side of a cell, in CSS pixels. */
  zoom = 48;
  #rows = ["."];
  #overview = overview(this.#rows);
  /** The side of a cell and the place of the board's corner, in whole pixels: no seams. */
  #pixels = 1;
  #origin = [0, 0];
  /** @type {Map<string, HTMLCanvasElement>} */
  #bitmaps = new Map();

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = penOf(canvas);
  }

  get rows() {
    return this.#rows;
  }

  set rows(rows) {
    this.#rows = rows;
    this.#overview = overview(rows);
  }

  get overview() {
    return this.#overview;
  }

  /** The board's width and height. */
  get size() {
    return [this.#rows[0].length, this.#rows.length];
  }

  /** The canvas's width and height, in cells. */
  get span() {
    return [this.canvas.clientWidth / this.zoom, this.canvas.clientHeight / this.zoom];
  }

  /** The zoom at which the whole board shows, with a margin. */
  get zoomToFit() {
    const [width, height] = this.size;
    return Math.min(this.canvas.clientWidth / (width + 1), this.canvas.clientHeight / (height + 1));
  }

  /** The cells on the canvas: left, top, and just past the right and the bottom. */
  get visible() {
    const [width, height] = this.size;
    const [left, top] = this.#origin.map((offset) => Math.floor(-offset / this.#pixels));
    const right = left + Math.ceil(this.canvas.width / this.#pixels) + 1;
    const bottom = top + Math.ceil(this.canvas.height / this.#pixels) + 1;
    return [left, top, right, bottom].map((edge, i) => clamp(edge, 0, i % 2 ? height : width));
  }

  /**
   * The cell under a pointer, which may be off the board.
   * @param {MouseEvent} event
   * @returns {Cell}
   */
  cellAt({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top].map((along, axis) =>
      Math.floor((along * devicePixelRatio - this.#origin[axis]) / this.#pixels),
    );
    return [x, y];
  }

  /** Starts a picture with the terrain, and leaves the pen measuring in cells. */
  begin() {
    const { canvas, pen } = this;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    const pixels = Math.max(1, Math.floor(this.zoom * devicePixelRatio));
    if (pixels !== this.#pixels) this.#bitmaps.clear();
    this.#pixels = pixels;
    this.#origin = [width, height].map((side, i) => Math.round(side / 2 - this.centre[i] * pixels));
    pen.reset();
    pen.setTransform(pixels, 0, 0, pixels, this.#origin[0], this.#origin[1]);
    pen.lineCap = pen.lineJoin = "round";
    pen.imageSmoothingEnabled = false;
    if (this.zoom < DETAIL) pen.drawImage(this.#overview, 0, 0);
    else this.#drawTiles();
    pen.imageSmoothingEnabled = true;
  }

  #drawTiles() {
    const [left, top, right, bottom] = this.visible;
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        const look = tileAt(this.#rows, x, y);
        const picture = this.#bitmap(look.join(" "), () => tile(...look));
        this.pen.drawImage(picture, x, y, 1, 1);
      }
    }
  }

  /** @type {(key: string, shapes: () => Shape[]) => HTMLCanvasElement} */
  #bitmap(key, shapes) {
    const picture = this.#bitmaps.get(key) ?? bitmap(shapes(), this.#pixels);
    this.#bitmaps.set(key, picture);
    return picture;
  }

  /**
   * @param {Sprite} sprite
   * @param {Cell} at
   * @param {{ lift?: number, stretch?: number, scale?: number, spin?: number }} pose Only what has
   *   a `lift` casts a shadow.
   */
  sprite({ key, shapes }, [x, y], { lift, stretch = 0, scale = 1, spin = 0 } = {}) {
    const { pen } = this;
    pen.save();
    pen.translate(x + 0.5, y + 0.5);
    pen.scale(scale, scale);
    if (lift !== undefined) {
      pen.fillStyle = "#0003";
      pen.beginPath();
      pen.ellipse(0, 0.38, 0.34 - lift / 3, 0.1, 0, 0, 2 * Math.PI);
      pen.fill();
      pen.translate(0, -lift - stretch / 2);
    }
    pen.rotate(spin);
    pen.scale(1 - stretch, 1 + stretch);
    const picture = this.#bitmap(key, () => shapes);
    pen.drawImage(picture, -0.5, -0.5, 1, 1);
    pen.restore();
  }

  /**
   * Outlined text, centred on a point of the board.
   * @type {(text: string, x: number, y: number, colour?: string, height?: number) => void}
   */
  label(text, x, y, colour = "#fff", height = 0.28) {
    const { pen } = this;
    pen.save();
    pen.translate(x, y);
    // Browsers round tiny font sizes, so a large font is scaled down.
    pen.scale(height / 20, height / 20);
    pen.font = "800 20px system-ui, sans-serif";
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.lineWidth = 6;
    pen.strokeStyle = INK;
    pen.strokeText(text, 0, 0);
    pen.fillStyle = colour;
    pen.fillText(text, 0, 0);
    pen.restore();
  }

  /** @type {(cell: Cell, colour: string) => void} */
  outline([x, y], colour) {
    const { pen } = this;
    pen.strokeStyle = colour;
    pen.lineWidth = Math.max(0.05, 1.5 / this.zoom);
    pen.beginPath();
    pen.roundRect(x + 0.04, y + 0.04, 0.92, 0.92, 0.18);
    pen.stroke();
  }

  /**
   * A dotted line through the middles of cells.
   * @type {(cells: Cell[], colour: string) => void}
   */
  trail(cells, colour) {
    const { pen } = this;
    pen.save();
    pen.strokeStyle = colour;
    pen.lineWidth = 0.11;
    pen.setLineDash([0, 0.25]);
    pen.beginPath();
    for (const [x, y] of cells) pen.lineTo(x + 0.5, y + 0.5);
    pen.stroke();
    pen.restore();
  }
}
