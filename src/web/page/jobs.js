// Downloads and the check. Each runs a command of embm or embm-tex in a worker of its own, so the
// picture goes on moving and the work can be cancelled.

/** @param {string} name @param {Blob} blob */
function download(name, blob) {
  const link = make('a', {href: URL.createObjectURL(blob), download: name});
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** @typedef {(words: string[], more?: NamedBlob[], builtIn?: string) => Promise<JobResult>} Run */

/** @param {string} label @param {(run: Run, now: State) => Promise<void>} work */
function job(label, work) {
  const remote = new Remote();
  return attempt(
    label,
    async () => {
      await changing;
      const now = await viewer.call('state');
      const module = await code;
      const used = now.files.filter((file) => file.roles.length || file.partOf);
      /** @type {Run} */
      const run = (words, more = [], builtIn) =>
        remote.call('job', module, words, [...used, ...more], builtIn);
      await work(run, now).finally(() => remote.stop());
    },
    () => remote.stop(),
  );
}

/** @param {'normal' | 'dudv'} command */
function mapDownload(command) {
  job(`Making the ${command === 'normal' ? 'normal' : 'du/dv'} map`, async (run, now) => {
    const {bumps, bumpsAreNormals, values} = now;
    const builtIn = table
      .find((row) => row.name === 'height')
      ?.choices.find((name) => name === bumps);
    if (command === 'dudv' && values.dudv)
      throw new Error(`The du/dv map on show is your own file, ${values.dudv}`);
    if (builtIn === 'none')
      throw new Error('The scene has no height map of its own; open one, or pick a built-in one');

    // For a finished map, --normal-y down means a flip. For heights, it is the way to write green.
    const readsDown = bumpsAreNormals && values['normal-y'] === 'down';
    const writesDown = command === 'normal' && picked('green') === 'down';
    const options = {...values, 'normal-y': readsDown === writesDown ? 'up' : 'down'};
    const name = `${fileName(bumps).replace(/\.[^.]*$/, '')}-${command}.${picked('format')}`;
    const rows = table.filter((row) => row.shapesNormals);
    const words = [...wordsOf(rows, options), `--bits=${picked('bits')}`, `--output=/out/${name}`];
    const source = builtIn ? `/data/${builtIn}.raw` : bumps;
    const {files} = await run(['embm-tex', command, ...words, '--', source], [], builtIn);
    download(name, files[0].blob);
  });
}

/** The scene of a kit and of its check. With no option, both commands take the standard one.
 * @param {State} now */
function portWords({options, values}) {
  const {renderer, mistake, samples, ...scene} = options;
  return picked('port') === 'standard' ? [] : wordsOf(table, {...scene, distance: values.distance});
}

/** Until the user chooses, the test scene stands in for the demo, as on the command line. */
let portIsChosen = false;
byId('port-scene').onclick = () => (portIsChosen = true);

/** @type {Update} */
function portFollow({options}) {
  const aside = [...cameraOptions, 'renderer', 'mistake', 'samples'];
  const described = Object.keys(options).some((name) => !aside.includes(name));
  if (!portIsChosen)
    byId(described ? 'port-shown' : 'port-standard', HTMLInputElement).checked = true;
}

function kitDownload() {
  job('Making the kit', async (run, now) => {
    const words = portWords(now);
    const size = words.length ? [`--size=${canvas.clientWidth}x${canvas.clientHeight}`] : [];
    const {files} = await run(['embm', 'kit', '/out/embm-kit', ...words, ...size]);
    download('embm-kit.zip', await zip(files));
  });
}

/** A line of the check's report, with the lines that are indented under it. Code stands between
 * backticks.
 * @param {string} finding */
function findingElement(finding) {
  const lines = finding.split('\n').map((line, index, {length}) => {
    const pieces = line.split('`').map((text, i) => (i % 2 ? make('code', {}, text) : text));
    return make(index === 0 && length > 1 ? 'strong' : 'p', {}, ...pieces);
  });
  return make('li', {}, ...lines);
}

/** @param {NamedBlob} screenshot */
function check({path, blob}) {
  job('Checking the picture', async (run, now) => {
    const picture = `screenshot/${fileName(path)}`;
    const {status, output, files} = await run(
      ['embm', 'check', picture, ...portWords(now), '--output=/out/sheet.png'],
      [{path: picture, blob}],
    );
    const dialog = byId('findings', HTMLDialogElement);
    const sheet = byId('sheet', HTMLImageElement);
    dialog.dataset.verdict = status === 0 ? 'match' : 'differs';
    byId('verdict').textContent = status === 0 ? 'The picture matches' : 'The picture differs';
    const scene = picked('port') === 'standard' ? 'the test scene' : 'the scene on show';
    byId('against').textContent = `${fileName(path)} against ${scene}`;
    URL.revokeObjectURL(sheet.src);
    sheet.src = URL.createObjectURL(new Blob([files[0].blob], {type: 'image/png'}));

    byId('report').replaceChildren(...output.split(/\n(?=\S)/).map(findingElement));
    if (!dialog.open) dialog.showModal();
  });
}
