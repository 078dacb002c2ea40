// The panels beside the board: the players, the log, and what the host sees.

import { element, fill, find, say } from "../shared/dom.js";
import { icon } from "../shared/shapes.js";
import { GRAVE, frog } from "../shared/sprites.js";

/** @import { Game } from "./game.js" */
/** @import { Setting } from "./types.js" */

/** @type {(className: string, ...children: (Node | string)[]) => HTMLElement} */
export const span = (className, ...children) => element("span", { className }, ...children);

/**
 * A frog's number and name.
 * @type {(setting: Setting, id: number) => HTMLElement}
 */
export function nameTag({ names, seat }, id) {
  const you = id === seat ? [span("you", "you")] : [];
  return span("who", span("number", String(id)), span("name", names.frog[id]), ...you);
}

/**
 * @param {Game} game
 * @param {(frog: number) => void} follow Shows another frog's view.
 */
export function showPanels(game, follow) {
  const { log, ledger, terms, words } = game.frame;
  showPlayers(game, follow);
  say("audit-term", terms[0] ?? "");
  say("words", words?.words ?? "");
  /** @type {HTMLElement} */ (find("words").parentElement).hidden = !words;
  fill("log", log, () =>
    log
      .toReversed()
      .map(({ turn, tone, text }) =>
        element("li", { className: tone }, span("when", String(turn)), span("what", text)),
      ),
  );
  const [monsters, items] = [ledger?.monsters ?? [], ledger?.items ?? []].map(
    (all) => `${all.filter(Boolean).length} of ${all.length}`,
  );
  const left = `Left: ${monsters} monsters, ${items} items`;
  say("remaining", ledger ? left : "The ledger is sealed, so nobody knows what is left.");
  showHost(game);
}

/**
 * The rows change only with the names, and their texts in place: a click on a button that is
 * replaced between its press and its release would be lost.
 * @type {(game: Game, follow: (frog: number) => void) => void}
 */
function showPlayers({ frame, setting, followed }, follow) {
  const watchable = frame.memories.length > 1;
  fill("players", [setting.names.frog, setting.seat, watchable], () =>
    frame.players.map((_, id) =>
      element(
        "li",
        {},
        element("span", { id: `face-${id}` }),
        element("div", {}, nameTag(setting, id), element("small", { id: `stats-${id}` })),
        element("span", { id: `state-${id}`, className: "state" }),
        element("button", { onclick: () => follow(id), hidden: !watchable }, "Watch"),
      ),
    ),
  );
  frame.players.forEach(({ stats, state }, id) => {
    const known = stats && `${stats.hp} hp · ${stats.atk} atk · ${stats.points} points`;
    const dead = stats?.hp === 0;
    find("players").children[id].ariaCurrent = String(id === followed);
    fill(`face-${id}`, dead, () => [icon((dead ? GRAVE : frog(id)).shapes)]);
    say(`stats-${id}`, known ?? "stats sealed");
    say(`state-${id}`, state);
  });
}

/** @param {Game} game */
function showHost({ frame: { cost, protection, everything }, turn }) {
  find("host").hidden = everything !== null;
  say("protection", protection);
  say("ciphertext", cost.ciphertext || "Nothing is encrypted on this back end.");
  say("took", `${Math.round(cost.seconds * 1000).toLocaleString()} ms`);
  say("took-for", turn > 0 ? "last turn" : "set-up");
  say("bootstraps", cost.bootstraps.toLocaleString());
}
