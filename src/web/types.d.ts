// The page's state, and what the page and its workers send each other.

/** Values by the names of their options, as one would type them. A flag that is set is "". */
type Options = Record<string, string>;

/** null gives an option back its default. */
type Changes = Record<string, string | null>;

/** All that the user has said. The picture, the address, the downloads and the check follow it. */
interface State {
  /** A value that cannot be used stays here, and is left out of the picture. `time` is the clock. */
  options: Options;
  paused: boolean;
  /** A name in STEPS. */
  step: string;
  files: UserFile[];
  /** The edited shaders, by their file names. Those of a link do not run until the user agrees. */
  shaders: Record<string, string>;
  shadersRun: boolean;
  /** The kit that was last downloaded or opened. The test kit has no options. */
  kit: {name: string; options: Options; files: NamedBlob[]};
}

interface NamedBlob {
  path: string;
  blob: Blob;
}

/** The path is the file's identity. The file is in use while an option has that path. */
interface UserFile extends NamedBlob {
  /** The option that the file is meant for, or "options" for an option file. */
  role?: string;
  /** The path of the file that reads this one, as a mesh reads its textures. */
  partOf?: string;
  /** Why the file could not be opened. */
  problem?: Problem;
}

/** An Error of the C code, or a notice. `names` lead from a file to the place within it. */
interface Problem {
  kind: 'other' | 'format' | 'missing';
  option?: string;
  names: string[];
  cause: string;
}

interface OptionRow {
  group: string;
  kind: 'flag' | 'whole' | 'numbers' | 'choice' | 'path';
  pattern: string;
  help: string;
  choices: string[];
  yieldsTo: string;
  min: number;
  max: number;
  several: boolean;
}

interface Tables {
  options: Record<string, OptionRow>;
  mistakes: Record<string, {symptom: string; remedy: string; options: Options}>;
  shaders: Record<string, string>;
}

interface SceneReport {
  /** Every option that has a value, defaults included. */
  values: Options;
  /** What the command line, its option files and its built-in scene have set. */
  spelled: Options;
  /** What the pointer, the keys and the clock have changed since. */
  moved: Options;
  /** Why each of these options has no effect on this scene. */
  idle: Record<string, string>;
  /** The files that were read for the mesh and for the sky. */
  reads: Record<'mesh' | 'env', string[]>;
  /** The option that the bumps come from. */
  bumps: 'height' | 'normal' | 'dudv' | 'mesh';
  hasHeights: boolean;
  meshHasBumps: boolean;
  meshHasColors: boolean;
  hasClock: boolean;
  spinning: boolean;
}

/** What became of a state. */
interface Outcome extends SceneReport {
  /** With what has moved, and with the files that have arrived. */
  state: State;
  arrived: UserFile[];
  /** One for each option that is left out. */
  problems: Problem[];
  shaderError: string;
}

/** The members of `embm check --json` that the page shows. */
interface CheckReport {
  verdict: string;
  details: {name: string; how: string; symptom: string; remedy: string}[];
  unexplained: {part: string; stages: string[]}[];
  notes: string[];
  right: string[];
  hidden: string[];
  alternatives: string[][];
  next: {view: string; glsl: string} | null;
}

/** The first worker shows the scene. Each other runs one command. */
interface Calls {
  start(module: WebAssembly.Module): Promise<Tables>;
  /** With `restart`, the state also replaces what has moved. */
  show(state: State, size: string, restart: boolean, arrivals: NamedBlob[]): Promise<Outcome>;
  /** Calls a function of input.c, named without its "web_". */
  input(name: string, ...numbers: number[]): void;
  thumbnails(): Record<string, ImageData>;
  save(what: 'screenshot' | 'bumps', name: string): Blob;
  run(words: string[], files: NamedBlob[]): Promise<{json: unknown; files: NamedBlob[]}>;
}

type Message =
  | {type: 'answer'; value?: unknown; problem?: Problem}
  | {type: 'picture'; picture: ImageBitmap | ImageData}
  | {type: 'notice' | 'error' | 'progress'; problem: Problem}
  | {type: 'rest' | 'crash'};

/** What library.js needs from the worker. */
interface Host {
  report(type: 'error' | 'notice' | 'progress', parts: string, kind: number): void;
  image(name: string, picture: ImageData | null): void;
  canvas(width: number, height: number): OffscreenCanvas;
}

/** Emscripten's output, with the parts of its documented interface that the worker uses. */
declare module 'embm' {
  export interface Module {
    ccall(name: string, returns: 'number', types: string[], values: unknown[]): number;
    FS: {
      analyzePath(path: string): {exists: boolean; path: string};
      chdir(path: string): void;
      isDir(mode: number): boolean;
      mkdir(path: string): void;
      readdir(path: string): string[];
      readFile(path: string): Uint8Array<ArrayBuffer>;
      stat(path: string): {mode: number};
      unlink(path: string): void;
      writeFile(path: string, data: Uint8Array | string, options?: {canOwn: boolean}): void;
    };
  }
  export default function create(settings: {
    host: Host;
    print(line: string): void;
    instantiateWasm(imports: WebAssembly.Imports, done: (made: object) => void): object;
  }): Promise<Module>;
}
