// The editor's forms: the scenario's options, the list of things, and the selected thing's keys.

import { element, fill, find, say } from "../shared/dom.js";
import { KINDS, cellsOf, setting } from "./draft.js";
import { spriteOf } from "./canvas.js";
import { icon } from "../shared/shapes.js";

/** @import { Document, Keys, Thing, ThingKind } from "./draft.js" */

/**
 * The keys of each table, with their defaults. A list gives a key's choices, the default first.
 * @type {Record<ThingKind | "scenario", Record<string, string | number | boolean | string[]>>}
 */
// prettier-ignore
const FIELDS = {
  scenario: {
    name: "", turns: 200, radius: 2, sight: ["square", "lantern", "torch"],
    ledger: ["sealed", "public"], shuffle_portals: false,
  },
  frog: { name: "", hp: 5, atk: 1 },
  monster: {
    name: "", hp: 1, atk: 0, points: 0, loot: 0, pace: 1,
    moves: ["still", "patrol", "wander", "chase", "ambush", "flank", "shy"], route: "",
    flies: false, bites: false, goal: false,
  },
  item: { name: "", hp: 0, atk: 0, points: 0, goal: false },
  portal: { toll: 0 },
};

/** @type {(text: string, input: HTMLElement) => HTMLElement} */
const labelled = (text, input) => element("label", {}, element("small", {}, text), input);

/**
 * The inputs for a table's keys. An empty one removes its key.
 * @type {(file: Document, thing: Thing | null, keys: Keys) => HTMLElement[]}
 */
function inputs(file, thing, keys) {
  return Object.entries(FIELDS[thing?.[0] ?? "scenario"]).map(([key, usual]) => {
    const id = `${thing ? "thing" : "scenario"}-${key}`;
    /** @param {unknown} value */
    const set = (value) => {
      // A patrol, and nothing else, has a route.
      const route = key === "moves" ? { route: value === "patrol" ? "RL" : null } : {};
      const moves = key === "route" ? { moves: value ? "patrol" : null } : {};
      const changed = { ...moves, [key]: value, ...route };
      if (thing) file.changeSelected((selected) => setting(selected, changed));
      else file.change(() => setting(null, changed));
    };
    const written = String(keys[key] ?? "");
    if (Array.isArray(usual)) {
      const menu = element("select", { id }, ...usual.map((word) => element("option", {}, word)));
      menu.value = written.trim().toLowerCase() || usual[0];
      menu.onchange = () => set(menu.value);
      return labelled(key, menu);
    }
    const input = element("input", { id, value: written, placeholder: String(usual) });
    if (typeof usual === "boolean") {
      Object.assign(input, { type: "checkbox", checked: keys[key] === true });
      input.onchange = () => set(input.checked || null);
    } else if (typeof usual === "number") {
      Object.assign(input, { type: "number", min: "0" });
      input.onchange = () => set(input.value === "" ? null : input.valueAsNumber);
    } else {
      input.onchange = () => set(input.value || null);
    }
    return labelled(key.replace("_", " "), input);
  });
}

/**
 * Inputs for the board's sides. It grows and shrinks at its right and lower edges.
 * @type {(file: Document, rows: string[]) => HTMLElement[]}
 */
function sides(file, rows) {
  return ["width", "height"].map((name, axis) => {
    const value = String([rows[0].length, rows.length][axis]);
    const input = element("input", { id: name, type: "number", min: "2", max: "256", value });
    input.onchange = () => {
      const side = input.valueAsNumber;
      // A slip of the finger must not crop the map.
      if (!input.value || !input.reportValidity()) return;
      file.change(() => {
        const old = file.draft.rows ?? rows;
        const [width, height] = [old[0].length, old.length].with(axis, side);
        return [{ do: "resize", width, height }];
      });
    };
    return labelled(name, input);
  });
}

/** @type {(file: Document, thing: Thing, hidden: boolean) => HTMLElement[]} */
function actions(file, thing, hidden) {
  /** @type {(text: string, onclick: () => void) => HTMLElement} */
  const button = (text, onclick) => element("button", { onclick }, text);
  const remove = button("Remove", () => file.removeSelected());
  if (thing[0] === "portal") return [remove];
  const [x, y] = [file.draft.rows?.[0].length ?? 0, file.draft.rows?.length ?? 0];
  const at = hidden ? [Math.floor(x / 2), Math.floor(y / 2)] : null;
  return [
    button(at ? "Put on the board" : "Hide", () =>
      file.changeSelected((selected) => setting(selected, { at })),
    ),
    button("Hidden copy", () =>
      file.add(
        () => file.selected && [file.selected[0], { ...file.keysOf(file.selected), at: null }],
      ),
    ),
    remove,
  ];
}

/**
 * Shows a form for a subject. Inputs that are there already only take the new values, so they keep
 * the focus; one in which the person is typing keeps its text too.
 * @type {(id: string, subject: unknown, labels: HTMLElement[]) => void}
 */
function showForm(id, subject, labels) {
  fill(id, [subject, labels.length], () => labels);
  for (const label of labels) {
    const fresh = /** @type {HTMLInputElement} */ (label.lastElementChild);
    const shown = find(fresh.id);
    if (!shown.dataset.typing) Object.assign(shown, { value: fresh.value, checked: fresh.checked });
  }
}

addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement) target.dataset.typing = "yes";
});
for (const type of ["change", "focusout"]) {
  addEventListener(type, ({ target }) => {
    if (target instanceof HTMLInputElement) delete target.dataset.typing;
  });
}

/** Whether a field holds text that has not been sent yet. */
export const isTyping = () => document.querySelector("[data-typing]") !== null;

/** @param {Document} file */
export function inspect(file) {
  const { selected, draft } = file;
  const options = draft.keys ? inputs(file, null, draft.keys) : [];
  showForm("options", null, [...options, ...(draft.rows ? sides(file, draft.rows) : [])]);

  const things = KINDS.flatMap((kind) =>
    file.things(kind).map((keys, id) => ({
      thing: /** @type {Thing} */ ([kind, id]),
      title: String(keys.name ?? `${kind} ${id}`),
      sprite: spriteOf(kind, keys, id),
      mark: cellsOf(keys).length === 0 ? "?" : "",
    })),
  );
  fill("things", [things, selected], () =>
    things.map(({ thing, title, sprite, mark }) => {
      const state = { title, ariaLabel: title, ariaPressed: String(`${thing}` === `${selected}`) };
      const onclick = () => file.select(() => thing);
      return element("button", { ...state, onclick }, icon(sprite.shapes), mark);
    }),
  );

  const keys = selected && file.keysOf(selected);
  find("selection").hidden = !keys;
  if (!keys) return;
  const where = cellsOf(keys).map((cell) => `[${cell.join(", ")}]`);
  say("thing-title", `${selected.join(" ")} · ${where.join(" to ") || "placed in secret"}`);
  find("imported").hidden = !file.isImported(selected);
  showForm("keys", selected, inputs(file, selected, keys));
  fill("actions", [selected, !keys.at, draft.rows?.[0].length, draft.rows?.length], () =>
    actions(file, selected, !keys.at),
  );
}
