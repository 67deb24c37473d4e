// Files that are picked, dropped or pasted.

/** A name that a command line could take for something else gets "./" before it.
 * @param {string} path @param {Blob} blob @returns {NamedBlob} */
function named(path, blob) {
  return {path: /^[-@]|^[^.]*$/.test(path) ? `./${path}` : path, blob};
}

/** All the files in a dropped folder.
 * @param {FileSystemEntry} entry @returns {Promise<NamedBlob[]>} */
async function entryFiles(entry) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [named(entry.fullPath.slice(1), await new Promise((yes, no) => file.file(yes, no)))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((yes, no) => reader.readEntries(yes, no));
    if (!batch.length) return files;
    files.push(...(await Promise.all(batch.map(entryFiles))).flat());
  }
}

/** The same for Chromium, whose entries cannot be read by a page that was opened from disk.
 * @param {FileSystemHandle} handle @returns {Promise<NamedBlob[]>} */
async function handleFiles(handle, folder = '') {
  const path = folder + handle.name;
  const files = [];
  if (handle instanceof FileSystemFileHandle) return [named(path, await handle.getFile())];
  for await (const inner of /** @type {FileSystemDirectoryHandle} */ (handle).values())
    files.push(...(await handleFiles(inner, `${path}/`)));
  return files;
}

/** @param {DataTransferItem & {getAsFileSystemHandle?(): Promise<FileSystemHandle>}} item */
async function itemFiles(item) {
  const entry = item.webkitGetAsEntry();
  const file = item.getAsFile();
  if (!entry?.isDirectory) return file ? [named(file.name, file)] : [];
  return item.getAsFileSystemHandle
    ? handleFiles(await item.getAsFileSystemHandle())
    : entryFiles(entry);
}

/** @param {FileList | null | undefined} list */
const listFiles = (list) => [...(list ?? [])].map((file) => named(file.name, file));

/** @param {NamedBlob[]} files */
function filesOpen(files) {
  if (!files.length) return;
  files.sort((a, b) => a.path.localeCompare(b.path));
  if (byId('scene-tab').ariaSelected !== 'true' && byId('maps-tab').ariaSelected !== 'true')
    tabShow(byId('scene-tab'));
  attempt(
    files.length > 1 ? `Reading ${files.length} files` : `Reading ${fileName(files[0].path)}`,
    () => sceneCall('open', files),
  );
}

/** While the check is on show, one dropped picture is a port's screenshot. */
const checkIsOpen = () => byId('port-tab').ariaSelected === 'true';

/** @param {string} id of a file input @param {(files: NamedBlob[]) => void} take */
function pickerWire(id, take) {
  const picker = byId(id, HTMLInputElement);
  picker.onchange = () => {
    take(listFiles(picker.files));
    picker.value = '';
  };
  for (const button of all(`[data-picker=${id}]`)) button.onclick = () => picker.click();
}
pickerWire('open', filesOpen);
pickerWire('screenshot-file', (files) => files.forEach(check));

document.ondragenter = document.ondragover = (event) => {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  byId('drop-text').textContent = checkIsOpen()
    ? 'Drop a screenshot of your port'
    : 'Drop heights, maps, a sky or a model';
  byId('drop').hidden = false;
};

// A drag that moves on to another element is shown again by its next dragover.
document.ondragleave = (event) => {
  if (!event.relatedTarget) byId('drop').hidden = true;
};

document.ondrop = (event) => {
  byId('drop').hidden = true;
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  const found = Promise.all([...event.dataTransfer.items].map(itemFiles));
  attempt('Listing the files', async () => {
    const files = (await found).flat();
    if (checkIsOpen() && files.length === 1 && !files[0].path.endsWith('.options')) check(files[0]);
    else filesOpen(files);
  });
};

document.onpaste = (event) => {
  const [file] = listFiles(event.clipboardData?.files);
  if (!file) return;
  tabShow(byId('port-tab'));
  check(file);
};
