// Finding and making elements. Text from outside only ever becomes a text node.

/** @template {HTMLElement} [T=HTMLElement]
 * @param {string} id @param {new () => T} [type] @returns {T} */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page has no element '${id}'`);
  return /** @type {T} */ (found);
}

/** @param {string} selector */
export const all = (selector) =>
  /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children @returns {HTMLElementTagNameMap[Tag]} */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** A paragraph in which code stands between backticks. @param {string} text */
export const prose = (text) =>
  make('p', {}, ...text.split('`').map((part, i) => (i % 2 ? make('code', {}, part) : part)));

/** Leaves the children alone while `key` is the same, since one of them may be in use.
 * @param {HTMLElement} parent @param {unknown} key @param {() => Node[]} children */
export function fill(parent, key, children) {
  if (parent.dataset.key !== JSON.stringify(key)) parent.replaceChildren(...children());
  parent.dataset.key = JSON.stringify(key);
}

/** @param {HTMLSelectElement} select @param {string[][]} items value and text
 * @param {string} value */
export function selectFill(select, items, value) {
  fill(select, items, () => items.map(([value, text]) => new Option(text, value)));
  if (select.value !== value) select.value = value;
}

/** @param {HTMLCanvasElement} canvas @param {ImageData | ImageBitmap} picture */
export function paint(canvas, picture) {
  if (canvas.width !== picture.width || canvas.height !== picture.height)
    Object.assign(canvas, {width: picture.width, height: picture.height});
  const context = canvas.getContext('2d', {alpha: false});
  if (picture instanceof ImageData) return context?.putImageData(picture, 0, 0);
  context?.drawImage(picture, 0, 0);
  picture.close();
}

/** @param {string} name @param {Blob} blob */
export function download(name, blob) {
  const link = make('a', {href: URL.createObjectURL(blob), download: name});
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
