// What the page and its workers send each other. describe.c writes the JSON among it.

/** Values by the names of their options, as one would type them. A flag that is set is "". */
type Options = Record<string, string>;

/** null gives an option back its default. false also unsays what the built-in scene says. */
type Changes = Record<string, string | null | false>;

/** A row of an option table. */
interface OptionRow {
  name: string;
  group: string;
  kind: 'flag' | 'numbers' | 'choice' | 'path';
  pattern: string;
  help: string;
  choices: string[];
  yieldsTo: string;
  /** embm-tex normal takes the option too. */
  shapesNormals: boolean;
}

interface SceneReport {
  /** Every option that has a value, defaults included. */
  values: Options;
  /** What the command line, its option files and its built-in scene have set. */
  spelled: Options;
  /** What the pointer, the keys and the clock have changed since. */
  moved: Options;
  meshFiles: string[];
  skyFiles: string[];
  meshHasMaps: boolean;
  /** The file or built-in name that the bumps come from. */
  bumps: string;
  bumpsAreNormals: boolean;
  hasClock: boolean;
  paused: boolean;
  spinning: boolean;
  driver: string;
}

interface NamedBlob {
  path: string;
  blob: Blob;
}

interface UserFile extends NamedBlob {
  /** The options that name the file. */
  roles: string[];
  /** The option whose file reads this one, as a mesh reads its textures. */
  partOf: 'mesh' | 'env' | null;
  /** Whether an option could take it. */
  usable: boolean;
}

interface State extends SceneReport {
  options: Options;
  files: UserFile[];
}

interface Shader {
  name: string;
  text: string;
}

interface Size {
  width: number;
  height: number;
}

interface JobResult {
  status: number;
  output: string;
  files: NamedBlob[];
}

/** What a worker does for the page. The first worker shows the scene; each other runs one job. */
interface Calls {
  start(module: WebAssembly.Module, size: Size, files: NamedBlob[]): Promise<OptionRow[]>;
  /** Replaces all the options, as a link does. */
  show(options: Options): void;
  change(changes: Changes): void;
  resize(size: Size): void;
  open(files: NamedBlob[]): Promise<void>;
  /** Calls a function of input.c, named without its "web_". */
  input(name: string, ...numbers: number[]): void;
  /** The screen is ready for the next moving frame. */
  tick(): void;
  state(): State;
  shaders(): Shader[][];
  screenshot(): Blob;
  /** Runs a command. `builtIn` names heights that it expects as /data/NAME.raw. */
  job(
    module: WebAssembly.Module,
    words: string[],
    files: NamedBlob[],
    builtIn?: string,
  ): Promise<JobResult>;
}

type Call = {id: number; name: keyof Calls; parameters: unknown[]};

type Message =
  | {type: 'answer'; id: number; value?: unknown; error?: string}
  | {type: 'picture'; picture: ImageBitmap | ImageData}
  | {type: 'activity'; activity: 'moving' | 'refining' | 'resting'}
  | {type: 'state'; state: State}
  | {type: 'thumbnail'; name: string; picture: ImageData | null}
  | {type: 'notice' | 'error' | 'progress' | 'crash'; text: string};

/** What library.js needs from the worker. */
interface Host {
  image(name: string, picture: ImageData | null): void;
  present(picture: ImageBitmap): void;
  createContext(): WebGL2RenderingContext | null;
  destroyContext(context: WebGL2RenderingContext): void;
}

/** The parts of Emscripten's module that the worker uses. */
interface EmscriptenModule {
  callMain(words: string[]): number;
  ccall(name: string, returns: 'number', types: string[], values: unknown[]): number;
  ccall(name: string, returns: 'string', types: string[], values: unknown[]): string;
  stackSave(): number;
  stackRestore(top: number): void;
  TTY: {default_tty1_ops: {put_char(terminal: object, byte: number | null): void}};
  FS: {
    analyzePath(path: string): {exists: boolean; path: string};
    chdir(path: string): void;
    isDir(mode: number): boolean;
    mkdirTree(path: string): void;
    readdir(path: string): string[];
    readFile(path: string): Uint8Array<ArrayBuffer>;
    stat(path: string): {mode: number};
    unlink(path: string): void;
    writeFile(path: string, bytes: Uint8Array, options: {canOwn: boolean}): void;
  };
}

declare function createEmbm(settings: {
  host: Host;
  print(line: string): void;
  printErr(line: string): void;
  instantiateWasm(imports: WebAssembly.Imports, done: (made: WebAssembly.Instance) => void): object;
}): Promise<EmscriptenModule>;
