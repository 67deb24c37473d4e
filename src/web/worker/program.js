// The C code: its functions, its reports and its pictures.
import create from 'embm';
import {Refusal} from '../shared.js';

/** @param {Message} message @param {Transferable[]} [transfer] */
export const send = (message, transfer = []) => postMessage(message, {transfer});

/** @type {import('embm').Module} */ export let module;
/** @type {Tables} */ export let tables;
/** The notices that have not been sent yet. @type {Problem[]} */ export const notices = [];
/** @type {Record<string, ImageData>} */ export let thumbnails = {};
/** @type {Problem | undefined} */ let failure;
let output = '';

// The page gets finished pictures, so the last one stays on the screen while a file is loading.
const canvas = new OffscreenCanvas(1, 1);
canvas.addEventListener('webglcontextlost', () => send({type: 'crash'}));

/** @type {Host} */
const host = {
  report(type, parts, kind) {
    const names = parts.split('\n');
    const cause = names.pop() ?? '';
    /** @type {Problem} */
    const problem = {
      kind: /** @type {const} */ (['other', 'format', 'missing'])[kind],
      option: names.findLast((name) => name.startsWith('--'))?.split(/^--| /)[1],
      names: names.filter((name) => !name.startsWith('--')),
      cause,
    };
    if (type === 'error') failure = problem;
    else if (type === 'notice') notices.push(problem);
    else send({type, problem});
  },
  image(name, texels) {
    if (texels && name !== 'picture') return void (thumbnails[name.replace('--', '')] = texels);
    const picture = texels ?? canvas.transferToImageBitmap();
    send({type: 'picture', picture}, ['data' in picture ? picture.data.buffer : picture]);
  },
  canvas: (width, height) =>
    canvas.width === width && canvas.height === height
      ? canvas
      : Object.assign(canvas, {width, height}),
};

/** @param {WebAssembly.Module} code */
export async function start(code) {
  module = await create({
    host,
    print: (line) => (output += line),
    instantiateWasm: (imports, done) => WebAssembly.instantiate(code, imports).then(done),
  });
  for (const folder of ['/files', '/shaders', '/out']) module.FS.mkdir(folder);
  module.FS.chdir('/files');
  return (tables = /** @type {Tables} */ (ask('describe_tables')));
}

/** Calls a function of web.h, named without its "web_", and throws its error.
 * @param {string} name @param {(string | number)[]} values */
export function call(name, ...values) {
  [failure, output, thumbnails] = [undefined, '', {}];
  const types = values.map((value) => typeof value);
  const result = module.ccall(`web_${name}`, 'number', types, values);
  if (failure) throw new Refusal(failure);
  return result;
}

/** The same, for the JSON that the function prints.
 * @param {string} name @param {string[]} values @returns {unknown} */
export function ask(name, ...values) {
  call(name, ...values);
  return JSON.parse(output || 'null');
}

/** Runs "embm" or "embm-tex". @param {string[]} words */
export const run = (words) =>
  ask('run', words.map((word) => word.replace(/[\0\n]/g, ' ')).join('\n'));

/** Does the work, and returns the problem that stopped it, if any. @param {() => unknown} work */
export function problemOf(work) {
  try {
    work();
  } catch (error) {
    if (error instanceof Refusal) return error.problem;
    throw error;
  }
}
