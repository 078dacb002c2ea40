// The types that both pages use.

/** @typedef {[number, number]} Cell */
/** @typedef {"up" | "down" | "left" | "right"} Direction */
/** @typedef {Direction | "stay"} Move */
/** @typedef {"frog" | "monster" | "item"} Kind */
/** @typedef {{ hp: number, atk: number, points: number }} Stats */

export {};
