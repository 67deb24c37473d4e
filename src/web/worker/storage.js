// The user's files and the program's outputs, in Emscripten's file system.
import {call, module} from './program.js';

/** The paths that have been written. @type {Set<string>} */
const stored = new Set();

/** The one spelling of a path, or "" if there is no such file. @param {string} path */
export function find(path) {
  const found = module.FS.analyzePath(path);
  return found.exists ? found.path : '';
}

/** A PNG file of a picture that the browser can decode. @param {Blob} blob */
async function decoded(blob) {
  const bitmap = await createImageBitmap(blob, {colorSpaceConversion: 'none'});
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  canvas.getContext('2d')?.drawImage(bitmap, 0, 0);
  return canvas.convertToBlob();
}

/** @param {string} path @param {Blob} blob */
async function write(path, blob) {
  for (const {index} of path.matchAll(/\//g))
    if (!find(path.slice(0, index))) module.FS.mkdir(path.slice(0, index));
  module.FS.writeFile(path, new Uint8Array(await blob.arrayBuffer()), {canOwn: true});
}

/** Leaves just these files. Readers go by content, so a decoded picture keeps its name.
 * @param {NamedBlob[]} files */
export async function store(files) {
  for (const path of stored)
    if (!files.some((file) => file.path === path) && stored.delete(path)) module.FS.unlink(path);
  for (const {path, blob} of files) {
    if (stored.has(path)) continue;
    await write(path, blob);
    stored.add(path);
    const png = call('is_foreign', path) && (await decoded(blob).catch(() => null));
    if (png) await write(path, png);
  }
}

/** Takes away all that the program has written under /out. @returns {NamedBlob[]} */
export function takeOutputs(folder = '') {
  const {FS} = module;
  return FS.readdir(`/out/${folder}`)
    .filter((name) => name !== '.' && name !== '..')
    .flatMap((name) => {
      const path = folder + name;
      if (FS.isDir(FS.stat(`/out/${path}`).mode)) return takeOutputs(`${path}/`);
      const blob = new Blob([FS.readFile(`/out/${path}`)]);
      FS.unlink(`/out/${path}`);
      return [{path, blob}];
    });
}
