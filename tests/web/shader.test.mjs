// The shader editor, compared with what `embm render --shaders` draws.
import assert from 'node:assert/strict';
import {readFileSync, writeFileSync} from 'node:fs';
import {scratch, sh} from './browser.mjs';
import {
  assertSame,
  assertShows,
  back,
  click,
  everywhere,
  follow,
  hash,
  inChromium,
  open,
  page,
  pick,
  reload,
  shown,
  tab,
  textOf,
} from './user.mjs';

/** Makes the same edit in the page and in the folder "edited".
 * @param {string} file @param {string} old @param {string} text */
async function edit(file, old, text) {
  const path = scratch(`edited/${file}`);
  const before = readFileSync(path, 'utf8');
  assert.equal(await page.inputValue('#source'), before);
  assert.ok(before.includes(old));
  writeFileSync(path, before.replace(old, text));
  const start = before.indexOf(old);
  await page.focus('#source');
  await page.$eval('textarea', (area, [from, to]) => area.setSelectionRange(from, to), [
    start,
    start + old.length,
  ]);
  await (text ? page.keyboard.insertText(text) : page.keyboard.press('Delete'));
}

const NATIVE = '--samples 4 --renderer es --shaders edited';

everywhere('follows the typing, shows an error at its line, and keeps the edit', async () => {
  sh('rm -rf edited; cp -r "$ROOT/shaders/glsl330" edited');
  await open('samples=4');
  await tab('Shader');
  await shown('original.png');
  await edit('embm.frag', 'lit + specular * room', 'room.bgr /* </textarea><img src=x> é */');
  await assertShows(NATIVE, 28);
  await shown('edited.png');
  const link = await hash();

  await edit('embm.frag', 'vec3 R =', 'vec3 R = nothing +');
  await assertSame('edited.png');
  assert.match(await textOf('[data-error]'), /vec3 R = nothing/);
  assert.match(await textOf('#shader-status'), /^embm\.frag, line \d+: .*nothing/);
  await edit('embm.frag', ' nothing +', '');
  await reload();
  await tab('Shader');
  await assertSame('edited.png');
  await click('Back to the original');
  await assertSame('original.png');
  await back();
  await assertSame('edited.png');

  await open(link);
  await click('Read it');
  await page.waitForFunction(() => document.querySelector('canvas')?.width !== 320);
  await assertSame('original.png');
  assert.match(await page.inputValue('#source'), /<img src=x> é/);
  assert.equal(await page.locator('img[src=x]').count(), 0);
  await click('Run it');
  await assertSame('edited.png');
  await follow(link);
  await assertSame('original.png');
});

inChromium('edits the vertex shader and the du/dv shader, and copies them', async () => {
  sh('rm -rf edited; cp -r "$ROOT/shaders/glsl330" edited');
  await follow('samples=4&technique=dudv');
  await tab('Shader');
  await edit('dudv.frag', 'lit + specular * room', 'room');
  await pick('Vertex');
  await edit('embm.vert', 'Projection * vertex', 'Projection * (vertex * vec4(1.4, 0.6, 1, 1))');
  await assertShows(`${NATIVE} --technique dudv`, 28);
  await click('Copy the shader');
  await page.getByText('The shader is on the clipboard').waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(copied, readFileSync(scratch('edited/embm.vert'), 'utf8'));
});
