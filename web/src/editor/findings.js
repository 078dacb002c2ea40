// The panel of errors, warnings and costs. Each fault leads to its line and its cell.

import { element, fill, find } from "../shared/dom.js";

/** @import { Document, Fault } from "./draft.js" */
/** @import { Cell } from "../shared/types.js" */

/** @typedef {{ line: (line: number) => void, cell: (cell: Cell) => void }} Guide */

/** @type {(text: string, onclick: () => void) => HTMLElement} */
const link = (text, onclick) => element("button", { className: "link", onclick }, text);

/** @type {(at: Cell | null, guide: Guide) => (Node | string)[]} */
const toCell = (at, guide) => (at ? [" · ", link("Show cell", () => guide.cell(at))] : []);

/** @type {(fault: Fault, name: string, guide: Guide) => (Node | string)[]} */
function describe({ file, line, at, cause }, name, guide) {
  const own = file === name && line && link(`Line ${line}`, () => guide.line(line));
  const elsewhere = file.split(/[\\/]/).at(-1) + (line ? `, line ${line}` : "");
  return [own || elsewhere, `: ${cause}`, ...toCell(at, guide)];
}

/** @type {(file: Document, guide: Guide) => void} */
export function showFindings(file, guide) {
  const { name, trouble } = file;
  const { error, warnings, check, unread } = file.draft;
  find("trouble").hidden = !trouble;
  fill("trouble-text", trouble, () => [element("span", {}, trouble)]);
  fill("verdict", [error, unread], () => {
    if (unread) return [element("span", {}, "This text has not been checked.")];
    if (!error) return [element("span", { className: "good" }, "✓ The scenario is valid.")];
    return [element("span", { className: "bad" }, "✕ ", ...describe(error, name, guide))];
  });
  // The last findings stay, dimmed, until the new ones come: the panel would jump otherwise.
  find("panel").dataset.checking = String(!error && !check);
  if (!error && !check) return;
  fill("warnings", [warnings, check?.warnings], () =>
    [
      ...warnings.map((warning) => describe(warning, name, guide)),
      ...(check?.warnings ?? []).map(({ message, at }) => [message, ...toCell(at, guide)]),
    ].map((parts) => element("li", {}, ...parts)),
  );
  find("public").replaceChildren(...(check?.public ?? []).map((text) => element("li", {}, text)));
  const costs = (check?.costs ?? []).map(({ backend, bootstraps, depth, cmuxes }) =>
    [backend, bootstraps ?? "too many", depth ?? "", cmuxes ?? ""].map((value) =>
      element("td", {}, value.toLocaleString()),
    ),
  );
  find("costs").replaceChildren(...costs.map((cells) => element("tr", {}, ...cells)));
}
