// The pointer, fingers and keys on the picture. They do what they do in the window.
import {UPRIGHT} from '../shared.js';
import {choose} from './controls.js';
import {all, byId} from './dom.js';
import {say} from './messages.js';
import {canvas, change, outcome, state, tables, update, viewer} from './state.js';
import {label} from './words.js';

const [GRAB, TURN, RELEASE, LOOK, PAN] = [0, 1, 2, 3, 4]; // as in web.h
const arrows = ['ArrowLeft', 'ArrowUp', 'ArrowRight', 'ArrowDown'];

/** Where each pointer that is down was last, in the picture's pixels.
 * @type {Map<number, number[]>} */
const pointers = new Map();
let drag = TURN;
/** @type {Set<string>} */ const heldArrows = new Set();

/** The state takes in what has moved at the next update(), which each gesture ends with.
 * @param {string} name @param {number[]} numbers */
export function input(name, ...numbers) {
  byId('hint').hidden = true;
  if (outcome) viewer.call('input', name, ...numbers).catch(() => {});
}

export function viewReset() {
  const pose = {rotate: null, distance: null, pan: null, 'env-yaw': null, 'env-pitch': null};
  const {scene, shape, mesh} = state.options;
  change({...pose, ...(scene && (shape || mesh) && UPRIGHT)}, true);
}

const pointOf = (/** @type {PointerEvent} */ {offsetX, offsetY}) =>
  [offsetX, offsetY].map((offset) => (offset * canvas.width) / canvas.clientWidth);

/** The point between two fingers, and how far apart they are. */
function pinchNow() {
  const [[ax, ay], [bx, by]] = pointers.values();
  return {middle: [(ax + bx) / 2, (ay + by) / 2], span: Math.max(Math.hypot(ax - bx, ay - by), 1)};
}

canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, pointOf(event));
  const pans = event.button === 1 || event.shiftKey;
  drag = pointers.size > 1 || event.button === 2 ? LOOK : pans ? PAN : TURN;
  if (drag === TURN) input('pointer', GRAB, event.timeStamp / 1000);
};

canvas.onpointermove = (event) => {
  const from = pointers.get(event.pointerId);
  const to = pointOf(event);
  if (!from) return;
  const before = pointers.size > 1 && pinchNow();
  pointers.set(event.pointerId, to);
  if (!before) return input('pointer', drag, event.timeStamp / 1000, ...from, ...to);
  const after = pinchNow();
  input('pointer', LOOK, 0, ...before.middle, ...after.middle);
  input('zoom', Math.log(after.span / before.span) / Math.log(1.08)); // a notch is 8%
};

canvas.onpointerup = canvas.onpointercancel = (event) => {
  if (!pointers.delete(event.pointerId)) return;
  if (drag === TURN) input('pointer', RELEASE, event.timeStamp / 1000);
  update({});
};

canvas.oncontextmenu = (event) => event.preventDefault();

canvas.onwheel = (event) => {
  event.preventDefault();
  // A touchpad's pinch comes as small steps with the control key.
  const notch = event.deltaMode ? 3 : event.ctrlKey ? 10 : 100;
  input('zoom', -Math.max(-3, Math.min(3, event.deltaY / notch)));
  update({});
};

/** @param {string} name of an option @param {number} step */
function choiceStep(name, step) {
  const {choices} = tables.options[name];
  const value = choices.at((choices.indexOf(outcome.values[name]) + step) % choices.length) ?? '';
  choose(name, value);
  say(`${label(name)}: ${value}`);
}

document.onkeydown = (event) => {
  const {key, target} = event;
  const isForPicture = outcome && (target === canvas || target === document.body);
  if (!isForPicture || event.ctrlKey || event.metaKey || event.altKey) return;
  const option = all('[data-key]').find(({dataset}) => dataset.key === key.toLowerCase());
  if (arrows.includes(key)) {
    heldArrows.add(key);
    input('arrow', arrows.indexOf(key), 1);
  } else if (['+', '=', '-', 'PageUp', 'PageDown'].includes(key)) {
    input('zoom', ['-', 'PageDown'].includes(key) ? -1 : 1);
    update({});
  } else if (key === ' ') byId('spin').click();
  else if (key === 'Home') viewReset();
  else if (option?.dataset.option) choiceStep(option.dataset.option, event.shiftKey ? -1 : 1);
  else return;
  event.preventDefault();
};

/** @param {string} key */
function keyRelease(key) {
  if (!heldArrows.delete(key)) return;
  input('arrow', arrows.indexOf(key), 0);
  update({});
}

document.onkeyup = (event) => keyRelease(event.key);
onblur = () => arrows.forEach(keyRelease);
