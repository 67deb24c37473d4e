// Finding and making elements. Text from outside only ever becomes a text node.

/** @template {HTMLElement} [T=HTMLElement]
 * @param {string} id @param {new () => T} [type] @returns {T} */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page has no element '${id}'`);
  return /** @type {T} */ (found);
}

/** @param {string} selector */
function all(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children @returns {HTMLElementTagNameMap[Tag]} */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** The value of the radio button that is on. @param {string} name */
function picked(name) {
  return /** @type {HTMLInputElement} */ (all(`input[name=${name}]:checked`)[0]).value;
}

/** Shows a line over the picture. An error stays until it is closed or the next change succeeds.
 * @param {string} text @param {'notice' | 'error'} [kind] */
function say(text, kind = 'notice') {
  const list = byId(`${kind}s`);
  const close = make('button', {ariaLabel: 'Close', onclick: () => line.remove()}, '×');
  const line = make('p', {className: `message ${kind}`}, make('span', {}, text), close);
  while (list.children.length > (kind === 'error' ? 0 : 2)) list.children[0].remove();
  list.append(line);
  if (kind === 'notice') setTimeout(() => line.remove(), 2500 + 60 * text.length);
}

/** @param {string} text @param {string} what */
async function copy(text, what) {
  if (!navigator.clipboard)
    throw new Error('This browser lets only pages from https or from disk use the clipboard');
  await navigator.clipboard.writeText(text);
  say(`${what} is on the clipboard`);
}

/** The work that is under way, oldest first. @type {{label: string, cancel?: () => void}[]} */
const tasks = [];

function tasksShow() {
  const task = tasks.at(-1);
  byId('progress').classList.toggle('on', !!task);
  if (!task) return;
  byId('progress-text').textContent = `${task.label}…`;
  Object.assign(byId('cancel'), {hidden: !task.cancel, onclick: task.cancel});
}

/** Shows that work is under way if it lasts, and its error if it fails.
 * @param {string} label @param {() => Promise<unknown>} work @param {() => void} [cancel] */
async function attempt(label, work, cancel) {
  const task = {label, cancel};
  tasks.push(task);
  tasksShow();
  try {
    await work();
    byId('errors').replaceChildren();
  } catch (error) {
    if (error instanceof Error && error.message) say(error.message, 'error');
  }
  tasks.splice(tasks.indexOf(task), 1);
  tasksShow();
}
