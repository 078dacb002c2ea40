// The seats of this browser, in IndexedDB.
//
// A seat has one owner: the tab that opened it last. Every commit checks the owner in its own
// transaction, and nothing is sent without a commit. So a seat's history never forks, and no pad or
// table is used twice. Web locks could not do this on plain http.

import { randomise } from "./module.js";

/** @import { Bytes, Name } from "./module.js" */

/** @typedef {{ owner: string, name: string, isSeated: boolean }} Label */
/** @typedef {{ kind: "put" | "delete", name: Name, bytes: Bytes }} Change */

/** The version of the stores below. */
const VERSION = 1;
/** The room that a seat is given before it is taken. */
const ROOM_MB = 160;

const FULL =
  `this browser's storage is full, and a seat needs ${ROOM_MB} MB of it; ` +
  "free some space or leave private browsing, and then reload";

/** @type {(cause: unknown) => Error} */
function failure(cause) {
  if (cause instanceof DOMException && cause.name === "QuotaExceededError") return new Error(FULL);
  return new Error(
    `this browser does not let the page store its seat (${cause}); ` +
      "allow site data for this page, and then reload",
  );
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const answer = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Database {
  #owner = randomise(new Uint8Array(16)).join();

  /** @param {IDBDatabase} database */
  constructor(database) {
    this.database = database;
  }

  static async open() {
    try {
      const request = indexedDB.open("frog", VERSION);
      request.onupgradeneeded = () => {
        for (const name of ["labels", "records", "trial"]) request.result.createObjectStore(name);
      };
      return new Database(await answer(request));
    } catch (cause) {
      throw failure(cause);
    }
  }

  /**
   * Runs `work` in one transaction, and waits until that is on the disk.
   * @template T
   * @param {(stores: Record<string, IDBObjectStore>) => Promise<T> | T} work
   */
  async #transact(work) {
    try {
      const names = [...this.database.objectStoreNames];
      const transaction = this.database.transaction(names, "readwrite", { durability: "strict" });
      const ended = new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      const stores = Object.fromEntries(names.map((name) => [name, transaction.objectStore(name)]));
      // Work that throws half way must not commit its first half.
      const working = (async () => work(stores))().catch((cause) => {
        if (!transaction.error) transaction.abort();
        throw transaction.error ?? cause;
      });
      return (await Promise.all([working, ended]))[0];
    } catch (cause) {
      throw failure(cause);
    }
  }

  /** @type {(id: string) => Promise<Label | undefined>} */
  label(id) {
    return this.#transact(({ labels }) => answer(labels.get(id)));
  }

  /** Fails unless a seat would fit. Plain http has no way to ask, so this fills the room once. */
  async checkRoom() {
    // Browsers compress what they store, and a seat's records are as good as random.
    const megabyte = randomise(new Uint8Array(1e6));
    await this.#transact(({ trial }) => {
      for (let key = 0; key < ROOM_MB; key++) trial.put(megabyte, key);
    });
    await this.#transact(({ trial }) => void trial.clear());
  }

  /**
   * Takes a seat from any other tab, and reads its records.
   * @param {string} id
   * @param {string} name The player's, unless the seat has one.
   * @param {(name: Name, record: Bytes) => void} restore
   */
  async claim(id, name, restore) {
    const range = IDBKeyRange.bound([id], [id, []]);
    const [keys, values] = await this.#transact(async ({ labels, records }) => {
      const label = (await answer(labels.get(id))) ?? { name, isSeated: false };
      labels.put({ ...label, owner: this.#owner }, id);
      return Promise.all([answer(records.getAllKeys(range)), answer(records.getAll(range))]);
    });
    for (const key of keys) {
      const [, ...name] = /** @type {[string, ...Name]} */ (key);
      restore(name, values.shift());
    }
  }

  /**
   * Makes all of `changes` or none. It fails if another tab has taken the seat.
   * @type {(id: string, changes: Change[], isSeated: boolean) => Promise<void>}
   */
  async commit(id, changes, isSeated) {
    const isOwner = await this.#transact(async ({ labels, records }) => {
      /** @type {Label | undefined} */
      const label = await answer(labels.get(id));
      if (label?.owner !== this.#owner) return false;
      if (isSeated) labels.put({ ...label, isSeated }, id);
      for (const { kind, name, bytes } of changes) {
        if (kind === "put") records.put(bytes, [id, ...name]);
        else records.delete([id, ...name]);
      }
      return true;
    });
    if (!isOwner) throw new Error("this seat has been opened elsewhere; play on there");
  }
}
