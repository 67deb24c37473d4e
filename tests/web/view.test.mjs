// The page's picture and controls, compared with what `embm render` draws.
import assert from 'node:assert/strict';
import {once} from 'node:events';
import {readFileSync, statSync, writeFileSync} from 'node:fs';
import {createServer} from 'node:http';
import {it} from 'node:test';
import {launch, pageFile, rest, scratch, sh} from './browser.mjs';
import {
  assertShows,
  difference,
  drop,
  follow,
  linked,
  open,
  page,
  pick,
  pictures,
  picturesSoon,
  roles,
  shown,
  suite,
  tab,
  type,
  VIEWPORT,
} from './user.mjs';

suite('the page', () => {
  it('is one small file, shows the demo, passes the check and sleeps', async () => {
    assert.ok(statSync(pageFile).size <= 4_000_000);
    await open();
    assert.match((await page.textContent('#driver')) ?? '', /WebGL 2/);
    await assertShows('');
    assert.match(
      sh(`embm check shown.png --shape sphere --samples 16 --json`),
      /"verdict": "match"/,
    );
    assert.equal(await picturesSoon(), 0);
  });

  it('turns with the mouse and the keys, and a link shows the same view', async () => {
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
    await shown('before.png');
    const options = await linked();
    assert.equal(options.distance, '3.24');
    assert.equal(Math.abs(+options['env-yaw']), 10);
    assert.equal(options.material, 'mirror');
    assert.ok(parseFloat(options.rotate) > 4);
    await page.waitForURL(/material=mirror/);

    await open(new URL(page.url()).hash.slice(1));
    assert.ok(difference(await shown(), 'before.png').psnr > 45);
    await assertShows(
      Object.entries(options)
        .map(([name, value]) => `--${name}=${value}`)
        .join(' '),
      30,
    );
    await page.keyboard.press('Home');
    assert.deepEqual(await linked(), {material: 'mirror'});
  });

  it('spins until it is stopped', async () => {
    await page.getByRole('button', {name: 'Spin'}).click();
    await pictures(4);
    await page.getByRole('button', {name: 'Spin', pressed: true}).click();
    await rest(page);
    assert.match((await linked()).rotate, /^0,[\d.]+,0$/);
    assert.equal(await picturesSoon(), 0);
  });

  it('spins after a flick, by the times of the events themselves', async () => {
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

  it('has a labelled control for each option, and they change the picture', async () => {
    await follow('');
    const help =
      sh('embm kit --help')
        .match(/^ {2}--[\w-]+/gm)
        ?.map((word) => word.trim().slice(2)) ?? [];
    const controls = await page.$$eval('[data-option]', (places) =>
      places.map((place) => place.dataset.option),
    );
    assert.ok(help.length > 40);
    assert.deepEqual(
      help.filter((name) => !controls.includes(name) && !/^(size|help|version)$/.test(name)),
      [],
    );
    assert.deepEqual(
      await page.$$eval('input:not([hidden]), select', (all) =>
        all
          .filter(
            (control) =>
              !(/** @type {HTMLInputElement} */ (control).labels?.length) &&
              !control.hasAttribute('aria-labelledby'),
          )
          .map((control) => control.outerHTML),
      ),
      [],
    );

    await pick('torus');
    await pick('gold');
    await pick('keep');
    await page.getByRole('combobox', {name: 'Heights'}).selectOption('hammered');
    await type('Tiling', '4x2');
    await rest(page);
    await page.getByRole('slider', {name: 'Tiling'}).fill('6');
    await page.getByRole('slider', {name: 'Depth'}).fill('0.02');
    const options =
      '--shape torus --material gold --terraces keep --height hammered --tiles 6x3 --depth 0.02';
    await assertShows(options);
    await pick('dudv');
    await assertShows(`${options} --technique dudv`);
    await pick('phong');
    await page.getByRole('combobox', {name: 'View', exact: true}).selectOption('lod');
    await assertShows(`${options} --technique phong --view lod`, 28);
    await page.getByRole('combobox', {name: 'View', exact: true}).selectOption('color');
    await page.getByText('All options').click();
    await page.getByRole('combobox', {name: 'wrap', exact: true}).selectOption('border');
    await assertShows(`${options} --view color --wrap border`);

    await type('Depth', 'deep');
    assert.match((await page.textContent('#errors p')) ?? '', /^--depth: 'deep' is not/);
    await rest(page);
    assert.equal(
      await page.getByRole('textbox', {name: 'Depth', exact: true}).inputValue(),
      '0.02',
    );
  });

  it('shows the built-in scenes, runs their clocks, and shows their maps', async () => {
    await pick('water');
    await pictures(3);
    await page.getByRole('button', {name: 'Pause'}).click();
    await rest(page);
    const {time} = await linked();
    assert.ok(+time > 0);
    await assertShows(`--scene water --time ${time}`, 30);
    for (const scene of ['haze', 'glass', 'chrome']) {
      await pick(scene);
      await assertShows(`--scene ${scene}`, 30);
    }
    await tab('Maps');
    assert.deepEqual((await page.locator('figcaption:visible').allTextContents()).sort(), [
      'Colour map',
      'Gloss map',
      'Heights',
      'Normal map',
      'Sky',
    ]);
    await tab('Scene');
    await page.getByRole('combobox', {name: 'Colour map'}).selectOption('');
    await rest(page);
    const options = await linked();
    assert.deepEqual([options.color, options.gloss], [undefined, 'plate-gloss']);
  });

  it('opens a link that names a missing file or a bad value', async () => {
    await follow('shape=cube&height=theirs.png&output=x');
    assert.match(
      (await page.textContent('#notices')) ?? '',
      /theirs\.png: a link does not carry files/,
    );
    await assertShows('--shape cube');
    await open('shape=blob');
    assert.match((await page.textContent('#errors')) ?? '', /'blob' is not one of/);
    await assertShows('');
  });

  it('draws a mistake of the catalogue, and says so', async () => {
    await follow('samples=1');
    await tab('Kit & check');
    await page.getByRole('combobox', {name: 'Mistake'}).selectOption('red-blue-swapped');
    await assertShows('--samples 1 --mistake red-blue-swapped');
    await page.getByText('Drawn with the mistake red-blue-swapped').waitFor();
    await page.getByRole('button', {name: 'Draw it correctly'}).click();
    await assertShows('--samples 1', 30);
  });

  it('shows the shader that is drawing in three dialects, and copies it', async () => {
    for (const [options, file] of [
      ['', 'embm.frag'],
      ['technique=dudv', 'dudv.frag'],
      ['view=normal', 'general.frag'],
    ]) {
      await follow(options);
      await tab('Shader');
      await page.getByText(file, {exact: true}).waitFor();
      for (const [dialect, version] of [
        ['GLSL 1.20', '120'],
        ['3.30', '330'],
        ['ES 3.00', '300 es'],
      ]) {
        await pick(dialect);
        await page.locator('#source', {hasText: `#version ${version}`}).waitFor();
        await page.getByRole('button', {name: 'Copy the shader'}).click();
        writeFileSync(
          scratch('copied.frag'),
          await page.evaluate(() => navigator.clipboard.readText()),
        );
        sh('glslangValidator copied.frag');
        if (version === '120' && file !== 'general.frag')
          sh(`cmp copied.frag "$ROOT/shaders/glsl120/${file}"`);
      }
    }
    await pick('Vertex');
    await page.getByText('general.vert', {exact: true}).waitFor();
  });

  it('comes back from a lost context, and from a worker that broke', async () => {
    await open('shape=cube');
    sh('cp "$ROOT/data/tiles.raw" .');
    await drop('tiles.raw');
    await shown('before.png');
    const redrawn = pictures(1);
    await page.workers()[0].evaluate(`context.getExtension('WEBGL_lose_context').loseContext()`);
    await redrawn;
    await pick('steel');
    await assertShows('--shape cube --height tiles --material steel');
    assert.match((await page.textContent('#driver')) ?? '', /WebGL 2/);

    await page
      .workers()[0]
      .evaluate(`program.run = () => { throw new RangeError('out of memory'); }, 0`);
    await page.getByRole('radio', {name: 'gold'}).click();
    await page.getByText('The work broke off').waitFor();
    await assertShows('--shape cube --height tiles --material steel');
    assert.deepEqual(await roles(), {'tiles.raw': 'height'});
  });

  it('fits a phone, and turns and zooms with fingers', async () => {
    await open('samples=1', {viewport: {width: 360, height: 640}, hasTouch: true, isMobile: true});
    for (const name of ['Scene', 'Maps', 'Shader', 'Kit & check']) {
      await tab(name);
      assert.equal(await page.$eval('#panels', (panels) => panels.scrollWidth), 360, name);
    }
    const session = await page.context().newCDPSession(page);
    /** @param {number[]} from @param {number[]} to the x of each finger */
    async function swipe(from, to) {
      for (const [type, places] of /** @type {const} */ ([
        ['touchStart', from],
        ['touchMove', to],
        ['touchEnd', []],
      ]))
        await session.send('Input.dispatchTouchEvent', {
          type,
          touchPoints: places.map((x, id) => ({x, y: 150, id})),
        });
    }
    await swipe([180], [240]);
    await swipe([140, 220], [100, 260]);
    await rest(page);
    const {rotate, distance} = await linked();
    assert.ok(Math.abs(+rotate.split(',')[1] - 29) < 2, rotate);
    assert.equal(distance, '1.5');
  });

  it('works from a static host, and asks it for nothing else', async () => {
    /** @type {(string | undefined)[]} */ const asked = [];
    const server = createServer((request, response) => {
      asked.push(request.url);
      response.writeHead(200, {'Content-Type': 'text/html'}).end(readFileSync(pageFile));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    try {
      const {port} = /** @type {import('node:net').AddressInfo} */ (server.address());
      await page.goto(`http://127.0.0.1:${port}/embm.html#shape=cube`);
      await page.setViewportSize(VIEWPORT);
      await page.waitForSelector('#picture[width="320"]');
      await assertShows('--shape cube');
      assert.deepEqual(asked, ['/embm.html']);
    } finally {
      server.close().closeAllConnections();
    }
  });

  it('draws with the CPU where there is no WebGL', async () => {
    const plain = await launch([
      '--disable-gpu',
      '--disable-software-rasterizer',
      '--disable-3d-apis',
    ]);
    try {
      await open('', {viewport: VIEWPORT}, plain);
      assert.match((await page.textContent('#driver')) ?? '', /CPU/);
      await assertShows('', 36);
    } finally {
      await plain.close();
    }
  });
});
