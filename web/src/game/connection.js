// The page's line to the program that plays its seat: frames come in, and orders go out.

/** @import { Frame, Send } from "./types.js" */

const RETRY_MS = 1000;

/**
 * Connects, and connects again whenever the line breaks before the match has ended.
 * @param {(frame: Frame) => void} receive
 * @param {() => void} lost Called when the line breaks.
 * @returns {Send} Orders that are given without a line are dropped.
 */
export function connect(receive, lost) {
  let ended = false;
  let socket = dial();

  function dial() {
    const line = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
    line.onmessage = ({ data }) => {
      /** @type {Frame} */
      const frame = JSON.parse(data);
      ended = frame.ended;
      receive(frame);
    };
    line.onclose = () => {
      lost();
      if (!ended) setTimeout(() => (socket = dial()), RETRY_MS);
    };
    return line;
  }

  return (order) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(order));
  };
}
