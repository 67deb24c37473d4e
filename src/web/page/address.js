// The state as an address, and back.
import {STEPS} from '../shared.js';
import {say} from './messages.js';

/** A link has a time only while the clock stands still. @param {State} state */
export function addressOf({options, paused, step, shaders}) {
  const {time = '0', ...others} = options;
  const parameters = new URLSearchParams({
    ...others,
    ...(paused && {time}),
    ...(step !== 'result' && {step}),
    ...shaders,
  });
  const hash = `${parameters}`.replaceAll('%2C', ',').replaceAll('%2F', '/');
  return Object.assign(new URL(location.href), {hash}).href;
}

/** The history entry also holds what a reload keeps and a link must not carry.
 * @param {State} state */
export function addressWrite(state) {
  const kept = {shadersRun: state.shadersRun, kit: {...state.kit, files: []}};
  history.replaceState(kept, '', addressOf(state));
}

/** @param {Tables} tables */
export function addressRead(tables) {
  /** @type {Options} */ const options = {};
  /** @type {Record<string, string>} */ const shaders = {};
  let step = 'result';
  for (const [name, value] of new URLSearchParams(location.hash.slice(1))) {
    if (Object.hasOwn(tables.shaders, name)) shaders[name] = value;
    else if (Object.hasOwn(tables.options, name) && name !== 'size') options[name] = value;
    else if (name === 'step' && STEPS.includes(value)) step = value;
    else say(`The link has “${name}”, which the page does not know.`);
  }
  const shadersRun = !Object.keys(shaders).length || history.state?.shadersRun === true;
  return {options, paused: 'time' in options, step, shaders, shadersRun};
}
