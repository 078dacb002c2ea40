// What the program sends to the pages. The Rust side is in src/screen/web/frame.rs.

/** @typedef {[number, number]} Cell */
/** @typedef {"up" | "down" | "left" | "right"} Direction */
/** @typedef {Direction | "stay"} Move */
/** @typedef {"frog" | "monster" | "item"} Kind */
/** @typedef {{ hp: number, atk: number, points: number }} Stats */

/**
 * @typedef {object} Monster
 * @property {number} hp
 * @property {number} atk
 * @property {number} points
 * @property {number} loot
 * @property {"still" | "wander" | { patrol: Direction[] } | { ghost: string }} moves
 * @property {number} pace
 * @property {boolean} flies
 * @property {boolean} bites
 * @property {boolean} goal
 */

/**
 * @typedef {object} Scenario
 * @property {string} name
 * @property {number} turns
 * @property {"public" | "sealed"} ledger
 * @property {"square" | "lantern" | "torch"} sight
 * @property {number} radius
 * @property {string[]} map
 * @property {{ hp: number, atk: number }[]} frogs
 * @property {Monster[]} monsters
 * @property {(Stats & { goal: boolean })[]} items
 * @property {{ ends: [Cell, Cell], toll: number }[]} portals
 * @property {boolean} shuffle_portals
 */

/**
 * What does not change during a match.
 * @typedef {object} Setting
 * @property {Scenario} scenario
 * @property {Record<Kind, string[]> & { title: string }} names
 * @property {number | null} seat The frog that this page steers.
 */

/**
 * A thing as it was last seen, in the turn `turn`.
 * @typedef {{ kind: Kind, id: number, at: Cell, turn: number } & Partial<Stats>} Sighting
 */

/**
 * What one frog knows.
 * @typedef {object} Memory
 * @property {number} frog
 * @property {Cell} at
 * @property {Stats} stats
 * @property {Direction} facing
 * @property {Move} moved
 * @property {Sighting[]} things
 * @property {[Cell, Cell][]} passages The portals that it has taken.
 * @property {[number, number, number][]} explored The x, y and last lit turn of each cell that was
 *   lit since the frame before.
 */

/**
 * @typedef {object} Frame
 * @property {Setting | null} setting Sent once to each connection.
 * @property {number} stale_after The age in turns at which a memory counts as stale.
 * @property {string} protection
 * @property {number | null} turn The last turn played.
 * @property {Memory[]} memories
 * @property {(Stats | null)[]} stats Each frog's, unless they are sealed.
 * @property {{ monsters: number[], items: boolean[] } | null} ledger
 * @property {string} status
 * @property {boolean} may_move
 * @property {Move | null} chosen
 * @property {number[]} waiting_for
 * @property {number[]} missing
 * @property {number | null} seconds_left
 * @property {string | null} words
 * @property {{ work: string, done: number } | null} progress
 * @property {{ seconds: number, bootstraps: number, ciphertext: string }} cost
 * @property {{ turn: number, tone: "good" | "bad" | "plain", text: string }[]} log
 * @property {number[] | null} scores
 * @property {boolean} ended
 */

export {};
