// Drives the page in Chromium as a user would, and compares what comes out with the native programs.
import assert from 'node:assert/strict';
import {once} from 'node:events';
import {createServer} from 'node:http';
import {readFileSync, statSync, writeFileSync} from 'node:fs';
import {after, afterEach, before, describe, it} from 'node:test';
import {lack, launch, pageFile, rest, scratch, sh} from './browser.mjs';
import {
  assertShows,
  browser,
  browserStart,
  difference,
  downloaded,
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
  SIZE,
  tab,
  troubles,
  type,
  VIEWPORT,
} from './user.mjs';

describe('the page', {skip: lack, timeout: 900_000}, () => {
  before(async () => {
    // The hills rise by less than one step of 8 bits a texel, so lost precision shows as terraces.
    sh(`convert -size 128x128 xc: -fx '0.5+0.02*sin(2*pi*i/128)*cos(4*pi*j/128)' -colorspace Gray \\
          -define png:bit-depth=16 -depth 16 hills.png
        cp "$ROOT/data/tiles.raw" tiles.raw
        embm-tex convert tiles.raw --bits 8 -o tiles.tga
        convert tiles.tga -quality 95 tiles.jpg
        embm-tex normal tiles.raw -o bumps.png
        convert -size 64x64 gradient:orange-navy -depth 8 paint.png
        mkdir sky
        embm-tex cube "$ROOT/data/room_px.raw" --size 64 --layout faces -o sky/hall.png
        embm-tex cube sky/hall_px.png --layout cross -o cross.png
        embm-tex cube sky/hall_px.png --layout equirect -o panorama.png
        embm-tex cube sky/hall_px.png --layout equirect -o panorama.hdr
        embm-tex cube sky/hall_px.png -o cube.dds
        embm kit model --shape torus --height tiles --color paint.png --env cube.dds --size 64x64`);
    await browserStart();
  });
  after(() => browser?.close());
  afterEach(() => assert.deepEqual(troubles.splice(0), []));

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
    const session = await page.context().newCDPSession(page),
      start = Date.now() / 1000;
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

  it('has a labelled control for each option of the scene, and they change the picture', async () => {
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

  it('takes heights at full precision, and downloads the maps that embm-tex makes', async () => {
    await open('shape=plane&material=mirror&depth=0.5');
    const chooser = page.waitForEvent('filechooser');
    await page.getByRole('button', {name: 'Open files'}).click();
    await (await chooser).setFiles(scratch('hills.png'));
    assert.deepEqual(await roles(), {'hills.png': 'height'});
    await assertShows('--shape plane --material mirror --depth 0.5 hills.png');

    await tab('Maps');
    for (const [format, bits, green] of [
      ['PNG', 8, 'up'],
      ['PNG', 16, 'down'],
      ['DDS', 8, 'down'],
      ['DDS', 16, 'up'],
    ]) {
      const extension = `${format}`.toLowerCase();
      await pick(`${format}`);
      await pick(`${bits} bits`);
      await page.getByRole('radio', {name: `${green},`}).check();
      assert.equal(
        await downloaded('Download the normal map', `got.${extension}`),
        `hills-normal.${extension}`,
      );
      sh(
        `embm-tex normal hills.png --depth 0.5 --bits ${bits} --normal-y ${green} -o want.${extension}`,
      );
      assertWithinOneStep(extension, +bits);
    }
    await pick('8 bits');
    await downloaded('Download the du/dv map', 'got.dds');
    sh('embm-tex dudv hills.png --depth 0.5 -o want.dds');
    assertWithinOneStep('dds', 8);

    await drop('bumps.png');
    await rest(page);
    await follow('normal=bumps.png&normal-y=down');
    await downloaded('Download the du/dv map', 'got.dds');
    sh('convert bumps.png -channel G -negate flipped.png; embm-tex dudv flipped.png -o want.dds');
    assert.ok(difference('got.dds', 'want.dds').psnr > 40);

    await follow('height=pebbles');
    await pick('PNG');
    await pick('16 bits');
    await downloaded('Download the normal map', 'got.png');
    sh('embm-tex normal "$ROOT/data/pebbles.raw" --bits 16 -o want.png');
    assertWithinOneStep('png', 16);
  });

  /** Compares got.* with want.*: ImageMagick's decoding of a PNG file, or all of a DDS file.
   * @param {string} extension @param {number} bits */
  function assertWithinOneStep(extension, bits) {
    const [got, want] = ['got', 'want'].map((name) => {
      if (extension === 'png') sh(`convert ${name}.png -endian LSB rgb:${name}.samples`);
      const bytes = Uint8Array.from(
        readFileSync(scratch(`${name}.${extension === 'png' ? 'samples' : 'dds'}`)),
      );
      return bits === 16 ? new Uint16Array(bytes.buffer) : bytes;
    });
    assert.equal(got.length, want.length);
    assert.ok(
      got.every((sample, i) => Math.abs(sample - want[i]) <= 1),
      `${extension}, ${bits} bits`,
    );
  }

  it('says what it took each dropped file for, and lets the user change that', async () => {
    await open('samples=4');
    for (const [name, role] of [
      ['tiles.raw', 'height'],
      ['tiles.tga', 'height'],
      ['tiles.jpg', 'height'],
      ['bumps.png', 'normal'],
      ['paint.png', 'color'],
      ['cross.png', 'env'],
      ['panorama.png', 'env'],
      ['panorama.hdr', 'env'],
      ['cube.dds', 'env'],
    ]) {
      await follow('samples=4');
      await drop(name);
      assert.equal((await roles())[name], role);
      await assertShows(`--samples 4 --${role} ${name}`, 30);
    }
    await page.getByRole('combobox', {name: 'tiles.tga'}).selectOption('Colour map');
    await assertShows('--samples 4 --env cube.dds --color tiles.tga');
  });

  it('takes six faces, a folder, an OBJ or a glTF with its textures, and a kit', async () => {
    await open();
    await drop(...['px', 'nx', 'py', 'ny', 'pz', 'nz'].map((face) => `sky/hall_${face}.png`));
    assert.deepEqual(Object.values(await roles()), ['env']);
    assert.match((await page.textContent('#files')) ?? '', /with 5 more files/);
    await assertShows('--env sky');

    for (const mesh of ['mesh.obj', 'mesh.gltf']) {
      await drop(
        ...[mesh, 'mesh.mtl', 'mesh.bin', 'normal.png', 'color.png', 'view_uv.png'].map(
          (name) => `model/${name}`,
        ),
      );
      const taken = await roles();
      assert.deepEqual([taken[mesh], taken['view_uv.png']], ['mesh', '']);
      await assertShows(`--env sky model/${mesh}`);
    }
    sh('gltfpack -cc -i model/mesh.gltf -o packed.glb');
    await drop('packed.glb');
    await assertShows('--env sky packed.glb');
    await drop('model');
    await assertShows('@model/scene.options', 30);
  });

  it('refuses a bad file with the line of the command line, and keeps names as text', async () => {
    const name = `-<img src=x onerror=alert(1)> "é" &amp;.png`;
    await open('shape=plane');
    writeFileSync(scratch(name), readFileSync(scratch('hills.png')));
    await drop(name);
    assert.deepEqual(await roles(), {[name]: 'height'});
    await shown('before.png');

    // The second has the name of the good file, and the third comes with a good file.
    writeFileSync(scratch('cut.png'), readFileSync(scratch('hills.png')).subarray(0, 900));
    writeFileSync(scratch(name), 'no picture at all, but only some words');
    writeFileSync(scratch('z.obj'), 'v 0 0 0\nf 1 2 3\n');
    for (const names of [['cut.png'], [name], ['paint.png', 'z.obj']]) {
      const path = names.at(-1)?.replace(/^-/, './-');
      const line = sh(`embm render -o none.png '${path}' 2>&1 | sed -n 's/^embm: //p'`).trim();
      await drop(...names);
      assert.deepEqual(await roles(), {[name]: 'height'});
      assert.equal(await page.textContent('#errors span'), line);
      assert.equal(difference(await shown(), 'before.png').max, 0);
    }
    assert.equal(await page.locator('img[src=x]').count(), 0);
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

  it('downloads a screenshot and a kit', async () => {
    await follow('shape=teapot&material=copper');
    await downloaded('Download a screenshot', 'screenshot.png');
    assert.ok(difference(await shown(), 'screenshot.png').max <= 1);
    await tab('Kit & check');
    await downloaded('Download the kit', 'kit.zip');
    sh(`unzip -q kit.zip
        embm kit native-kit --shape teapot --material copper --size ${SIZE}
        for kit in embm-kit native-kit; do (cd $kit && find . -type f -printf '%p\\n' | sort) >$kit.list; done
        cmp embm-kit.list native-kit.list
        cmp embm-kit/data/studs.raw "$ROOT/data/studs.raw"
        embm check embm-kit/expected.png embm-kit`);
    assert.ok(difference('embm-kit/expected.png', 'native-kit/expected.png').psnr > 36);
  });

  it("checks a port's screenshot, dropped or pasted, and goes on answering meanwhile", async () => {
    const scene = `--shape torus --height hammered --rotate 30,20,0 --size ${SIZE} --samples 1 --renderer cpu`;
    sh(
      `embm render ${scene} --mistake normal-y-flipped -o wrong.png; embm render ${scene} -o right.png`,
    );
    await follow('shape=torus&height=hammered&rotate=30,20,0');
    await drop('wrong.png');
    await page.getByRole('heading', {name: 'The picture differs'}).waitFor();
    assert.match((await page.textContent('#report')) ?? '', /normal-y-flipped/);
    assert.ok(
      (await page.$eval('img', async (sheet) => (await sheet.decode(), sheet.naturalWidth))) >=
        3 * 320,
    );
    await page.keyboard.press('Escape');

    await page.evaluate(
      async (bytes) => {
        const picture = new Blob([new Uint8Array(bytes)], {type: 'image/png'});
        await navigator.clipboard.write([new ClipboardItem({'image/png': picture})]);
      },
      [...readFileSync(scratch('right.png'))],
    );
    await page.keyboard.press('Control+v');
    await page.getByRole('heading', {name: 'The picture matches'}).waitFor();
    await page.keyboard.press('Escape');
  });

  it('shows long work, keeps drawing during it, and lets it be cancelled', async () => {
    await open('shape=torus&samples=1');
    sh('convert -size 4096x3072 pattern:checkerboard -depth 8 -quality 10 large.png');
    await page.keyboard.press('Space');
    await page.setInputFiles('#screenshot-file', scratch('large.png'));
    await page.getByRole('button', {name: 'Cancel'}).waitFor();
    await pictures(2);
    await page.getByRole('button', {name: 'Cancel'}).click();
    await page.locator('#progress').waitFor({state: 'hidden'});
    assert.equal(await page.locator('dialog[open], #errors p').count(), 0);
    while (page.workers().length > 1)
      await new Promise((closed) => page.workers()[1].once('close', closed));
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
