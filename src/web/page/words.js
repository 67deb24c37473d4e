// The page's own names for options, and its own sentences for the C code's errors and notices.
import {fileName} from '../shared.js';

/** What a file can be taken for. @type {Record<string, string>} */
export const ROLES = {
  height: 'Heights',
  normal: 'Normal map',
  color: 'Colour map',
  gloss: 'Gloss map',
  env: 'Sky',
  mesh: 'Model',
  dudv: 'du/dv map',
  env2d: 'Flat sky',
};

/** @type {Record<string, string>} */
const LABELS = {
  ...ROLES,
  tiles: 'Tiling',
  edge: 'Edges',
  from: 'Read bumps as',
  'bump-scale': 'Strength',
  'normal-y': "Input's green",
  shaders: 'Your shader',
};

/** @param {string} option */
export const label = (option) =>
  LABELS[option] ?? option[0].toUpperCase() + option.slice(1).replaceAll('-', ' ');

/** Puts labels in place of the options in a text. @param {string} text */
export const labelled = (text) =>
  text.replace(/(?<=^|[ (])--([a-z][\w-]*)/g, (_, option) => `“${label(option)}”`);

/** A file in folder "2/" is the second of its name. @param {string} path */
export const shortName = (path) =>
  fileName(path) + (/^\d+\//.test(path) ? ` (${parseInt(path)})` : '');

/** @param {string} path */
export const stemOf = (path) => fileName(path).replace(/\.[^.]*$/, '');

/** What is wrong, less the name of the file or option. @param {Problem} problem @param {string} [role] */
export function complaint({kind, names, cause}, role) {
  const name = fileName(names.at(-1) ?? '');
  if (kind === 'missing') return `open ${name} too`;
  if (kind !== 'format') return [...names.slice(1).map(fileName), labelled(cause)].join(': ');
  if (/\.(zip|7z|rar|tar|gz)$/i.test(name)) return 'unpack the archive, and open the files in it';
  return role === 'mesh'
    ? 'the page cannot read this format; export the model as OBJ, or as glTF without Draco'
    : 'the page cannot read this format; save a picture as PNG, or as HDR if it holds floats';
}

/** @param {Problem} problem */
export function sentence(problem) {
  const subject = fileName(problem.names[0] ?? '') || (problem.option && label(problem.option));
  return `${subject ? `${subject}: ` : ''}${complaint(problem, problem.option)}.`;
}

/** For a value that its option does not take.
 * @param {Problem} problem @param {OptionRow} row @param {string} value */
export function valueSentence(problem, {kind, choices, pattern, several, min, max}, value) {
  const start = `${label(problem.option ?? '')}: “${value}” is not`;
  if (problem.names.length || kind === 'path' || choices.includes(value)) return sentence(problem);
  if (kind === 'choice') return `${start} one of the choices.`;
  const number = `${kind === 'whole' ? 'whole ' : ''}number`;
  return `${start} ${several ? `${pattern}, with ${number}s` : `a ${number}`} from ${min} to ${max}.`;
}
