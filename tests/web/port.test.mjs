// Kits, the check and the catalogue of mistakes.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {scratch, sh} from './browser.mjs';
import {
  assertShows,
  back,
  click,
  difference,
  downloaded,
  drop,
  everywhere,
  follow,
  inChromium,
  linked,
  menu,
  open,
  page,
  pick,
  pictures,
  reload,
  shown,
  SIZE,
  tab,
  textOf,
} from './user.mjs';

/** Returns the kit's folder. @param {string} button */
async function kitDownload(button) {
  await tab('Kit & check');
  const name = await downloaded(button, 'kit.zip');
  sh('unzip -qo kit.zip');
  return name.replace('.zip', '');
}

/** Waits for a check's report, and closes it. */
async function report() {
  await page.locator('#findings[open]').waitFor();
  const text = await page.innerText('#findings');
  await click('Close');
  return text;
}

/** @param {string} name */
async function checked(name) {
  await page.setInputFiles('#screenshot-file', scratch(name));
  return report();
}

everywhere('checks against the kit that was downloaded, whatever happens after', async () => {
  await open('samples=1');
  const kit = await kitDownload('Download the test kit');
  sh(`embm kit native-kit
      for kit in ${kit} native-kit; do (cd $kit && find . -type f | sort) >$kit.list; done
      cmp ${kit}.list native-kit.list
      cmp ${kit}/data/studs.raw "$ROOT/data/studs.raw"`);
  assert.ok(difference(`${kit}/expected.png`, 'native-kit/expected.png').psnr > 34);
  await tab('Scene');
  await pick('gold');
  assert.match(await checked(`${kit}/expected.png`), /picture matches[^]*with the test kit/);

  const own = await kitDownload("Download this scene's kit");
  await page.press('#picture', 'ArrowLeft');
  await page.press('#picture', 'm');
  await reload();
  assert.match(await checked(`${own}/expected.png`), /picture matches[^]*with embm-kit-sphere/);
});

inChromium("passes each built-in scene's kit, while its clock runs and after a turn", async () => {
  const scenes = await page.locator('.scene .chips label').allTextContents();
  assert.equal(scenes.length, 5);
  for (const scene of scenes.slice(1)) {
    await tab('Scene');
    await pick(scene);
    await pictures(2);
    const kit = await kitDownload("Download this scene's kit");
    await page.press('#picture', 'ArrowLeft');
    assert.match(await checked(`${kit}/expected.png`), /The picture matches/, scene);
    sh(`embm check ${kit}/expected.png ${kit}`);
  }
});

inChromium('checks against a kit that was opened, and asks for the next picture', async () => {
  const render = 'embm render @ported/scene.options --renderer core --shaders ported/glsl330';
  sh(`embm kit ported --shape torus --height hammered --rotate 30,20,0 --size ${SIZE}
      sed -i 's/vec3 bump = \\(.*\\)\\.xyz/vec3 bump = \\1.yxz/' ported/glsl330/embm.frag
      ${render} -o exchanged.png`);
  await open('samples=1');
  await drop('ported');
  await page.getByText('scene.options').waitFor();
  await pick('cube');
  await tab('Kit & check');
  const {next} = JSON.parse(sh('embm check exchanged.png ported --json || [ $? = 1 ]'));
  assert.ok((await checked('exchanged.png')).includes(next.glsl));

  const line = await page.textContent('#next-line');
  sh(`sed -i '$s|^|${line}|' ported/glsl330/embm.frag; ${render} -o step.png`);
  const native = sh(`embm check step.png ported --view ${next.view} --json || [ $? = 1 ]`);
  await page.evaluate(
    async (bytes) => {
      const picture = new Blob([new Uint8Array(bytes)], {type: 'image/png'});
      await navigator.clipboard.write([new ClipboardItem({'image/png': picture})]);
    },
    [...readFileSync(scratch('step.png'))],
  );
  await page.keyboard.press('Control+v');
  const text = await report();
  assert.ok(text.includes(`The ${next.view} view differs`), text);
  assert.ok(text.includes(JSON.parse(native).details[0].name), text);
});

inChromium('lets a second check replace the first, and lets one be cancelled', async () => {
  sh(`convert -size 64x64 pattern:checkerboard first.png
      embm render --renderer cpu --shape torus --size ${SIZE} --samples 1 -o right.png`);
  await open('shape=torus&samples=1');
  await tab('Kit & check');
  await click('the scene on show');
  await textOf('#kit-name');
  async function slowCheck() {
    const started = page.waitForEvent('worker');
    await page.setInputFiles('#screenshot-file', scratch('first.png'));
    const worker = await started;
    return {ended: new Promise((closed) => worker.once('close', closed))};
  }
  // The workers of checks never get their first call, so the first check cannot finish early.
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    let lost = 2;
    Worker.prototype.postMessage = function (/** @type {{name: string}} */ message) {
      if (message.name !== 'start' || lost-- <= 0) post.call(this, message);
    };
  });
  const cancelled = await slowCheck();
  await click('Cancel');
  await cancelled.ended;
  const replaced = await slowCheck();
  assert.match(await checked('right.png'), /matches[^]*right\.png, compared with embm-kit-torus/);
  await replaced.ended;
  assert.equal(await page.locator('dialog[open], #errors .message').count(), 0);
});

inChromium(
  'shows each mistake in a scene where it shows, with its symptom and remedy',
  async () => {
    await follow('scene=water&time=0&samples=1');
    await tab('Kit & check');
    const names = (await menu('Mistake').locator('option').allTextContents()).slice(1);
    assert.ok(names.length > 30);
    for (const name of names) {
      await menu('Mistake').selectOption(name);
      assert.equal(await textOf('#problems span'), `Drawn with the mistake ${name}`);
      assert.equal(await page.locator('#mistake-text p').count(), 2);
      const words = Object.entries(await linked()).map(([name, value]) => `--${name}=${value}`);
      const scene = words.filter((word) => !word.startsWith('--mistake')).join(' ');
      sh(`embm render --renderer cpu --size ${SIZE} ${scene} -o correct.png`);
      assert.ok(difference(await shown(), 'correct.png').psnr < 36, name);
      if (name === 'turn-order') await assertShows(words.join(' '));
      await back();
    }
    assert.equal((await linked()).scene, 'water');
  },
);
