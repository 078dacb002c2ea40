// The game page: frames come in over a socket, and moves go out.

import { Controls } from "./controls.js";
import { find, say } from "../shared/dom.js";
import { Game } from "./game.js";
import { Panels } from "./panels.js";
import { Stage } from "./stage.js";

/** @import { Frame, Move, Setting } from "../shared/types.js" */

const RETRY_MS = 1000;

/** @type {WebSocket} */
let socket;
/** @type {((frame: Frame) => void) | undefined} */
let show;
let ended = false;

/** @param {{ move: Move } | "leave"} order */
function send(order) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(order));
}

/**
 * Builds the page for a match.
 * @type {(setting: Setting, first: Frame) => (frame: Frame) => void}
 */
function open(setting, first) {
  const game = new Game(setting, first);
  const stage = new Stage(game);
  const controls = new Controls(game, stage, (move) => send({ move }));
  const panels = new Panels(game, (frog) => {
    game.followed = frog;
    update();
  });
  const update = () => [stage, panels, controls].forEach((part) => part.update());
  return (frame) => {
    game.receive(frame);
    update();
  };
}

function connect() {
  socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
  socket.onmessage = ({ data }) => {
    /** @type {Frame} */
    const frame = JSON.parse(data);
    ended = frame.ended;
    find("offline").hidden = true;
    if (frame.setting) show ??= open(frame.setting, frame);
    say("lobby-status", frame.status);
    say("lobby-notice", frame.log.at(-1)?.text ?? "");
    show?.(frame);
  };
  socket.onclose = () => {
    if (ended) return;
    find("offline").hidden = false;
    setTimeout(connect, RETRY_MS);
  };
}

find("help").onclick = () => find("guide", HTMLDialogElement).showModal();
find("leave").onclick = () => find("leaving", HTMLDialogElement).showModal();
find("leave-for-good").onclick = () => send("leave");
// A button that kept the focus would take the space bar, which is a move.
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.onclose = () => /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
}
connect();
