// Keys, clicks, taps and swipes, turned into orders. Only what is meant as a move makes one.

import { find } from "../shared/dom.js";
import { heading, same, terrainAt } from "../shared/grid.js";
import { hideCard, showCard } from "./cards.js";

/** @import { Move } from "../shared/types.js" */
/** @import { Game } from "./game.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Order, Send } from "./types.js" */

/**
 * By the key's place, so that WASD is the same cross on every layout.
 * @type {Record<string, Move | undefined>}
 */
// prettier-ignore
const MOVES = {
  ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right",
  KeyW: "up", KeyS: "down", KeyA: "left", KeyD: "right", Space: "stay",
};

/** @type {Record<string, Order | undefined>} */
// prettier-ignore
const ORDERS = {
  Escape: "cancel", p: "toggle_pause", "[": { speed: -1 }, "]": { speed: 1 }, End: "skip",
};

/**
 * What the keys for moves do on a page that steers no frog.
 * @type {Partial<Record<Move, Order>>}
 */
const WATCHING = { stay: "toggle_pause", left: { step: -1 }, right: { step: 1 } };

/** A pointer that strays further, in CSS pixels, has not clicked. */
const SLIP = 10;
/** A finger that goes further has swiped. */
const SWIPE = 24;
/** A longer touch asks for the card, not for a move. A second click within this time is a double. */
const QUICK_MS = 400;

/** @type {(a: PointerEvent, b: PointerEvent) => number} */
const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

export class Controls {
  /**
   * The latest event of each pointer that is down.
   * @type {Map<number, PointerEvent>}
   */
  #down = new Map();
  /** The press that may become a click or a swipe. A second finger ends that. */
  #pressed = /** @type {PointerEvent | null} */ (null);
  #clicked = /** @type {PointerEvent | null} */ (null);
  #hovering = /** @type {PointerEvent | null} */ (null);

  /**
   * @param {Game} game
   * @param {Stage} stage
   * @param {Send} send
   */
  constructor(game, stage, send) {
    this.game = game;
    this.stage = stage;
    this.send = send;
    const { canvas } = stage.view;
    addEventListener("keydown", (event) => this.#type(event));
    canvas.onpointerdown = (event) => {
      this.#down.set(event.pointerId, event);
      this.#pressed = event.button === 0 && this.#down.size === 1 ? event : null;
      canvas.setPointerCapture(event.pointerId);
      this.#hover(event);
    };
    canvas.onpointermove = (event) => {
      this.#pinch(event);
      this.#hover(this.#down.size < 2 ? event : null);
    };
    canvas.onpointerup = (event) => this.#release(event);
    canvas.onlostpointercapture = (event) => {
      this.#down.delete(event.pointerId);
      this.#pressed = null;
    };
    canvas.onpointerleave = () => this.#hover(null);
    // Chromium takes a swipe for a fling even where nothing scrolls, and swallows the next tap.
    canvas.addEventListener("touchmove", (event) => event.preventDefault());
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onwheel = (event) => {
      event.preventDefault();
      stage.zoomBy(event.deltaY < 0 ? 1.1 : 1 / 1.1);
    };
    for (const button of find("pad").querySelectorAll("button")) {
      button.onclick = () => send({ move: /** @type {Move} */ (button.value) });
    }
  }

  /** Takes in the latest frame. */
  update() {
    this.#hover(this.#hovering);
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    const { key, code, repeat, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open], .curtain:not([hidden])")) return;
    if (target instanceof HTMLInputElement) return;
    if (code === "Space" && target instanceof HTMLButtonElement) return;
    if (key === "+" || key === "-") this.stage.zoomBy(key === "+" ? 1.25 : 0.8);
    const move = MOVES[code];
    const steers = this.game.setting.seat !== null;
    const moving = move && (steers ? (repeat ? { hold: move } : { move }) : WATCHING[move]);
    const order = moving ?? ORDERS[key];
    if (!order) return;
    event.preventDefault();
    this.send(order);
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
  #pinch(event) {
    const before = this.#down.get(event.pointerId);
    if (!before) return;
    this.#down.set(event.pointerId, event);
    const other = [...this.#down.values()].find((finger) => finger !== event);
    if (other) this.stage.zoomBy((distance(event, other) + 1) / (distance(before, other) + 1));
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const pressed = this.#pressed;
    if (!pressed) return;
    const isTouch = event.pointerType === "touch";
    if (isTouch && event.timeStamp - pressed.timeStamp > QUICK_MS) return;
    if (distance(pressed, event) <= SLIP) return this.#click(event);
    if (!isTouch || distance(pressed, event) <= SWIPE) return;
    this.send({ move: heading(event.clientX - pressed.clientX, event.clientY - pressed.clientY) });
  }

  /** @param {PointerEvent} event */
  #click(event) {
    const [last, from] = [this.#clicked, this.game.memory?.at];
    const isDouble =
      last && event.timeStamp - last.timeStamp < QUICK_MS && distance(last, event) <= SWIPE;
    this.#clicked = isDouble ? null : event;
    const to = this.stage.view.cellAt(event);
    if (isDouble || !from || !terrainAt(this.game.scenario.map, to)) return;
    this.send(same(from, to) ? { move: "stay" } : { walk: to });
  }
}
