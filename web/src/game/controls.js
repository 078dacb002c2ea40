// Keys, clicks, taps and swipes, turned into moves.

import { hideCard, showCard } from "./cards.js";
import { find } from "../shared/dom.js";
import { DIRECTIONS, flood, heading, same, step, terrainAt } from "../shared/grid.js";

/** @import { Game } from "./game.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Cell, Move } from "../shared/types.js" */

/**
 * By the key's place, so that WASD is the same cross on every layout.
 * @type {Record<string, Move | undefined>}
 */
// prettier-ignore
const KEYS = {
  ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right",
  KeyW: "up", KeyS: "down", KeyA: "left", KeyD: "right", Space: "stay",
};

/** A longer drag, in CSS pixels, is a swipe. */
const SWIPE = 24;
/** A longer touch asks for the card, not for a move. */
const HOLD_MS = 400;
/** The least time between two steps of a walk, so that each hop is seen. */
const STRIDE_MS = 170;

/**
 * The cells of a shortest walk, around portals and the monsters that the frog knows of.
 * @type {(game: Game, from: Cell, to: Cell) => Cell[]}
 */
function plan(game, from, to) {
  const monsters = game.memory?.things.filter(({ kind }) => kind === "monster") ?? [];
  const avoided = new Set([...monsters, ...game.portalEnds].map(({ at }) => String(at)));
  /** @param {Cell} cell */
  const open = (cell) => !"~#".includes(terrainAt(game.scenario.map, cell) ?? "#");
  if (!open(to)) return [];
  const reached = flood(to, (cell) => same(cell, from) || (open(cell) && !avoided.has(`${cell}`)));
  const route = [];
  let here = reached.get(String(from));
  while (here && here.distance > 0) {
    const { cell, distance } = here;
    const around = DIRECTIONS.map((direction) => reached.get(String(step(cell, direction))));
    here = around.find((next) => next?.distance === distance - 1);
    if (here) route.push(here.cell);
  }
  return route;
}

export class Controls {
  /** What the frog knew at the last step of its walk. */
  #stride = { turn: -1, hp: 0, monsters: /** @type {number[]} */ ([]), time: 0 };
  #pressed = /** @type {PointerEvent | null} */ (null);
  #hovering = /** @type {PointerEvent | null} */ (null);

  /**
   * @param {Game} game
   * @param {Stage} stage
   * @param {(move: Move) => void} send
   */
  constructor(game, stage, send) {
    this.game = game;
    this.stage = stage;
    this.send = send;
    const { canvas } = stage.view;
    addEventListener("keydown", (event) => this.#press(event));
    canvas.onpointerdown = (event) => {
      this.#pressed = event.button === 0 ? event : null;
      canvas.setPointerCapture(event.pointerId);
      this.#hover(event);
    };
    canvas.onpointerup = (event) => this.#release(event);
    canvas.onpointermove = (event) => this.#hover(event);
    canvas.onpointerleave = () => this.#hover(null);
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onwheel = (event) => {
      event.preventDefault();
      stage.zoomBy(event.deltaY < 0 ? 1.1 : 1 / 1.1);
    };
    for (const button of find("pad").querySelectorAll("button")) {
      button.onclick = () => this.#move(/** @type {Move} */ (button.value));
    }
  }

  /** Takes in the latest frame, and the next step of a walk. */
  update() {
    const { memory, turn, frame } = this.game;
    const { stage } = this;
    this.#hover(this.#hovering);
    if (!memory || stage.route.length === 0 || !frame.may_move || turn === this.#stride.turn)
      return;
    const early = this.#stride.time + STRIDE_MS - performance.now();
    if (early > 0) return void setTimeout(() => this.update(), early);
    const monsters = memory.things
      .filter((thing) => thing.kind === "monster" && thing.turn === turn)
      .map(({ id }) => id);
    if (this.#stride.turn >= 0) {
      const arrived = same(stage.route[0], memory.at);
      const surprised = monsters.some((id) => !this.#stride.monsters.includes(id));
      const safe = arrived && !surprised && memory.stats.hp >= this.#stride.hp;
      stage.route = safe ? stage.route.slice(1) : [];
    }
    this.#stride = { turn, hp: memory.stats.hp, monsters, time: performance.now() };
    const [next] = stage.route;
    if (next) this.send(heading(next[0] - memory.at[0], next[1] - memory.at[1]));
    stage.wake();
  }

  /** @param {Move} move */
  #move(move) {
    this.stage.route = [];
    this.send(move);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]")) return;
    if (event.code === "Space" && event.target !== document.body) return;
    if (event.key === "+" || event.key === "-") this.stage.zoomBy(event.key === "+" ? 1.25 : 0.8);
    const move = KEYS[event.code];
    if (!move) return;
    event.preventDefault();
    // A held key must not leave a move waiting once it is let go.
    if (!event.repeat || this.game.frame.may_move) this.#move(move);
  }

  /** @param {PointerEvent | null} event */
  #hover(event) {
    this.#hovering = event;
    this.stage.pointed = event && this.stage.view.cellAt(event);
    this.stage.wake();
    if (event && this.stage.pointed) showCard(this.game, this.stage.pointed, event);
    else hideCard();
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const [pressed, from] = [this.#pressed, this.game.memory?.at];
    this.#pressed = null;
    if (!pressed || !from || this.game.setting.seat === null) return;
    const [dx, dy] = [event.clientX - pressed.clientX, event.clientY - pressed.clientY];
    if (Math.hypot(dx, dy) > SWIPE) return this.#move(heading(dx, dy));
    if (event.pointerType === "touch" && event.timeStamp - pressed.timeStamp > HOLD_MS) return;
    const to = this.stage.view.cellAt(event);
    if (same(from, to)) return this.#move("stay");
    const route = plan(this.game, from, to);
    if (route.length < 2) return this.#move(heading(to[0] - from[0], to[1] - from[1]));
    this.stage.route = route;
    this.#stride.turn = -1;
    this.update();
  }
}
