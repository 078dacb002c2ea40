// The worker that keeps the connection to the host. It never computes for long, so its heartbeats
// go on while the seat's worker plays a turn or the audit.

import { instantiate } from "./module.js";

/** @import { Bytes, Call } from "./module.js" */

/**
 * What the seat asks. A message is dropped unless its connection is still the present one.
 * @typedef {{ kind: "dial", invite: string, address: string } | { kind: "hang_up" }
 *   | { kind: "send", connection: number, bytes: Bytes }} Request
 */

/**
 * @typedef {{ kind: "connected", connection: number } | { kind: "message", bytes: Bytes }
 *   | { kind: "lost", trouble: string }} Traffic
 */

const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [100, 2000];
/** The time that a host has to answer. */
const ANSWER_MS = 10_000;

/**
 * Serves the seat at the other end of `port`. All traffic names the invite that it came by.
 * @type {(module: WebAssembly.Module, port: MessagePort) => void}
 */
export function keepLine(module, port) {
  const call = instantiate(module);
  /** @type {Connection | undefined} */
  let current;
  let [count, pause, retry] = [0, FIRST_PAUSE_MS, 0];

  /** @type {(invite: string, address: string) => void} */
  function dial(invite, address) {
    current = new Connection(call, ++count, invite, address, (traffic) => {
      port.postMessage({ ...traffic, invite }, "bytes" in traffic ? [traffic.bytes.buffer] : []);
      if (traffic.kind === "message") pause = FIRST_PAUSE_MS;
      if (traffic.kind !== "lost") return;
      retry = self.setTimeout(() => dial(invite, address), pause);
      pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
    });
  }

  /** @param {MessageEvent<Request>} event */
  port.onmessage = ({ data }) => {
    if (data.kind === "send") {
      if (data.connection === count) current?.tell("seal", data.bytes);
      return;
    }
    clearTimeout(retry);
    current?.close();
    if (data.kind === "dial") dial(data.invite, data.address);
  };
}

/** One socket, from its handshake to its end. */
class Connection {
  #isOpen = true;
  #times = { heartbeat_ms: ANSWER_MS, silence_ms: ANSWER_MS };
  #heartbeat = 0;
  #silence = 0;

  /**
   * @param {Call} call
   * @param {number} number
   * @param {string} invite
   * @param {string} address
   * @param {(traffic: Traffic) => void} report
   */
  constructor(call, number, invite, address, report) {
    this.call = call;
    this.number = number;
    this.report = report;
    this.lost = `No connection to the host at ${address}; trying again. Check that it is running.`;
    this.socket = new WebSocket(address);
    this.socket.binaryType = "arraybuffer";
    this.socket.onopen = () => this.tell({ dial: invite });
    this.socket.onclose = () => this.#lose(this.lost);
    this.socket.onmessage = ({ data }) => {
      this.#listen();
      // Text is not authenticated, so it only explains why there is no connection.
      if (typeof data === "string") this.#lose(`The host says: ${data.slice(0, 200)}`);
      else this.tell("open", new Uint8Array(data));
    };
    this.#listen();
  }

  /** @type {(line: unknown, bytes?: Bytes) => void} */
  tell(line, bytes) {
    if (!this.#isOpen) return;
    try {
      for (const event of this.call({ line }, bytes)) {
        if (event.kind === "greeting") {
          this.#times = event;
          this.socket.send(event.text);
        } else if (event.kind === "write") {
          this.socket.send(event.bytes);
          clearTimeout(this.#heartbeat);
          this.#heartbeat = self.setTimeout(() => this.tell("heartbeat"), this.#times.heartbeat_ms);
        } else if (event.kind === "connected") {
          this.report({ kind: "connected", connection: this.number });
        } else {
          this.report({ kind: "message", bytes: event.bytes });
        }
      }
    } catch (error) {
      this.#lose(`${this.lost} (${error})`);
    }
  }

  #listen() {
    clearTimeout(this.#silence);
    this.#silence = self.setTimeout(() => this.#lose(this.lost), this.#times.silence_ms);
  }

  /** @param {string} trouble */
  #lose(trouble) {
    if (!this.#isOpen) return;
    this.close();
    this.report({ kind: "lost", trouble });
  }

  /** What has been written is still sent. */
  close() {
    this.#isOpen = false;
    [this.#heartbeat, this.#silence].forEach((timer) => clearTimeout(timer));
    this.socket.close();
  }
}
