// What a user does on the page, and what they get back. The tests share one page at a time.
import assert from 'node:assert/strict';
import {readdirSync, renameSync, statSync, writeFileSync} from 'node:fs';
import {after, it} from 'node:test';
import {setTimeout} from 'node:timers/promises';
import {address, isFirefox, lack, launch, rest, scratch, sh, windowFor} from './browser.mjs';

export const SIZE = '320x240';
export const VIEWPORT = windowFor(320, 240);
const PATIENCE = 1000 * Number(process.env.PATIENCE ?? 120);

assert.equal(lack, undefined);
const browser = await launch();
after(() => browser.close());
sh('mkdir -p downloads');

/** @type {import('./browser.mjs').Page} */ export let page;
/** Exceptions, complaints of the browser, and requests to anywhere. @type {string[]} */
const troubles = [];

/** A test that runs in Firefox too. Any of the `troubles` fails it.
 * @param {string} name @param {() => Promise<void>} steps */
export function everywhere(name, steps) {
  it(name, {timeout: 5 * PATIENCE}, async () => {
    troubles.length = 0;
    await steps();
    assert.deepEqual(troubles, []);
  });
}

/** @type {typeof everywhere} */
export const inChromium = isFirefox ? () => {} : everywhere;

/** Opens a link in a fresh tab.
 * @param {string} [options] @param {import('playwright-core').BrowserContextOptions} [device] */
export async function open(options = '', device = {viewport: VIEWPORT}, inBrowser = browser) {
  await page?.context().close();
  const permissions = isFirefox ? undefined : ['clipboard-read', 'clipboard-write'];
  page = await inBrowser.newPage({...device, permissions});
  page.setDefaultTimeout(PATIENCE);
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('console', (line) => line.type() === 'error' && troubles.push(line.text()));
  page.on(
    'request',
    (request) => /^(blob|data):|embm\.html/.test(request.url()) || troubles.push(request.url()),
  );
  await page.goto(address(options));
  await rest(page);
}

/** Follows a link within the open page, or with null goes back. @param {string | null} options */
export async function follow(options) {
  if (!page) return open(options ?? '');
  await page.evaluate(
    (hash) =>
      new Promise((done) => {
        addEventListener('popstate', () => done(0), {once: true});
        if (hash === null) return history.back();
        history.replaceState(null, '', '#-');
        location.hash = hash;
      }),
    options,
  );
  await rest(page);
}

export const back = () => follow(null);

export async function reload() {
  await rest(page);
  await page.reload();
  await rest(page);
}

/** The address after its "#". */
export async function hash() {
  await rest(page);
  return page.evaluate(() => location.hash.slice(1));
}

export const linked = async () => Object.fromEntries(new URLSearchParams(await hash()));

/** Saves the picture on the screen. @param {string} name */
export async function shown(name = 'shown.png') {
  await rest(page);
  const data = await page.$eval('canvas', (canvas) => canvas.toDataURL());
  writeFileSync(scratch(name), data.split(',')[1], 'base64');
  return name;
}

/** @param {string} a @param {string} b @returns {{psnr: number, max: number}} */
export const difference = (a, b) => JSON.parse(sh(`embm-tex diff ${a} ${b} --json || [ $? = 1 ]`));

/** The screen shows what `embm render` draws with these options.
 * @param {string} options @param {number} least dB */
export async function assertShows(options, least = 30) {
  await shown();
  const size = await page.$eval('canvas', ({width, height}) => `${width}x${height}`);
  sh(`embm render --renderer cpu ${options} --size ${size} -o native.png`);
  const {psnr} = difference('shown.png', 'native.png');
  assert.ok(psnr >= least, `${options}: ${psnr} dB`);
}

/** The screen shows a picture that shown() has saved. @param {string} name */
export async function assertSame(name, when = '') {
  const {max} = difference(await shown(), name);
  assert.equal(max, 0, `${when} ${await hash()}`);
}

/** @param {string} name */
export const click = (name) => page.getByRole('button', {name}).filter({visible: true}).click();
/** @param {string} name */
export async function tab(name) {
  await page.getByRole('tab', {name}).click();
  // The Shader tab is wider, and the page learns of the picture's new size in the next frame.
  for (let frame = 0; frame < 2; frame++)
    await page.evaluate(() => new Promise(requestAnimationFrame));
}
/** @param {string} name */
export const pick = (name) => page.getByRole('radio', {name, exact: true}).click();
/** @param {string} name */
export const menu = (name) => page.getByRole('combobox', {name, exact: true});
/** @param {string} name */
export const field = (name) => page.getByRole('textbox', {name, exact: true});

/** @param {string} label @param {string} value */
export async function type(label, value) {
  await field(label).fill(value);
  await page.keyboard.press('Enter');
}

/** @param {string} selector */
export async function textOf(selector) {
  await rest(page);
  return (await page.textContent(selector)) ?? '';
}

/** Returns the name that the page gave the file. Playwright is not told of Firefox's downloads.
 * @param {string} button @param {string} name to save it under */
export async function downloaded(button, name) {
  const event = isFirefox ? undefined : page.waitForEvent('download');
  await click(button);
  await (await event)?.saveAs(scratch(`downloads/${(await event)?.suggestedFilename()}`));
  for (const end = Date.now() + PATIENCE; Date.now() < end; await setTimeout(50)) {
    const [given, ...others] = readdirSync(scratch('downloads'));
    const path = scratch(`downloads/${given}`);
    if (!given || others.length || given.endsWith('.part')) continue;
    if (!statSync(path, {throwIfNoEntry: false})?.size) continue;
    renameSync(path, scratch(name));
    return given;
  }
  assert.fail(`${button}: no download`);
}

/** The page reads files before it begins to work on them, and rest() must wait for that too. */
async function expectWork() {
  await rest(page);
  await page.$eval('canvas', (canvas) => (canvas.ariaBusy = 'true'));
}

/** Picks files from the scratch folder. @param {string[]} names */
export async function choose(...names) {
  await expectWork();
  await page.setInputFiles('#open', names.map(scratch));
  await rest(page);
}

/** Drops files or folders from the scratch folder, as the desktop does. @param {string[]} names */
export async function drop(...names) {
  const session = await page.context().newCDPSession(page);
  await expectWork();
  const data = {items: [], files: names.map(scratch), dragOperationsMask: 1};
  for (const type of /** @type {const} */ (['dragEnter', 'dragOver', 'drop']))
    await session.send('Input.dispatchDragEvent', {type, x: 100, y: 100, data});
}

/** The role of each file that the list shows as drawn, or else what it says of the file.
 * @returns {Promise<Record<string, string>>} */
export async function roles() {
  await rest(page);
  const rows = await page.$$eval('#files li', (items) =>
    items.map((item) => {
      const [name, status] = item.querySelector('label')?.childNodes ?? [];
      const isDrawn = status.textContent?.startsWith('drawn');
      return [name.textContent, isDrawn ? item.querySelector('select')?.value : status.textContent];
    }),
  );
  return Object.fromEntries(rows);
}

/** Waits for so many new pictures. @param {number} count */
export const pictures = (count) =>
  page.evaluate(
    (left) => new Promise((done) => addEventListener('picture', () => --left || done(0), true)),
    count,
  );
