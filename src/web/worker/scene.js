// From options and shaders to the C code's scene.
import {Refusal, wordsOf} from '../shared.js';
import {ask, call, module, problemOf, run, tables} from './program.js';

export const describe = () => /** @type {SceneReport} */ (ask('describe_scene'));

/** Loads all that can be used. Returns a problem for each option that it had to leave out.
 * @param {Options} options @param {string} [size] @returns {Problem[]} */
export function load(options, size = '64x64') {
  const problem = problemOf(() => run(['embm', ...wordsOf(tables, {...options, size})]));
  if (!problem) return [];
  problem.option ??= Object.keys(options).find((name) => options[name] === problem.names[0]);
  const {[problem.option ?? '']: value, ...rest} = options;
  if (value === undefined) throw new Refusal(problem);
  return [problem, ...load(rest, size)];
}

/** What the pointer, the keys and the clock have changed, in few enough digits for an address. */
export function movedOptions() {
  const short = (/** @type {string} */ text) => `${+(+text).toFixed(Math.abs(+text) < 10 ? 3 : 2)}`;
  const moved = Object.entries(describe().moved);
  return Object.fromEntries(moved.map(([name, value]) => [name, value.replace(/[^,]+/g, short)]));
}

let linked = {key: '', error: ''};

/** After an error, which this returns, the shaders that last worked go on drawing.
 * @param {Record<string, string>} edits */
export function shadersUse(edits) {
  const renderer = call('open_renderer');
  const key = Object.keys(edits).length ? JSON.stringify([renderer, edits]) : '';
  if (key === linked.key) return linked.error;
  for (const [name, text] of Object.entries({...tables.shaders, ...edits}))
    module.FS.writeFile(`/shaders/${name}`, text);
  const problem = problemOf(() => call('use_shaders', key ? '/shaders' : 0));
  const error = problem ? [...problem.names, problem.cause].join(': ') : '';
  linked = {key, error: error.replaceAll('/shaders/', '')};
  return linked.error;
}
