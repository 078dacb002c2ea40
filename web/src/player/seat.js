// The worker that plays the seat. It stores what each call has changed before it sends anything.

import { Database } from "./database.js";
import { instantiate } from "./module.js";

/** @import { Change } from "./database.js" */
/** @import { Request, Traffic } from "./line.js" */
/** @import { Bytes, Invite } from "./module.js" */

/**
 * What the page is told.
 * @typedef {{ frame: string, memory: number } | { trouble: string } | { failure: string }
 *   | { needsName: true }} News
 */

/** @typedef {{ order: unknown } | { name: string }} FromPage */

export class Seat {
  /** @type {unknown[]} */
  #orders = [];
  /** @type {(Traffic & { invite: string })[]} */
  #traffic = [];
  /** The invite that the line is wanted for. */
  #dialled = "";
  #connection = 0;
  /** Ends the present wait. */
  #wake = () => {};
  /** @type {(name: string) => void} */
  #named = () => {};
  #breather = new MessageChannel();
  /** @type {(Invite & { text: string, name: string, database: Database }) | undefined} */
  #seat;

  /**
   * @param {WebAssembly.Module} module
   * @param {MessagePort} line
   * @param {(news: News) => void} tell
   */
  constructor(module, line, tell) {
    this.line = line;
    this.tell = tell;
    this.call = instantiate(module, (frame, memory) => tell({ frame, memory }));
    line.onmessage = ({ data }) => {
      this.#traffic.push(data);
      this.#wake();
    };
  }

  /** @param {FromPage} message */
  hear(message) {
    if ("name" in message) return this.#named(message.name);
    this.#orders.push(message.order);
    this.#wake();
  }

  /**
   * Plays until something fails. Without an invite it plays the demo.
   * @param {string} invite
   */
  async play(invite) {
    if (invite) await this.#enter(invite);
    else await this.#step("demo");
    for (;;) {
      for (const order of this.#orders.splice(0)) await this.#step({ order });
      const wait = await this.#step("poll");
      // A seat forgets what it has not read when it loses a connection, so it reads when it is idle.
      const traffic = wait === undefined ? undefined : this.#traffic.shift();
      if (traffic) await this.#receive(traffic);
      else await this.#pause(this.#orders.length > 0 ? 0 : (wait ?? 0));
    }
  }

  /**
   * Takes the seat of the last match that this link has led to.
   * @param {string} text
   */
  async #enter(text) {
    let invite = this.#read(text);
    if (origin.startsWith("https:") && /^ws:\/\/(?!127\.|localhost)/.test(invite.address)) {
      throw new Error(
        "a page on https can only reach a host at a wss:// address; ask the host for one, " +
          "or open the link's # part with a copy of the page that you keep as a file",
      );
    }
    const database = await Database.open();
    while ((await database.label(this.#read(invite.rematch).id))?.isSeated) {
      invite = this.#read(invite.rematch);
    }
    let name = (await database.label(invite.id))?.name;
    if (name === undefined) {
      await database.checkRoom();
      this.tell({ needsName: true });
      name = await new Promise((/** @type {(name: string) => void} */ ok) => (this.#named = ok));
    }
    await this.#sit({ ...invite, name, database });
  }

  /** @param {string} text */
  #read(text) {
    const [invite] = /** @type {Invite[]} */ (this.call({ read: text }));
    return { ...invite, text };
  }

  /** @param {Invite & { text: string, name: string, database: Database }} seat */
  async #sit(seat) {
    const { id, text, name, address, database } = (this.#seat = seat);
    await database.claim(id, name, (restore, bytes) => this.call({ seat: { restore } }, bytes));
    const isHostPage = origin.replace(/^https?:/, "") === `//${new URL(address).host}`;
    await this.#step({ sit: { invite: text, name, is_host_page: isHostPage } });
  }

  /** @param {Traffic & { invite: string }} traffic */
  async #receive(traffic) {
    if (traffic.invite !== this.#dialled) return;
    if (traffic.kind === "message") return void (await this.#step("message", traffic.bytes));
    const isConnected = traffic.kind === "connected";
    this.tell({ trouble: isConnected ? "" : traffic.trouble });
    this.#connection = isConnected ? traffic.connection : 0;
    await this.#step(isConnected ? "connected" : "disconnected");
  }

  /**
   * Makes a call, and acts on its events. If the module is then idle, this gives the milliseconds
   * until it has work again.
   * @type {(call: unknown, bytes?: Bytes) => Promise<number | undefined>}
   */
  async #step(call, bytes) {
    const [events, seat] = [this.call({ seat: call }, bytes), this.#seat];
    /** @type {(...kinds: string[]) => boolean} */
    const has = (...kinds) => events.some(({ kind }) => kinds.includes(kind));
    if (seat && has("put", "delete", "message", "seated")) {
      const changes = /** @type {Change[]} */ (events.filter((event) => "name" in event));
      await seat.database.commit(seat.id, changes, has("seated"));
    }
    for (const event of events) {
      if (event.kind === "idle") return event.milliseconds ?? Infinity;
      if (event.kind === "message") {
        this.#ask({ kind: "send", connection: this.#connection, bytes: event.bytes });
      } else if (event.kind === "needs_host" && seat) {
        const { text: invite, address } = seat;
        this.#dialled = event.needs ? invite : "";
        this.#ask(event.needs ? { kind: "dial", invite, address } : { kind: "hang_up" });
        this.tell({ trouble: "" });
      } else if (event.kind === "rematch" && seat) {
        await seat.database.checkRoom();
        await this.#sit({ ...seat, ...this.#read(seat.rematch) });
      }
    }
  }

  /** @param {Request} request */
  #ask(request) {
    this.line.postMessage(request, "bytes" in request ? [request.bytes.buffer] : []);
  }

  /**
   * Lets messages in, and waits for one for up to this long.
   * @type {(milliseconds: number) => Promise<void>}
   */
  async #pause(milliseconds) {
    let timer = 0;
    await new Promise((resolve) => {
      this.#breather.port1.onmessage = this.#wake = () => resolve(undefined);
      // A timer of no length takes 4 ms.
      if (milliseconds === 0) this.#breather.port2.postMessage(0);
      else if (milliseconds < Infinity) timer = self.setTimeout(resolve, Math.ceil(milliseconds));
    });
    clearTimeout(timer);
  }
}
