// The list of the user's files: what each is for, and whether it is drawn.
import {changed} from '../shared.js';
import {byId, fill, make, selectFill} from './dom.js';
import {say} from './messages.js';
import {change, outcome, state, tables, update, views} from './state.js';
import {complaint, label, labelled, ROLES, shortName} from './words.js';

/** The options that name a file. @param {string} path */
const rolesOf = (path) => Object.keys(ROLES).filter((role) => state.options[role] === path);

/** @param {string} path */
const withdraw = (path) => change(Object.fromEntries(rolesOf(path).map((role) => [role, null])));

/** Arrow keys on a menu pass through other roles. So each choice of a role starts again from the
 * options before the first, unless anything else has changed in between. */
const choosing = {before: state.options, after: ''};

/** @param {UserFile} file @param {string} role */
function use({path, blob}, role) {
  const signature = () => JSON.stringify([path, {...state.options, time: 0}]);
  if (choosing.after !== signature()) {
    withdraw(path);
    choosing.before = state.options;
  }
  const files = state.files.map((file) => (file.path === path ? {path, blob, role} : file));
  update({files, options: changed(tables, choosing.before, {[role]: path})});
  choosing.after = signature();
  byId('errors').replaceChildren();
}

/** @param {UserFile} file */
function remove({path}) {
  withdraw(path);
  const isGone = (/** @type {UserFile} */ file) => file.path === path || file.partOf === path;
  update({files: state.files.filter((file) => !isGone(file) || rolesOf(file.path).length)});
}

/** What a file's row shows. @param {UserFile} file */
function rowOf(file) {
  const [option = ''] = rolesOf(file.path);
  const problem = file.problem ?? outcome.problems.find((problem) => problem.option === option);
  const idle = outcome.idle[option]?.split(',')[0];
  const parts = state.files.filter(({partOf}) => partOf === file.path).length;
  const canDraw = !!option || (problem ? problem.kind !== 'format' : `${file.role}` in ROLES);
  const usage = idle ? `not drawn: ${labelled(idle)}` : option ? 'drawn' : 'not drawn';
  const status = problem ? complaint(problem, file.role) : canDraw ? usage : 'opened';
  const className = problem ? 'wrong' : option && !idle ? 'drawn' : '';
  const more = parts ? `, with ${parts} more file${parts > 1 ? 's' : ''}` : '';
  return {file, option, canDraw, className, status: status + more};
}

/** @param {ReturnType<typeof rowOf>} row @param {number} index */
function rowMake({file, option, canDraw, className, status}, index) {
  const name = shortName(file.path);
  const menu = make('select', {id: `role-${index}`, ariaLabel: `Role of ${name}`});
  selectFill(menu, Object.entries(ROLES), option || file.role || 'height');
  menu.onchange = () => use(file, menu.value);
  const box = make('input', {id: `file-${index}`, type: 'checkbox', checked: !!option});
  box.onchange = () => (box.checked ? use(file, menu.value) : withdraw(file.path));
  menu.hidden = box.disabled = !canDraw;
  const title = make('label', {htmlFor: box.id, title: file.path}, make('span', {}, name), status);
  const close = make('button', {ariaLabel: `Remove ${name}`, onclick: () => remove(file)}, '×');
  return make('li', {className}, box, title, menu, close);
}

/** Names the new files that are passed over: those that fail, and the rivals of one that is drawn.
 * @param {UserFile[]} arrived */
function arrivalsReport(arrived) {
  const causeOf = (/** @type {UserFile} */ {path, role = '', problem, partOf}) => {
    const drawn = !partOf && arrived.find((file) => file.path === state.options[role]);
    if (problem) return complaint(problem, role);
    if (!drawn || rolesOf(path).length) return '';
    return `not drawn, since ${shortName(drawn.path)} has the role “${label(role)}”; tick the file that you want`;
  };
  for (const [cause, files = []] of Object.entries(Object.groupBy(arrived, causeOf))) {
    const names = files.slice(0, 3).map(({path}) => shortName(path));
    const text = `${names.join(', ')}${files.length > 3 ? ' and more' : ''}: ${cause}.`;
    if (cause) say(text, files[0].problem ? 'error' : 'question');
  }
}

views.push(({arrived}) => {
  const rows = state.files.filter(({path, partOf}) => !partOf || rolesOf(path).length).map(rowOf);
  const focused = document.activeElement?.id ?? '';
  fill(byId('files'), rows, () => rows.map(rowMake));
  document.getElementById(focused)?.focus({preventScroll: true});
  arrivalsReport(arrived);
});
