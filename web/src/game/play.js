// The game page. The program remembers and decides; the page draws frames and passes on orders.

import { find } from "../shared/dom.js";
import { Bars } from "./bars.js";
import { connect } from "./connection.js";
import { Controls } from "./controls.js";
import { Game } from "./game.js";
import { showPanels } from "./panels.js";
import { Sheets } from "./sheets.js";
import { Stage } from "./stage.js";

/** @import { Frame, Setting } from "./types.js" */

/** @type {((frame: Frame) => void) | undefined} */
let show;
/** @type {Frame | undefined} */
let latest;

const send = connect(
  (frame) => {
    find("offline").hidden = true;
    receive((latest = frame));
  },
  () => {
    find("offline").hidden = Boolean(latest?.ended);
    if (latest) receive(withoutProgram(latest));
  },
);
const sheets = new Sheets(send);

/** @param {Frame} frame */
function receive(frame) {
  if (frame.setting) show ??= open(frame.setting, frame);
  show?.(frame);
  sheets.update(frame);
}

/**
 * What is still true of a frame once its program has gone.
 * @type {(frame: Frame) => Frame}
 */
const withoutProgram = (frame) => ({
  ...frame,
  setting: null,
  status: frame.ended ? frame.status : "No connection to the frog program",
  players: frame.players.map(({ stats, state }) => ({ stats, state: state && "unknown" })),
  outcome: frame.outcome && { ...frame.outcome, has_replay: false, may_play_again: false },
  may_move: false,
  queue: [],
  ballots: [],
  progress: null,
  playback: null,
  seconds_left: null,
  leaving_means: null,
});

/**
 * Builds the board and what stands around it.
 * @type {(setting: Setting, first: Frame) => (frame: Frame) => void}
 */
function open(setting, first) {
  const game = new Game(setting, first);
  const eyes = Number(new URLSearchParams(location.search).get("frog") ?? NaN);
  if (eyes in game.scenario.frogs) Object.assign(game, { followed: eyes, lifted: false });
  const stage = new Stage(game);
  const parts = [stage, new Controls(game, stage, send), new Bars(game, send)];
  function update() {
    parts.forEach((part) => part.update());
    showPanels(game, (frog) => look(frog, false));
  }
  /** @type {(frog: number, lifted: boolean) => void} */
  function look(frog, lifted) {
    Object.assign(game, { followed: frog, lifted });
    update();
  }
  find("lifted").onchange = () => look(game.followed, !game.lifted);
  return (frame) => {
    game.receive(frame);
    update();
  };
}

// A clicked button that kept the focus would take the space bar, which is a move.
addEventListener(
  "click",
  ({ detail }) => detail > 0 && /** @type {HTMLElement | null} */ (document.activeElement)?.blur(),
  { capture: true },
);
