// A download or a check runs a command in a worker of its own, so the picture goes on moving and
// the work can be cancelled.
import {byId} from './dom.js';
import {attempt} from './messages.js';
import {Remote} from './remote.js';
import {outcome, update} from './state.js';

/** Returns the function that cancels the work.
 * @param {string} label @param {(remote: Remote) => Promise<void>} work */
export function job(label, work) {
  const remote = new Remote();
  const cancel = () => remote.stop();
  byId('errors').replaceChildren();
  attempt(label, () => remote.started.then(() => work(remote)).finally(cancel), cancel);
  return cancel;
}

/** Waits for the picture to have all of the state, and fails if it cannot. */
export async function sceneRequire() {
  await update({});
  if (outcome.problems.length) throw new Error('Put that right first, or dismiss it.');
  return outcome;
}
