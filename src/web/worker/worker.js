// The worker's side of the page's calls.

/** Whether the change succeeds or not, the page's controls must show what the scene now has. */
function sceneChanged() {
  stateIsStale = true;
  stateSentAt = -Infinity;
  drawSoon();
}

/** @param {() => void} work */
function sceneChange(work) {
  sceneChanged();
  transact(work);
}

/** @type {Calls} */
const calls = {
  async start(code, firstSize, files) {
    await program.load(code, host);
    await writeFiles(files);
    userFiles = new Map(files.map(({path, blob}) => [path, blob]));
    size = firstSize;
    table = /** @type {OptionRow[]} */ (program.describe('options'));
    runScene({});
    return table;
  },
  show: (wanted) => sceneChange(() => showLink(wanted)),
  change: (changes) => sceneChange(() => applyChanges(changes)),
  resize(newSize) {
    size = newSize;
    sceneChange(() => runScene(options));
  },
  open: (files) => filesOpen(files).finally(sceneChanged),
  input(name, ...numbers) {
    program.call(name, ...numbers);
    stateIsStale = true;
    if (['release', 'spin', 'pause'].includes(name)) stateSentAt = -Infinity;
    drawSoon();
  },
  tick: drawSoon,
  state: stateNow,
  shaders: () => /** @type {Shader[][]} */ (program.describe('shaders')),
  screenshot() {
    program.call('screenshot', '/out/screenshot.png');
    return program.takeOutputs()[0].blob;
  },
  async job(code, words, files, builtIn) {
    await program.load(code, host);
    await writeFiles(files);
    if (builtIn) program.call('save_built_in', builtIn, `/data/${builtIn}.raw`);
    return {...program.run(words), files: program.takeOutputs()};
  },
};

/** Calls are answered in order, even those that wait for a file. */
let queue = Promise.resolve();

/** @param {MessageEvent<Call>} event */
onmessage = ({data: {id, name, parameters}}) => {
  queue = queue.then(async () => {
    try {
      send({type: 'answer', id, value: await Reflect.apply(calls[name], calls, parameters)});
    } catch (error) {
      if (error instanceof Refusal) send({type: 'answer', id, error: error.message});
      else send({type: 'crash', text: String(error)});
    }
  });
};
