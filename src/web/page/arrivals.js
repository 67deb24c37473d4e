// Files that are picked, dropped or pasted.

/** A name that a command line could take for something else gets "./" before it.
 * @param {string} path @param {Blob} blob @returns {NamedBlob} */
function named(path, blob) {
  return {path: /^[-@]|^[^.]*$/.test(path) ? `./${path}` : path, blob};
}

/** A dropped file, or all the files in a dropped folder.
 * @param {FileSystemEntry} entry @returns {Promise<NamedBlob[]>} */
async function entryFiles(entry) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [named(entry.fullPath.slice(1), await new Promise((yes, no) => file.file(yes, no)))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader(), files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((yes, no) => reader.readEntries(yes, no));
    if (!batch.length)
      return files;
    files.push(...(await Promise.all(batch.map(entryFiles))).flat());
  }
}

/** @param {FileList | null | undefined} list */
const listFiles = list => [...list ?? []].map(file => named(file.name, file));

/** @param {NamedBlob[]} files */
function filesOpen(files) {
  if (!files.length)
    return;
  files.sort((a, b) => a.path.localeCompare(b.path));
  if (byId('scene-tab').ariaSelected !== 'true' && byId('maps-tab').ariaSelected !== 'true')
    tabShow(byId('scene-tab'));
  attempt(files.length > 1 ? `Reading ${files.length} files` : `Reading ${fileName(files[0].path)}`,
          () => sceneCall('open', files));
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
  for (const button of all(`[data-picker=${id}]`))
    button.onclick = () => picker.click();
}
pickerWire('open', filesOpen);
pickerWire('screenshot-file', files => files.forEach(check));

document.ondragover = event => {
  if (!event.dataTransfer?.types.includes('Files'))
    return;
  event.preventDefault();
  byId('drop-text').textContent = checkIsOpen() ? 'Drop a screenshot of your port'
                                                : 'Drop heights, maps, a sky or a model';
  byId('drop').hidden = false;
};
byId('drop').ondragleave = () => byId('drop').hidden = true;

document.ondrop = async event => {
  byId('drop').hidden = true;
  if (!event.dataTransfer?.files.length)
    return;
  event.preventDefault();
  const entries = [...event.dataTransfer.items].flatMap(item => item.webkitGetAsEntry() ?? []);
  const files = entries.some(entry => entry.isDirectory)
      ? (await Promise.all(entries.map(entryFiles))).flat() : listFiles(event.dataTransfer.files);
  if (checkIsOpen() && files.length === 1 && !files[0].path.endsWith('.options'))
    check(files[0]);
  else
    filesOpen(files);
};

document.onpaste = event => {
  const [file] = listFiles(event.clipboardData?.files);
  if (!file)
    return;
  tabShow(byId('port-tab'));
  check(file);
};
