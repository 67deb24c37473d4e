// When to draw, and on what. The worker draws on a canvas of its own and sends the page finished
// pictures, so the last one stays on the screen while a context is lost or a file is loading.

// As in web.h.
const NEXT_NEVER = 0;
const NEXT_FRAME = 1;
const NEXT_AFTER_REST = 2;

// In milliseconds.
const REST_BEGINS = 50; // after the last change, as in the window
const STATE_INTERVAL = 250; // between reports to the panel while the user drags
const RECOVERY = 300; // from a lost context to the next one
const RETRY = 2000; // if that fails, to the one after

/** @type {WebGL2RenderingContext | null} */ let context = null;
/** @type {number | undefined} */ let drawTimer;
let drawIsDue = false;
let stateIsStale = true;
let stateSentAt = -Infinity;
let retriesLeft = 0;

/** @type {Host} */
const host = {
  image(name, picture) {
    const transfer = picture ? [picture.data.buffer] : [];
    if (name !== 'picture') send({type: 'thumbnail', name, picture}, transfer);
    else if (picture) send({type: 'picture', picture}, transfer);
  },
  present(picture) {
    send({type: 'picture', picture}, [picture]);
  },
  createContext() {
    const canvas = new OffscreenCanvas(1, 1);
    const made = canvas.getContext('webgl2', {alpha: false, antialias: false});
    canvas.addEventListener('webglcontextlost', () => {
      if (context === made) contextReplace();
    });
    // While a browser restarts its GPU process it has no contexts. The CPU draws in the meantime.
    if (!made && retriesLeft-- > 0) setTimeout(() => context || contextReplace(retriesLeft), RETRY);
    return (context = made);
  },
  destroyContext(old) {
    context = null;
    old.getExtension('WEBGL_lose_context')?.loseContext(); // frees its memory at once
  },
};

/** A new canvas works sooner and more surely than waiting for the old context to be restored. */
function contextReplace(retries = 3) {
  retriesLeft = retries;
  program.call('close_renderer');
  stateIsStale = true;
  clearTimeout(drawTimer);
  drawTimer = setTimeout(draw, RECOVERY);
  drawIsDue = true;
}

/** Draws after the messages that are waiting, so that any number of them cost one frame. */
function drawSoon() {
  if (drawIsDue) return;
  clearTimeout(drawTimer);
  drawTimer = setTimeout(draw);
  drawIsDue = true;
}

function stateSend() {
  send({type: 'state', state: stateNow()});
  program.call('send_thumbnails');
  stateIsStale = false;
  stateSentAt = performance.now();
}

function draw() {
  drawIsDue = false;
  let next = NEXT_NEVER;
  try {
    next = program.call('draw');
  } catch (error) {
    if (context?.isContextLost()) return contextReplace();
    if (!(error instanceof Refusal)) throw error;
    send({type: 'error', text: error.message});
  }
  if (program.notices.length) noticesSend();
  if (next === NEXT_NEVER || (stateIsStale && performance.now() - stateSentAt > STATE_INTERVAL))
    stateSend();
  send({
    type: 'activity',
    activity: next === NEXT_NEVER ? 'resting' : next === NEXT_FRAME ? 'moving' : 'refining',
  });
  if (next !== NEXT_NEVER && next !== NEXT_FRAME)
    drawTimer = setTimeout(draw, next === NEXT_AFTER_REST ? REST_BEGINS : 0);
}
