// The page's copy of what the program knows. The program remembers; this only collects frames.

import { same } from "../shared/grid.js";
import * as sprites from "../shared/sprites.js";

/** @import { Cell, Kind } from "../shared/types.js" */
/** @import { Frame, Memory, Monster, Setting } from "./types.js" */

/**
 * A monster's `moves`, as a scenario file has it.
 * @param {Monster} monster
 */
export function gait({ moves }) {
  if (typeof moves === "string") return moves;
  return "ghost" in moves ? moves.ghost : "patrol";
}

export class Game {
  /** The frog whose view is shown. */
  followed = 0;
  /** Whether a replay shows everything, or only what that frog knew. */
  lifted = true;
  /**
   * For each frog and cell, the last turn in which the cell was lit, or -1.
   * @type {Int32Array[]}
   */
  #lastLit = [];

  /**
   * @param {Setting} setting
   * @param {Frame} frame
   */
  constructor(setting, frame) {
    this.setting = setting;
    this.scenario = setting.scenario;
    this.frame = frame;
  }

  /** @param {Frame} frame */
  receive(frame) {
    const { map, frogs } = this.scenario;
    this.frame = frame;
    if (frame.setting) {
      this.setting = frame.setting;
      this.followed = frame.setting.seat ?? this.followed;
      this.#lastLit = frogs.map(() => new Int32Array(map.length * map[0].length).fill(-1));
    }
    for (const { frog, explored } of frame.memories) {
      for (const [x, y, turn] of explored) this.#lastLit[frog][this.index(x, y)] = turn;
    }
  }

  /** Whether the fog is lifted now. */
  get seesAll() {
    return this.lifted && this.frame.everything !== null;
  }

  /** @type {(x: number, y: number) => number} */
  index(x, y) {
    return y * this.scenario.map[0].length + x;
  }

  get turn() {
    return this.frame.turn ?? 0;
  }

  /** @returns {Memory | undefined} */
  get memory() {
    const memory = this.frame.memories.find(({ frog }) => frog === this.followed);
    if (!memory || !this.seesAll) return memory;
    const others = (this.frame.everything ?? []).filter(
      ({ kind, id }) => kind !== "frog" || id !== this.followed,
    );
    return {
      ...memory,
      things: others.map((thing) => ({ ...thing, turn: this.turn })),
      links: this.frame.memories.flatMap(({ links }) => links),
    };
  }

  /**
   * The turns since a cell was lit: 0 while it is, and infinite if it never was.
   * @type {(x: number, y: number) => number}
   */
  age(x, y) {
    if (this.seesAll) return 0;
    const turn = this.#lastLit[this.followed][this.index(x, y)];
    return turn < 0 ? Infinity : this.turn - turn;
  }

  /** @type {(kind: Kind, id: number) => sprites.Sprite} */
  sprite(kind, id) {
    if (kind === "frog") return sprites.frog(id);
    if (kind === "item") return sprites.item(this.scenario.items[id]);
    const monster = this.scenario.monsters[id];
    return sprites.monster({ ...monster, moves: gait(monster) });
  }

  /** Each end of a portal, with what is known of it. Shuffled ones are learnt by taking them. */
  get portalEnds() {
    const { portals, shuffle_portals: shuffled } = this.scenario;
    const pairs = this.memory?.links ?? [];
    return portals.flatMap(({ ends, toll }) =>
      ends.map((at) => {
        const pair = pairs.findIndex((ends) => ends.some((end) => same(end, at)));
        return {
          at,
          letter: pair < 0 ? "?" : sprites.portalLetter(pair),
          exit: /** @type {Cell | undefined} */ (pairs[pair]?.find((end) => !same(end, at))),
          toll: shuffled ? undefined : toll,
        };
      }),
    );
  }
}
