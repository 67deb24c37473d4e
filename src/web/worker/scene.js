// The scene on show is one command line, which is run again after each change.

/** @type {OptionRow[]} */ let table = [];
/** @type {Options} */ let options = {};
/** @type {Size} */ let size = {width: 1, height: 1};
/** The user's files, by their paths. @type {Map<string, Blob>} */ let userFiles = new Map();
/** @type {string[]} */ let noticesShown = [];

// As in web.h.
const NAMED_OTHERWISE = 0;
const NAMED_AS_MESH = 2;

/** In bytes. The module has 2 GiB for all its work. */
const OPEN_LIMIT = 2 ** 30;

const report = () => /** @type {SceneReport} */ (program.describe('scene'));

/** @param {Options} wanted @param {string[]} more */
function runScene(wanted, ...more) {
  program.run(['embm', ...wordsOf(table, wanted), ...more, `--size=${size.width}x${size.height}`]);
  options = wanted;
}

/** The options with what has moved, in few enough digits for an address.
 * @param {SceneReport} scene */
function optionsNow({moved}) {
  const now = {...options};
  for (const [name, value] of Object.entries(moved))
    now[name] = value.replace(
      /[^,]+/g,
      (text) => `${+(+text).toFixed(Math.abs(+text) < 10 ? 3 : 2)}`,
    );
  return now;
}

/** All that a built-in scene or an option file has said, as plain options. */
function optionsSpelled() {
  const {scene, size, samples, ...spelled} = report().spelled;
  return samples && samples !== '16' ? {...spelled, samples} : spelled;
}

/** Tells of each notice once, however many commands in a row give it. */
function noticesSend() {
  const notices = [...new Set(program.notices.splice(0))];
  for (const text of notices.filter((text) => !noticesShown.includes(text)))
    send({type: 'notice', text});
  noticesShown = notices;
}

/** Does all of the work or, after a refusal, none.
 * @param {() => void} work @param {() => void} [undo] what running the old options does not undo */
function transact(work, undo) {
  const before = (options = optionsNow(report()));
  try {
    work();
    noticesSend();
  } catch (error) {
    if (error instanceof Refusal) {
      undo?.();
      runScene(before);
      program.notices.length = 0;
    }
    throw error;
  }
}

/** A new value also removes the options that would spoil it. @param {Changes} changes */
function applyChanges(changes) {
  const unsaid = Object.keys(changes).some((name) => changes[name] === false && !(name in options));
  const wanted = unsaid ? {...optionsSpelled(), ...options} : {...options};
  if (unsaid) delete wanted.scene;
  for (const [name, value] of Object.entries(changes)) {
    delete wanted[name];
    if (typeof value !== 'string') continue;
    for (const row of table.filter((row) => row.yieldsTo.split(' ').includes(name)))
      delete wanted[row.name];
    wanted[name] = value;
  }
  runScene(wanted);
}

/** A link may name files that this visitor does not have. @param {Options} wanted */
function showLink(wanted) {
  /** @type {Options} */ const known = {};
  for (const [name, value] of Object.entries(wanted)) {
    const row = table.find((row) => row.name === name);
    if (!row || name === 'size')
      program.notices.push(`the address has '${name}', which is not one of the page's options`);
    else if (row.kind === 'path' && !row.choices.includes(value) && !program.find(value))
      program.notices.push(
        `${value}: a link does not carry files; open this one to see the same view`,
      );
    else known[name] = value;
  }
  program.call('spin', 0);
  runScene(known);
}

/** @param {SceneReport} scene @returns {UserFile[]} */
function filesDescribe({values, meshFiles, skyFiles}) {
  /** @param {string[]} paths */
  const found = (paths) => new Set(paths.map((path) => program.find(path)));
  const ofMesh = found(meshFiles);
  const ofSky = found(skyFiles);
  const named = table
    .filter((row) => row.kind === 'path' && values[row.name])
    .map(({name}) => ({name, path: program.find(values[name])}));
  return [...userFiles].map(([path, blob]) => {
    const whole = program.find(path);
    const roles = named.filter((option) => option.path === whole).map((option) => option.name);
    const reader = ofMesh.has(whole) ? 'mesh' : ofSky.has(whole) ? 'env' : null;
    const partOf = roles.length ? null : reader;
    const usable = roles.length > 0 || program.call('file_naming', path) !== NAMED_OTHERWISE;
    return {path, blob, roles, partOf, usable};
  });
}

/** @returns {State} */
function stateNow() {
  const scene = report();
  return {...scene, options: optionsNow(scene), files: filesDescribe(scene)};
}

/** A mesh shows its own maps if it has any, and else those that were on show.
 * @param {string} path */
function meshTake(path) {
  const {height, normal, color, gloss, scene} = options;
  applyChanges({
    mesh: path,
    height: null,
    normal: null,
    color: null,
    gloss: null,
    scene: null,
    distance: null,
    pan: null,
  });
  if (!report().meshHasMaps && !scene) applyChanges({height, normal, color, gloss});
}

/** Gives each new file to the option that suits it, unless another file reads it.
 * @param {string[]} paths */
function filesTake(paths) {
  const saved = paths.find((path) => /\.options$/i.test(path));
  if (saved) {
    runScene({}, `@${saved}`);
    return runScene(optionsSpelled());
  }
  runScene(options); // the scene may have been missing some of them, or have had older copies
  const mesh = paths.find((path) => program.call('file_naming', path) === NAMED_AS_MESH);
  if (mesh) meshTake(mesh);

  // The pictures that a textured mesh leaves over are its roughness and the like.
  const onlySkies = mesh && report().meshHasMaps;
  const taken = new Set(mesh ? ['mesh'] : []);
  const usable = paths.filter((path) => program.call('file_naming', path) !== NAMED_OTHERWISE);
  let files = filesDescribe(report());
  for (const path of usable.length ? usable : paths) {
    if (files.some((file) => file.path === path && (file.partOf || file.roles.length))) continue;
    const option = program.fileOption(path);
    if (
      taken.has(option) ||
      (onlySkies && option !== 'env') ||
      (option === 'height' && taken.has('normal'))
    )
      continue;
    taken.add(option);
    applyChanges({[option]: path});
    files = filesDescribe(report());
  }
}

/** @param {NamedBlob[]} files */
async function filesOpen(files) {
  if (files.reduce((sum, file) => sum + file.blob.size, 0) > OPEN_LIMIT)
    throw new Refusal(`${files[0].path}: the page opens at most 1 GiB of files at once`);
  const earlier = new Map(userFiles);
  const arrivals = await Promise.all(
    files.map(async (file) => {
      const old = earlier.get(file.path);
      return {
        path: file.path,
        bytes: await bytesOf(file),
        old: old && (await bytesOf({path: file.path, blob: old})),
      };
    }),
  );
  transact(
    () => {
      for (const {path, bytes} of arrivals) {
        userFiles.set(path, new Blob([bytes])); // a copy, since the file on disk may change
        program.write(path, bytes);
      }
      filesTake(arrivals.map((file) => file.path));
    },
    () => {
      userFiles = earlier;
      for (const {path, old} of arrivals) old ? program.write(path, old) : program.remove(path);
    },
  );
}
