// Files into the page and out of it, compared with what the native programs read and write.
import assert from 'node:assert/strict';
import {readFileSync, writeFileSync} from 'node:fs';
import {before, it} from 'node:test';
import {rest, scratch, sh} from './browser.mjs';
import {
  assertShows,
  difference,
  downloaded,
  drop,
  follow,
  open,
  page,
  pick,
  pictures,
  roles,
  shown,
  SIZE,
  suite,
  tab,
} from './user.mjs';

suite('the page, with files', () => {
  before(() => {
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
        `embm-tex normal hills.png --depth 0.5 --bits ${bits} --normal-y ${green} \\
            -o want.${extension}`,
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
    sh('cp -r "$ROOT/tests/stored/kit-reflect" version-1');
    await drop('version-1');
    await assertShows(`@version-1/scene.options --size ${SIZE}`, 30);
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

  it('downloads a screenshot and a kit', async () => {
    await follow('shape=teapot&material=copper');
    await downloaded('Download a screenshot', 'screenshot.png');
    assert.ok(difference(await shown(), 'screenshot.png').max <= 1);
    await tab('Kit & check');
    await downloaded('Download the kit', 'kit.zip');
    sh(`unzip -q kit.zip
        embm kit native-kit --shape teapot --material copper --size ${SIZE}
        for kit in embm-kit native-kit; do (cd $kit && find . -type f | sort) >$kit.list; done
        cmp embm-kit.list native-kit.list
        cmp embm-kit/data/studs.raw "$ROOT/data/studs.raw"
        embm check embm-kit/expected.png embm-kit`);
    assert.ok(difference('embm-kit/expected.png', 'native-kit/expected.png').psnr > 36);
  });

  it("checks a port's screenshot, dropped or pasted, and goes on answering meanwhile", async () => {
    const render = `embm render --size ${SIZE} --samples 1 --renderer cpu`;
    const scene = '--shape torus --height hammered --rotate 30,20,0';
    sh(
      `${render} ${scene} --mistake normal-y-flipped -o wrong.png
        ${render} ${scene} -o right.png`,
    );
    await follow('shape=torus&height=hammered&rotate=30,20,0');
    await tab('Kit & check');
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
});
