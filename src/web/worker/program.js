// The C code as a program, with its standard output, its standard error and its files.

/** @param {Message} message @param {Transferable[]} [transfer] */
function send(message, transfer = []) {
  postMessage(message, transfer);
}

/** An error that the C code reported. Any other exception means that the module is broken. */
class Refusal extends Error {}

class Program {
  /** @type {EmscriptenModule} */ #module = /** @type {never} */ (null);
  /** @type {string[]} */ #output = [];
  /** @type {string[]} */ #errors = [];
  /** The notices since the caller last emptied this list. @type {string[]} */ notices = [];

  /** @param {WebAssembly.Module} code @param {Host} host */
  async load(code, host) {
    this.#module = await createEmbm({
      host,
      print: (line) => this.#output.push(line),
      printErr: (line) => this.#hear(line),
      instantiateWasm(imports, done) {
        WebAssembly.instantiate(code, imports).then(done, reportError);
        return {};
      },
    });
    // A line of progress ends with a carriage return.
    const terminal = this.#module.TTY.default_tty1_ops;
    const put = terminal.put_char;
    terminal.put_char = (state, byte) => put(state, byte === 13 ? 10 : byte);
    for (const folder of ['/files', '/data', '/out']) this.#module.FS.mkdirTree(folder);
    this.#module.FS.chdir('/files');
  }

  /** @param {string} line of standard error */
  #hear(line) {
    const [, source, text] = /^(note|embm|embm-tex): (.*)/s.exec(line) ?? [];
    // Nobody can install a library into a page.
    const plain = text?.replace(
      /this build cannot read (.*?); install .*/,
      'the page cannot read $1, but the desktop program can',
    );
    if (source) (source === 'note' ? this.notices : this.#errors).push(plain);
    else if (line.endsWith('%')) send({type: 'progress', text: line.replace(/ +/g, ' ')});
  }

  /** @template T @param {() => T} work @returns {T} */
  #checked(work) {
    this.#output = [];
    this.#errors = [];
    const top = this.#module.stackSave();
    const result = work();
    this.#module.stackRestore(top);
    if (this.#errors.length) throw new Refusal(this.#errors[0]);
    return result;
  }

  /** Runs "embm" or "embm-tex". @param {string[]} words */
  run(words) {
    const status = this.#checked(() => this.#module.callMain(words));
    return {status, output: this.#output.join('\n')};
  }

  /** Calls a function of web.h, named without its "web_".
   * @param {string} name @param {(string | number)[]} values */
  call(name, ...values) {
    const types = values.map((value) => typeof value);
    return this.#checked(() => this.#module.ccall(`web_${name}`, 'number', types, values));
  }

  /** @param {'options' | 'scene' | 'shaders'} subject @returns {unknown} */
  describe(subject) {
    this.call(`describe_${subject}`);
    return JSON.parse(this.#output.join(''));
  }

  /** The option that suits a file. @param {string} path */
  fileOption(path) {
    return this.#checked(() => this.#module.ccall('web_file_option', 'string', ['string'], [path]));
  }

  /** The one spelling of a path, or null if there is no such file. @param {string} path */
  find(path) {
    const found = this.#module.FS.analyzePath(path);
    return found.exists ? found.path : null;
  }

  /** A file that is replaced gets a new inode, which is how the scene sees the change.
   * @param {string} path @param {Uint8Array} bytes */
  write(path, bytes) {
    this.remove(path);
    try {
      this.#module.FS.mkdirTree(`/files/${path}`.replace(/\/[^/]*$/, ''));
      this.#module.FS.writeFile(path, bytes, {canOwn: true});
    } catch {
      throw new Refusal(`${path}: an earlier file or folder has this name`);
    }
  }

  /** @param {string} path */
  remove(path) {
    if (this.find(path) && !this.#module.FS.isDir(this.#module.FS.stat(path).mode))
      this.#module.FS.unlink(path);
  }

  /** Takes away all that the program has written under /out. @returns {NamedBlob[]} */
  takeOutputs(folder = '') {
    const {FS} = this.#module;
    return FS.readdir(`/out/${folder}`)
      .filter((name) => name !== '.' && name !== '..')
      .flatMap((name) => {
        const path = folder + name;
        if (FS.isDir(FS.stat(`/out/${path}`).mode)) return this.takeOutputs(`${path}/`);
        const blob = new Blob([FS.readFile(`/out/${path}`)]);
        FS.unlink(`/out/${path}`);
        return [{path, blob}];
      });
  }
}

const program = new Program();

/** @param {NamedBlob} file */
async function bytesOf({path, blob}) {
  try {
    return new Uint8Array(await blob.arrayBuffer());
  } catch {
    throw new Refusal(`${path}: the browser could not read it`);
  }
}

/** @param {NamedBlob[]} files */
async function writeFiles(files) {
  for (const file of files) program.write(file.path, await bytesOf(file));
}
