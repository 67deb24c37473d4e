// The worker's side of the page's calls.
import {merged, Refusal, STEPS} from '../shared.js';
import {drawHold, drawSoon, noticesSend} from './draw.js';
import {opened} from './opening.js';
import {call, run, send, start, thumbnails} from './program.js';
import {describe, load, movedOptions, shadersUse} from './scene.js';
import {store, takeOutputs} from './storage.js';

/** The options that the scene was last loaded with. @type {Options | undefined} */
let given;

/** @type {Calls} */
const calls = {
  start,
  async show(state, size, restart, arrivals) {
    drawHold();
    if (given && restart) call('spin', 0);
    else if (given) state.options = merged(given, state.options, {...given, ...movedOptions()});
    await store(state.files);
    const result = arrivals.length ? await opened(state, arrivals) : {state, arrived: []};
    const problems = load((given = result.state.options), size);
    const shaderError = shadersUse(state.shadersRun ? state.shaders : {});
    call('present', STEPS.indexOf(state.step), +state.paused);
    noticesSend();
    drawSoon();
    return {...describe(), ...result, problems, shaderError};
  },
  input(name, ...numbers) {
    call(name, ...numbers);
    drawSoon();
  },
  thumbnails() {
    call('send_thumbnails');
    return thumbnails;
  },
  save(what, name) {
    call(`save_${what}`, `/out/${name}`);
    return takeOutputs()[0].blob;
  },
  async run(words, files) {
    await store(files);
    return {json: run(words), files: takeOutputs()};
  },
};

/** Calls are answered in order, even those that wait for a file. */
let queue = Promise.resolve();

/** @param {MessageEvent<{name: keyof Calls, parameters: unknown[]}>} event */
onmessage = ({data: {name, parameters}}) => {
  queue = queue.then(async () => {
    try {
      send({type: 'answer', value: await Reflect.apply(calls[name], calls, parameters)});
    } catch (error) {
      if (error instanceof Refusal && name !== 'show')
        send({type: 'answer', problem: error.problem});
      else send({type: 'crash'});
    }
  });
};
