// Everything around the board: stats, players, the log, the host's view, the lobby and the scores.

import { element, fill, find, say } from "../shared/dom.js";
import { icon } from "../shared/shapes.js";
import { GRAVE, ITEMS, frog } from "../shared/sprites.js";

/** @import { Game } from "./game.js" */

/** @type {(className: string, ...children: (Node | string)[]) => HTMLElement} */
const span = (className, ...children) => element("span", { className }, ...children);

export class Panels {
  /** When the turn's timer runs out, and the seconds that it started with. */
  #timer = /** @type {{ turn: number, ends: number, full: number } | null} */ (null);

  /**
   * @param {Game} game
   * @param {(frog: number) => void} follow Shows another frog's view.
   */
  constructor(game, follow) {
    const { scenario, setting } = game;
    this.game = game;
    this.follow = follow;
    document.title = `${setting.names.title} · Frog`;
    say("title", setting.names.title);
    say("lobby-title", setting.names.title);
    say("rules", `${scenario.sight} sight, radius ${scenario.radius} · ${scenario.ledger} ledger`);
    find("hp").before(icon(ITEMS.heart));
    find("atk").before(icon(ITEMS.sword));
    find("points").before(icon(ITEMS.coin));
    find("pad").hidden = find("leave").hidden = setting.seat === null;
    find("close-scores").onclick = () => (find("scoreboard").hidden = true);
    setInterval(() => this.#tick(), 250);
  }

  update() {
    const { frame, memory, scenario, turn } = this.game;
    say("status", frame.status);
    say("turn", `Turn ${turn} of ${scenario.turns}`);
    find("banner").dataset.state = frame.may_move ? "yours" : frame.missing.length ? "paused" : "";
    find("leave", HTMLButtonElement).disabled = frame.ended;
    find("stats").hidden = find("minimap").hidden = !memory;
    if (memory) {
      for (const [stat, value] of Object.entries(memory.stats)) say(stat, String(value));
      fill("portrait", memory.frog, () => [icon(frog(memory.frog).shapes)]);
      find("board").ariaLabel = `The board. Frog ${memory.frog} is at ${memory.at.join(", ")}.`;
    }
    this.#startTimer();
    this.#players();
    this.#log();
    this.#host();
    this.#lobby();
    this.#scoreboard();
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

  /** @param {number} id */
  #name(id) {
    const { names, seat } = this.game.setting;
    const you = id === seat ? [span("you", "you")] : [];
    return span("who", span("number", String(id)), span("name", names.frog[id]), ...you);
  }

  #players() {
    const { frame, scenario, followed } = this.game;
    const rows = scenario.frogs.map((_, id) => {
      const memory = frame.memories.find(({ frog }) => frog === id);
      const stats = frame.stats[id];
      const waits = frame.waiting_for.includes(id) ? "… thinking" : "✓ moved";
      const state = frame.missing.includes(id) ? "✕ away" : frame.ended ? "" : waits;
      return { id, stats, state, watchable: Boolean(memory) && frame.memories.length > 1 };
    });
    fill("players", [rows, followed], () =>
      rows.map(({ id, stats, state, watchable }) => {
        const known = stats && `${stats.hp} hp · ${stats.atk} atk · ${stats.points} points`;
        return element(
          "li",
          { ariaCurrent: String(id === followed) },
          icon((stats?.hp === 0 ? GRAVE : frog(id)).shapes),
          element("div", {}, this.#name(id), element("small", {}, known ?? "stats sealed")),
          watchable
            ? element("button", { onclick: () => this.follow(id) }, "Watch")
            : span("state", state),
        );
      }),
    );
    const { ledger } = frame;
    find("remaining").hidden = !ledger;
    if (!ledger) return;
    const [monsters, items] = [ledger.monsters, ledger.items].map(
      (all) => `${all.filter(Boolean).length} of ${all.length}`,
    );
    say("remaining", `Left: ${monsters} monsters, ${items} items`);
  }

  #log() {
    const { log } = this.game.frame;
    fill("log", log, () =>
      log
        .toReversed()
        .map(({ turn, tone, text }) =>
          element("li", { className: tone }, span("when", String(turn)), span("what", text)),
        ),
    );
  }

  #host() {
    const { cost, words, protection } = this.game.frame;
    say("protection", protection);
    say("ciphertext", cost.ciphertext || "Nothing is encrypted on this back end.");
    say("took", `${Math.round(cost.seconds * 1000).toLocaleString()} ms`);
    say("took-for", this.game.turn > 0 ? "last turn" : "set-up");
    say("bootstraps", cost.bootstraps.toLocaleString());
    for (const id of ["words", "lobby-words"]) {
      /** @type {HTMLElement} */ (find(id).parentElement).hidden = !words;
      say(id, words ?? "");
    }
  }

  #lobby() {
    const { frame, scenario } = this.game;
    find("lobby").hidden = frame.turn !== null;
    find("work").hidden = frame.turn === null || !frame.progress;
    for (const id of ["work", "ceremony"]) {
      if (frame.progress) find(id, HTMLProgressElement).value = frame.progress.done;
    }
    fill("seats", frame.missing, () =>
      scenario.frogs.map((_, id) => {
        const away = frame.missing.includes(id);
        const state = element("small", {}, away ? "… not here yet" : "✓ here");
        const className = away ? "away" : "";
        return element("li", { className }, icon(frog(id).shapes), this.#name(id), state);
      }),
    );
  }

  #scoreboard() {
    const { scores, status } = this.game.frame;
    if (!scores || find("ranking").hasChildNodes()) return;
    const ranked = scores.map((points, id) => ({ points, id })).sort((a, b) => b.points - a.points);
    find("scoreboard").hidden = false;
    say("verdict", status);
    fill("ranking", scores, () =>
      ranked.map(({ points, id }) => {
        const place = 1 + scores.filter((other) => other > points).length;
        return element(
          "li",
          { className: place === 1 ? "winner" : "" },
          span("place", place === 1 ? icon(ITEMS.trophy) : String(place)),
          icon(frog(id).shapes),
          this.#name(id),
          element("strong", {}, String(points)),
        );
      }),
    );
  }
}
