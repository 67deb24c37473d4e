// What keeps the picture from showing all of the state. Each line stays for as long as its cause.
import {fileName} from '../shared.js';
import {byId, fill, make} from './dom.js';
import {message} from './messages.js';
import {change, state, tables, views} from './state.js';
import {valueSentence} from './words.js';

/** @param {Problem[]} problems */
const leaveOut = (problems) => change(Object.fromEntries(problems.map((p) => [p.option, null])));

/** @param {Problem[]} absent */
function absentMessage(absent) {
  const names = absent.map(({names}) => fileName(names[0])).join(', ');
  const text = `An address does not carry files. To see the same view, open ${names}.`;
  const open = make('button', {onclick: () => byId('open').click()}, 'Open');
  return message(text, 'question', () => leaveOut(absent), open);
}

/** @param {Problem} problem */
function wrongMessage(problem) {
  const {option = ''} = problem;
  const text = valueSentence(problem, tables.options[option], state.options[option]);
  return message(text, 'error', () => leaveOut([problem]));
}

views.push(({problems, values: {mistake}}) => {
  const absent = problems.filter(({kind, names}) => kind === 'missing' && names.length === 1);
  const lines = problems.filter((problem) => !absent.includes(problem)).map(wrongMessage);
  const text = `Drawn with the mistake ${mistake}`;
  if (absent.length) lines.push(absentMessage(absent));
  if (mistake) lines.push(message(text, '', () => change({mistake: null})));
  fill(byId('problems'), [problems, mistake], () => lines);
});
