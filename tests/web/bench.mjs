// node tests/web/bench.mjs: prints the page's table for docs/performance.md. Each run has a new
// browser, so nothing is cached. Times are the page's own, to the frame that shows the picture.
import {address, lack, launch, rest, scratch, sh, windowFor} from './browser.mjs';

const RUNS = Number(process.env.RUNS ?? 3);
if (lack) {
  console.log(`\nThe page was skipped: ${lack}.`);
  process.exit();
}

// Smooth hills with some grain, as scanned or sculpted heights have.
sh(`convert -seed 1 -size 128x128 xc: +noise Random -colorspace Gray -resize 2048x2048 \\
      -attenuate 0.002 +noise Gaussian -colorspace Gray -depth 16 -quality 15 heights16.png
    convert heights16.png -depth 8 -quality 15 heights8.png`);

/** Runs in the page. It notes when a file was picked, and when the next picture was shown. */
function stopwatch() {
  let start = 0;
  addEventListener('change', () => (start = performance.now()), true);
  addEventListener(
    'picture',
    () =>
      requestAnimationFrame(() => {
        document.body.dataset.ms ??= `${performance.now() - start}`;
      }),
    true,
  );
}

/** @param {import('./browser.mjs').Page} page */
async function reading(page) {
  await page.waitForSelector('body[data-ms]');
  await rest(page);
  return page.evaluate(() => {
    const {ms} = document.body.dataset;
    delete document.body.dataset.ms;
    return Number(ms);
  });
}

/** @type {Record<string, number[]>} */ const times = {};
for (let run = 0; run < RUNS; run++) {
  const browser = await launch();
  const page = await browser.newPage({viewport: windowFor(800, 600)});
  await page.addInitScript(stopwatch);
  // A first frame has one sample in any case. This only spares the wait for the others.
  await page.goto(address('samples=1'));
  (times['page: the first picture'] ??= []).push(await reading(page));
  for (const bits of [16, 8]) {
    await page.setInputFiles('#open', scratch(`heights${bits}.png`));
    (times[`page: 2048² heights of ${bits} bits to a picture`] ??= []).push(await reading(page));
  }
  await browser.close();
}

console.log('\n### The page\n\n| | ms |\n|---|--:|');
for (const [name, list] of Object.entries(times))
  console.log(`| ${name} | ${Math.min(...list).toFixed(0)} |`);
