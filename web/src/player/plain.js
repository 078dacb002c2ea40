// A page for any game: the lobby, the view, a line for typed actions, and the end. The Rust side is
// browser/src/plain.rs.

import { element, fill, find, say } from "../shared/dom.js";
import { connect } from "./connection.js";

/**
 * The game's `View` and `Ledger` as JSON, and what its `describe` makes of them.
 * @typedef {{ number: number, view: any, ledger: any, text: string }} Turn
 */

/**
 * @typedef {object} Frame
 * @property {number} seat
 * @property {string} help
 * @property {string[]} terms
 * @property {{ profile: { name: string }, presence: string }[]} players
 * @property {[words: string, confirmed: boolean] | null} words
 * @property {Turn | null} turn
 * @property {string} status
 * @property {string | null} alert
 * @property {number | null} progress
 * @property {boolean} may_act
 * @property {number | null} seconds_left
 * @property {("end" | "drop")[]} remedies
 * @property {string | null} leaving_means
 * @property {number[] | null} scores
 * @property {boolean} may_play_again
 */

/**
 * Builds what shows a turn. `act` takes an action as it would be typed, and is null unless one is asked.
 * @typedef {(turn: Turn, act: ((action: string) => void) | null) => Node[]} Draw
 */

const REMEDIES = {
  end: ["Vote to end the match", "The match then ends for good, unchecked."],
  drop: ["Vote to play on without them", "The absent player then cannot come back."],
};

const COMPARE =
  "Read these words to each other, by a channel that the host does not run. If they differ, " +
  "do not play.";

/**
 * Fills the page, and plays the seat of its link.
 * @param {Draw} [draw] By default a turn is shown as the game describes it.
 */
export function play(draw = ({ text }) => [element("pre", {}, text)]) {
  let deadline = Infinity;
  /** @type {(order: unknown) => void} */
  const send = connect((/** @type {Frame | null} */ frame) => {
    if (!frame) return;
    deadline = performance.now() + 1000 * (frame.seconds_left ?? Infinity);
    show(frame, draw, send);
  });
  setInterval(() => {
    const left = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
    say("timer", left < Infinity ? `${left} s left` : "");
  }, 250);

  const input = element("input", { ariaLabel: "Your action", autocapitalize: "off" });
  const form = element("form", { id: "typed", hidden: true }, input, element("button", {}, "Play"));
  form.onsubmit = (event) => {
    event.preventDefault();
    send({ act: input.value.toWellFormed() });
    input.select();
  };
  document.body.append(
    element(
      "main",
      { className: "plain" },
      element("h1", {}, document.title),
      element("ul", { id: "players" }),
      element("p", { id: "status", role: "status" }, "Connecting"),
      element("small", { id: "timer", role: "timer" }),
      element("progress", { id: "work", hidden: true }),
      element("p", { id: "alert", role: "alert" }),
      element("div", { id: "safety" }),
      element("div", { id: "choices" }),
      element("div", { id: "view" }),
      form,
      element("p", { id: "help" }),
      element("ul", { id: "terms", className: "quiet" }),
    ),
  );
}

/** @type {(frame: Frame, draw: Draw, send: (order: unknown) => void) => void} */
function show(frame, draw, send) {
  const { seat, players, scores, words, turn, remedies, leaving_means: leaving } = frame;
  /** @type {(label: string, order: unknown, means?: string) => Node} */
  const button = (label, order, means) => {
    const onclick = () => (!means || confirm(`${label}? ${means}`)) && send(order);
    return element("button", { onclick, className: means ? "" : "primary" }, label);
  };
  say("status", frame.status);
  say("alert", frame.alert ?? "");
  say("help", frame.help);
  Object.assign(find("work"), { hidden: frame.progress === null, value: frame.progress ?? 0 });
  find("typed").hidden = !turn || Boolean(scores);
  fill("terms", frame.terms, () => frame.terms.map((term) => element("li", {}, term)));
  fill("players", [players, scores], () =>
    players.map(({ profile, presence }, id) => {
      const name = element("b", {}, profile.name, id === seat ? " (you)" : "");
      return element("li", {}, name, ` ${scores ? `scores ${scores[id]}` : presence}`);
    }),
  );
  fill("safety", [words, !turn], () => {
    if (!words || turn) return [];
    const answer = words[1] ? "Confirmed" : button("We all have these words", "confirm_words");
    const parts = [element("b", { id: "words" }, words[0]), COMPARE, answer];
    return parts.map((part) => element("p", {}, part));
  });
  fill("choices", [remedies, leaving, frame.may_play_again], () => [
    ...remedies.map((vote) => button(REMEDIES[vote][0], { vote }, REMEDIES[vote][1])),
    ...(leaving ? [button("Leave for good", "leave", leaving)] : []),
    ...(frame.may_play_again ? [button("Play again", "play_again")] : []),
  ]);
  const act = frame.may_act ? (/** @type {string} */ act) => send({ act }) : null;
  fill("view", [turn, frame.may_act], () => (turn ? draw(turn, act) : []));
}
