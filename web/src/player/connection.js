// A page's line to the player in its own browser. It takes the place of a line to a program.

import { find } from "../shared/dom.js";
import { askName, offerDemo, showFailure, showTrouble } from "./door.js";

/** @import { News } from "./seat.js" */

/**
 * Starts the player on the invite in the address's fragment, which no server is ever sent.
 * @template Frame, Order
 * @param {(frame: Frame) => void} receive
 * @returns {(order: Order) => void}
 */
export function connect(receive) {
  const source = URL.createObjectURL(new Blob([find("player-worker").textContent ?? ""]));
  const [seat, line] = [new Worker(source), new Worker(source)];

  /** @param {string} reason */
  function fail(reason) {
    [seat, line].forEach((worker) => worker.terminate());
    showFailure(reason);
  }

  /** @param {MessageEvent<News>} event */
  async function hear({ data }) {
    if ("frame" in data) {
      document.documentElement.dataset.playerBytes = String(data.memory);
      receive(JSON.parse(data.frame));
    } else if ("trouble" in data) showTrouble(data.trouble);
    else if ("failure" in data) fail(data.failure);
    else seat.postMessage({ name: await askName() });
  }

  async function start() {
    const invite = decodeURIComponent(location.hash.slice(1));
    const [module] = await Promise.all([compile(), invite || offerDemo()]);
    const { port1, port2 } = new MessageChannel();
    seat.postMessage({ role: "seat", module, port: port1, invite }, [port1]);
    line.postMessage({ role: "line", module, port: port2 }, [port2]);
  }

  for (const worker of [seat, line]) {
    worker.onmessage = hear;
    worker.onerror = ({ message }) => fail(`the player broke down (${message})`);
  }
  // Another link in the same tab differs in its fragment alone.
  addEventListener("hashchange", () => location.reload());
  let hasStarted = false;
  start().then(
    () => (hasStarted = true),
    (error) => fail(`the player cannot start (${error}); reload, or try a newer browser`),
  );
  return (order) => void (hasStarted && seat.postMessage({ order }));
}

async function compile() {
  const response = await fetch(find("player-module", HTMLDataElement).value);
  const unpacked = response.body?.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}
