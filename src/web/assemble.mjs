// node assemble.mjs WEB SOURCES VERSION: writes the whole page to standard output.
// WEB holds embm.js and embm.wasm, and SOURCES the libraries.
import {execFileSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {gzipSync} from 'node:zlib';

const SIZE_LIMIT = 4_000_000;
const [web, sources, version] = process.argv.slice(2);

/** @param {string} path */
const read = (path) => readFileSync(path, 'utf8');

/** One script of a module and all that it imports. @param {string} path */
const bundle = (path) =>
  execFileSync('esbuild', [path, '--bundle', '--minify', '--log-level=warning'], {
    encoding: 'utf8',
    env: {...process.env, NODE_PATH: web},
  });

/** The terms, out of a file that has more. @param {string} path @param {RegExp} part */
function excerpt(path, part) {
  const [text] = part.exec(read(path)) ?? [];
  if (!text) throw new Error(`${path}: has no licence where one was expected`);
  return text;
}

const licences = {
  embm: read('LICENSE'),
  cglm: read('/usr/share/doc/libcglm-dev/copyright'),
  Emscripten:
    'Copyright (c) Emscripten authors\n' +
    excerpt('/usr/share/doc/emscripten/copyright', /(?<=^License: Expat)\n Permission[^]*?\n\n/m),
  Jansson: read(`${sources}/jansson/LICENSE`),
  'libjpeg-turbo':
    read(`${sources}/libjpeg-turbo/LICENSE.md`) +
    excerpt(`${sources}/libjpeg-turbo/README.ijg`, /LEGAL ISSUES\n=[^]*?(?=REFERENCES\n=)/),
  libpng: read(`${sources}/libpng1.6/LICENSE`),
  meshoptimizer: read(`${sources}/meshoptimizer/LICENSE.md`),
  musl: read('/usr/share/emscripten/system/lib/libc/musl/COPYRIGHT'),
  zlib: excerpt(`${sources}/zlib/zlib.h`, /Copyright[^]*?distribution\./),
};

/** @type {Record<string, string>} */
const parts = {
  version,
  style: read('src/web/page/style.css'),
  script: bundle('src/web/page/main.js'),
  worker: bundle('src/web/worker/worker.js'),
  module: gzipSync(readFileSync(`${web}/embm.wasm`), {level: 9}).toString('base64'),
  licences: Object.entries(licences)
    .map(([name, text]) => {
      const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
      return `<details><summary>${name}</summary><pre>${escaped}</pre></details>`;
    })
    .join('\n'),
};

const page = read('src/web/page/index.html').replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);
if (Buffer.byteLength(page) > SIZE_LIMIT)
  throw new Error(
    `the page has ${Buffer.byteLength(page)} bytes; lower the qualities in pack-data`,
  );
process.stdout.write(page);
