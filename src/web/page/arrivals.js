// Files that are picked, dropped or pasted.
import {all, byId} from './dom.js';
import {attempt} from './messages.js';
import {check} from './port.js';
import {checkpoint, state, update} from './state.js';

/** A name that a command line could take for something else gets "./" before it. The blob is a
 * copy, since the file on disk may change.
 * @param {File} file @returns {Promise<NamedBlob>} */
async function named(file, folder = '') {
  const path = (folder + file.name).replace(/[\0- ]/g, ' ');
  const blob = await new Response(file.stream()).blob().catch(() => new Blob());
  return {path: /^[-@]|^[^.]*$/.test(path) ? `./${path}` : path, blob};
}

/** All the files in a dropped folder. @param {FileSystemEntry} entry @returns {Promise<NamedBlob[]>} */
async function entryFiles(entry, folder = '') {
  const file = /** @type {FileSystemFileEntry} */ (entry);
  if (entry.isFile) return [await named(await new Promise(file.file.bind(file)), folder)];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; )
    for (const inner of batch) files.push(...(await entryFiles(inner, `${folder}${entry.name}/`)));
  return files;
}

/** The same for Chromium, whose entries cannot be read by a page that was opened from disk.
 * @param {FileSystemHandle} handle @returns {Promise<NamedBlob[]>} */
async function handleFiles(handle, folder = '') {
  if (handle instanceof FileSystemFileHandle) return [await named(await handle.getFile(), folder)];
  const files = [];
  for await (const inner of /** @type {FileSystemDirectoryHandle} */ (handle).values())
    files.push(...(await handleFiles(inner, `${folder}${handle.name}/`)));
  return files;
}

/** @param {DataTransferItem & {getAsFileSystemHandle?(): Promise<FileSystemHandle>}} item */
async function itemFiles(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (!entry?.isDirectory) return file ? named(file) : [];
  const handle = await item.getAsFileSystemHandle?.();
  return handle ? handleFiles(handle) : entryFiles(entry);
}

/** @param {Promise<NamedBlob | NamedBlob[]>[]} found
 * @param {boolean} toCheck whether a single picture is a port's screenshot */
const take = (found, toCheck) =>
  attempt('Reading', async () => {
    const files = (await Promise.all(found)).flat().sort((a, b) => a.path.localeCompare(b.path));
    const isScreenshot = toCheck && files.length === 1 && !files[0].path.endsWith('.options');
    byId(isScreenshot ? 'port-tab' : byId('maps').hidden ? 'scene-tab' : 'maps-tab').click();
    if (isScreenshot) return check(files[0]);
    if ([...state.files, ...files].reduce((sum, {blob}) => sum + blob.size, 0) > 2 ** 30)
      throw new Error('The page holds at most 1 GiB of files. Open fewer, or remove some.');
    checkpoint();
    return update({}, false, files);
  });

for (const picker of [byId('open', HTMLInputElement), byId('screenshot-file', HTMLInputElement)]) {
  picker.onchange = () => {
    const found = [...(picker.files ?? [])].map((file) => named(file));
    take(found, !picker.multiple);
    picker.value = '';
  };
  for (const button of all(`[data-picker=${picker.id}]`)) button.onclick = () => picker.click();
}

// A drag that moves on to another element is shown again by its next dragover.
ondragenter =
  ondragover =
  ondragleave =
    (event) => {
      const hasFiles = event.dataTransfer?.types.includes('Files');
      if (hasFiles) event.preventDefault();
      document.body.className = hasFiles && event.type !== 'dragleave' ? 'dropping' : '';
    };

document.ondrop = (event) => {
  document.body.className = '';
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  take([...event.dataTransfer.items].map(itemFiles), !byId('port').hidden);
};

document.onpaste = ({clipboardData}) => {
  if (clipboardData?.files.length) take([named(clipboardData.files[0])], true);
};
