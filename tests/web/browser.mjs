// Opens the page in Chromium, for the tests and the benchmarks.
import {execFileSync, spawnSync} from 'node:child_process';
import {existsSync, mkdtempSync, rmSync} from 'node:fs';
import {createRequire} from 'node:module';
import {tmpdir} from 'node:os';
import {join, resolve} from 'node:path';
import {fileURLToPath, pathToFileURL} from 'node:url';

/** @typedef {import('playwright-core').Page} Page */

const root = fileURLToPath(new URL('../..', import.meta.url));
const build = resolve(root, process.env.BUILD ?? 'build');
const chromium = spawnSync('sh', ['-c', 'command -v chromium'], {encoding: 'utf8'}).stdout.trim();

export const PANEL_WIDTH = 372;
export const pageFile = join(build, 'embm.html');

/** Why the page cannot be driven, or undefined. */
export const lack = !chromium
  ? 'Chromium is not installed'
  : !existsSync(pageFile)
    ? 'the page is not built; run make web'
    : !existsSync(join(root, 'build/npm/node_modules/playwright-core'))
      ? 'playwright-core is not in build/npm; see docs/web.md'
      : undefined;

const folder = mkdtempSync(join(tmpdir(), 'embm-web-'));
process.on('exit', () => rmSync(folder, {recursive: true, force: true}));

/** @param {string} name */
export const scratch = (name) => join(folder, name);

/** Runs a command in the scratch folder, with the native programs, and returns its output.
 * @param {string} command */
export function sh(command) {
  const env = {...process.env, ROOT: root, PATH: `${build}:${process.env.PATH}`};
  return execFileSync('sh', ['-ec', command], {cwd: folder, env, encoding: 'utf8', stdio: 'pipe'});
}

/** @param {string[]} [flags] in place of those that give WebGL 2 without a GPU */
export function launch(flags = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader']) {
  /** @type {import('playwright-core')} */
  const playwright = createRequire(join(root, 'build/npm/'))('playwright-core');
  return playwright.chromium.launch({executablePath: chromium, args: ['--disable-quic', ...flags]});
}

/** @param {string} [options] as in the address */
export const address = (options = '') => pathToFileURL(pageFile).href + (options && `#${options}`);

/** Waits until the picture has all its samples. @param {Page} page */
export async function rest(page) {
  await page.waitForSelector('#picture[aria-busy=false]');
}
