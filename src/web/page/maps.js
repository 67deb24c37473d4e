// The Maps tab: the maps on show, and downloads made of the bumps.
import {byId, download, make, paint} from './dom.js';
import {job, sceneRequire} from './jobs.js';
import {thumbnailViews, viewer, views} from './state.js';
import {ROLES, shortName, stemOf} from './words.js';

/** The options that shape the normals of heights. The heights on show have had the others. */
const SHAPING = ['depth', 'kernel', 'edge', 'bump-scale'];

/** @param {'normal' | 'dudv'} command */
function mapDownload(command) {
  const form = new FormData(byId('map-form', HTMLFormElement));
  const [format, bits, green] = ['format', 'bits', 'green'].map((name) => `${form.get(name)}`);
  job('Making the map', async (remote) => {
    const {values, spelled, bumps, hasHeights} = await sceneRequire();
    const blob = await viewer.call('save', 'bumps', 'bumps.dds');
    const variant = (hasHeights ? [...SHAPING, 'terraces'] : ['bump-scale', 'normal-y'])
      .filter((name) => name in spelled)
      .map((name) => `${name}-${values[name]}`);
    const stem = stemOf(values[bumps] ?? 'studs');
    const kind = command === 'normal' ? `normal-green-${green}` : 'dudv';
    const name = `${[stem, kind, ...variant, `${bits}bit`].join('-')}.${format}`;
    const shaping = [...SHAPING.map((name) => `--${name}=${values[name]}`), '--from=heights'];
    const words = ['embm-tex', command, 'bumps.dds', `--bits=${bits}`, `-o/out/map.${format}`];
    words.push(...(hasHeights ? shaping : ['--from=normals']), '--terraces=keep', '--range=full');
    if (command === 'normal') words.push(`--normal-y=${green}`);
    const {files} = await remote.call('run', words, [{path: 'bumps.dds', blob}]);
    download(name, files[0].blob);
  });
}
byId('download-normal').onclick = () => mapDownload('normal');
byId('download-dudv').onclick = () => mapDownload('dudv');

thumbnailViews.push((thumbnails) => {
  byId('thumbnails').replaceChildren();
  for (const [role, name] of Object.entries(ROLES).filter(([role]) => role in thumbnails)) {
    const canvas = make('canvas', {role: 'img', ariaLabel: name});
    paint(canvas, thumbnails[role]);
    byId('thumbnails').append(make('figure', {}, canvas, make('figcaption', {}, name)));
  }
});

views.push(({values, bumps, hasHeights}) => {
  const map = hasHeights ? 'heights' : bumps === 'dudv' ? 'du/dv map' : 'normal map';
  const source = bumps === 'mesh' ? 'first bump map of' : map;
  byId('source-name').textContent = `From the ${source} ${shortName(values[bumps] ?? 'studs')}`;
  byId('map-form').inert = bumps === 'dudv';
});
