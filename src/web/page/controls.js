// The controls, which come from the option tables. An element with data-option gets the control of
// that option, and "All options" gets one for every row. index.html may add:
//
//   data-chips                     a button for each choice, in place of a list
//   data-range="MIN MAX STEP"      a slider over the useful values; the field takes any
//   data-key                       the letter that steps through the choices
import {all, byId, make, selectFill} from './dom.js';
import {change, outcome, sceneBegin, state, tables, update, views} from './state.js';
import {label, labelled, shortName} from './words.js';

/** @typedef {(name: string, id: string, range?: string) => HTMLElement[]} Control */

/** @param {string} name of an option */
const isWrong = (name) => outcome.problems.some(({option}) => option === name);

/** What a control shows. A wrong value stays, so that the user can correct it. @param {string} name */
const valueOf = (name) => (isWrong(name) ? state.options : outcome.values)[name] ?? '';

/** @param {string} name of an option @param {string} value, or "" for none */
export function choose(name, value) {
  if (name === 'scene') return sceneBegin(value ? {scene: value} : {});
  if (name === 'mistake' && value) return sceneBegin(tables.mistakes[value].options);
  if (name === 'view') update({step: 'result'});
  const scenesOwn = state.options.scene && (name === 'color' || name === 'gloss');
  change({[name]: value || (scenesOwn ? 'none' : null)});
}

/** The text of a list's item for no value, if the option can do without one.
 * @param {string} name @param {Options} values */
function emptyItem(name, values) {
  if (name === 'height') return values.normal ? 'a normal map' : values.mesh && "the model's own";
  if (name === 'color' && values.mesh) return "the model's own";
  return (name === 'mistake' || (tables.options[name].kind === 'path' && name !== 'env')) && 'none';
}

/** @type {Control} */
function listControl(name, id) {
  const select = make('select', {id, onchange: () => choose(name, select.value)});
  const offered = name === 'renderer' ? ['es', 'cpu'] : tables.options[name].choices;
  views.push(({values}) => {
    const value = valueOf(name);
    const own = state.files.filter(({role, problem}) => role === name && !problem);
    const paths = new Set([...offered, ...own.map(({path}) => path), value].filter(Boolean));
    const items = [...paths].map((path) => [path, shortName(path)]);
    const empty = emptyItem(name, values);
    selectFill(select, empty ? [['', empty], ...items] : items, value);
  });
  return [select];
}

/** @type {Control} */
function chipsControl(name, id) {
  const radios = [...(name === 'scene' ? [''] : []), ...tables.options[name].choices].map((value) =>
    make('input', {type: 'radio', name: id, value, onclick: () => choose(name, value)}),
  );
  const chips = make('div', {className: 'chips', role: 'radiogroup', ariaLabel: label(name)});
  chips.append(...radios.map((radio) => make('label', {}, radio, radio.value || 'demo')));
  views.push(({values, idle}) => {
    for (const radio of radios)
      radio.checked = radio.value === (values[name] ?? '') && !(name === 'shape' && idle.shape);
  });
  return [chips];
}

/** @type {Control} */
function flagControl(name, id) {
  const box = make('input', {id, type: 'checkbox'});
  box.onchange = () => change({[name]: box.checked ? '' : null});
  views.push(({values}) => (box.checked = name in values));
  return [box];
}

/** A finger may be about to scroll, so it counts only once it has moved sideways.
 * @param {string} name @param {string} range @param {HTMLInputElement} field */
function sliderMake(name, range, field) {
  const [min, max, step] = range.split(' ');
  const slider = make('input', {type: 'range', min, max, step, ariaLabel: label(name)});
  let [shown, touchedAt] = ['', NaN];
  /** @param {string} value */
  const show = (value) => {
    slider.value = `${parseFloat((shown = value))}`;
    slider.style.setProperty('--part', `${(+slider.value - +min) / (+max - +min)}`);
  };
  slider.onpointerdown = ({pointerType, x}) => (touchedAt = pointerType === 'touch' ? x : NaN);
  slider.onpointermove = ({x}) => Math.abs(x - touchedAt) > 12 && (touchedAt = NaN);
  slider.onkeydown = () => void (touchedAt = NaN);
  slider.oninput = () => {
    if (!isNaN(touchedAt)) return show(shown);
    const [first, second] = shown.split('x'); // "8x4" keeps its proportion
    const rest = second ? `x${+((+slider.value * +second) / +first).toFixed(3)}` : '';
    show((field.value = slider.value + rest));
    change({[name]: shown});
  };
  views.push(({values}) => show(values[name]));
  return slider;
}

/** An empty field gives the option back its default. @type {Control} */
function numbersControl(name, id, range) {
  const {pattern, several} = tables.options[name];
  const field = make('input', {id, type: 'text', placeholder: pattern, autocomplete: 'off'});
  let typing = false;
  field.oninput = () => (typing = true);
  field.onchange = field.onblur = () => {
    const commaIsDecimal = !several || !pattern.includes(',');
    const text = commaIsDecimal ? field.value.replaceAll(',', '.') : field.value;
    if (typing) change({[name]: text.trim() || null});
    typing = false;
  };
  views.push(() => {
    field.ariaInvalid = `${isWrong(name)}`;
    if (!typing) field.value = valueOf(name);
  });
  return range ? [sliderMake(name, range, field), field] : [field];
}

/** @type {Record<string, Control>} */
const CONTROLS = {choice: listControl, path: listControl, flag: flagControl};

/** @param {HTMLElement} place @param {number} index */
function controlBuild(place, index) {
  const {option: name = '', chips, range, key} = place.dataset;
  const [{kind, help}, id] = [tables.options[name], `control-${index}`];
  const control = chips === '' ? chipsControl : (CONTROLS[kind] ?? numbersControl);
  place.classList.add('control', name);
  place.append(make('label', {htmlFor: id}, label(name)), ...control(name, id, range));
  views.push(({idle}) => {
    const isIdle = name in idle && kind !== 'path' && name !== 'shape';
    const more = isIdle ? `\nNo effect here: ${labelled(idle[name])}` : '';
    place.title = `--${name}: ${help}${key ? ` (key ${key.toUpperCase()})` : ''}${more}`;
    place.classList.toggle('idle', isIdle);
  });
}

export function controlsBuild() {
  let group = '';
  for (const [name, row] of Object.entries(tables.options)) {
    if (['size', 'scene', 'mistake'].includes(name)) continue;
    if (row.group !== group) byId('all-options').append(make('h3', {}, (group = row.group)));
    byId('all-options').appendChild(make('div')).dataset.option = name;
  }
  all('[data-option]').forEach(controlBuild);
}
