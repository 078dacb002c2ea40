// What opens over the board: the lobby, the scores, the help, and the question before leaving.

import { element, fill, find, say } from "../shared/dom.js";
import { icon } from "../shared/shapes.js";
import { ITEMS, frog } from "../shared/sprites.js";
import { nameTag, span } from "./panels.js";

/** @import { Frame, Order, Send, Setting } from "./types.js" */

export class Sheets {
  #setting = /** @type {Setting | null} */ (null);
  #frame = /** @type {Frame | null} */ (null);
  /** Whether the person has put the scores away, or has asked for them. */
  #scoresWanted = /** @type {boolean | null} */ (null);

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    find("help").onclick = () => this.#open("guide");
    find("leave").onclick = () =>
      this.#ask("Leave for good", this.#frame?.leaving_means ?? "", "leave");
    const toggle = find("toggle-panels");
    toggle.onclick = () => {
      send("cancel");
      toggle.ariaExpanded = String(toggle.ariaExpanded !== "true");
      toggle.textContent = toggle.ariaExpanded === "true" ? "Board" : "Log";
    };
    find("confirm").onclick = () => send("confirm_words");
    find("again").onclick = () => send("play_again");
    find("replay").onclick = () => {
      this.#scoresWanted = null;
      send("watch_replay");
    };
    find("close-scores").onclick = () => this.#wantScores(false);
    find("open-scores").onclick = () => {
      if (this.#frame?.everything) send("skip");
      send("close_replay");
      this.#wantScores(true);
    };
    addEventListener("keydown", ({ key }) => {
      if (key === "Escape" && !find("scoreboard").hidden) this.#wantScores(false);
    });
  }

  /**
   * Opens a dialog. No walk goes on behind it.
   * @param {string} id
   */
  #open(id) {
    this.send("cancel");
    find(id, HTMLDialogElement).showModal();
  }

  /**
   * Asks before an order that cannot be taken back.
   * @type {(title: string, means: string, order: Order) => void}
   */
  #ask(title, means, order) {
    say("question-title", `${title}?`);
    say("question-means", means);
    find("yes").onclick = () => this.send(order);
    this.#open("question");
  }

  /** @param {boolean} wanted */
  #wantScores(wanted) {
    this.#scoresWanted = wanted;
    if (this.#frame) this.#scoreboard(this.#frame);
  }

  /** @param {Frame} frame */
  update(frame) {
    // A new match opens its scores again, and so does a verdict.
    if (!frame.ended !== !this.#frame?.ended) this.#scoresWanted = null;
    // A question is void once what it would mean has changed.
    const offers = [frame.leaving_means, ...frame.ballots.map(({ means }) => means)];
    if (!offers.includes(find("question-means").textContent)) {
      find("question", HTMLDialogElement).close();
    }
    this.#frame = frame;
    this.#setting = frame.setting ?? this.#setting;
    find("leave").hidden = !frame.leaving_means;
    for (const id of ["work", "ceremony", "audit-work"]) {
      Object.assign(find(id), { hidden: !frame.progress, value: frame.progress?.done ?? 0 });
    }
    for (const id of ["terms", "guide-terms"]) {
      fill(id, frame.terms, () => frame.terms.map((term) => element("li", {}, term)));
    }
    for (const id of ["ballots", "lobby-ballots", "audit-ballots"]) {
      fill(id, frame.ballots, () =>
        frame.ballots.map(({ remedy, label, means, cast }) => {
          const onclick = () => this.#ask(label, means, { vote: remedy });
          return element("button", { onclick, ariaPressed: String(cast) }, label);
        }),
      );
    }
    if (frame.setting) showGuide(frame.setting);
    this.#lobby(frame);
    this.#scoreboard(frame);
  }

  /** @param {Frame} frame */
  #lobby({ turn, status, log, words, players }) {
    const setting = this.#setting;
    find("lobby").hidden = turn !== null;
    say("lobby-status", status);
    say("lobby-notice", log.at(-1)?.text ?? "");
    find("safety").hidden = !words;
    say("lobby-words", words?.words ?? "");
    say("confirm", words?.confirmed ? "Confirmed" : "We all have these words");
    find("confirm", HTMLButtonElement).disabled = Boolean(words?.confirmed);
    if (!setting) return;
    fill("seats", [players.map(({ state }) => state), setting.names.frog], () =>
      players.map(({ state }, id) =>
        element(
          "li",
          { className: ["", "here"].includes(state) ? "" : "away" },
          icon(frog(id).shapes),
          nameTag(setting, id),
          element("small", {}, state),
        ),
      ),
    );
  }

  /** @param {Frame} frame */
  #scoreboard({ outcome, everything, turn }) {
    const [setting, isReplay] = [this.#setting, everything !== null];
    find("open-scores").hidden = !outcome && !isReplay;
    find("scoreboard").hidden = !outcome || !(this.#scoresWanted ?? !isReplay);
    if (!outcome) return;
    find("scoreboard").classList.toggle("failed", outcome.failed);
    say("verdict", outcome.headline);
    say("reason", outcome.reason);
    say("audit", outcome.audit ?? "");
    find("again").hidden = !outcome.may_play_again;
    find("replay").hidden = !outcome.has_replay;
    find("close-scores").hidden = turn === null;
    if (!setting) return;
    fill("ranking", [outcome.ranking, setting.seat], () =>
      outcome.ranking.map(({ frog: id, points, place }) =>
        element(
          "li",
          { className: place === 1 ? "winner" : "" },
          span("place", place === 1 ? icon(ITEMS.trophy) : String(place ?? "")),
          icon(frog(id).shapes),
          nameTag(setting, id),
          element("strong", {}, String(points)),
        ),
      ),
    );
  }
}

/** @param {Setting} setting */
function showGuide({ names, guide }) {
  say("lobby-title", names.title);
  for (const id of ["goal", "lobby-goal"]) say(id, guide.goal);
  fill("guide-rules", guide.rules, () =>
    guide.rules.flatMap(([topic, rule]) => [element("dt", {}, topic), element("dd", {}, rule)]),
  );
}
