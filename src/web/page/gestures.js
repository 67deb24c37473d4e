// The pointer, fingers and keys on the picture. They do what they do in the window.

const canvas = byId('picture', HTMLCanvasElement);
const arrows = ['ArrowLeft', 'ArrowUp', 'ArrowRight', 'ArrowDown'];
const cameraOptions = ['rotate', 'distance', 'pan', 'env-yaw', 'env-pitch'];

/** Where each pointer that is down was last, in the picture's pixels.
 * @type {Map<number, number[]>} */
const pointers = new Map();
/** @type {'turn' | 'look' | 'pan'} */ let drag = 'turn';
/** @type {Set<string>} */ const heldKeys = new Set();

/** @param {string} name @param {number[]} numbers */
function input(name, ...numbers) {
  byId('hint').classList.add('gone');
  if (!state) return;
  canvas.ariaBusy = 'true';
  viewer.call('input', name, ...numbers).catch(() => {});
}

/** @param {PointerEvent} event */
function pointOf(event) {
  const box = canvas.getBoundingClientRect();
  const scale = pictureSize.width / box.width;
  return [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
}

/** The point between two fingers, and how far apart they are. */
function pinchNow() {
  const [[ax, ay], [bx, by]] = pointers.values();
  return {middle: [(ax + bx) / 2, (ay + by) / 2], span: Math.max(Math.hypot(ax - bx, ay - by), 1)};
}

canvas.addEventListener('pointerdown', (event) => {
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, pointOf(event));
  drag =
    pointers.size > 1 || event.button === 2
      ? 'look'
      : event.button === 1 || event.shiftKey
        ? 'pan'
        : 'turn';
  if (drag === 'turn') input('grab', event.timeStamp / 1000);
});

canvas.addEventListener('pointermove', (event) => {
  const from = pointers.get(event.pointerId);
  const to = pointOf(event);
  if (!from) return;
  const before = pointers.size > 1 && pinchNow();
  pointers.set(event.pointerId, to);
  if (!before)
    return input(drag, ...from, ...to, ...(drag === 'turn' ? [event.timeStamp / 1000] : []));
  const after = pinchNow();
  input('look', ...before.middle, ...after.middle);
  input('zoom', Math.log(after.span / before.span) / Math.log(1.08)); // a notch is 8%
});

/** @param {PointerEvent} event */
function pointerEnd(event) {
  if (pointers.delete(event.pointerId) && drag === 'turn') input('release', event.timeStamp / 1000);
}
canvas.addEventListener('pointerup', pointerEnd);
canvas.addEventListener('pointercancel', pointerEnd);

canvas.addEventListener('contextmenu', (event) => event.preventDefault());

canvas.addEventListener(
  'wheel',
  (event) => {
    event.preventDefault();
    // A touchpad's pinch comes as small steps with the control key.
    const notch = event.deltaMode ? 3 : event.ctrlKey ? 10 : 100;
    input('zoom', -Math.max(-3, Math.min(3, event.deltaY / notch)));
  },
  {passive: false},
);

function viewReset() {
  input('spin', 0);
  change(Object.fromEntries(cameraOptions.map((name) => [name, null])));
}

/** @param {string} name of an option @param {number} step */
function choiceStep(name, step) {
  const choices = table.find((row) => row.name === name)?.choices ?? [];
  const value =
    choices.at((choices.indexOf(state?.values[name] ?? '') + step) % choices.length) ?? '';
  change({[name]: value});
  say(`${name}: ${value}`);
}

document.onkeydown = (event) => {
  if (
    (event.target !== canvas && event.target !== document.body) ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey
  )
    return;
  const option = all('[data-key]').find(({dataset}) => dataset.key === event.key.toLowerCase());
  if (arrows.includes(event.key)) input('arrow', arrows.indexOf(event.key), 1);
  else if (['+', '=', '-', 'PageUp', 'PageDown'].includes(event.key))
    input('zoom', ['-', 'PageDown'].includes(event.key) ? -1 : 1);
  else if (event.key === ' ') byId('spin').click();
  else if (event.key === 'Home') viewReset();
  else if (option?.dataset.option) choiceStep(option.dataset.option, event.shiftKey ? -1 : 1);
  else return;
  heldKeys.add(event.key);
  event.preventDefault();
};

/** @param {string} key */
function keyRelease(key) {
  if (heldKeys.delete(key) && arrows.includes(key)) input('arrow', arrows.indexOf(key), 0);
}

document.onkeyup = (event) => keyRelease(event.key);
onblur = () => arrows.forEach(keyRelease);
