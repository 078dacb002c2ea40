// What the program and the page tell each other. The Rust side is in frog-game/src/screen.

/** @import { Cell, Direction, Kind, Move, Stats } from "../shared/types.js" */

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
 * What is played, and by whom.
 * @typedef {object} Setting
 * @property {Scenario} scenario
 * @property {Record<Kind, string[]> & { title: string }} names
 * @property {{ goal: string, rules: [string, string][] }} guide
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
 * @property {[Cell, Cell][]} links The pairs of portal ends that it knows.
 * @property {[number, number, number][]} explored The x, y and last lit turn of each cell that was
 *   lit since the frame before.
 */

/**
 * How a match ended.
 * @typedef {object} Outcome
 * @property {string} headline
 * @property {string} reason
 * @property {string | null} audit
 * @property {boolean} failed
 * @property {{ frog: number, points: number, place: number | null }[]} ranking
 * @property {boolean} has_replay
 * @property {boolean} may_play_again
 */

/**
 * @typedef {object} Frame
 * @property {Setting | null} setting A frame that has one replaces all before it.
 * @property {number} stale_after The age in turns at which a memory counts as stale.
 * @property {string} protection
 * @property {string[]} terms
 * @property {{ words: string, confirmed: boolean } | null} words
 * @property {{ stats: Stats | null, state: string }[]} players
 * @property {number | null} turn The last turn played.
 * @property {Memory[]} memories
 * @property {Omit<Sighting, "turn">[] | null} everything All that lives, in a replay.
 * @property {{ monsters: number[], items: boolean[] } | null} ledger
 * @property {{ turn: number, tone: "good" | "bad" | "plain" | "notice", text: string }[]} log
 * @property {{ seconds: number, bootstraps: number, ciphertext: string }} cost
 * @property {string} status
 * @property {[string, boolean] | null} news What is most worth reading, and whether it is urgent.
 * @property {boolean} is_beginning
 * @property {{ done: number } | null} progress
 * @property {boolean} may_move
 * @property {Move | null} chosen
 * @property {Move[]} queue The moves that wait for their turns.
 * @property {boolean} is_walk
 * @property {number | null} seconds_left
 * @property {{ remedy: string, label: string, means: string, cast: boolean }[]} ballots
 * @property {string | null} leaving_means
 * @property {{ paused: boolean, speed: number, last_turn: number | null } | null} playback
 * @property {Outcome | null} outcome
 * @property {boolean} ended Whether the match is over, and no verdict is still to come.
 */

/**
 * What a person asks for.
 * @typedef {{ move: Move } | { hold: Move } | { walk: Cell } | "cancel" | "confirm_words"
 *   | { vote: string } | "leave" | "toggle_pause" | { speed: number } | "skip" | { seek: number }
 *   | { step: number } | "watch_replay" | "close_replay" | "play_again"} Order
 */

/** @typedef {(order: Order) => void} Send */

export {};
