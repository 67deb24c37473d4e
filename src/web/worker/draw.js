// When to draw.
import {call, notices, problemOf, send} from './program.js';

// As in web.h.
const NEXT_NEVER = 0;
const NEXT_FRAME = 1;
const NEXT_AFTER_REST = 2;

/** Milliseconds after the last change, as in the window. */
const REST_BEGINS = 50;

let timer = 0;
let frame = 0;
let isDue = false;
let isHeld = false;
/** @type {string[]} */ let noticesSent = [];

/** Tells of each notice once, however many loads in a row give it. */
export function noticesSend() {
  const now = new Map(notices.splice(0).map((problem) => [JSON.stringify(problem), problem]));
  for (const [key, problem] of now) if (!noticesSent.includes(key)) send({type: 'notice', problem});
  noticesSent = [...now.keys()];
}

/** Draws nothing more until drawSoon(), since a scene that is loading is not fit to draw. */
export const drawHold = () => (isHeld = true);

/** Draws after the messages that are waiting, so that any number of them cost one frame. */
export function drawSoon() {
  isHeld = false;
  if (isDue) return;
  clearTimeout(timer);
  cancelAnimationFrame(frame);
  timer = setTimeout(draw);
  isDue = true;
}

function draw() {
  isDue = false;
  if (isHeld) return;
  let next = NEXT_NEVER;
  const problem = problemOf(() => (next = call('draw')));
  if (problem) send({type: 'error', problem});
  if (notices.length) noticesSend();
  if (next === NEXT_NEVER) send({type: 'rest'});
  else if (next === NEXT_FRAME) frame = requestAnimationFrame(draw);
  else timer = setTimeout(draw, next === NEXT_AFTER_REST ? REST_BEGINS : 0);
}
