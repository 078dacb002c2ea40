// Darkness and light. Terrain is public, so it shows faintly even where the frog has never looked.

import { element, penOf } from "../shared/dom.js";
import { STEPS } from "../shared/grid.js";

/** @import { Game } from "./game.js" */
/** @import { Cell, Direction } from "../shared/types.js" */
/** @import { Viewport } from "../shared/viewport.js" */

const NIGHT = [11, 22, 34];

/** The fog is drawn this many dots a cell and scaled up, which softens its edges. */
const GRAIN = 4;

/** @type {(game: Game, x: number, y: number) => number} */
function darkness(game, x, y) {
  const age = game.age(x, y);
  if (age === 0) return 0;
  if (age === Infinity) return 0.8;
  return age < game.frame.stale_after ? 0.42 : 0.56;
}

export class Fog {
  #canvas = element("canvas");

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    const { map } = game.scenario;
    /** Each cell's darkness as last drawn, which drifts to what it should be. */
    this.shown = new Float32Array(map.length * map[0].length).fill(0.8);
  }

  /**
   * @param {Viewport} view
   * @param {number} drift The share of the way that each cell goes in this picture.
   */
  draw(view, drift) {
    const { game, shown } = this;
    const { pen } = view;
    const [left, top, right, bottom] = view.visible;
    if (right === left || bottom === top) return;
    const image = new ImageData((right - left) * GRAIN, (bottom - top) * GRAIN);
    const dots = new Uint32Array(image.data.buffer);
    const dot = new Uint8Array([...NIGHT, 0]);
    const packed = new Uint32Array(dot.buffer);
    const hatching = new Path2D();
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        const i = game.index(x, y);
        shown[i] += (darkness(game, x, y) - shown[i]) * drift;
        dot[3] = shown[i] * 255;
        for (let row = 0; row < GRAIN; row++) {
          const start = ((y - top) * GRAIN + row) * image.width + (x - left) * GRAIN;
          dots.fill(packed[0], start, start + GRAIN);
        }
        const age = game.age(x, y);
        if (age >= game.frame.stale_after && age < Infinity) hatch(hatching, x, y);
      }
    }
    Object.assign(this.#canvas, { width: image.width, height: image.height });
    penOf(this.#canvas).putImageData(image, 0, 0);
    pen.drawImage(this.#canvas, left, top, right - left, bottom - top);
    pen.strokeStyle = `rgba(${NIGHT}, 0.3)`;
    pen.lineWidth = 0.04;
    pen.stroke(hatching);
  }

  /**
   * The flame's glow on the lit cells: a cone for a torch, a disc for a lantern.
   * @param {Viewport} view
   * @param {Cell} at Where the frog is drawn.
   * @param {Direction} facing
   * @param {number} flicker
   */
  glow({ pen, visible: [left, top, right, bottom] }, at, facing, flicker) {
    const { sight, radius } = this.game.scenario;
    if (sight === "square" || this.game.seesAll) return;
    const lit = new Path2D();
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) if (this.game.age(x, y) === 0) lit.rect(x, y, 1, 1);
    }
    const [x, y] = [at[0] + 0.5, at[1] + 0.5];
    const reach = (radius + 0.5) * Math.SQRT2;
    const flame = pen.createRadialGradient(x, y, 0, x, y, reach + flicker);
    flame.addColorStop(0, sight === "torch" ? "#ffe9a8cc" : "#ffdf8e66");
    flame.addColorStop(1, "#ffb84d00");
    const ahead = Math.atan2(STEPS[facing][1], STEPS[facing][0]);
    const spread = sight === "torch" ? Math.PI / 4 : Math.PI;
    pen.save();
    pen.clip(lit);
    pen.fillStyle = flame;
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, reach, ahead - spread, ahead + spread);
    pen.fill();
    pen.restore();
  }

  /**
   * The whole board in small, with what has been explored and where the frog is.
   * @param {HTMLCanvasElement} canvas
   * @param {Viewport} view
   */
  minimap(canvas, view) {
    const [width, height] = view.size;
    const image = new ImageData(width, height);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const i = 4 * this.game.index(x, y);
        image.data.set(NIGHT, i);
        image.data[i + 3] = darkness(this.game, x, y) * 210;
      }
    }
    Object.assign(canvas, { width, height });
    const pen = penOf(canvas);
    pen.putImageData(image, 0, 0);
    pen.globalCompositeOperation = "destination-over";
    pen.drawImage(view.overview, 0, 0);
  }
}

/** @type {(path: Path2D, x: number, y: number) => void} */
function hatch(path, x, y) {
  for (const [x0, y0, x1, y1] of [
    [0, 0.5, 0.5, 0],
    [0, 1, 1, 0],
    [0.5, 1, 1, 0.5],
  ]) {
    path.moveTo(x + x0, y + y0);
    path.lineTo(x + x1, y + y1);
  }
}
