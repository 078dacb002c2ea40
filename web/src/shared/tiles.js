// The terrain's pictures. Each has a pattern of its own, so that none is known by colour alone.

import { element, penOf } from "./dom.js";
import { TERRAINS } from "./grid.js";
import { oval } from "./shapes.js";

/** @import { Shape } from "./shapes.js" */

const SQUARE = "M0 0h32v32H0z";
const VARIANTS = 12;

/** The eight neighbours, clockwise from the one above. Bit i of a `joins` stands for the ith. */
// prettier-ignore
const AROUND = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];

/** The terrains that each one flows into without an edge. */
const FLOWS = /** @type {Record<string, string>} */ ({ ",": ",~" });

/**
 * A patch that runs on into the neighbours that it joins, and has round corners elsewhere.
 * @param {number} joins
 * @param {number} inset How far it stays from an edge.
 * @param {number} foot The same, for the lower edge.
 */
function patch(joins, inset, foot = inset) {
  const [up, right, down, left] = [0, 2, 4, 6].map((bit) => (joins >> bit) & 1);
  const [x0, y0] = [left ? -12 : inset, up ? -12 : inset];
  const [x1, y1] = [right ? 44 : 32 - inset, down ? 44 : 32 - foot];
  const r = 9 - inset;
  return `M${x0 + r} ${y0}H${x1 - r}q${r} 0 ${r} ${r}V${y1 - r}q0 ${r} ${-r} ${r}
    H${x0 + r}q${-r} 0 ${-r} ${-r}V${y0 + r}q0 ${-r} ${r} ${-r}z`;
}

/**
 * A patch with a rim, which also goes round the inner corners.
 * @type {(joins: number, fill: string, rim: string, width: number, foot?: number) => Shape[]}
 */
function rimmed(joins, fill, rim, width, foot = width) {
  const corners = [1, 3, 5, 7]
    .filter((bit) => (((joins * 257) >> (bit - 1)) & 7) === 0b101)
    .map((bit) => AROUND[bit])
    .map(([dx, dy]) => oval(16 + 16 * dx, 16 + 16 * dy, width, dy > 0 ? foot : width));
  return [
    [patch(joins, 0), rim],
    [patch(joins, width, foot), fill],
    [corners.join(""), rim],
  ];
}

/**
 * @param {string} symbol
 * @param {number} joins
 * @param {number} variant Odd and even variants alternate like a chessboard's squares.
 * @returns {Shape[]}
 */
export function tile(symbol, joins = 0, variant = 2) {
  const { colour } = TERRAINS[symbol];
  const [x, y] = [7 + ((variant * 7) % 13), 9 + ((variant * 5) % 11)];
  /** @type {Shape} */
  const lawn = [SQUARE, variant % 2 ? "#76b951" : TERRAINS["."].colour];
  /** @type {(shown: boolean, ...shapes: Shape[]) => Shape[]} */
  const when = (shown, ...shapes) => (shown ? shapes : []);
  switch (symbol) {
    case ",":
      return [
        lawn,
        [patch(joins, 0), colour],
        [oval(x, y, 0.8) + oval(x + 6, y + 4, 0.6) + oval(30 - x, 34 - y, 0.7), "#c9ae6c"],
        ...when(variant === 4, ["M17 24a3.4 3.4 0 1 1 5 0z", "#fff3e0", "#c9ae6c", 0.7]),
      ];
    case "*":
      return [
        lawn,
        ...rimmed(joins, colour, "#f6fdff", 1.5),
        [`M${x} ${y + 6}l7 -7m-3 8l4 -4`, null, "#fff", 1.4],
        ...when(variant % 3 === 0, ["M6 22l5 1l3 4m-3 -4l3 -3", null, "#9ccbe0", 0.7]),
      ];
    case "+":
      return [
        lawn,
        ...rimmed(joins, colour, "#8d6035", 1.8),
        ["M3 8h26M3 16h7m12 0h7M3 24h26", null, "#bf8a4c", 0.7],
        ["M16 12.5v7M12.5 16h7", null, "#fff3d6", 2.2],
      ];
    case "~":
      return [
        [SQUARE, TERRAINS[","].colour],
        ...rimmed(joins, colour, "#a5e0f0", 2),
        [`M${x} ${y}q2 -2 4 0t4 0`, null, "#7fc4ec", 1.1],
        ...when(variant % 3 === 1, [`M${24 - x} ${35 - y}q1.5 -1.5 3 0t3 0`, null, "#2f7db8", 1]),
        ...when(variant === 5, ["M18 20l5 -3a5.8 4.8 0 1 0 .7 4z", "#58ad5c", "#2f7a48", 0.7]),
      ];
    case "#":
      return [
        lawn,
        ...rimmed(joins, colour, "#3f4558", 1.4, 7),
        [`M${x - 1} ${y}l3 -3h5l2 3l-3 2h-5z`, "#939bad"],
        [`M${29 - x} ${30 - y}l3 1l1 2m-1 -2l3 -2`, null, "#5c6377", 0.9],
        ...when(!(joins & 16), ["M11 27v3M21 26.5v3", null, "#2b3040", 0.9]),
        ...when(variant === 7, [oval(21, 9, 3.4, 2) + oval(18, 10.5, 2, 1.4), "#74a560"]),
      ];
    default:
      return [
        lawn,
        ...when(variant < 8, [`M${x} ${y}l-1.5 -3m3 3v-4m1.5 4l1.5 -3`, null, "#5c9f42", 1]),
        ...when(
          variant === 9,
          [oval(20, 19, 1.5) + oval(23, 19, 1.5) + oval(21.5, 17.5, 1.5), "#fff"],
          [oval(21.5, 20.5, 1.5), "#fff"],
          [oval(21.5, 19, 1.1), "#f7c948"],
        ),
        ...when(variant === 10, [oval(9, 22, 1) + oval(12, 24, 0.8), "#e8f5a8"]),
      ];
  }
}

/**
 * What decides the picture of a cell: the arguments of `tile`.
 * @type {(rows: string[], x: number, y: number) => [string, number, number]}
 */
export function tileAt(rows, x, y) {
  const symbol = rows[y][x];
  const kin = FLOWS[symbol] ?? symbol;
  let joins = 0;
  if (symbol !== ".") {
    AROUND.forEach(([dx, dy], bit) => {
      if (kin.includes(rows[y + dy]?.[x + dx] ?? symbol)) joins |= 1 << bit;
    });
  }
  const scatter = Math.imul(Math.imul(x + 7, 0x9e3779b1) ^ (y * 40503), 0x85ebca6b) >>> 16;
  return [symbol, joins, 2 * (scatter % (VARIANTS / 2)) + ((x + y) % 2)];
}

/**
 * A whole map at one pixel a cell.
 * @param {string[]} rows
 */
export function overview(rows) {
  const canvas = element("canvas", { width: rows[0].length, height: rows.length });
  const pen = penOf(canvas);
  rows.forEach((row, y) => {
    for (const run of row.matchAll(/(.)\1*/g)) {
      pen.fillStyle = TERRAINS[run[1]].colour;
      pen.fillRect(run.index, y, run[0].length, 1);
    }
  });
  return canvas;
}
