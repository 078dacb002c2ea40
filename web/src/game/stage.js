// The board in motion: a camera that follows the frog, and things that hop from turn to turn.

import { find } from "../shared/dom.js";
import { Effects } from "./effects.js";
import { Fog } from "./fog.js";
import { STEPS, clamp, same, step, terrainAt } from "../shared/grid.js";
import { INK } from "../shared/shapes.js";
import * as sprites from "../shared/sprites.js";
import { Viewport } from "../shared/viewport.js";

/** @import { Game } from "./game.js" */
/** @import { Cell } from "../shared/types.js" */
/** @import { Sighting } from "./types.js" */

/** @typedef {Sighting & { from: Cell, own?: boolean }} Actor */

const HOP_MS = 200;
/** The time after a change in which the camera and the fog come to rest. */
const SETTLE_MS = 900;
/** A board at rest is drawn this seldom, which leaves the cores to the encryption. */
const IDLE_MS = 120;
const STILL = matchMedia("(prefers-reduced-motion: reduce)").matches;

/** @type {["hp" | "atk" | "points", string][]} */
const STAT_COLOURS = [
  ["hp", "#ff9aa8"],
  ["atk", "#cfe8ff"],
  ["points", "#ffd34d"],
];

export class Stage {
  view = new Viewport(find("board", HTMLCanvasElement));
  /** The cell under the pointer. */
  pointed = /** @type {Cell | null} */ (null);
  #magnify = 1;
  #effects = new Effects();
  /** @type {Actor[]} */
  #actors = [];
  #shown = { turn: -1, eyes: "" };
  #turnedAt = -Infinity;
  #wokenAt = 0;
  #drawnAt = -Infinity;

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.fog = new Fog(game);
    this.view.rows = game.scenario.map;
    new ResizeObserver(() => this.#draw(performance.now())).observe(this.view.canvas);
    /** @param {number} now */
    const tick = (now) => {
      const moving = now - this.#wokenAt < SETTLE_MS || this.#effects.busy;
      if (moving || (!STILL && now - this.#drawnAt > IDLE_MS)) this.#draw(now);
      requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  }

  /** Draws at the full rate for a moment. */
  wake() {
    this.#wokenAt = performance.now();
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.#magnify = clamp(this.#magnify * factor, 0.4, 2);
    this.wake();
  }

  /** Takes in the latest frame. */
  update() {
    const { memory, turn, frame, followed, seesAll } = this.game;
    const eyes = `${followed} ${seesAll}`;
    const continues = eyes === this.#shown.eyes && !frame.setting;
    this.wake();
    if (!memory || (continues && turn === this.#shown.turn)) return;
    const follows = continues && turn === this.#shown.turn + 1;
    const before = follows ? this.#actors.filter((actor) => actor.turn === turn - 1) : [];
    /** @type {Omit<Actor, "from">} */
    const own = { kind: "frog", id: memory.frog, at: memory.at, turn, ...memory.stats, own: true };
    this.#actors = [...memory.things, own].map((thing) => {
      const was = before.find(({ kind, id }) => kind === thing.kind && id === thing.id);
      if (was) this.#markChanges(was, thing);
      return { ...thing, from: was && adjacent(was.at, thing.at) ? was.at : thing.at };
    });
    for (const was of before) {
      if (was.kind === "item" && same(was.at, memory.at)) this.#effects.burst(was.at, "#ffe98a");
      const struck = memory.moved !== "stay" && same(was.at, step(memory.at, memory.moved));
      if (was.kind === "monster" && struck && same(memory.at, before[before.length - 1].at)) {
        this.#effects.burst(was.at, "#fff");
      }
    }
    if (this.#shown.turn < 0) this.#drawnAt = -Infinity;
    this.#shown = { turn, eyes };
    this.#turnedAt = follows && !STILL ? performance.now() : -Infinity;
    this.#drawMinimap(memory.at);
  }

  /** @type {(was: Sighting, is: Sighting) => void} */
  #markChanges(was, is) {
    if (!adjacent(was.at, is.at)) this.#effects.burst(is.at, "#d9c2ff");
    STAT_COLOURS.filter(([stat]) => was[stat] !== is[stat]).forEach(([stat, colour], i) => {
      const change = (is[stat] ?? 0) - (was[stat] ?? 0);
      const text = `${change > 0 ? "+" : "−"}${Math.abs(change)} ${stat}`;
      this.#effects.float(text, is.at, colour, i * 380);
    });
  }

  /** @param {Cell} at */
  #drawMinimap([x, y]) {
    const [width, height] = this.view.size;
    const longest = Math.max(width, height);
    this.fog.minimap(find("minimap-cells", HTMLCanvasElement), this.view);
    find("minimap").style.setProperty("--across", String(width / longest));
    find("minimap").style.setProperty("--down", String(height / longest));
    find("minimap-frog").style.left = `${((x + 0.5) / width) * 100}%`;
    find("minimap-frog").style.top = `${((y + 0.5) / height) * 100}%`;
  }

  /** @param {number} now */
  #draw(now) {
    const { view, game } = this;
    const drift = STILL ? 1 : 1 - Math.exp(-Math.max(0, now - this.#drawnAt) / 110);
    const hop = clamp((now - this.#turnedAt) / HOP_MS, 0, 1);
    const time = STILL ? 0 : now / 1000;
    const own = this.#actors.at(-1);
    this.#drawnAt = now;
    this.#aimCamera(own?.at ?? [view.size[0] / 2, view.size[1] / 2], drift);
    view.begin();
    this.fog.draw(view, drift);
    if (!own || !game.memory) return;
    this.fog.glow(view, between(own, hop), game.memory.facing, 0.2 * Math.sin(time * 5));
    for (const { at, letter } of game.portalEnds) {
      view.pen.globalAlpha = game.age(...at) === 0 ? 1 : 0.6;
      view.sprite(sprites.PORTAL, at, { spin: time });
      view.label(letter, at[0] + 0.82, at[1] + 0.82, "#e6d6ff");
    }
    view.pen.globalAlpha = 1;
    if (game.frame.queue.length > 0) view.trail(this.#route(own.at), "#fffc");
    if (this.pointed) view.outline(this.pointed, "#fff9");
    const { chosen } = game.frame;
    if (chosen) view.outline(chosen === "stay" ? own.at : step(own.at, chosen), "#ffe98a");
    for (const actor of this.#actors.toSorted((a, b) => a.at[1] - b.at[1])) {
      this.#drawActor(actor, hop, time);
    }
    this.#effects.draw(view, now);
  }

  /**
   * The cells that the moves which are chosen or waiting lead through.
   * @type {(start: Cell) => Cell[]}
   */
  #route(start) {
    const { frame, scenario } = this.game;
    const route = [start];
    for (const move of [frame.chosen, ...frame.queue]) {
      if (!move || move === "stay") continue;
      const next = step(route[route.length - 1], move);
      if (!"~#".includes(terrainAt(scenario.map, next) ?? "#")) route.push(next);
    }
    return route;
  }

  /** @type {(at: Cell, drift: number) => void} */
  #aimCamera(at, drift) {
    const { view } = this;
    const side = Math.min(view.canvas.clientWidth, view.canvas.clientHeight);
    const close = Math.min(64, side / (2 * this.game.scenario.radius + 5));
    const least = this.game.seesAll ? Math.min(close, 24) : close;
    view.zoom = Math.max(1, clamp(view.zoomToFit, least, 88) * this.#magnify);
    view.span.forEach((span, axis) => {
      // The camera looks half a cell past the edge, where hops and health bars reach.
      const [size, reach] = [view.size[axis], span / 2 - 0.5];
      const aim = size < span - 0.9 ? size / 2 : clamp(at[axis] + 0.5, reach, size - reach);
      view.centre[axis] += (aim - view.centre[axis]) * drift;
    });
  }

  /** @type {(actor: Actor, hop: number, time: number) => void} */
  #drawActor(actor, hop, time) {
    const { view, game } = this;
    const { kind, id, own } = actor;
    const age = game.turn - actor.turn;
    const arc = Math.sin(Math.PI * hop);
    const hops = !same(actor.from, actor.at);
    let [x, y] = between(actor, hop);
    let sprite = game.sprite(kind, id);
    if (own && game.memory) {
      const { moved, facing } = game.memory;
      sprite = actor.hp === 0 ? sprites.GRAVE : sprites.frog(id, facing);
      if (!hops && moved !== "stay") {
        x += 0.3 * arc * STEPS[moved][0];
        y += 0.3 * arc * STEPS[moved][1];
      }
    }
    // Frogs may share a cell, and then stand side by side.
    const crowd = this.#actors.filter((other) => same(other.at, actor.at));
    if (crowd.length > 1) x += 0.5 * (crowd.indexOf(actor) / (crowd.length - 1) - 0.5);
    const sway = age === 0 && actor.hp !== 0 ? Math.sin(time * 3 + id * 1.7) : 0;
    const lift = (hops ? 0.35 * arc : 0) + (kind === "item" ? 0.06 + 0.04 * sway : 0);
    const stretch = (hops ? 0.12 * arc : 0) + (kind === "item" ? 0 : 0.025 * sway);
    view.pen.globalAlpha = age === 0 ? 1 : age < game.frame.stale_after ? 0.62 : 0.38;
    view.sprite(sprite, [x, y], { lift, stretch, scale: crowd.length > 1 ? 0.78 : 1 });
    if (kind === "frog") view.label(String(id), x + 0.86, y + 0.86, sprites.FROG_COLOURS[id]);
    if (kind === "monster" && age === 0) {
      this.#drawHealth(x, y, (actor.hp ?? 0) / game.scenario.monsters[id].hp);
    }
    view.pen.globalAlpha = 1;
    if (age > 0 && kind !== "item") view.label("?", x + 0.85, y + 0.2, "#cfd8e3");
  }

  /** @type {(x: number, y: number, share: number) => void} */
  #drawHealth(x, y, share) {
    const { pen } = this.view;
    pen.fillStyle = INK;
    pen.fillRect(x + 0.16, y - 0.09, 0.68, 0.13);
    pen.fillStyle = "#ff8a98";
    pen.fillRect(x + 0.19, y - 0.06, 0.62 * share, 0.07);
  }
}

/** @type {(a: Cell, b: Cell) => boolean} */
const adjacent = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) <= 1;

/** @type {(actor: Actor, share: number) => Cell} */
const between = ({ from, at }, share) => [
  from[0] + (at[0] - from[0]) * share,
  from[1] + (at[1] - from[1]) * share,
];
