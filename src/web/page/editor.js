// The Shader tab. A transparent text area lies over a coloured copy of its text.
import {byId, make} from './dom.js';
import {copy} from './messages.js';
import {checkpoint, outcome, state, tables, update, views} from './state.js';
import {fragmentName, isOfStep} from './steps.js';

const area = byId('source', HTMLTextAreaElement);
const fileOnShow = () =>
  byId('vertex', HTMLInputElement).checked ? 'embm.vert' : fragmentName(outcome.values);

/** Comments, preprocessor lines, numbers and the language's own words, in this order. */
const GLSL_TOKEN =
  /(\/\/.*|^#.*|\b\d[\d.]*|\b(?:[bi]?vec\d|mat\d|float|int|bool|void|sampler\w+|uniform|layout|in|out|const|if|else|for|return)\b)/;

/** @param {string} token @param {number} index among the pieces of a line */
function coloured(token, index) {
  const className = token.startsWith('//') ? 'comment' : /^[#\d]/.test(token) ? 'constant' : 'word';
  return index % 2 ? make('span', {className}, token) : token;
}

/** The driver's errors are "FILE:LINE: TEXT", between semicolons. */
function linesShow() {
  const file = fileOnShow();
  const [, where, number, error] = /^(\S+):(\d+): (.*?)(?:; \1:|$)/.exec(outcome.shaderError) ?? [];
  const lines = area.value.split('\n').map((text, i, {length}) => {
    const line = make('div', {}, ...text.split(GLSL_TOKEN).map(coloured));
    line.classList.toggle('marked', isOfStep(file, text));
    if (where === file && i + 1 === Math.min(+number, length)) line.dataset.error = error;
    return line;
  });
  byId('lines').replaceChildren(...lines);
}

function status() {
  const {shaderError, values} = outcome;
  if (shaderError) return shaderError.replace(/^(\S+):(\d+)(.*?)(; \1:.*)?$/, '$1, line $2$3');
  if (!state.shadersRun) return 'This shader is not running yet.';
  if (values.renderer === 'cpu') return 'The CPU draws this picture, and runs no shader.';
  if (values.technique === 'phong' || values.view !== 'shaded' || 'affine' in values)
    return 'Another shader draws this technique or view.';
  return 'The picture follows as you type. WebGL compiles the text as GLSL ES 3.00.';
}

function show() {
  const file = fileOnShow();
  const text = state.shaders[file] ?? tables.shaders[file];
  if (area.value !== text) area.value = text;
  area.readOnly = !state.shadersRun;
  area.ariaInvalid = `${!!outcome.shaderError}`;
  byId('shader-name').textContent = file + (file in state.shaders ? ', edited' : '');
  byId('original').hidden = !(file in state.shaders);
  byId('held').hidden = state.shadersRun;
  byId('shader-status').textContent = status();
  linesShow();
}

/** @param {string} text of the file on show */
function edit(text) {
  const file = fileOnShow();
  const shaders = {...state.shaders, [file]: text};
  if (text === tables.shaders[file]) delete shaders[file];
  update({shaders, shadersRun: state.shadersRun || !Object.keys(shaders).length, step: 'result'});
}

area.oninput = () => (edit(area.value), linesShow());
byId('stage').onchange = show;
byId('original').onclick = () => (checkpoint(), edit(tables.shaders[fileOnShow()]));
byId('copy-shader').onclick = () => copy('The shader', () => area.value);
byId('read-shader').onclick = () => byId('shader-tab').click();
byId('run-shader').onclick = () => update({shadersRun: true});
byId('drop-shader').onclick = () => (checkpoint(), update({shaders: {}, shadersRun: true}));
views.push(show);
