// The lines over the picture: notices, errors, and the work that is under way.
import {Refusal} from '../shared.js';
import {byId, make} from './dom.js';
import {sentence} from './words.js';

/** @param {string} text @param {string} className @param {() => void} close
 * @param {HTMLElement[]} buttons */
export function message(text, className, close, ...buttons) {
  const content = make('div', {}, make('span', {}, text), ...buttons);
  const closer = make('button', {ariaLabel: 'Dismiss', onclick: close}, '×');
  return make('div', {className: `message ${className}`}, content, closer);
}

/** A notice leaves by itself. An error or a question stays until it is closed, or new work begins.
 * @param {string} text @param {'notice' | 'error' | 'question'} [kind] */
export function say(text, kind = 'notice') {
  const list = byId(kind === 'notice' ? 'notices' : 'errors');
  const line = message(text, kind, () => line.remove());
  if (list.children.length > 3) list.children[0].remove();
  list.append(line);
  if (kind === 'notice') setTimeout(() => line.remove(), 2500 + 60 * text.length);
}

/** Oldest first. @type {{label: string, cancel?: () => void}[]} */
const tasks = [];

function tasksShow() {
  const task = tasks.at(-1);
  byId('progress').classList.toggle('on', !!task);
  byId('progress-text').textContent = task ? `${task.label}…` : '';
  Object.assign(byId('cancel'), {hidden: !task?.cancel, onclick: task?.cancel});
}

/** Shows that work is under way if it lasts, and its error if it fails.
 * @param {string} label @param {() => Promise<unknown>} work @param {() => void} [cancel] */
export async function attempt(label, work, cancel) {
  const task = {label, cancel};
  tasks.push(task);
  tasksShow();
  try {
    await work();
  } catch (error) {
    const text = error instanceof Refusal ? sentence(error.problem) : Object(error).message;
    if (text) say(text, 'error');
  }
  tasks.splice(tasks.indexOf(task), 1);
  tasksShow();
}

/** @param {string} what @param {() => string | Promise<string>} text */
export const copy = (what, text) =>
  attempt('Copying', async () => {
    if (!navigator.clipboard) throw new Error('Only a page from https or from disk may copy.');
    await navigator.clipboard.writeText(await text());
    say(`${what} is on the clipboard.`);
  });
