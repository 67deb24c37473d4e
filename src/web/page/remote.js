// The page's side of a worker.
import {Refusal} from '../shared.js';
import {byId} from './dom.js';

/** The module is in the page, gzipped and in base 64. Reading a data address is the quickest way to
 * decode it. */
const code = fetch(`data:;base64,${byId('module').textContent}`).then(({body}) => {
  const bytes = body?.pipeThrough(new DecompressionStream('gzip'));
  const headers = {'Content-Type': 'application/wasm'};
  return WebAssembly.compileStreaming(new Response(bytes, {headers}));
});

const script = new Blob([byId('worker').textContent ?? ''], {type: 'text/javascript'});
const address = URL.createObjectURL(script);

export class Remote {
  #worker = new Worker(address);
  /** The worker answers in order. @type {PromiseWithResolvers<unknown>[]} */ #waiting = [];
  /** Why the worker has ended. @type {Error | undefined} */ #ending;

  /** No other call may come before this one. */
  started = code.then((module) => this.call('start', module));

  /** @param {(message: Message) => void} [listen] gets all the worker's messages */
  constructor(listen) {
    /** @param {Message} message */
    const receive = (message) => {
      if (this.#ending) return;
      if (message.type === 'answer') {
        const call = this.#waiting.shift();
        if (message.problem) call?.reject(new Refusal(message.problem));
        else call?.resolve(message.value);
      } else if (message.type === 'progress') {
        const {names, cause} = message.problem;
        if (+cause < 100) byId('progress-text').textContent = `${names[0]}: ${cause}%`;
      } else if (message.type === 'crash') {
        this.stop(listen ? '' : 'The work broke off, perhaps for lack of memory.');
      }
      listen?.(message);
    };
    this.#worker.onmessage = (event) => receive(event.data);
    this.#worker.onerror = () => receive({type: 'crash'});
  }

  /** @template {keyof Calls} Name @param {Name} name @param {Parameters<Calls[Name]>} parameters
   * @returns {Promise<Awaited<ReturnType<Calls[Name]>>>} */
  call(name, ...parameters) {
    if (this.#ending) return Promise.reject(this.#ending);
    const call = Promise.withResolvers();
    this.#waiting.push(call);
    this.#worker.postMessage({name, parameters});
    return call.promise;
  }

  /** Ends the worker. The calls that are waiting fail, in silence if there is no reason. */
  stop(reason = '') {
    this.#ending ??= new Error(reason);
    this.#worker.terminate();
    for (const call of this.#waiting) call.reject(this.#ending);
  }
}
