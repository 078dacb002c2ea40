// The few ways in which the pages touch the document.

/**
 * A new element. Strings become text nodes, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (node);
}

/**
 * The page's element with this id.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function find(id, type) {
  const node = document.getElementById(id);
  if (!(node instanceof (type ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return /** @type {T} */ (node);
}

/**
 * Sets an element's text, unless it has it already: a screen reader would repeat it.
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
  const node = find(id);
  if (node.textContent !== text) node.textContent = text;
}

/** What each element was last filled from. */
const sources = new WeakMap();

/**
 * Builds an element's children, unless `source` is as it was: a click on a child that is replaced
 * under the pointer would be lost.
 * @type {(id: string, source: unknown, build: () => Node[]) => void}
 */
export function fill(id, source, build) {
  const [node, key] = [find(id), JSON.stringify(source)];
  if (sources.get(node) !== key) node.replaceChildren(...build());
  sources.set(node, key);
}

/** @param {HTMLCanvasElement} canvas */
export function penOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}
