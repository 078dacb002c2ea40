// Cells, steps and terrain.

/** @import { Cell, Direction } from "./types.js" */

/** @type {Record<Direction, Cell>} */
export const STEPS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

export const DIRECTIONS = /** @type {Direction[]} */ (Object.keys(STEPS));

/** @type {Record<string, { name: string, colour: string, about: string }>} */
export const TERRAINS = {
  ".": { name: "Grass", colour: "#7cbf56", about: "Open ground." },
  ",": { name: "Sand", colour: "#ead69c", about: "Open ground." },
  "*": { name: "Ice", colour: "#d3eef7", about: "Open ground." },
  "+": { name: "Safe", colour: "#d9a566", about: "No monster enters or bites here." },
  "~": { name: "Water", colour: "#3d93cf", about: "Blocks all but flyers." },
  "#": { name: "Rock", colour: "#7b8294", about: "Blocks light, and all but flyers." },
};

/** @type {(a: Cell, b: Cell) => boolean} */
export const same = (a, b) => a[0] === b[0] && a[1] === b[1];

/** @type {(cell: Cell, direction: Direction) => Cell} */
export const step = ([x, y], direction) => [x + STEPS[direction][0], y + STEPS[direction][1]];

/** @type {(rows: string[], cell: Cell) => string | undefined} */
export const terrainAt = (rows, [x, y]) => rows[y]?.[x];

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/**
 * The direction that comes closest to a vector.
 * @type {(dx: number, dy: number) => Direction}
 */
export function heading(dx, dy) {
  if (Math.abs(dx) > Math.abs(dy)) return dx > 0 ? "right" : "left";
  return dy > 0 ? "down" : "up";
}

/**
 * Searches outwards from a cell, nearest first.
 * @param {Cell} start
 * @param {(cell: Cell) => boolean} enters Whether the search may enter a cell.
 * @returns {Map<string, { cell: Cell, distance: number }>} The cells reached, by `String(cell)`.
 */
export function flood(start, enters) {
  const reached = new Map([[String(start), { cell: start, distance: 0 }]]);
  for (const { cell, distance } of reached.values()) {
    for (const next of DIRECTIONS.map((direction) => step(cell, direction))) {
      if (!reached.has(String(next)) && enters(next)) {
        reached.set(String(next), { cell: next, distance: distance + 1 });
      }
    }
  }
  return reached;
}
