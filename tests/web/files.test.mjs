// Files into the page and out of it, compared with what the native programs read and write.
import assert from 'node:assert/strict';
import {readFileSync, writeFileSync} from 'node:fs';
import {scratch, sh} from './browser.mjs';
import {
  assertSame,
  assertShows,
  choose,
  click,
  downloaded,
  drop,
  everywhere,
  follow,
  inChromium,
  menu,
  open,
  page,
  pick,
  reload,
  roles,
  shown,
  tab,
  textOf,
} from './user.mjs';

// The hills rise by less than one step of 8 bits a texel, so lost precision shows as terraces.
sh(`convert -size 128x128 xc: -fx '0.5+0.02*sin(2*pi*i/128)*cos(4*pi*j/128)' -colorspace Gray \\
      -define png:bit-depth=16 -depth 16 hills.png
    mkdir hall lake rock brick painted
    embm-tex convert "$ROOT/data/tiles.raw" --bits 8 -o brick/height.png
    embm-tex convert "$ROOT/data/pebbles.raw" --bits 8 -o rock/height.png
    embm-tex normal brick/height.png -o bumps.png
    embm-tex dudv rock/height.png -o shifts.dds
    convert -size 64x64 gradient:orange-navy -depth 8 paint.png
    embm-tex cube "$ROOT/data/room_px.raw" --size 64 --layout faces -o hall/sky.png
    embm-tex cube "$ROOT/data/lake_px.raw" --size 64 --layout faces -o lake/sky.png
    embm-tex cube hall --layout equirect -o panorama.hdr
    embm kit model --shape torus --height tiles --color paint.png --env hall --size 64x64
    grep -v '^mtllib\\|^usemtl' model/mesh.obj >bare.obj
    cp model/mesh.obj paint.png painted
    sed '/bump\\|norm/Id; s/color\\.png/paint.png/' model/mesh.mtl >painted/mesh.mtl`);

/** @param {string} folder */
const faces = (folder) => ['px', 'nx', 'py', 'ny', 'pz', 'nz'].map((f) => `${folder}/sky_${f}.png`);

/** @param {string} options */
const assertDraws = (options) => assertShows(`--samples 4 ${options}`, 29);

/** Downloads a map, and compares it with what a command writes to "-o NAME".
 * @param {string} map @param {string} command */
async function assertDownloads(map, command, extension = 'png') {
  const name = await downloaded(`Download the ${map} map`, `got.${extension}`);
  sh(`${command} -o want.${extension}`);
  const [got, want] = ['got', 'want'].map((name) => `${name}.${extension}`);
  assert.equal(sh(`embm-tex info ${got}`).replace('got', 'want'), sh(`embm-tex info ${want}`));
  const {max} = JSON.parse(sh(`embm-tex diff ${got} ${want} --json || [ $? = 1 ]`));
  assert.ok(max <= (command.includes('--bits 16') ? 0.004 : 1), `${command}: ${max} of 255`);
  return name;
}

everywhere(
  'takes heights at full precision, and downloads the maps that embm-tex makes',
  async () => {
    await open('shape=plane&material=mirror&depth=0.5&samples=4');
    await choose('hills.png');
    assert.deepEqual(await roles(), {'hills.png': 'height'});
    await assertDraws('--shape plane --material mirror --depth 0.5 hills.png');

    await tab('Maps');
    assert.equal(await textOf('#source-name'), 'From the heights hills.png');
    const names = new Set();
    for (const variant of ['png 8 up', 'png 16 down', 'dds 8 down', 'dds 16 up']) {
      const [format, bits, green] = variant.split(' ');
      await menu('Format').selectOption(format);
      await menu('Precision').selectOption(bits);
      await menu('Green').selectOption(green);
      const command = `embm-tex normal hills.png --depth 0.5 --bits ${bits} --normal-y ${green}`;
      names.add((await assertDownloads('normal', command, format)).slice(0, -4));
    }
    assert.equal(names.size, 4);
    await assertDownloads('du/dv', 'embm-tex dudv hills.png --depth 0.5 --bits 16', 'dds');
    assert.deepEqual(await page.locator('figcaption').allTextContents(), [
      'Heights',
      'Normal map',
      'Sky',
    ]);
  },
);

inChromium(
  "downloads the normal map that is drawn: a file's by its role, or a model's",
  async () => {
    await open('samples=1');
    await choose('paint.png');
    await menu('Role of paint.png').selectOption('normal');
    await tab('Maps');
    await assertDownloads('normal', 'embm-tex convert paint.png');
    await choose('bumps.png');
    await pick('down');
    await assertDownloads('normal', 'embm-tex normal bumps.png --normal-y down');
    await pick('up');
    await choose('model/mesh.obj', 'model/mesh.mtl', 'model/normal.png', 'model/color.png');
    assert.equal(await textOf('#source-name'), 'From the first bump map of mesh.obj');
    await assertDownloads('normal', 'embm-tex normal model/normal.png');
  },
);

everywhere('keeps files of one name apart, and their roles over a reload', async () => {
  await open('samples=4');
  await choose('rock/height.png');
  await choose('brick/height.png');
  assert.deepEqual(await roles(), {'height.png': 'not drawn', 'height.png (2)': 'height'});
  await assertDraws('brick/height.png');
  await choose(...faces('hall'));
  await choose(...faces('lake').slice(0, 5));
  assert.match(await textOf('#errors'), /nz is missing/);
  await assertDraws('brick/height.png --env hall');
  await choose(faces('lake')[5]);
  await menu('Role of height.png').selectOption('color');
  await assertDraws('--height brick/height.png --color rock/height.png --env lake');
  await shown('before.png');

  await reload();
  assert.match(await textOf('#problems'), /height\.png.*sky_\w+\.png/);
  await choose('rock/height.png');
  await choose('brick/height.png', ...faces('lake'));
  await assertSame('before.png');
  await click('Remove height.png (2)');
  assert.equal(Object.keys(await roles()).length, 2);
  await assertDraws('--color rock/height.png --env lake');
});

inChromium('gives each model its own maps, and lends it bumps if it has none', async () => {
  const painted = ['painted/mesh.obj', 'painted/mesh.mtl', 'painted/paint.png'];
  await open('samples=4');
  await choose(...painted, 'rock/height.png');
  await assertDraws('painted/mesh.obj rock/height.png');
  await choose('model/mesh.gltf');
  assert.match(await textOf('#errors'), /mesh\.gltf: open mesh\.bin too/);
  await choose('model/mesh.bin', 'model/normal.png', 'model/color.png', 'model/view_uv.png');
  assert.equal((await roles())['view_uv.png'], 'not drawn');
  await assertDraws('model/mesh.gltf');
  await choose('bare.obj', 'model/view_uv.png');
  await assertDraws('bare.obj --color model/view_uv.png');
  sh('gltfpack -cc -i model/mesh.gltf -o packed.glb');
  await choose('packed.glb');
  await assertDraws('packed.glb');
});

inChromium('opens the rest of a folder, names its stray files, and offers a choice', async () => {
  sh(`mkdir set; cp rock/height.png set/Stone_AO.png; cp brick/height.png set/Stone_Height.png
      cp panorama.hdr set; convert paint.png set/scan.tif; convert paint.png set/layers.psd
      printf 'Kaydara FBX Binary' >set/old.fbx; head -c 4096 /dev/zero >set/._Stone.raw
      printf 'PK\\3\\4 and the rest of an archive' >set/all.zip; head -c 90 paint.png >set/cut.png`);
  await open('samples=4');
  await drop('set');
  const listed = await roles();
  await assertDraws('set/Stone_AO.png panorama.hdr');
  assert.match(listed['old.fbx'], /export the model as OBJ/);
  assert.match(listed['scan.tif'], /save a picture as PNG/);
  assert.match(listed['layers.psd'], /save a picture as PNG/);
  assert.match(listed['all.zip'], /unpack/);
  assert.match(listed['._Stone.raw'], /hidden/);
  assert.match(listed['cut.png'], /cut off/);
  assert.doesNotMatch(Object.values(listed).join(), /TIFF|--|install/);
  assert.match(await textOf('#errors'), /old\.fbx/);
  assert.match(await textOf('#errors'), /Stone_Height\.png: not drawn, since Stone_AO\.png/);
  await page.getByRole('checkbox', {name: 'Stone_Height.png'}).click();
  await assertDraws('set/Stone_Height.png panorama.hdr');
});

inChromium('says which bumps are drawn, and unseats no file on the way to a role', async () => {
  await open('samples=4');
  await choose('shifts.dds');
  await choose('rock/height.png');
  assert.match((await roles())['height.png'], /^not drawn: the bumps come from the “du\/dv map”/);
  await assertDraws('shifts.dds');
  await click('Remove shifts.dds');
  await choose('paint.png');
  await shown('before.png');
  await menu('Role of paint.png').focus();
  for (const way of ['Up', 'Up', 'Down', 'Down', 'Down', 'Down', 'Down', 'Up', 'Up', 'Up']) {
    await page.keyboard.press(`Arrow${way}`);
    await roles();
  }
  assert.deepEqual(await roles(), {'height.png': 'height', 'paint.png': 'color'});
  await assertSame('before.png');
});

everywhere('lets the browser decode WebP, and keeps names as text', async () => {
  const name = `-<img src=x onerror=alert(1)> "é" &amp;.jpg`;
  sh('embm-tex convert bumps.png -o bumps.webp');
  writeFileSync(scratch(name), readFileSync(scratch('bumps.webp')));
  await open('samples=4');
  await choose(name);
  assert.deepEqual(await roles(), {[name]: 'normal'});
  assert.equal(await page.locator('img[src=x]').count(), 0);
  await tab('Maps');
  await assertDownloads('normal', 'embm-tex convert bumps.png');
});

inChromium('opens the kits of this release and of release 1', async () => {
  sh('cp -r "$ROOT/tests/stored/kit-reflect" version-1');
  await follow('samples=1');
  for (const kit of ['version-1', 'model']) {
    await drop(kit);
    await assertShows(`@${kit}/scene.options`, 26);
  }
});
