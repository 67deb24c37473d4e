// The tabs, the toolbar and the start.
import {addressOf} from './address.js';
import './arrivals.js';
import {controlsBuild} from './controls.js';
import {all, byId, download} from './dom.js';
import './editor.js';
import {input, viewReset} from './gestures.js';
import {attempt, copy} from './messages.js';
import './files.js';
import './maps.js';
import './problems.js';
import {outcome, start, state, update, viewer, views} from './state.js';
import {stemOf} from './words.js';

const tabs = all('[role=tab]');
for (const [index, chosen] of tabs.entries()) {
  chosen.onclick = () => {
    for (const tab of tabs) {
      Object.assign(tab, {ariaSelected: `${tab === chosen}`, tabIndex: tab === chosen ? 0 : -1});
      byId(tab.getAttribute('aria-controls') ?? '').hidden = tab !== chosen;
    }
    byId('panels').scrollTop = 0;
  };
  chosen.onkeydown = ({key}) => {
    const step = key === 'ArrowRight' ? 1 : key === 'ArrowLeft' ? -1 : 0;
    const next = step ? tabs.at((index + step) % tabs.length) : undefined;
    next?.focus();
    next?.click();
  };
}

async function screenshotDownload() {
  const blob = await viewer.call('save', 'screenshot', 'screenshot.png');
  const {scene, mesh, shape, material, view} = outcome.values;
  const object = scene ?? `${stemOf(mesh ?? shape)}-${material}`;
  download(`embm-${object}-${state.step === 'result' ? view : state.step}.png`, blob);
}

byId('spin').onclick = () => (input('spin', +!outcome.spinning), update({}));
byId('pause').onclick = () => update({paused: !state.paused});
byId('reset').onclick = viewReset;
byId('link').onclick = () => copy('The link', () => update({}).then(() => addressOf(state)));
byId('screenshot').onclick = () => attempt('Drawing the screenshot', screenshotDownload);
byId('about-open').onclick = () => byId('about', HTMLDialogElement).showModal();

views.push(({spinning, hasClock, values}) => {
  document.body.inert = false;
  byId('spin').ariaPressed = `${spinning}`;
  Object.assign(byId('pause'), {hidden: !hasClock, textContent: state.paused ? 'Play' : 'Pause'});
  byId('driver').textContent = values.renderer === 'cpu' ? 'the CPU' : 'WebGL 2';
});

start().then(controlsBuild, () => (byId('unsupported').hidden = false));
