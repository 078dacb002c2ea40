// The pictures of frogs, monsters, items and portals. Unless its name has a picture, a monster's
// outline tells how it moves, and an item's what it gives.

import { STEPS } from "./grid.js";
import { namedSprite, wordOf } from "./named-sprites.js";
import { INK, oval } from "./shapes.js";

/** @import { Shape } from "./shapes.js" */
/** @import { Direction, Stats } from "./types.js" */

/**
 * A picture, and a key that is the same for equal pictures.
 * @typedef {{ key: string, shapes: Shape[] }} Sprite
 */

// prettier-ignore
export const FROG_COLOURS =
  ["#b4ec51", "#ff9f43", "#6ec6ff", "#ff8ac2", "#ffe45e", "#b79bff", "#5ff0d0", "#f2f2f2"];

const GHOST_COLOURS = /** @type {Record<string, string>} */ ({
  chase: "#ffb3a8",
  ambush: "#f5c8ff",
  flank: "#b5f3ff",
  shy: "#fff0c2",
});

/** @type {(x: number, y: number, apart: number, r: number, dx?: number) => Shape[]} */
const eyes = (x, y, apart, r, dx = 0) => [
  [oval(x - apart, y, r) + oval(x + apart, y, r), "#fff"],
  [oval(x - apart + dx, y + 0.4, r * 0.58) + oval(x + apart + dx, y + 0.4, r * 0.58), INK],
];

/** @type {(id: number, facing?: Direction) => Sprite} */
export function frog(id, facing = "down") {
  const skin = FROG_COLOURS[id % FROG_COLOURS.length];
  const turn = STEPS[facing][0];
  const x = 16 + 2.2 * turn;
  const head = oval(x, 14.5, 10.5, 6.8) + oval(x - 5.6, 8.6, 4) + oval(x + 5.6, 8.6, 4);
  const legs = oval(7 - turn, 23.5, 4.4, 4.2) + oval(25 - turn, 23.5, 4.4, 4.2);
  /** @type {Shape[]} */
  const shapes = [
    [oval(5.5, 27.6, 3.8, 1.7) + oval(26.5, 27.6, 3.8, 1.7), skin, INK],
    [legs, skin, INK],
    [legs, "#00000022"],
    [oval(16, 21.5, 8.4, 7), skin, INK],
    [head, null, INK, 2.2],
    [head, skin],
  ];
  if (facing === "up") {
    shapes.push([oval(13, 15, 2, 1.5) + oval(19.5, 17, 1.5) + oval(15.5, 24, 2.4, 2), "#00000030"]);
  } else {
    shapes.push(
      [oval(x - turn, 24.8, 4.8, 3), "#fffbe0"],
      [oval(12 + turn, 28.2, 2.5, 1.4) + oval(20 + turn, 28.2, 2.5, 1.4), skin, INK],
      ...eyes(x, 8.8, 5.6, 2.9, turn),
      [oval(x - 7, 15.6, 1.8, 1.1) + oval(x + 7, 15.6, 1.8, 1.1), "#ff6f6177"],
      [`M${x - 4 + turn} 15.2q4 3.6 8 0`, null, INK],
    );
  }
  return { key: `frog ${id} ${facing}`, shapes };
}

/** @type {Record<string, (colour: string) => Shape[]>} */
const MONSTERS = {
  ghost: (colour = "#f1f5f8") => [
    ["M6 28V15a10 11 0 0 1 20 0v13l-3.3 -3l-3.4 3l-3.3 -3l-3.3 3l-3.4 -3z", colour, INK],
    [oval(12, 14, 2, 3) + oval(20, 14, 2, 3) + oval(16, 20.5, 1.8, 2), INK],
    [oval(12.6, 13, 0.7) + oval(20.6, 13, 0.7), "#fff"],
  ],
  bat: () => [
    [
      "M16 14Q8 4 1 12q1 4 1 8q3 -3 5 1q3 -3 6 1h6q3 -4 6 -1q2 -4 5 -1q0 -4 1 -8Q24 4 16 14",
      "#6c4bb0",
      INK,
    ],
    ["M11 13l-.5 -7l4 3.5h3l4 -3.5l-.5 7q3 11 -5 11t-5 -11", "#9372dd", INK],
    ...eyes(16, 14.5, 2.7, 2.1),
    ["M13.6 19l1 2.6l1 -2.6zM16.4 19l1 2.6l1 -2.6z", "#fff"],
  ],
  crab: () => [
    ["M9 22l-6 3m7 0l-4 4m17 -7l6 3m-7 0l4 4M9 18l-3 -5m17 5l3 -5M13 15v-4m6 4v-4", null, INK, 1.7],
    ["M5.5 9l-1 -5a5 5 0 1 0 4 1zM26.5 9l1 -5a5 5 0 1 1 -4 1z", "#ff7a5c", INK],
    [oval(16, 20.5, 9.5, 6.5), "#f0563f", INK],
    [oval(13, 11, 2.5) + oval(19, 11, 2.5), null, INK, 1.8],
    ...eyes(16, 11, 3, 2.5),
    ["M13 22q3 -2.4 6 0", null, INK],
  ],
  slime: () => [
    ["M4 25q0 -10 7 -14q4 -2 5 -7q2 5 6 7q6 5 6 14q0 4 -12 4T4 25", "#c65fd6", INK],
    ["M8 19q1 -4 4 -5.5", null, "#f3c4fa", 1.6],
    ...eyes(16.5, 19, 4, 2.7),
    ["M10 15.5l5 2m8 -2l-5 2M13.5 25q3 -2 6 0", null, INK, 1.3],
  ],
  toadstool: () => [
    ["M10 16q-3 13 1 13h10q4 0 1 -13z", "#f6e7c8", INK],
    ["M2.5 16Q4 3.5 16 3.5T29.5 16q-13.5 4 -27 0", "#d93a4a", INK],
    [oval(10, 10.5, 2.4, 2) + oval(18, 7.5, 2, 1.6) + oval(23, 13, 2.3, 1.8), "#fff3e0"],
    [oval(13, 22.6, 1.2, 1.5) + oval(19, 22.6, 1.2, 1.5), INK],
    ["M11 19.8l3.4 1.4m6.6 -1.4l-3.4 1.4M14 26.6q2 -1.6 4 0", null, INK],
  ],
};

/** @type {Shape} */
const CROWN = ["M10.5 7l-1 -6l4 2.6L16 .6l2.5 3l4 -2.6l-1 6z", "#ffd34d", INK];

/**
 * @param {{ name?: unknown, moves: string, flies?: boolean, goal?: boolean }} traits `moves` as a file has it.
 * @returns {Sprite}
 */
export function monster({ name, moves, flies, goal }) {
  const walker = { patrol: "crab", wander: "slime" }[moves] ?? "toadstool";
  const colour = GHOST_COLOURS[moves];
  const named = wordOf(name, MONSTERS);
  const body = named ?? (colour ? "ghost" : flies ? "bat" : walker);
  const usual = { key: `${body} ${colour}`, shapes: MONSTERS[body](colour) };
  const { key, shapes } = namedSprite("monster", name) ?? usual;
  return goal ? { key: `${key} crowned`, shapes: [...shapes, CROWN] } : { key, shapes };
}

/** @satisfies {Record<string, Shape[]>} */
export const ITEMS = {
  trophy: [
    ["M9 8H5q0 8 6 8M23 8h4q0 8 -6 8", null, INK, 1.8],
    ["M9 5h14q1 13 -5 15v4h4v4H10v-4h4v-4Q8 18 9 5", "#ffd34d", INK],
    ["M16 8l1.2 2.6l2.8 .4l-2 2l.5 2.8l-2.5 -1.4l-2.5 1.4l.5 -2.8l-2 -2l2.8 -.4z", "#fff8dc"],
  ],
  sword: [
    ["M11 18L22 6l4.5 -.5L26 10L14 21z", "#e6f0f7", INK],
    ["M13 19L24 8", null, "#9fb4c4", 0.8],
    ["M10 20l2 2l-4.5 4.5l-2 -2z", "#9a6235", INK],
    ["M8 15.5L16.5 24l-2 1.5l-8 -8z", "#ffd34d", INK],
  ],
  heart: [
    ["M16 27C1 17 6 5 13 8q2 1 3 3q1 -2 3 -3c7 -3 12 9 -3 19", "#ff5d73", INK],
    ["M9 14q0 -3 3 -3", null, "#ffd5db", 1.5],
  ],
  gem: [
    ["M10 8h12l5 7l-11 13L5 15z", "#5fe3f0", INK],
    ["M10 8l2 7l4 -7l4 7l2 -7M5.5 15h21M12 15l4 12l4 -12", null, "#e6fdff", 0.8],
  ],
  coin: [
    [oval(16, 17, 8.5), "#ffd34d", INK],
    [oval(16, 17, 5.6), null, "#d99a1c", 1.1],
    ["M16 14v6", null, "#d99a1c", 2],
  ],
};

/** @type {(keys: Partial<Stats> & { name?: unknown, goal?: boolean }) => Sprite} */
export function item({ name, hp, atk, points = 0, goal }) {
  const key = goal ? "trophy" : atk ? "sword" : hp ? "heart" : points > 2 ? "gem" : "coin";
  return namedSprite("item", name) ?? { key, shapes: ITEMS[key] };
}

/** @type {Sprite} */
export const PORTAL = {
  key: "portal",
  shapes: [
    [oval(16, 16, 14.5), "#b58cff55"],
    [oval(16, 16, 12), "#2a1660", "#d9c2ff", 1.6],
    ["M16 16q-1 -7 8 -6M16 16q7 -1 6 8M16 16q1 7 -8 6M16 16q-7 1 -6 -8", null, "#a679ff", 2],
    [oval(16, 16, 2.4), "#fff"],
  ],
};

/** @type {Sprite} */
export const GRAVE = {
  key: "grave",
  shapes: [
    ["M8 28V13a8 8 0 0 1 16 0v15z", "#b6bdca", INK],
    ["M16 11v10M12.5 14.5h7M5 28h22", null, INK, 1.5],
  ],
};

/**
 * The letter that both ends of a portal wear.
 * @param {number} id
 */
export const portalLetter = (id) => String.fromCharCode("A".charCodeAt(0) + id);
