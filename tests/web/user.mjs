// What a user does on the page, and what they get back. The tests share one page at a time.
import assert from 'node:assert/strict';
import {writeFileSync} from 'node:fs';
import {after, afterEach, before, describe} from 'node:test';
import {address, lack, launch, PANEL_WIDTH, rest, scratch, sh} from './browser.mjs';

/** @typedef {import('./browser.mjs').Page} Page */

export const SIZE = '320x240';
export const VIEWPORT = {width: 320 + PANEL_WIDTH, height: 240};

/** @type {import('playwright-core').Browser} */ let browser;
/** @type {Page} */ export let page;
/** Exceptions, complaints of the browser, and requests to anywhere. @type {string[]} */
const troubles = [];

/** @param {string} [options] @param {import('playwright-core').BrowserContextOptions} [device] */
export async function open(options = '', device = {viewport: VIEWPORT}, inBrowser = browser) {
  await page?.context().close();
  page = await inBrowser.newPage({...device, permissions: ['clipboard-read', 'clipboard-write']});
  page.setDefaultTimeout(1000 * Number(process.env.PATIENCE ?? 120));
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('console', (line) => line.type() === 'error' && troubles.push(line.text()));
  page.on(
    'request',
    (request) => /^(blob|data):|embm\.html/.test(request.url()) || troubles.push(request.url()),
  );
  await page.goto(address(options));
  await rest(page);
}

/** Follows a link within the open page. @param {string} options */
export async function follow(options) {
  if (!page) return open(options);
  await page.evaluate(
    (hash) =>
      new Promise((done) => {
        history.replaceState(null, '', '#-');
        addEventListener('hashchange', done, {once: true});
        location.hash = hash;
      }),
    options,
  );
  await rest(page);
}

/** Saves the picture on the screen. @param {string} name */
export async function shown(name = 'shown.png') {
  await rest(page);
  const data = await page.$eval('canvas', (canvas) => canvas.toDataURL());
  writeFileSync(scratch(name), data.split(',')[1], 'base64');
  return name;
}

/** @param {string} a @param {string} b @returns {{psnr: number, max: number}} */
export function difference(a, b) {
  const {psnr, max} = JSON.parse(sh(`embm-tex diff ${a} ${b} --json || [ $? = 1 ]`));
  return {psnr: max === 0 ? Infinity : psnr, max};
}

/** The screen shows what `embm render` draws with these options.
 * @param {string} options @param {number} least dB */
export async function assertShows(options, least = 33) {
  sh(`embm render --renderer cpu --size ${SIZE} -o native.png ${options}`);
  const {psnr} = difference(await shown(), 'native.png');
  assert.ok(psnr >= least, `${options}: ${psnr} dB`);
}

/** The options of the link that the page copies. */
export async function linked() {
  await page.evaluate(() => navigator.clipboard.writeText(''));
  await page.getByRole('button', {name: 'Copy a link'}).click();
  let link = '';
  while (!link) link = await page.evaluate(() => navigator.clipboard.readText());
  return Object.fromEntries(new URLSearchParams(new URL(link).hash.slice(1)));
}

/** @param {string} button @param {string} name to save it under */
export async function downloaded(button, name) {
  const download = page.waitForEvent('download');
  await page.getByRole('button', {name: button}).click();
  await (await download).saveAs(scratch(name));
  return (await download).suggestedFilename();
}

/** Drops files from the scratch folder, as the desktop does. @param {string[]} names */
export async function drop(...names) {
  const session = await page.context().newCDPSession(page);
  await page.evaluate(() => document.querySelector('canvas')?.setAttribute('aria-busy', 'true'));
  for (const type of /** @type {const} */ (['dragEnter', 'dragOver', 'drop']))
    await session.send('Input.dispatchDragEvent', {
      type,
      x: 100,
      y: 100,
      data: {items: [], files: names.map(scratch), dragOperationsMask: 1},
    });
}

/** What the page took each file for. */
export async function roles() {
  await rest(page);
  return Object.fromEntries(
    await page.$$eval('#files li', (items) =>
      items.map((item) => [
        item.querySelector('label')?.firstChild?.textContent,
        item.querySelector('select')?.value,
      ]),
    ),
  );
}

/** @param {string} name */
export const tab = (name) => page.getByRole('tab', {name}).click();
/** @param {string} name */
export const pick = (name) => page.getByRole('radio', {name, exact: true}).check();
/** @param {string} label @param {string} value */
export async function type(label, value) {
  await page.getByRole('textbox', {name: label, exact: true}).fill(value);
  await page.keyboard.press('Enter');
}

/** How many pictures the page shows in half a second. */
export const picturesSoon = () =>
  page.evaluate(
    () =>
      new Promise((done) => {
        let count = 0;
        addEventListener('picture', () => count++, true);
        setTimeout(() => done(count), 500);
      }),
  );

/** @param {number} count */
export const pictures = (count) =>
  page.evaluate(
    (left) =>
      new Promise((done) => {
        addEventListener('picture', () => --left || done(0), true);
      }),
    count,
  );

/** A group of tests with a browser of its own. Each test also fails on any of the `troubles`.
 * @param {string} name @param {() => void} tests */
export function suite(name, tests) {
  describe(name, {skip: lack, timeout: 900_000}, () => {
    before(async () => void (browser = await launch()));
    after(() => browser?.close());
    afterEach(() => assert.deepEqual(troubles.splice(0), []));
    tests();
  });
}
