// Where both workers start. The page's first message says which one this is.

import { keepLine } from "./line.js";
import { Seat } from "./seat.js";

/** @import { News } from "./seat.js" */

/**
 * `port` leads to the other worker.
 * @typedef {{ module: WebAssembly.Module, port: MessagePort } &
 *   ({ role: "line" } | { role: "seat", invite: string })} Start
 */

/** @param {MessageEvent<Start>} event */
onmessage = async ({ data }) => {
  /** @param {News} news */
  const tell = (news) => postMessage(news);
  try {
    if (data.role === "line") return keepLine(data.module, data.port);
    const seat = new Seat(data.module, data.port, tell);
    onmessage = (event) => seat.hear(event.data);
    await seat.play(data.invite);
  } catch (error) {
    tell({ failure: error instanceof Error ? error.message : String(error) });
  }
};
