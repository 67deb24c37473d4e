// The worker that shows the scene, the address, and the panel's tabs and buttons.

/** @type {Remote} */ let viewer;
/** @type {OptionRow[]} */ let table = [];
/** @type {State | undefined} */ let state;
/** @type {Size} */ let pictureSize = {width: 1, height: 1};
/** Settles when the worker has started. @type {Promise<unknown>} */ let started;

// ---- Changing the scene ----

/** While calls are unanswered, the worker's reports are older than what the controls show. */
let callsOut = 0;

/** @template {'show' | 'change' | 'open' | 'resize'} Name
 * @param {Name} name @param {Parameters<Calls[Name]>} parameters */
async function sceneCall(name, ...parameters) {
  canvas.ariaBusy = 'true';
  callsOut++;
  try {
    await started;
    await viewer.call(name, ...parameters);
  } finally {
    callsOut--;
  }
}

/** @type {Changes | null} */ let waitingChanges = null;
let changing = Promise.resolve();

/** Changes that come while the worker is busy, as from a slider, go to it together.
 * @param {Changes} changes */
function change(changes) {
  if (!waitingChanges)
    changing = changing.then(() => {
      const batch = waitingChanges ?? {};
      waitingChanges = null;
      return attempt('Working', () => sceneCall('change', batch));
    });
  waitingChanges = {...waitingChanges, ...changes};
  canvas.ariaBusy = 'true';
}

/** @param {Options} options */
function show(options) {
  return attempt('Loading the scene', () => sceneCall('show', options));
}

/** One pixel for each of the screen's, up to twice the usual density; the CPU has less to spare. */
function sizeWanted() {
  const density = Math.min(devicePixelRatio, state?.values.renderer === 'cpu' ? 1 : 2);
  return {
    width: Math.max(Math.round(canvas.clientWidth * density), 1),
    height: Math.max(Math.round(canvas.clientHeight * density), 1),
  };
}

let resizing = false;

async function sizeFollow() {
  const size = sizeWanted();
  if (resizing || (size.width === pictureSize.width && size.height === pictureSize.height)) return;
  resizing = true;
  await sceneCall('resize', (pictureSize = size)).catch((error) => say(error.message, 'error'));
  resizing = false;
  sizeFollow();
}

// ---- The address ----

const addressOptions = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** A clock that runs has no place in a link. @param {State} now */
function addressOf({options, hasClock, paused}) {
  const parameters = new URLSearchParams(options);
  const address = new URL(location.href);
  if (hasClock && !paused) parameters.delete('time');
  address.hash = `${parameters}`.replaceAll('%2C', ',').replaceAll('%2F', '/');
  return address.href;
}

/** @type {number | undefined} */ let addressTimer;

/** Browsers limit how often the address may change, so it waits for a pause unless `now`. */
function addressUpdate(now = false) {
  clearTimeout(addressTimer);
  if (!now) addressTimer = setTimeout(addressUpdate, 200, true);
  else if (state && !callsOut && addressOf(state) !== location.href)
    history.replaceState(null, '', addressOf(state));
}

onhashchange = () => show(addressOptions());

// ---- What the worker sends ----

/** @param {ImageBitmap | ImageData} picture */
function pictureShow(picture) {
  if (canvas.width !== picture.width || canvas.height !== picture.height)
    Object.assign(canvas, {width: picture.width, height: picture.height});
  const context = canvas.getContext('2d', {alpha: false});
  if (picture instanceof ImageData) {
    context?.putImageData(picture, 0, 0);
  } else {
    context?.drawImage(picture, 0, 0);
    picture.close();
  }
  document.body.classList.add('drawn');
  canvas.dispatchEvent(new Event('picture'));
}

/** @param {State} now */
function stateShow(now) {
  state = now;
  if (callsOut || waitingChanges) return;
  for (const update of [...controlUpdates, filesShow, portFollow]) update(now);
  byId('spin').ariaPressed = `${now.spinning}`;
  Object.assign(byId('pause'), {hidden: !now.hasClock, ariaPressed: `${now.paused}`});
  byId('driver').textContent =
    now.values.renderer === 'cpu'
      ? 'Drawn by the CPU renderer.'
      : 'Drawn by the ES 3.0 renderer on WebGL 2.';
  byId('wrong').hidden = !now.values.mistake;
  byId('wrong-text').textContent = `Drawn with the mistake ${now.values.mistake}`;
  byId('driver').title = now.driver;
  addressUpdate();
  shaderShow();
  sizeFollow();
}

let tickIsDue = false;

/** @param {Message} message */
function receive(message) {
  if (message.type === 'picture') {
    pictureShow(message.picture);
  } else if (message.type === 'state') {
    stateShow(message.state);
  } else if (message.type === 'thumbnail') {
    thumbnailShow(message.name, message.picture);
  } else if (message.type === 'notice' || message.type === 'error') {
    say(message.text, message.type);
  } else if (message.type === 'crash' && state) {
    say(viewer.failure ?? '', 'error');
    // The last scene that was reported is one that worked. If it fails now, the page gives up.
    const last = state;
    state = undefined;
    viewerStart(last.files);
    sceneCall('show', last.options).catch((error) => say(error.message, 'error'));
  } else if (message.type === 'activity' && message.activity === 'resting') {
    canvas.ariaBusy = `${callsOut > 0 || !!waitingChanges}`;
  } else if (message.type === 'activity' && message.activity === 'moving' && !tickIsDue) {
    tickIsDue = true;
    requestAnimationFrame(() => {
      tickIsDue = false;
      viewer.call('tick').catch(() => {});
    });
  }
}

/** @param {NamedBlob[]} files */
function viewerStart(files) {
  viewer = new Remote(receive);
  pictureSize = sizeWanted();
  started = code.then(async (module) => {
    const rows = await viewer.call('start', module, pictureSize, files);
    if (!table.length) controlsBuild((table = rows));
  });
}

// ---- The panel ----

/** @param {HTMLElement} chosen */
function tabShow(chosen) {
  for (const tab of all('[role=tab]')) {
    tab.ariaSelected = `${tab === chosen}`;
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute('aria-controls') ?? '').hidden = tab !== chosen;
  }
  byId('panels').scrollTop = 0;
  shaderShow();
}

for (const tab of all('[role=tab]')) {
  tab.onclick = () => tabShow(tab);
  tab.onkeydown = ({key}) => {
    const tabs = all('[role=tab]');
    const step = key === 'ArrowRight' ? 1 : key === 'ArrowLeft' ? -1 : 0;
    const next = tabs[(tabs.indexOf(tab) + step + tabs.length) % tabs.length];
    if (step) {
      next.focus();
      tabShow(next);
    }
  };
}

/** Comments, preprocessor lines, numbers and the language's own words, in this order. */
const GLSL_TOKEN =
  /(\/\/.*|^#.*|\b\d[\d.]*|\b(?:[bi]?vec\d|mat\d|float|int|bool|void|sampler\w+|uniform|varying|attribute|layout|in|out|const|if|else|return|precision|highp)\b)/m;

async function shaderShow() {
  if (byId('shader').hidden || !state) return;
  const {name, text} = (await viewer.call('shaders'))[+picked('dialect')][+picked('stage')];
  byId('shader-name').textContent = name;
  if (byId('source').textContent !== text)
    byId('source').replaceChildren(
      ...text.split(GLSL_TOKEN).map((token, index) => {
        const kind = token.startsWith('//')
          ? 'comment'
          : /^[#\d]/.test(token)
            ? 'constant'
            : 'word';
        return index % 2 ? make('span', {className: kind}, token) : token;
      }),
    );
}
byId('shader').onchange = shaderShow;

/** @type {Record<string, () => unknown>} */
const buttons = {
  spin: () => input('spin', +!state?.spinning),
  pause: () => input('pause', +!state?.paused),
  reset: viewReset,
  'put-right': () => change({mistake: null}),
  link: () =>
    attempt('Copying', async () => copy(addressOf(await viewer.call('state')), 'The link')),
  screenshot: () =>
    attempt('Drawing the screenshot', async () =>
      download('embm.png', await viewer.call('screenshot')),
    ),
  'download-normal': () => mapDownload('normal'),
  'download-dudv': () => mapDownload('dudv'),
  'download-kit': kitDownload,
  'copy-shader': () =>
    attempt('Copying', () => copy(byId('source').textContent ?? '', 'The shader')),
  'about-open': () => byId('about', HTMLDialogElement).showModal(),
};
for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;

code.catch(() => (byId('unsupported').hidden = false));
viewerStart([]);
show(addressOptions());
canvas.addEventListener('contextrestored', () => change({}));
new ResizeObserver(sizeFollow).observe(canvas);
