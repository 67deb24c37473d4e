// What becomes of files that the user opens: their paths, their roles, and which are drawn.
import {changed, fileName, relinked} from '../shared.js';
import {ask, problemOf, run, tables} from './program.js';
import {describe, load} from './scene.js';
import {find, store} from './storage.js';

/** What a new object does not inherit, so that it shows with its own maps and fills the picture. */
const OF_AN_OBJECT = {scene: null, color: null, gloss: null, pan: null, height: null, normal: null};

/** @param {Blob} a @param {Blob} b */
async function sameBytes(a, b) {
  if (a.size !== b.size) return false;
  const bytes = new Uint8Array(await b.arrayBuffer());
  return new Uint8Array(await a.arrayBuffer()).every((byte, i) => byte === bytes[i]);
}

/** Files join the newest folder, where a model finds its textures and a sky its faces. If one would
 * replace another file there, they all get a new folder: "2/", "3/" and so on.
 * @param {UserFile[]} files @param {NamedBlob[]} arrivals @returns {Promise<UserFile[]>} */
async function placed(files, arrivals) {
  const newest = Math.max(1, ...files.map(({path}) => +(/^(\d{1,9})\//.exec(path)?.[1] ?? 1)));
  const result = [];
  for (const {path: name, blob} of arrivals) {
    const path = newest > 1 ? `${newest}/${name}` : name;
    const old = files.find((file) => file.path === path);
    if (old && !(await sameBytes(old.blob, blob)))
      return arrivals.map(({path, blob}) => ({path: `${newest + 1}/${path}`, blob}));
    result.push({path, blob, role: old?.role});
  }
  return result;
}

/** Marks the files that the loaded mesh and sky have read.
 * @param {UserFile[]} files @param {Options} options */
function partsMark(files, options) {
  for (const [role, paths] of Object.entries(describe().reads)) {
    const read = new Set(paths.map(find));
    for (const file of files)
      if (options[role] && file.path !== options[role] && read.has(find(file.path)))
        Object.assign(file, {partOf: options[role], problem: undefined});
  }
}

/** The scene of an option file, as plain options. The files that came with it are its parts.
 * @param {UserFile} saved @param {UserFile[]} arrived */
function optionsRead(saved, arrived) {
  run(['embm', `@${saved.path}`]);
  const {scene, ...options} = describe().spelled;
  for (const [name, value] of Object.entries(options))
    if (tables.options[name].kind === 'path')
      options[name] = arrived.find(({path}) => find(path) === find(value))?.path ?? value;
  for (const file of arrived) if (file !== saved) file.partOf = saved.path;
  return options;
}

/** Guesses each file's role, meshes first, and draws the first file of each role not yet `taken`.
 * @param {UserFile[]} candidates @param {UserFile[]} files @param {Options} options
 * @param {Set<string>} taken */
function rolesGive(candidates, files, options, taken) {
  const isModel = (/** @type {UserFile} */ {path}) => +/\.(obj|gltf|glb|vrm)$/i.test(path);
  candidates.sort((a, b) => isModel(b) - isModel(a));
  for (const file of candidates) {
    if (file.partOf) continue;
    file.problem = fileName(file.path).startsWith('.')
      ? {kind: 'other', names: [], cause: 'is a hidden file of the system, and is passed over'}
      : problemOf(() => (file.role ||= `${ask('guess_role', file.path)}`));
    const {role} = file;
    if (file.problem || !role || taken.has(role)) continue;
    let trial = changed(tables, options, {...(role === 'mesh' && OF_AN_OBJECT), [role]: file.path});
    file.problem = load(trial).find(({option}) => option === role);
    if (file.problem) continue;
    partsMark(files, trial);
    taken.add(role);
    if (role === 'normal') taken.add('height');
    if (role === 'mesh') {
      const {meshHasBumps, meshHasColors} = describe();
      const {height = null, normal = null} = options;
      if (meshHasBumps) taken.add('height').add('normal');
      else trial = changed(tables, trial, {height, normal});
      if (meshHasColors) taken.add('color');
    }
    options = trial;
  }
  return options;
}

/** @param {State} state @param {NamedBlob[]} arrivals */
export async function opened(state, arrivals) {
  const arrived = await placed(state.files, arrivals);
  const earlier = state.files.filter((old) => !arrived.some(({path}) => path === old.path));
  const files = [...earlier, ...arrived];
  await store(files);

  // If the state was waiting for some of these files, as after a link, they change nothing else.
  let {kit} = state;
  let options = relinked(state.options, files, arrived);
  const isNew = (/** @type {string} */ path) => !state.files.some((old) => old.path === path);
  const awaited = arrived.some(({path}) => isNew(path) && Object.values(options).includes(path));

  // The new files may be what an earlier model, sky or option file lacked.
  const retried = earlier.filter((file) => file.problem && /mesh|env|options/.test(`${file.role}`));
  const candidates = [...arrived, ...retried];
  const saved = candidates.find(({path}) => /^[^.].*\.options$/i.test(fileName(path)));
  if (saved) {
    saved.role = 'options';
    saved.problem = problemOf(() => {
      const read = optionsRead(saved, arrived);
      const {size, samples, ...scene} = read;
      const name = saved.path.split('/').at(-2) ?? saved.path;
      if (fileName(saved.path) === 'scene.options') kit = {name, options: read, files};
      if (!awaited) options = +samples === 16 || !samples ? scene : {...scene, samples};
    });
  }
  load(options);
  partsMark(files, options);
  const taken = new Set(awaited ? Object.keys(tables.options) : []);
  const others = candidates.filter((file) => file !== saved);
  options = rolesGive(others, files, options, taken);
  return {state: {...state, options, files, kit}, arrived};
}
