// The bars above and below the board: stats, status, timer, waiting moves, news and playback.

import { fill, find, say } from "../shared/dom.js";
import { icon } from "../shared/shapes.js";
import { ITEMS, frog } from "../shared/sprites.js";

/** @import { Game } from "./game.js" */
/** @import { Order, Send } from "./types.js" */

const ARROWS = { up: "↑", down: "↓", left: "←", right: "→", stay: "●" };

const KEYS = matchMedia("(pointer: coarse)").matches
  ? "Tap a cell, swipe, or use the pad."
  : "Arrows or WASD move, Space stays, a click walks.";

/** @type {Record<string, Order>} */
const BUTTONS = {
  pause: "toggle_pause",
  "step-back": { step: -1 },
  "step-on": { step: 1 },
  slower: { speed: -1 },
  faster: { speed: 1 },
  skip: "skip",
};

export class Bars {
  /** When the turn's timer runs out, and the seconds that it started with. */
  #timer = /** @type {{ turn: number, ends: number, full: number } | null} */ (null);

  /**
   * @param {Game} game
   * @param {Send} send
   */
  constructor(game, send) {
    const { scenario, setting } = game;
    this.game = game;
    document.title = `${setting.names.title} · Frog`;
    say("title", setting.names.title);
    say("rules", `${scenario.sight} sight, radius ${scenario.radius} · ${scenario.ledger} ledger`);
    find("hp").before(icon(ITEMS.heart));
    find("atk").before(icon(ITEMS.sword));
    find("points").before(icon(ITEMS.coin));
    for (const [id, order] of Object.entries(BUTTONS)) find(id).onclick = () => send(order);
    const seek = find("seek", HTMLInputElement);
    seek.oninput = () => send({ seek: seek.valueAsNumber });
    setInterval(() => this.#tick(), 250);
  }

  update() {
    const { frame, memory, scenario, setting, turn } = this.game;
    const keys = frame.queue.map((move) => ARROWS[move]).join(" ");
    say("status", frame.status);
    say("turn", `Turn ${turn} of ${scenario.turns}`);
    say("queue", frame.is_walk && keys ? `${frame.queue.length} to walk` : keys);
    find("banner").dataset.state = frame.ballots.length ? "paused" : frame.may_move ? "yours" : "";
    find("pad").hidden = setting.seat === null;
    if (memory) {
      for (const [stat, value] of Object.entries(memory.stats)) say(stat, String(value));
      fill("portrait", memory.frog, () => [icon(frog(memory.frog).shapes)]);
      find("board").ariaLabel = `The board. Frog ${memory.frog} is at ${memory.at.join(", ")}.`;
    }
    this.#startTimer();
    this.#news();
    this.#playback();
  }

  #startTimer() {
    const { frame, turn } = this.game;
    const left = frame.seconds_left;
    const full = Math.max(left ?? 0, this.#timer?.turn === turn ? this.#timer.full : 0);
    this.#timer = left === null ? null : { turn, ends: performance.now() + left * 1000, full };
    this.#tick();
  }

  #tick() {
    find("timer").hidden = !this.#timer;
    if (!this.#timer) return;
    const left = Math.max(0, (this.#timer.ends - performance.now()) / 1000);
    say("timer", String(Math.ceil(left)));
    find("timer").style.setProperty("--left", String(left / (this.#timer.full || 1)));
  }

  #news() {
    const { frame, setting } = this.game;
    const beginning = frame.is_beginning ? `${setting.guide.goal} ${KEYS}` : "";
    const [text, urgent] =
      frame.ballots.length > 0 ? ["You can wait, or:", true] : (frame.news ?? [beginning, false]);
    say("news", text);
    find("news").classList.toggle("urgent", urgent);
  }

  #playback() {
    const { frame, turn, lifted } = this.game;
    const { playback } = frame;
    find("playback").hidden = !playback;
    if (!playback) return;
    say("pause", playback.paused ? "Play" : "Pause");
    say("speed", `${playback.speed}×`);
    for (const id of ["step-back", "step-on", "seek", "fog"]) {
      find(id).hidden = playback.last_turn === null;
    }
    Object.assign(find("seek"), { max: playback.last_turn ?? 0, value: turn });
    find("lifted", HTMLInputElement).checked = lifted;
  }
}
