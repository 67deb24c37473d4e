// The address and the history keep what the user has done.
import assert from 'node:assert/strict';
import {sh} from './browser.mjs';
import {
  assertSame,
  assertShows,
  back,
  choose,
  click,
  downloaded,
  everywhere,
  field,
  follow,
  hash,
  inChromium,
  linked,
  menu,
  open,
  page,
  pick,
  pictures,
  reload,
  shown,
  tab,
  textOf,
  type,
} from './user.mjs';

everywhere(
  'goes back from any Scene button, and keeps a paused frame to its own scene',
  async () => {
    await open('samples=1');
    await pick('torus');
    await pick('gold');
    await shown('built.png');
    await pick('demo');
    assert.equal(await hash(), '');
    await back();
    await assertSame('built.png');

    await pick('water');
    await pictures(3);
    await click('Pause');
    const {time} = await linked();
    assert.ok(+time > 0);
    await assertShows(`--scene water --time ${time}`);
    await shown('still.png');
    await reload();
    await assertSame('still.png');
    await pick('haze');
    await page.getByRole('button', {name: 'Pause'}).waitFor();
    await pictures(3);
    await back();
    await assertSame('still.png');
  },
);

inChromium('opens the links of release 2.0.0 with the same picture', async () => {
  for (const link of [
    'shape=teapot&material=gold&height=hammered&rotate=20,30,0',
    'scene=water&shape=teapot&time=1.5',
    'technique=dudv&mistake=dudv-v-flipped&affine=',
  ]) {
    await follow(`${link}&samples=4`);
    await assertShows(`--samples 4 --${link.replace(/=$/, '').replaceAll('&', ' --')}`, 29);
  }
});

everywhere('shows the rest of a link that has bad values, and keeps the address', async () => {
  const link = 'shape=cube&material=%3Cb%3Etin&depth=9e9&range=1,1&height=theirs.png&samples=4';
  await follow(`${link}&output=x`);
  await assertShows('--shape cube --samples 4');
  assert.equal(await hash(), link);
  const problems = await textOf('#problems');
  assert.match(problems, /Material: “<b>tin” is not one of the choices/);
  assert.match(problems, /Depth: “9e9” is not a number from -1000 to 1000/);
  assert.match(problems, /open theirs\.png/);
  assert.doesNotMatch(problems, /--/);
  assert.match(await textOf('#notices'), /“output”/);
});

inChromium('takes a decimal comma, and keeps a wrong value in its field', async () => {
  await follow('samples=1');
  await tab('Maps');
  await field('Depth').fill('0,1');
  const name = await downloaded('Download the normal map', 'got.png');
  assert.equal(name, 'studs-normal-green-up-depth-0.1-8bit.png');
  sh('embm-tex normal "$ROOT/data/studs.raw" --depth 0.1 -o want.png');
  sh('embm-tex diff got.png want.png --min-psnr 70');

  await field('Depth').fill('deep');
  await click('Download the normal map');
  await page.getByText('Put that right first').waitFor();
  assert.equal(await field('Depth').inputValue(), 'deep');
  assert.equal(await field('Depth').getAttribute('aria-invalid'), 'true');
  await type('Depth', '');
  assert.equal(await textOf('#problems'), '');
  await tab('Scene');
});

everywhere(
  'gives the same picture after a random walk: on a reload, Back and a new tab',
  async () => {
    let seed = Number(process.env.SEED ?? 1);
    /** @template T @param {T[]} items */
    const any = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];
    sh(`convert -size 32x32 gradient:orange-navy -depth 8 walk-paint.png
      cp "$ROOT/data/tiles.raw" walk-tiles.raw`);

    /** A scene that moves is paused, so that there is one picture to compare. */
    async function sceneBegin() {
      const scene = any(['water', 'haze', 'glass', 'chrome']);
      await pick(scene);
      if (scene !== 'chrome') await click('Pause');
      await page.getByText('All options').click();
      await type('Samples', '1');
      await page.getByText('All options').click();
    }
    /** @param {'left' | 'right'} button */
    async function drag(button) {
      await page.mouse.move(160, 130);
      await page.mouse.down({button});
      await page.mouse.move(any([110, 150, 200]), any([110, 150]));
      await page.mouse.up({button});
    }
    const actions = [
      sceneBegin,
      () => drag('left'),
      () => drag('right'),
      () => pick(any(['sphere', 'torus', 'cube', 'teapot'])),
      () => pick(any(['mirror', 'gold', 'glaze'])),
      () => pick(any(['reflect', 'phong'])),
      () => pick(any(['Reflection', 'Result'])),
      () => menu('Heights').selectOption(any(['hammered', 'ripples', 'none'])),
      () => menu('Colour map').selectOption(any(['', 'test'])),
      () => type('Depth', any(['0,02', '-0.1', 'deep'])),
      () => page.press('#picture', any(['+', '-', 'ArrowLeft', 'ArrowUp', 'e', 'Home'])),
      () => choose(any(['walk-paint.png', 'walk-tiles.raw'])),
    ];
    async function filesSupply() {
      const names = (await textOf('#problems')).match(/walk-\w+\.\w+/g);
      if (names) await choose(...names);
    }

    await open('samples=1');
    for (let walk = 0; walk < 2; walk++) {
      for (let step = 0; step < 14; step++) await any(actions)();
      const link = await hash();
      await shown('walked.png');
      await reload();
      await filesSupply();
      await assertSame('walked.png', 'reload');
      await pick('water');
      await back();
      await assertSame('walked.png', 'Back');
      await open(link);
      await filesSupply();
      await assertSame('walked.png', 'new tab');
    }
  },
);
