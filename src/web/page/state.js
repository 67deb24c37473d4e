// The page's one state, and the worker that draws it. Controls call update(), and then each view
// is shown the state and what became of it.
import {changed, merged} from '../shared.js';
import {addressRead, addressWrite} from './address.js';
import {byId, paint} from './dom.js';
import {attempt, say} from './messages.js';
import {Remote} from './remote.js';
import {sentence} from './words.js';

export const TEST_KIT = {name: 'the test kit', options: {}, files: []};

/** @type {State} */
export let state = {
  options: {},
  paused: false,
  step: 'result',
  files: [],
  shaders: {},
  shadersRun: true,
  kit: history.state?.kit ?? TEST_KIT,
};
/** @type {Tables} */ export let tables;
/** Of the last state that the worker has loaded. @type {Outcome} */ export let outcome;
/** @type {((outcome: Outcome) => void)[]} */ export const views = [];
/** @type {((thumbnails: Record<string, ImageData>) => void)[]} */ export const thumbnailViews = [];
export const canvas = byId('picture', HTMLCanvasElement);
export let viewer = new Remote(receive);

/** For the next call of the worker. @type {{restart: boolean, arrivals: NamedBlob[]} | null} */
let due = null;
/** Settles when the worker has caught up with the state. @type {Promise<void> | null} */
let following = null;
let pauseTimer = 0;
let crashes = 0;

/** One pixel for each of the screen's, up to twice the usual density; the CPU has less to spare. */
function sizeWanted() {
  const density = Math.min(devicePixelRatio, outcome?.values.renderer === 'cpu' ? 1 : 2);
  const sides = [canvas.clientWidth, canvas.clientHeight];
  return sides.map((side) => Math.max(Math.round(side * density), 1)).join('x');
}

/** Changes that come while the worker is busy, as from a slider, go to it together. */
async function follow() {
  await viewer.started;
  while (due) {
    const [sent, {restart, arrivals}, size] = [state, due, sizeWanted()];
    due = null;
    outcome = await viewer.call('show', sent, size, restart, arrivals);
    const {options, files, kit} = outcome.state;
    if (arrivals.length) state = {...state, files, kit};
    const next = /** @type {{restart: boolean} | null} */ (due);
    if (!next?.restart) state = {...state, options: merged(sent.options, state.options, options)};
    if (size !== sizeWanted()) update({});
    if (!due || arrivals.length) views.forEach((view) => view(outcome));
  }
  following = null;
  clearTimeout(pauseTimer);
  pauseTimer = setTimeout(afterPause, 200);
}

/** Thumbnails take time, and browsers limit how often the address may change. */
async function afterPause() {
  addressWrite(state);
  const thumbnails = await viewer.call('thumbnails').catch(() => ({}));
  for (const view of thumbnailViews) view(thumbnails);
}

/** Without any change, this fetches what the pointer and the clock have done.
 * @param {Partial<State>} changes @param {boolean} [restart] drops that, and stops a spin
 * @param {NamedBlob[]} [arrivals] @returns {Promise<void>} */
export function update(changes, restart = false, arrivals = []) {
  state = {...state, ...changes};
  due = {restart: restart || !!due?.restart, arrivals: [...(due?.arrivals ?? []), ...arrivals]};
  canvas.ariaBusy = 'true';
  return (following ??= attempt('Loading', follow));
}

/** @param {Changes} changes @param {boolean} [restart] */
export const change = (changes, restart) =>
  update({options: changed(tables, state.options, changes)}, restart);

/** Leaves the present state in the history, so that Back returns to it. */
export function checkpoint() {
  byId('errors').replaceChildren();
  addressWrite(state);
  history.pushState(history.state, '');
}

/** Replaces the scene. The files and the edited shaders stay. @param {Options} options */
export function sceneBegin(options) {
  checkpoint();
  update({options, paused: false, step: 'result'}, true);
  addressWrite(state);
}

/** Another worker shows the last state that loaded. An edited shader may be what broke the first. */
function recover() {
  if (++crashes > 2) return say('The picture cannot be drawn. Reload the page.', 'error');
  say('The drawing broke off, for lack of memory or a fault of the graphics driver.', 'error');
  [viewer, following] = [new Remote(receive), null];
  const {options = {}, files = []} = crashes > 1 || !outcome ? {} : outcome.state;
  const shadersRun = !Object.keys(state.shaders).length;
  update({options, files, shadersRun}, true);
}

/** @param {Message} message */
function receive(message) {
  if (message.type === 'picture') {
    paint(canvas, message.picture);
    canvas.dispatchEvent(new Event('picture'));
    crashes = 0;
  } else if (message.type === 'notice' || message.type === 'error') {
    say(sentence(message.problem), message.type);
  } else if (message.type === 'rest' && !following) {
    addressWrite(state);
    canvas.ariaBusy = 'false';
  } else if (message.type === 'crash') {
    recover();
  }
}

export async function start() {
  tables = await viewer.started;
  onpopstate = () => update(addressRead(tables), true);
  update(addressRead(tables), true);
  new ResizeObserver(() => outcome && update({})).observe(canvas);
  canvas.addEventListener('contextrestored', () => update({}));
}
