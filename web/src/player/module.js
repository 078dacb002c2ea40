// Calls into the WebAssembly player. The Rust side is in browser/src/{abi,call}.rs.

/** @typedef {[kind: number, seat: number, number: number]} Name The name of a record. */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {{ id: string, address: string, rematch: string }} Invite */

/**
 * What the module tells its worker.
 * @typedef {{ bytes: Bytes } & (
 *   | ({ kind: "invite" } & Invite)
 *   | { kind: "error", reason: string }
 *   | { kind: "put" | "delete", name: Name }
 *   | { kind: "needs_host", needs: boolean }
 *   | { kind: "idle", milliseconds: number | null }
 *   | { kind: "greeting", text: string, heartbeat_ms: number, silence_ms: number }
 *   | { kind: "message" | "frame" | "seated" | "rematch" | "write" | "connected" }
 * )} Event
 */

/** @typedef {(call: unknown, bytes?: Bytes) => Event[]} Call It throws if the call fails. */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} frog_reserve
 * @property {(bytes: number) => void} frog_call
 */

/** The most bytes that `getRandomValues` fills at once. */
const RANDOM_LIMIT = 65536;

/**
 * Fills an array of any length from the browser's secure generator.
 * @param {Bytes} bytes
 */
export function randomise(bytes) {
  for (let at = 0; at < bytes.length; at += RANDOM_LIMIT) {
    crypto.getRandomValues(bytes.subarray(at, at + RANDOM_LIMIT));
  }
  return bytes;
}

/**
 * Starts an instance of the module.
 * @param {WebAssembly.Module} module
 * @param {(frame: string, memory: number) => void} [show] Gets each frame at once, even in the
 *   middle of a call, with the bytes that the instance has taken so far.
 * @returns {Call}
 */
export function instantiate(module, show) {
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  /** @type {Event[]} */
  let events = [];
  /** @type {(pointer: number, length: number) => Bytes} */
  const view = (pointer, length) => new Uint8Array(own.memory.buffer, pointer >>> 0, length);
  const worker = {
    milliseconds: () => performance.now(),
    /** @type {(pointer: number, length: number) => void} */
    random: (pointer, length) => void randomise(view(pointer, length)),
    /** @type {(json: number, jsonLength: number, pointer: number, length: number) => void} */
    event(json, jsonLength, pointer, length) {
      const event = JSON.parse(decoder.decode(view(json, jsonLength)));
      const bytes = view(pointer, length);
      if (event.kind === "frame") show?.(decoder.decode(bytes), own.memory.buffer.byteLength);
      else events.push({ ...event, bytes: bytes.slice() });
    },
  };
  const own = /** @type {Exports} */ (new WebAssembly.Instance(module, { worker }).exports);

  return (call, bytes = new Uint8Array()) => {
    const json = encoder.encode(JSON.stringify(call));
    const length = bytes.length + json.length;
    const input = view(own.frog_reserve(length), length);
    input.set(bytes);
    input.set(json, bytes.length);
    events = [];
    let trap;
    try {
      own.frog_call(bytes.length);
    } catch (error) {
      trap = `the player broke down, perhaps for lack of memory (${error}); close other tabs`;
    }
    const reason = events.find((event) => event.kind === "error")?.reason ?? trap;
    if (reason) throw new Error(reason);
    return events;
  };
}
