// The tab "Kit & check".
import {fileName, relinked, wordsOf} from '../shared.js';
import {byId, download, make, prose, selectFill} from './dom.js';
import {job, sceneRequire} from './jobs.js';
import {attempt, copy} from './messages.js';
import {canvas, state, tables, TEST_KIT, update, views} from './state.js';
import {labelled, stemOf} from './words.js';
import {zip} from './zip.js';

const viewList = byId('picture-view', HTMLSelectElement);

/** The scene on show, as a kit. @param {Options} [more] @returns {Promise<State['kit']>} */
async function kitOfScene(more) {
  const {values} = await sceneRequire();
  const {renderer, mistake, samples, view, ...options} = state.options;
  const name = `embm-kit-${values.scene ?? stemOf(values.mesh ?? values.shape)}`;
  return {name, options: {...options, ...more}, files: state.files};
}

/** @param {boolean} ofScene in place of the test kit */
function kitDownload(ofScene) {
  job('Making the kit', async (remote) => {
    const size = `${canvas.clientWidth}x${canvas.clientHeight}`;
    const kit = ofScene ? await kitOfScene({size}) : TEST_KIT;
    const name = ofScene ? kit.name : 'embm-kit';
    const words = ['embm', 'kit', `/out/${name}`, ...wordsOf(tables, kit.options)];
    const archive = await zip((await remote.call('run', words, kit.files)).files);
    await update({kit});
    download(`${name}.zip`, archive);
  });
}
byId('download-test-kit').onclick = () => kitDownload(false);
byId('download-kit').onclick = () => kitDownload(true);
byId('use-test-kit').onclick = () => update({kit: TEST_KIT});
byId('use-scene').onclick = () => attempt('Loading', async () => update({kit: await kitOfScene()}));

/** @param {CheckReport} report */
function findingsShow({details, unexplained, notes, right, hidden, alternatives}) {
  const items = [
    ...details.map(({name, how, symptom, remedy}) => [`${name}: ${how}`, symptom, remedy]),
    ...unexplained.map(({part, stages}) => [`The ${part}'s suspect stages`, stages.join(', ')]),
    ['Notes', ...notes],
    ['These stages are right', right.join(', ')],
    ['These mistakes fit as well', ...alternatives.map((names) => names.join(' with '))],
    ['This picture would not show', hidden.join(', ')],
  ];
  byId('report').replaceChildren();
  for (const [title, ...texts] of items.filter((item) => item[1]).map((item) => item.map(labelled)))
    byId('report').append(make('li', {}, make('strong', {}, title), ...texts.map(prose)));
}

/** @type {(() => void) | undefined} */ let cancelCheck;

/** A second check replaces the first. @param {NamedBlob} screenshot */
export function check({path, blob}) {
  const dialog = byId('findings', HTMLDialogElement);
  const [{kit}, view] = [state, viewList.value];
  const files = kit.files.length ? kit.files : state.files; // a reload loses the kit's files
  const options = {...relinked(kit.options, files, files), view};
  dialog.close();
  cancelCheck?.();
  cancelCheck = job('Checking the picture', async (remote) => {
    const picture = `screenshot/${fileName(path)}`;
    const words = ['embm', 'check', picture, ...wordsOf(tables, options), '--json', '-o/out/a.png'];
    const result = await remote.call('run', words, [...files, {path: picture, blob}]);
    const report = /** @type {CheckReport} */ (result.json);
    const subject = view === 'shaded' ? 'The picture' : `The ${view} view`;
    const sheet = byId('sheet', HTMLImageElement);
    dialog.dataset.verdict = report.verdict;
    byId('verdict').textContent = subject + (report.verdict === 'match' ? ' matches' : ' differs');
    byId('compared').textContent = `${fileName(path)}, compared with ${kit.name}`;
    URL.revokeObjectURL(sheet.src);
    sheet.src = URL.createObjectURL(new Blob([result.files[0].blob], {type: 'image/png'}));
    findingsShow(report);
    byId('next').hidden = !report.next;
    byId('next-line').textContent = report.next?.glsl ?? '';
    viewList.value = report.next?.view ?? 'shaded';
    dialog.showModal();
  });
}
byId('copy-line').onclick = () => copy('The line', () => `${byId('next-line').textContent}`);

views.push(({values: {mistake}}) => {
  const isSameKit = byId('kit-name').textContent === state.kit.name;
  const items = tables.options.view.choices.map((view) => [view, view]);
  selectFill(viewList, items, isSameKit ? viewList.value : 'shaded');
  byId('kit-name').textContent = state.kit.name;
  byId('use-test-kit').hidden = state.kit.name === TEST_KIT.name;
  const {symptom, remedy} = tables.mistakes[mistake] ?? {};
  byId('mistake-text').replaceChildren(...(symptom ? [prose(symptom), prose(remedy)] : []));
});
