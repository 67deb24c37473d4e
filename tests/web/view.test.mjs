// The page's picture and controls, compared with what `embm render` draws.
import assert from 'node:assert/strict';
import {once} from 'node:events';
import {readFileSync, statSync} from 'node:fs';
import {createServer} from 'node:http';
import {launch, pageFile, rest, sh} from './browser.mjs';
import {
  assertSame,
  assertShows,
  choose,
  click,
  difference,
  downloaded,
  everywhere,
  follow,
  inChromium,
  linked,
  menu,
  open,
  page,
  pick,
  pictures,
  roles,
  shown,
  tab,
  textOf,
  type,
  VIEWPORT,
} from './user.mjs';

/** How many pictures the page shows in half a second. */
const picturesSoon = () =>
  page.evaluate(
    () =>
      new Promise((done) => {
        let count = 0;
        addEventListener('picture', () => count++, true);
        setTimeout(() => done(count), 500);
      }),
  );

everywhere('is one small file, shows the demo, passes the check and sleeps', async () => {
  assert.ok(statSync(pageFile).size <= 4_000_000);
  await open();
  assert.match(await textOf('#driver'), /WebGL 2/);
  await assertShows('', 33);
  assert.match(sh(`embm check shown.png --shape sphere --samples 16 --json`), /"verdict": "match"/);
  assert.equal(await picturesSoon(), 0);
  assert.equal(
    await downloaded('Download a screenshot', 'a.png'),
    'embm-sphere-classic-shaded.png',
  );
  assert.ok(difference('shown.png', 'a.png').max <= 1);
});

inChromium('turns with the mouse and the keys, and copies a link to that view', async () => {
  await follow('samples=4');
  await page.mouse.move(160, 120);
  await page.mouse.down();
  await page.mouse.move(208, 120); // half of the trackball's radius, which is 30 degrees
  await page.mouse.up();
  assert.equal((await linked()).rotate, '0,30,0');
  await page.mouse.move(160, 120);
  await page.mouse.wheel(0, 100);
  await page.mouse.down({button: 'right'});
  await page.mouse.move(120, 120); // a pixel is a quarter of a degree
  await page.mouse.up({button: 'right'});
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('m');
  const options = await linked();
  assert.deepEqual([options.distance, options.material], ['3.24', 'mirror']);
  assert.equal(Math.abs(+options['env-yaw']), 10);
  assert.ok(parseFloat(options.rotate) > 4);
  const words = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  await assertShows(words.join(' '), 28);

  await click('Copy a link');
  await page.getByText('The link is on the clipboard').waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), page.url());
  await click('Reset');
  assert.deepEqual(await linked(), {samples: '4', material: 'mirror'});
});

inChromium('spins until it is stopped', async () => {
  await follow('samples=1');
  await click('Spin');
  await pictures(4);
  await page.getByRole('button', {name: 'Spin', pressed: true}).click();
  assert.match((await linked()).rotate, /^0,[\d.]+,0$/);
  assert.equal(await picturesSoon(), 0);
});

inChromium('spins after a flick, by the times of the events themselves', async () => {
  const session = await page.context().newCDPSession(page);
  const start = Date.now() / 1000;
  const types = /** @type {const} */ ([
    'mousePressed',
    'mouseMoved',
    'mouseMoved',
    'mouseMoved',
    'mouseMoved',
    'mouseReleased',
  ]);
  for (const [i, type] of types.entries())
    await session.send('Input.dispatchMouseEvent', {
      type,
      x: 120 + 10 * i,
      y: 120,
      button: 'left',
      timestamp: start + i / 100,
    });
  await page.getByRole('button', {name: 'Spin', pressed: true}).click();
  await rest(page);
});

inChromium('has a labelled control for each option, and they change the picture', async () => {
  await follow('samples=4');
  const help = [...sh('embm kit --help').matchAll(/^ {2}--([\w-]+)/gm)].map((match) => match[1]);
  const controls = await page.$$eval('[data-option]', (all) => all.map((at) => at.dataset.option));
  assert.ok(help.length > 40);
  assert.deepEqual(
    help.filter((name) => !controls.includes(name) && !/^(size|help|version)$/.test(name)),
    [],
  );
  const unlabelled = await page.$$eval('input:not([hidden]), select', (all) =>
    all.filter((at) => !(/** @type {HTMLInputElement} */ (at).labels?.length) && !at.ariaLabel),
  );
  assert.deepEqual(unlabelled, []);

  await pick('torus');
  await pick('gold');
  await pick('keep');
  await menu('Heights').selectOption('hammered');
  await type('Tiling', '4x2');
  await rest(page);
  await page.getByRole('slider', {name: 'Tiling'}).fill('6');
  await page.getByRole('slider', {name: 'Depth'}).fill('0.02');
  const options =
    '--samples 4 --shape torus --material gold --terraces keep --height hammered --tiles 6x3 --depth 0.02';
  await assertShows(options);
  await pick('dudv');
  await assertShows(`${options} --technique dudv`);
  await pick('phong');
  await menu('View').selectOption('lod');
  await assertShows(`${options} --technique phong --view lod`, 27);
  await menu('View').selectOption('color');
  await page.getByText('All options').click();
  await menu('Wrap').selectOption('border');
  await assertShows(`${options} --view color --wrap border`);
  await page.getByText('All options').click();
});

inChromium(
  "takes a built-in scene's colour map away, and shows another shape upright",
  async () => {
    for (const scene of ['chrome', 'glass']) {
      await follow(`scene=${scene}&time=0&samples=4`);
      await assertShows(`--scene ${scene} --samples 4`, 29);
      await menu('Colour map').selectOption('test');
      await menu('Colour map').selectOption('');
      sh(`grep -v '^--color' "$ROOT/data/${scene}.options" >plain.options`);
      await assertShows('@plain.options --samples 4', 29);
    }
    await follow('scene=water&time=0&samples=4');
    await pick('teapot');
    await assertShows(
      '--scene water --samples 4 --shape teapot --rotate 0,0,0 --env-coords sphere',
    );
  },
);

everywhere(
  'leads through the steps, with a sentence and lines of the shader for each',
  async () => {
    await follow('shape=plane&height=hammered&samples=4');
    await tab('Shader');
    sh(`embm-tex convert "$ROOT/data/hammered.raw" --bits 8 -o step-heights.png
      embm-tex normal "$ROOT/data/hammered.raw" -o step-normals.png`);
    const sentences = new Set();
    for (const [step, options, line] of [
      ['Heights', '--view color --color step-heights.png', 'uniform sampler2D normalMap'],
      ['Normals', '--view color --color step-normals.png', 'vec3 bump ='],
      ['Bumped normal', '--view normal', 'vec3 N ='],
      ['Reflection', '--material mirror', 'vec3 R ='],
      ['Result', '', 'vec3 lit ='],
    ]) {
      await pick(step);
      await assertShows(`--shape plane --height hammered --samples 4 ${options}`, 29);
      assert.ok((await textOf('.marked')).includes(line), step);
      sentences.add(await textOf('#step-text'));
    }
    assert.equal(sentences.size, 5);
    await tab('Scene');
    await pick('dudv');
    await pick('No shift');
    await assertShows('--shape plane --height none --samples 4 --technique dudv --material mirror');
  },
);

inChromium('comes back from a lost context, and from a worker that broke', async () => {
  await open('shape=cube&samples=1');
  sh('cp "$ROOT/data/tiles.raw" .');
  await choose('tiles.raw');
  await shown('before.png');
  for (const fault of [
    `this.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext(); return new ImageData(1, 1)`,
    `throw new RangeError('out of memory')`,
  ]) {
    const replaced = page.waitForEvent('worker');
    await page
      .workers()
      .at(-1)
      ?.evaluate(`OffscreenCanvas.prototype.transferToImageBitmap = function () { ${fault}; }, 0`);
    await pick('cube');
    await replaced;
    await assertSame('before.png');
    assert.match(await textOf('#errors'), /The drawing broke off/);
    assert.match(await textOf('#driver'), /WebGL 2/);
    assert.deepEqual(await roles(), {'tiles.raw': 'height'});
  }
});

inChromium('fits a phone, turns and zooms with fingers, and scrolls from a slider', async () => {
  const phone = {viewport: {width: 320, height: 640}, hasTouch: true, isMobile: true};
  await open('samples=1&scroll=1,0&time=0', phone);
  for (const name of ['Maps', 'Shader', 'Kit & check', 'Scene']) {
    await tab(name);
    assert.equal(await page.$eval('#panels', (panels) => panels.scrollWidth), 320, name);
  }
  assert.equal(await page.$eval('nav', (steps) => steps.scrollWidth), 320);
  /** @param {import('playwright-core').Locator} locator */
  const boxOf = async (locator) => (await locator.boundingBox()) ?? assert.fail('not on show');
  const [hint, tools] = [await boxOf(page.locator('#hint')), await boxOf(page.locator('#tools'))];
  assert.ok(hint.x + hint.width <= tools.x || hint.y + hint.height <= tools.y);
  assert.match(await page.innerText('#tools'), /Play\s+Spin\s+Reset/);

  const session = await page.context().newCDPSession(page);
  /** @param {number[][][]} moments the place of each finger, at each moment */
  async function swipe(...moments) {
    for (const [i, places] of [...moments, []].entries())
      await session.send('Input.dispatchTouchEvent', {
        type: i === 0 ? 'touchStart' : places.length ? 'touchMove' : 'touchEnd',
        touchPoints: places.map(([x, y], id) => ({x, y, id})),
      });
  }
  const {height} = await boxOf(page.locator('#picture'));
  const row = (/** @type {number[]} */ ...places) => places.map((x) => [x, height / 2]);
  await swipe(row(160), row(160 + 0.2 * height));
  await swipe(row(120, 200), row(80, 240));
  const {rotate, distance} = await linked();
  assert.ok(Math.abs(+rotate.split(',')[1] - 30) < 2, rotate);
  assert.equal(distance, '1.5');

  const slider = page.getByRole('slider', {name: 'Depth'});
  await slider.scrollIntoViewIfNeeded();
  let {x, y} = await boxOf(slider);
  await swipe(...[20, 40, 60, 80].map((dx) => [[x + dx, y + 19]]));
  const {depth} = await linked();
  assert.ok(Math.abs(+depth - 0.05) > 0.001, depth);
  await swipe(...[0, 20, 40, 60].map((dy) => [[x + 10, y + 19 - dy]]));
  while ((await boxOf(slider)).y === y)
    await page.evaluate(() => new Promise(requestAnimationFrame));
  assert.equal((await linked()).depth, depth);
});

inChromium('works from a static host, and asks it for nothing else', async () => {
  await open('samples=1');
  /** @type {(string | undefined)[]} */ const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(200, {'Content-Type': 'text/html'}).end(readFileSync(pageFile));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    const {port} = /** @type {import('node:net').AddressInfo} */ (server.address());
    await page.goto(`http://127.0.0.1:${port}/embm.html#shape=cube&samples=4`);
    await assertShows('--shape cube --samples 4');
    assert.deepEqual(asked, ['/embm.html']);
  } finally {
    server.close().closeAllConnections();
  }
});

inChromium('draws with the CPU where there is no WebGL', async () => {
  const plain = await launch([
    '--disable-gpu',
    '--disable-software-rasterizer',
    '--disable-3d-apis',
  ]);
  try {
    await open('', {viewport: VIEWPORT}, plain);
    assert.match(await textOf('#driver'), /CPU/);
    await assertShows('', 36);
    await pick('Normals');
    sh('embm-tex normal "$ROOT/data/studs.raw" -o studs.png');
    await assertShows('--view color --color studs.png', 36);
  } finally {
    await open('samples=1');
    await plain.close();
  }
});
