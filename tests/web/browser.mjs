// Opens the page for the tests and the benchmarks: in Chromium, or with BROWSER=firefox in Firefox.
import {execFileSync, spawnSync} from 'node:child_process';
import {existsSync, mkdtempSync, rmSync} from 'node:fs';
import {createRequire} from 'node:module';
import {tmpdir} from 'node:os';
import {join, resolve} from 'node:path';
import {fileURLToPath, pathToFileURL} from 'node:url';

/** @typedef {import('playwright-core').Page} Page */

const root = fileURLToPath(new URL('../..', import.meta.url));
const build = resolve(root, process.env.BUILD ?? 'build');
export const isFirefox = process.env.BROWSER === 'firefox';
const program = isFirefox ? 'firefox-esr' : 'chromium';
const executablePath = `${spawnSync('sh', ['-c', `command -v ${program}`]).stdout}`.trim();

/** The window in which the picture has this size. @param {number} width @param {number} height */
export const windowFor = (width, height) => ({
  width: width + 372,
  height: height + (height > 460 ? 124 : 40),
});
export const pageFile = join(build, 'embm.html');

/** Why the page cannot be driven, or undefined. */
export const lack = !executablePath
  ? `${program} is not installed`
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
  /** @type {import('playwright-core') & {_bidiFirefox: import('playwright-core').BrowserType}} */
  const playwright = createRequire(join(root, 'build/npm/'))('playwright-core');
  if (!isFirefox)
    return playwright.chromium.launch({executablePath, args: ['--disable-quic', ...flags]});

  // An unpatched Firefox speaks only WebDriver BiDi, and has WebGL only with a display.
  const firefoxUserPrefs = {
    'webgl.force-enabled': true,
    'browser.download.folderList': 2,
    'browser.download.dir': scratch('downloads'),
    'browser.download.alwaysOpenPanel': false,
  };
  return playwright._bidiFirefox.launch({executablePath, headless: false, firefoxUserPrefs});
}

/** @param {string} [options] as in the address */
export const address = (options = '') => pathToFileURL(pageFile).href + (options && `#${options}`);

/** Waits until the picture has all its samples. @param {Page} page */
export async function rest(page) {
  await page.waitForSelector('#picture[aria-busy=false]');
}
