// The page's side of a worker.

/** The module is in the page, gzipped and in base 64. Reading a data address is the quickest way to
 * decode it. */
const code = (async () => {
  const packed = await fetch(`data:;base64,${byId('module').textContent}`);
  const bytes = packed.body?.pipeThrough(new DecompressionStream('gzip'));
  return WebAssembly.compileStreaming(
    new Response(bytes, {headers: {'Content-Type': 'application/wasm'}}),
  );
})();

const workerAddress = URL.createObjectURL(
  new Blob([byId('worker').textContent ?? ''], {type: 'text/javascript'}),
);

class Remote {
  #worker = new Worker(workerAddress);
  /** @type {Map<number, {resolve: (value: never) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #lastId = 0;
  /** Why the worker has ended. @type {string | undefined} */ failure;

  /** @param {(message: Message) => void} [listen] gets all that is not an answer */
  constructor(listen) {
    /** @param {Message} message */
    const receive = (message) => {
      if (message.type === 'answer') {
        const call = this.#waiting.get(message.id);
        this.#waiting.delete(message.id);
        return message.error
          ? call?.reject(new Error(message.error))
          : call?.resolve(/** @type {never} */ (message.value));
      }
      if (message.type === 'progress') byId('progress-text').textContent = message.text;
      if (message.type === 'crash')
        this.stop(`The work broke off, perhaps for lack of memory (${message.text})`);
      listen?.(message);
    };
    this.#worker.onmessage = (event) => receive(event.data);
    this.#worker.onerror = (event) => receive({type: 'crash', text: event.message});
  }

  /** @template {keyof Calls} Name @param {Name} name @param {Parameters<Calls[Name]>} parameters
   * @returns {Promise<Awaited<ReturnType<Calls[Name]>>>} */
  call(name, ...parameters) {
    if (this.failure !== undefined) return Promise.reject(new Error(this.failure));
    const id = ++this.#lastId;
    this.#worker.postMessage({id, name, parameters});
    return new Promise((resolve, reject) => this.#waiting.set(id, {resolve, reject}));
  }

  /** Ends the worker. The calls that are waiting fail, in silence if there is no reason. */
  stop(reason = '') {
    this.failure = reason;
    this.#worker.terminate();
    for (const call of this.#waiting.values()) call.reject(new Error(reason));
    this.#waiting.clear();
  }
}
