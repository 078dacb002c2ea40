// Pictures for things whose name says what they are: a monster called "Old heron" looks like one.

import { INK, oval } from "./shapes.js";

/** @import { Shape } from "./shapes.js" */

const GOLD = "#ffd34d";
const LEAF = "#4fa64f";
const WING = "#eaf8ffd0";

/**
 * An outlined stroke.
 * @type {(path: string, colour: string, width: number) => Shape[]}
 */
const limb = (path, colour, width) => [
  [path, null, INK, width + 2],
  [path, null, colour, width],
];

/** @type {Shape[]} */
const POTION = [
  ["M13 8v5a8 8 0 1 0 6 0V8z", "#e3f4fb", INK],
  ["M9.3 19a6.9 6.9 0 1 0 13.4 0z", "#ff5d73"],
  ["M12.5 5h7v3.5h-7z", "#b07a45", INK],
  [oval(14, 23, 1) + oval(18, 21.5, 0.7), "#ffd5db"],
];

/** @type {Record<"monster" | "item", Record<string, Shape[]>>} */
const NAMED_SPRITES = {
  monster: {
    heron: [
      ["M17 22v7h-3M21 22v7h-3", null, INK, 1.3],
      ...limb("M14 18q-4 -4 0 -7t-1 -5", "#f1f5f8", 3),
      ["M12 16q6 -5 12 0l6 6q-16 5 -18 -6", "#a9bdd1", INK],
      ["M17 17q5 0 9 4q-7 1 -9 -4", "#6f87a3"],
      ["M10 4.5L1.5 8l9 .3z", "#ffb03b", INK],
      [oval(12.5, 6, 3.4, 2.9), "#f1f5f8", INK],
      ["M10.5 3.8q4 -1.5 9 1.2", null, INK, 1.4],
      [oval(11.8, 6, 0.9), INK],
    ],
    snake: [
      ...limb("M27 20q1 7 -10 7T7 23t10 -3q5 -2 0 -9", "#3f8f6b", 4.4),
      [oval(22, 26.5, 1) + oval(15, 27, 1) + oval(8, 24, 1) + oval(13, 20.3, 1), GOLD],
      ["M9 10H5l-2 -1.5M5 10l-2 1.5", null, "#e2394f", 1],
      [oval(14.5, 9, 6, 4.4), "#3f8f6b", INK],
      [oval(14, 7.8, 1.9), GOLD],
      ["M14 6.8v2M11.5 5.8l5 -1", null, INK, 1.1],
    ],
    beetle: [
      ["M9 15L4 12M8 20H3M9 24l-4 4M23 15l5 -3M24 20h5M23 24l4 4", null, INK, 1.6],
      ["M13 8q-3 -4 1 -5M19 8q3 -4 -1 -5", null, INK, 1.8],
      [oval(16, 11, 5.2, 4), "#2e3566", INK],
      [oval(16, 20.5, 8.6), "#5867d6", INK],
      ["M16 12v17", null, INK],
      ["M10.5 19q.5 -3 3 -4", null, "#c3cbff", 1.4],
      [oval(13.6, 9.6, 1.2) + oval(18.4, 9.6, 1.2), "#ff8a98"],
    ],
    skeleton: [
      ...limb("M16 18v7l-3 4m3 -4l3 4M9 24l2 -4h10l2 4M13 23h6", "#f4f0e2", 1.3),
      ["M11.5 18v-2.5a8 7.2 0 1 1 9 0V18z", "#f4f0e2", INK],
      [oval(12.6, 10, 2.3) + oval(19.4, 10, 2.3) + "M16 12l1.2 2h-2.4z", INK],
      ["M14.5 16v2M17.5 16v2", null, INK, 0.8],
    ],
    troll: [
      ...limb("M26 25l2 -13", "#9a6235", 3),
      ["M5 29q-1 -13 10 -13t10 13z", "#7f9a8c", INK],
      ["M8 10L2 7l5 8M22 10l6 -3l-5 8", "#98b3a3", INK],
      [oval(15, 13, 8.6, 8), "#98b3a3", INK],
      [oval(11.5, 11, 1.2) + oval(18.5, 11, 1.2), INK],
      ["M9 8l4.5 1.6M21 8l-4.5 1.6M10 18h10", null, INK, 1.3],
      ["M10 18l1 -4l2 4zM17 18l2 -4l1 4z", "#fff", INK, 0.7],
    ],
    armour: [
      ["M15 6q0 -6 8 -3q-4 0 -5 4z", "#e2394f", INK],
      ["M5 29q0 -10 11 -10t11 10z", "#93a3b5", INK],
      ["M9 21V12a7 7 0 0 1 14 0v9q-7 3 -14 0", "#c9d5e2", INK],
      ["M11 12.5h10", null, INK, 2.4],
      ["M13 16v3M16 16v4M19 16v3M16 23v6", null, INK, 0.9],
      [oval(13.4, 12.5, 0.8) + oval(18.6, 12.5, 0.8), "#ff8a98"],
    ],
  },
  item: {
    fly: [
      [oval(10.5, 13, 5, 3.4) + oval(21.5, 13, 5, 3.4), WING, INK, 0.9],
      [oval(16, 18, 4.6, 5.6), "#3b4256", INK],
      ["M12.5 19h7M13.5 21.5h5", null, GOLD, 1.1],
      [oval(13.8, 13.6, 2.1) + oval(18.2, 13.6, 2.1), "#ff6f61", INK, 0.8],
    ],
    dragonfly: [
      [oval(9, 11, 6.6, 2.3) + oval(23, 11, 6.6, 2.3), WING, INK, 0.9],
      [oval(10, 16, 5.6, 2.1) + oval(22, 16, 5.6, 2.1), WING, INK, 0.9],
      ...limb("M16 9v18", "#35c8e8", 2.4),
      [oval(14.3, 7, 2) + oval(17.7, 7, 2), "#7a6bff", INK, 0.8],
    ],
    lily: [
      [oval(16, 23, 11.5, 4.4), LEAF, INK],
      ["M16 23Q5 23 5 13q8 0 11 10q3 -10 11 -10q0 10 -11 10", "#ff9ecb", INK],
      ["M16 23q-9 -8 0 -17q9 9 0 17", "#ffd3e7", INK],
    ],
    thorn: [
      ["M11 21L5 15l9 2M17 14l-2 -8l6 4M16 19l8 2l-5 -6M20 10l7 -6l-4 9", "#f6e7c8", INK],
      ...limb("M8 27L22 11", "#9a6235", 3),
    ],
    potion: POTION,
    tonic: POTION,
    candle: [
      [oval(16, 9, 7), "#ffe9a855"],
      [oval(16, 26, 8, 2.4), GOLD, INK],
      ["M12.5 14h7v12h-7z", "#fff6e0", INK],
      ["M16 13q-6 -3 0 -10q6 7 0 10", "#ffa53b", INK, 0.8],
    ],
    bell: [
      [oval(16, 25, 2.4) + oval(16, 7, 2), "#93a3b5", INK],
      ["M6 24q4 -3 4 -10a6 6 0 0 1 12 0q0 7 4 10z", "#e6f0f7", INK],
    ],
    locket: [
      ["M16 15Q4 5 16 5t0 10", null, GOLD, 1.3],
      [oval(16, 20.5, 6, 7), GOLD, INK],
      [oval(16, 20.5, 3, 3.8), "#e2394f", INK, 0.8],
    ],
    crown: [
      ["M7 25L5 10l6.5 6L16 7l4.5 9l6.5 -6l-2 15z", GOLD, INK],
      [oval(16, 20.5, 1.9) + oval(10.5, 21.5, 1.2) + oval(21.5, 21.5, 1.2), "#e2394f"],
    ],
    exit: [
      ["M4 29V15a12 12 0 0 1 24 0v14z", "#b6bdca", INK],
      ["M8.5 29V15a7.5 7.5 0 0 1 15 0v14z", "#fff0b0", INK],
      ["M10 26h12M12 22.5h8M14 19h4", null, "#d99a1c", 1.4],
    ],
    cherry: [
      ["M11 18q2 -9 9 -12q-1 7 2 13", null, "#2f6a38", 1.5],
      [oval(10.5, 21.5, 4.8) + oval(21.5, 22.5, 4.8), "#e2394f", INK],
      [oval(9, 20, 1.1) + oval(20, 21, 1.1), "#ffd5db"],
    ],
    pepper: [
      ...limb("M21 11q0 -4 4 -5", LEAF, 1.6),
      ["M17 12q4 -4 8 1Q24 28 5 26q11 -4 12 -14", "#f0563f", INK],
    ],
    crumb: [
      ["M11 19l2 -5l6 -1l3 5l-3 4h-6z", "#f0c078", INK],
      [oval(15, 17, 0.7) + oval(18, 19, 0.7), "#9a6235"],
    ],
  },
};

/**
 * The last word of a name that is a key of `pictures`.
 * @type {(name: unknown, pictures: object) => string | undefined}
 */
export function wordOf(name, pictures) {
  const words = `${name}`.toLowerCase().split(/\P{L}+/u);
  return words.findLast((word) => Object.hasOwn(pictures, word));
}

/**
 * The picture for a name, if it has one.
 * @type {(kind: "monster" | "item", name: unknown) => { key: string, shapes: Shape[] } | undefined}
 */
export function namedSprite(kind, name) {
  const key = wordOf(name, NAMED_SPRITES[kind]);
  return key ? { key, shapes: NAMED_SPRITES[kind][key] } : undefined;
}
