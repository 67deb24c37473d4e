// For the page and the worker alike.

/** In the order of EffectStep in web.h. */
export const STEPS = ['heights', 'map', 'normal', 'reflection', 'result'];

/** An error that is the user's to put right. Any other exception is a fault of the page. */
export class Refusal extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.cause);
    this.problem = problem;
  }
}

/** @param {string} path */
export const fileName = (path) => path.slice(path.lastIndexOf('/') + 1);

/** Options as the words of a command line. A value stays in its option's word, so that none can be
 * taken for an option or for an option file.
 * @param {Tables} tables @param {Options} options */
export const wordsOf = (tables, options) =>
  Object.entries(tables.options)
    .filter(([name]) => name in options)
    .map(([name, {kind}]) => (kind === 'flag' ? `--${name}` : `--${name}=${options[name]}`));

/** A built-in scene's pose and backdrop are made for its own plane, and would hide another object. */
export const UPRIGHT = {rotate: '0,0,0', pan: '0,0'};

/** A new value also removes the options that would spoil it.
 * @param {Tables} tables @param {Options} options @param {Changes} changes */
export function changed(tables, options, changes) {
  const result = {...options};
  if (options.scene && !options.shape && !options.mesh && (changes.shape || changes.mesh))
    Object.assign(result, UPRIGHT, {'env-coords': 'sphere'});
  for (const [name, value] of Object.entries(changes)) {
    delete result[name];
    if (value === null) continue;
    for (const [other, row] of Object.entries(tables.options))
      if (row.yieldsTo.split(' ').includes(name)) delete result[other];
    result[name] = value;
  }
  return result;
}

/** Joins two sets of changes to `base`. Where both change one option, `ours` wins.
 * @param {Options} base @param {Options} ours @param {Options} theirs @returns {Options} */
export function merged(base, ours, theirs) {
  const result = {...theirs};
  for (const name of Object.keys({...base, ...ours}).filter((name) => ours[name] !== base[name]))
    name in ours ? (result[name] = ours[name]) : delete result[name];
  return result;
}

/** Where an option names a file that is not open, gives it the candidate of that name.
 * @param {Options} options @param {NamedBlob[]} files @param {NamedBlob[]} candidates */
export function relinked(options, files, candidates) {
  const free = candidates.filter(({path}) => !Object.values(options).includes(path));
  const result = {...options};
  for (const [name, value] of Object.entries(options))
    if (value.includes('.') && !files.some(({path}) => path === value))
      result[name] = free.find(({path}) => fileName(path) === fileName(value))?.path ?? value;
  return result;
}
