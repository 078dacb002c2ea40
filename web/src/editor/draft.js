// The text that is being edited, with its history. The program makes every change to it.

/** @import { Cell } from "../shared/types.js" */

/** @typedef {"frog" | "monster" | "item" | "portal"} ThingKind */
/** @typedef {[ThingKind, number]} Thing */
/** @typedef {Record<string, unknown>} Keys */

/**
 * The Rust side is in src/editor/edit.rs.
 * @typedef {{ do: "set", thing: Thing | null, key: string, value: unknown }
 *   | { do: "add", kind: ThingKind }
 *   | { do: "remove", thing: Thing }
 *   | { do: "paint", rows: string[] }} Edit
 */

/**
 * The Rust side is in src/editor/draft.rs.
 * @typedef {object} Draft
 * @property {string} text
 * @property {Keys | null} keys
 * @property {string[] | null} rows
 * @property {[ThingKind, Keys][]} imported
 * @property {{ line: number | null, cause: string } | null} error
 * @property {Check} [check] Asked for later, because it can take seconds.
 */

/**
 * @typedef {object} Check
 * @property {{ message: string, at: Cell | null }[]} warnings
 * @property {string[]} public
 * @property {{ backend: string, bootstraps?: number, depth?: number, cmuxes?: number }[]} costs
 *   Without numbers where they are too many to count.
 */

/** @type {ThingKind[]} */
export const KINDS = ["frog", "monster", "item", "portal"];

const UNDO_DEPTH = 300;

/**
 * The cells that a thing is written to stand on.
 * @type {(keys: Keys) => Cell[]}
 */
export function cellsOf({ at, ends }) {
  const cells = Array.isArray(ends) ? ends : [at];
  return cells.filter((cell) => cell?.length === 2 && cell.every?.(Number.isInteger));
}

/** @type {(path: string, body?: object) => Promise<any>} */
async function ask(path, body = {}) {
  const headers = { "content-type": "application/json" };
  const answer = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
  if (!answer.ok) throw new Error(await answer.text());
  return answer.json();
}

export class Document extends EventTarget {
  /** @type {Thing | null} */
  selected = null;
  /** Why the last request failed. */
  trouble = "";
  /** @type {Draft[]} */
  past = [];
  /** @type {Draft[]} */
  future = [];
  /** Requests run one after another, each on the text that the last one left. */
  #queue = Promise.resolve();
  #pending = 0;
  #checking = false;

  static async open() {
    const { name, exists, draft } = await ask("open");
    return new Document(name, draft, exists);
  }

  /**
   * @param {string} name
   * @param {Draft} draft
   * @param {boolean} exists
   */
  constructor(name, draft, exists) {
    super();
    this.name = name;
    this.draft = draft;
    this.savedText = exists ? draft.text : null;
    this.#check();
  }

  get unsaved() {
    return this.draft.text !== this.savedText;
  }

  /** Whether the draft is about to change. */
  get busy() {
    return this.#pending > 0;
  }

  /** @type {(kind: ThingKind) => Keys[]} */
  things(kind) {
    const things = this.draft.keys?.[kind];
    return Array.isArray(things) ? things.map(Object) : [];
  }

  /** @type {(thing: Thing | null) => Keys | undefined} */
  keysOf(thing) {
    return thing ? this.things(thing[0])[thing[1]] : (this.draft.keys ?? undefined);
  }

  /** @param {Thing | null} thing */
  select(thing) {
    this.selected = thing;
    this.dispatchEvent(new Event("change"));
  }

  /**
   * One step of undo.
   * @param {() => Edit[]} edits Called when the changes before it are done.
   */
  change(edits) {
    this.#run(async () =>
      this.#adopt(await ask("edit", { text: this.draft.text, edits: edits() })),
    );
  }

  /** @param {string} text */
  rewrite(text) {
    this.#run(async () => this.#adopt(await ask("edit", { text })));
  }

  /**
   * Adds a thing, and selects it.
   * @type {(kind: ThingKind, keys: Keys) => void}
   */
  add(kind, keys) {
    this.change(() => {
      this.selected = [kind, this.things(kind).length];
      return [{ do: "add", kind }, ...setting(this.selected, keys)];
    });
  }

  /** @param {Thing} thing */
  remove(thing) {
    this.selected = null;
    this.change(() => [{ do: "remove", thing }]);
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  save() {
    this.#run(async () => {
      const { text } = this.draft;
      if ((await ask("save", { text })) === "conflict") {
        if (!confirm(`Another program has changed ${this.name}. Save over it?`)) return;
        await ask("save", { text, overwrite: true });
      }
      this.savedText = text;
    });
  }

  /** @param {() => void} started */
  playTest(started) {
    this.#run(() => ask("play", { text: this.draft.text }).then(started));
  }

  /** @param {Draft} draft */
  #adopt(draft) {
    if (draft.text === this.draft.text) return;
    this.past.push(this.draft);
    if (this.past.length > UNDO_DEPTH) this.past.shift();
    this.future.length = 0;
    this.draft = draft;
  }

  /** @type {(from: Draft[], to: Draft[]) => void} */
  #travel(from, to) {
    this.#run(async () => {
      const draft = from.pop();
      if (!draft) return;
      to.push(this.draft);
      this.draft = draft;
    });
  }

  /** @param {() => Promise<void>} work */
  #run(work) {
    this.#pending++;
    document.body.ariaBusy = "true";
    this.#queue = this.#queue.then(async () => {
      this.trouble = "";
      await work().catch((error) => (this.trouble = error.message));
      document.body.ariaBusy = String(--this.#pending > 0);
      this.select(this.keysOf(this.selected) ? this.selected : null);
      this.#check();
    });
  }

  /** Checks the latest draft, one request at a time. */
  async #check() {
    const { draft } = this;
    if (this.#checking || draft.error || draft.check) return;
    this.#checking = true;
    await ask("check", { text: draft.text }).then(
      (check) => (draft.check = check),
      (error) => (this.trouble = error.message),
    );
    this.#checking = false;
    this.dispatchEvent(new Event("checked"));
    if (draft !== this.draft) this.#check();
  }
}

/**
 * The edits that set some keys. A null removes its key.
 * @type {(thing: Thing | null, keys: Keys) => Edit[]}
 */
export const setting = (thing, keys) =>
  Object.entries(keys).map(([key, value]) => ({ do: "set", thing, key, value }));
