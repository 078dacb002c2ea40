// The text that is being edited, with its history. The program makes every change to it.

import { same } from "../shared/grid.js";

/** @import { Cell } from "../shared/types.js" */

/** @typedef {"frog" | "monster" | "item" | "portal"} ThingKind */
/** @typedef {[ThingKind, number]} Thing */
/** @typedef {Record<string, unknown>} Keys */

/**
 * The Rust side is in src/editor/edit.rs.
 * @typedef {{ do: "set", thing: Thing | null, key: string, value: unknown }
 *   | { do: "add", kind: ThingKind }
 *   | { do: "remove", thing: Thing }
 *   | { do: "paint", cells: Cell[], terrain: string }
 *   | { do: "resize", width: number, height: number }} Edit
 */

/** @typedef {{ file: string, line: number | null, at: Cell | null, cause: string }} Fault */

/**
 * The Rust side is in src/editor/draft.rs.
 * @typedef {object} Draft
 * @property {string} text
 * @property {Keys | null} keys
 * @property {string[] | null} rows
 * @property {{ kind: ThingKind, keys: Keys }[]} imported
 * @property {Fault | null} error
 * @property {Fault[]} warnings
 * @property {boolean} [unread] Set on typed text that the program could not be shown.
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

const STOPPED =
  "The frog program does not answer, so nothing can be changed or saved there. " +
  "Your text is still here: download it, and start frog edit again.";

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
  const request = { method: "POST", headers, body: JSON.stringify(body) };
  const answer = await fetch(path, request).catch(() => Promise.reject(new Error(STOPPED)));
  if (!answer.ok) throw new Error(await answer.text());
  return answer.json();
}

export class Document extends EventTarget {
  /**
   * A thing's number changes when another is removed. So this changes only in its turn in the
   * queue, and an edit finds its thing only when its own turn comes.
   * @type {Thing | null}
   */
  selected = null;
  /** Why the last request to the program failed. */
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
    const { name, version, draft } = await ask("open");
    return new Document(name, draft, version);
  }

  /**
   * @param {string} name
   * @param {Draft} draft
   * @param {string | null} version What the file held when this page last read or wrote it; null
   *   if there was no file.
   */
  constructor(name, draft, version) {
    super();
    this.name = name;
    this.draft = draft;
    this.version = version;
    this.savedText = draft.text;
    this.#check();
  }

  /** Whether the text differs from what this page last read or wrote. */
  get changed() {
    return this.draft.text !== this.savedText;
  }

  /** Whether the draft is about to change. */
  get busy() {
    return this.#pending > 0;
  }

  /** @type {(kind: ThingKind) => Keys[]} */
  #written(kind) {
    const things = this.draft.keys?.[kind];
    return Array.isArray(things) ? things.map(Object) : [];
  }

  /**
   * The file's own things of a kind, then those that its Tiled map places.
   * @type {(kind: ThingKind) => Keys[]}
   */
  things(kind) {
    const imported = this.draft.imported.filter((thing) => thing.kind === kind);
    return [...this.#written(kind), ...imported.map(({ keys }) => keys)];
  }

  /** @param {Thing} thing */
  isImported([kind, id]) {
    return id >= this.#written(kind).length;
  }

  /** @type {(cell: Cell) => Thing | null} */
  thingAt(cell) {
    for (const kind of KINDS) {
      const id = this.things(kind).findLastIndex((keys) =>
        cellsOf(keys).some((at) => same(at, cell)),
      );
      if (id >= 0) return [kind, id];
    }
    return null;
  }

  /** @type {(thing: Thing | null) => Keys | undefined} */
  keysOf(thing) {
    return thing ? this.things(thing[0])[thing[1]] : (this.draft.keys ?? undefined);
  }

  /** @param {() => Thing | null} thing Called when the changes before it are done. */
  select(thing) {
    this.#run(async () => void (this.selected = thing()));
  }

  /**
   * One step of undo.
   * @param {() => Edit[]} edits Called when the changes before it are done.
   */
  change(edits) {
    this.#run(() => this.#edit(edits()));
  }

  /**
   * Changes the thing that is selected once the changes before it are done, if there is one.
   * @param {(thing: Thing, keys: Keys) => Edit[]} edits
   */
  changeSelected(edits) {
    this.change(() =>
      this.selected ? edits(this.selected, this.keysOf(this.selected) ?? {}) : [],
    );
  }

  /**
   * Takes typed text, whether the program answers or not.
   * @param {string} text
   */
  rewrite(text) {
    this.#run(async () => {
      const blank = { keys: null, rows: null, imported: [], error: null, warnings: [] };
      /** @type {Draft} */
      let draft = { ...blank, text, unread: true };
      try {
        draft = await this.#ask("edit", { text });
      } finally {
        this.#adopt(draft);
      }
    });
  }

  /**
   * Adds a thing, and selects it.
   * @param {() => [ThingKind, Keys] | null} what Called when the changes before it are done.
   */
  add(what) {
    this.#run(async () => {
      const [kind, keys] = what() ?? [];
      if (!kind || !keys) return;
      /** @type {Thing} */
      const thing = [kind, this.#written(kind).length];
      await this.#edit([{ do: "add", kind }, ...setting(thing, keys)]);
      this.selected = thing;
    });
  }

  removeSelected() {
    this.changeSelected((thing) => [{ do: "remove", thing }]);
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
      let answer = await this.#ask("save", { text, base: this.version });
      while (!answer.saved) {
        if (!confirm(`${this.name} has changed since this page read it. Save over it?`)) return;
        answer = await this.#ask("save", { text, base: answer.version });
      }
      [this.savedText, this.version] = [text, answer.version];
    });
  }

  /** @param {() => void} started */
  playTest(started) {
    this.#run(() => this.#ask("play", { text: this.draft.text }).then(started));
  }

  /** @type {(path: string, body: object) => Promise<any>} */
  async #ask(path, body) {
    const answer = await ask(path, body);
    this.trouble = "";
    return answer;
  }

  /** @param {Edit[]} edits */
  async #edit(edits) {
    if (edits.length > 0) this.#adopt(await this.#ask("edit", { text: this.draft.text, edits }));
  }

  /** @param {Draft} draft */
  #adopt(draft) {
    if (draft.text === this.draft.text) return;
    this.past.push(this.draft);
    if (this.past.length > UNDO_DEPTH) this.past.shift();
    this.future.length = 0;
    this.#show(draft);
  }

  /**
   * Drops the selection if its number may now be another thing's.
   * @param {Draft} draft
   */
  #show(draft) {
    const count = () => this.selected && this.things(this.selected[0]).length;
    const before = count();
    this.draft = draft;
    if (count() !== before) this.selected = null;
  }

  /** @type {(from: Draft[], to: Draft[]) => void} */
  #travel(from, to) {
    this.#run(async () => {
      const draft = from.pop();
      if (!draft) return;
      to.push(this.draft);
      this.#show(draft);
    });
  }

  /** @param {() => Promise<void>} work */
  #run(work) {
    this.#pending++;
    document.body.ariaBusy = "true";
    this.#queue = this.#queue.then(async () => {
      await work().catch((error) => (this.trouble = error.message));
      document.body.ariaBusy = String(--this.#pending > 0);
      if (!this.keysOf(this.selected)) this.selected = null;
      this.dispatchEvent(new Event("change"));
      this.#check();
    });
  }

  /** Checks the latest draft, one request at a time. */
  async #check() {
    const { draft } = this;
    if (this.#checking || draft.error || draft.unread || draft.check) return;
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
