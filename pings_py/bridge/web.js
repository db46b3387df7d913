// The browser's end of the web transport. It starts Pyodide from the archives that the game hands
// it, through blob: addresses, so nothing is fetched.

globalThis.PingsPython = class PingsPython {
  // Pyodide waits for ever if its WebAssembly is refused.
  static #START_SECONDS = 120;
  static #TAR_BLOCK = 512;
  static #OWN_FOLDER = "pyodide/";
  static #UNZSTD = `
from compression.zstd import decompress
from pyodide.ffi import to_js
to_js(decompress(packed.to_bytes()))
`;
  static #OPEN = `
from pyodide.ffi import to_js
from pings_py.bridge.web import open_session
open_session(write, to_js)
`;

  #archives = [];
  #exchange;

  // Takes a .tar.gz in base64, to be laid over Python's root folder.
  add(archive) {
    this.#archives.push(archive);
  }

  // Later calls `done` with why it failed, or with nothing but an empty string.
  start(write, done) {
    const seconds = PingsPython.#START_SECONDS;
    const tooLate = new Promise((_, reject) => {
      setTimeout(reject, seconds * 1000, `Pyodide hasn't loaded in ${seconds} seconds`);
    });
    Promise.race([this.#load(write), tooLate]).then(
      () => done(""),
      (error) => done(PingsPython.#explain(error)),
    );
  }

  // Takes base64. Returns bytes, or why it failed.
  exchange(request) {
    try {
      return this.#exchange(request);
    } catch (error) {
      return PingsPython.#explain(error);
    }
  }

  async #load(write) {
    const unpacked = await Promise.all(this.#archives.splice(0).map(PingsPython.#unpack));
    const files = new Map(unpacked.flat());
    const pyodide = await PingsPython.#loadPyodide(files);
    for (const [path, bytes] of [...PingsPython.#packages(pyodide, files), ...files]) {
      if (!path.startsWith(PingsPython.#OWN_FOLDER)) {
        pyodide.FS.mkdirTree(`/${path.slice(0, path.lastIndexOf("/"))}`);
        pyodide.FS.writeFile(`/${path}`, bytes);
      }
    }
    // Importing holds up the game too, so let it draw first.
    await new Promise((resolve) => setTimeout(resolve));
    this.#exchange = pyodide.runPython(PingsPython.#OPEN, { globals: pyodide.toPy({ write }) });
  }

  static async #loadPyodide(files) {
    const bytesOf = (name) => files.get(PingsPython.#OWN_FOLDER + name);
    const addresses = [];
    const addressOf = (name, type) => {
      addresses.push(URL.createObjectURL(new Blob([bytesOf(name)], { type })));
      return addresses.at(-1);
    };
    try {
      const { loadPyodide } = await import(addressOf("pyodide.mjs", "text/javascript"));
      const emscripten = await import(addressOf("pyodide.asm.mjs", "text/javascript"));
      return await loadPyodide({
        createPyodideModule: emscripten.default,
        // Pyodide appends the file's name, which so becomes a fragment.
        indexURL: `${addressOf("pyodide.asm.wasm", "application/wasm")}#/`,
        stdLibURL: addressOf("python_stdlib.zip", "application/zip"),
        lockFileContents: new TextDecoder().decode(bytesOf("pyodide-lock.json")),
        packageBaseUrl: "./", // in place of its makers' server
        stdin: () => null,
        env: { PYTHONDONTWRITEBYTECODE: "1" },
      });
    } finally {
      addresses.forEach((address) => URL.revokeObjectURL(address));
    }
  }

  // What Python needs only once it runs is in Zstandard, which makes it a third smaller than gzip.
  static #packages(pyodide, files) {
    const packed = files.get(`${PingsPython.#OWN_FOLDER}packages.tar.zst`);
    if (!packed) return []; // the first packs have them loose
    const globals = pyodide.toPy({});
    globals.set("packed", packed);
    return PingsPython.#untar(pyodide.runPython(PingsPython.#UNZSTD, { globals }));
  }

  static async #unpack(archive) {
    const text = atob(archive);
    const packed = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
    return PingsPython.#untar(new Uint8Array(await new Response(stream).arrayBuffer()));
  }

  // Gives [path, bytes] for each file of a ustar archive.
  static #untar(tar) {
    const decoder = new TextDecoder();
    const field = (at, size) => decoder.decode(tar.subarray(at, at + size)).split("\0")[0];
    const block = PingsPython.#TAR_BLOCK;
    const files = [];
    for (let at = 0; tar[at]; ) {
      const path = [field(at + 345, 155), field(at, 100)].filter(Boolean).join("/");
      const size = parseInt(field(at + 124, 12), 8);
      files.push([path, tar.subarray(at + block, at + block + size)]);
      at += block + Math.ceil(size / block) * block;
    }
    return files;
  }

  static #explain(error) {
    console.error(error);
    return String(error).trim().split("\n").at(-1);
  }
};
