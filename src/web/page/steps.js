// The row of steps under the picture. index.html has their names, their sentences, and a pattern
// for their lines of each fragment shader.
import {STEPS} from '../shared.js';
import {all, byId, make, paint} from './dom.js';
import {change, state, tables, thumbnailViews, update, views} from './state.js';

/** @param {Options} values */
export const fragmentName = ({technique}) => (technique === 'dudv' ? 'dudv.frag' : 'embm.frag');

/** @param {string} file @param {string} step @returns {HTMLElement | undefined} */
const textOf = (file, step) => all(`[data-shader="${file}"] p`)[STEPS.indexOf(step)];

/** Whether a line belongs to the step on show. @param {string} file @param {string} line */
export const isOfStep = (file, line) =>
  new RegExp(textOf(file, state.step)?.dataset.lines ?? '$.').test(line.split('//')[0]);

const buttons = STEPS.map((step) => {
  const radio = make('input', {type: 'radio', name: 'step'});
  const reveal = () => all('.marked')[0]?.scrollIntoView({block: 'center'});
  radio.onclick = () => Promise.all([change({view: null}), update({step})]).then(reveal);
  const [canvas, name] = [make('canvas'), make('span')];
  byId('step-row').append(make('label', {}, radio, canvas, name));
  return {step, radio, canvas, name};
});

views.push(({values, hasHeights}) => {
  const file = fragmentName(values);
  const shown = values.view === 'shaded' || state.step !== 'result' ? state.step : '';
  for (const {step, radio, name} of buttons) {
    name.textContent = textOf(file, step)?.title ?? '';
    Object.assign(radio, {checked: step === shown, disabled: step === 'heights' && !hasHeights});
  }
  const isPhong = values.technique === 'phong' && /reflection|result/.test(shown);
  const text = isPhong ? byId('phong-text') : textOf(file, shown);
  const lines = shown && !isPhong ? (state.shaders[file] ?? tables.shaders[file]).split('\n') : [];
  byId('step-text').textContent = text?.textContent ?? `This is the ${values.view} view.`;
  byId('step-code').textContent = lines.findLast((line) => isOfStep(file, line)) ?? '';
});

thumbnailViews.push((thumbnails) =>
  buttons.forEach(({canvas}, i) => paint(canvas, thumbnails[i] ?? new ImageData(1, 1))),
);
