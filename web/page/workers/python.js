// Runs cribstats, away from the page. It is sent one question at a time.

import { DownloadError, download, lacking } from "./downloads.js";

const scope = /** @type {DedicatedWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PACKAGES = "/packages";

/** @typedef {import("pyodide").PyodideAPI} Python */
/** @type {{ python: Python, answer: (name: string, json: string) => string } | undefined} */
let running;

/** @param {News} report */
const tell = (report) => scope.postMessage(report);

/** @type {Map<string, { done: Promise<void>, listeners: ((progress: Progress) => void)[] }>} */
const fetching = new Map();

/** @param {Build} build */
async function start(build) {
  const bytes = await download(build, build.first, tell);
  const files = Object.fromEntries(build.first.map((name, at) => [name, bytes[at]]));
  /** @type {(name: string, type: string) => string} */
  const urlOf = (name, type) => URL.createObjectURL(new Blob([files[name]], { type }));

  // Pyodide fetches its own WebAssembly, and has no way to be handed it.
  const plainFetch = scope.fetch;
  const wasm = urlOf("pyodide.asm.wasm", "application/wasm");
  scope.fetch = (url) => plainFetch(String(url).endsWith(".wasm") ? wasm : url);
  // If that fails to start, Pyodide only warns, and then waits for ever.
  const instantiate = WebAssembly.instantiateStreaming;
  /** @type {Promise<never>} */
  const failure = new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (...given) => {
      const started = instantiate(...given);
      started.catch(reject);
      return started;
    };
  });
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await import(urlOf("pyodide.mjs", "text/javascript"));
  const loading = loadPyodide({
    indexURL: new URL(".", import.meta.url).href,
    createPyodideModule: (await import(urlOf("pyodide.asm.mjs", "text/javascript"))).default,
    stdLibURL: urlOf("python_stdlib.zip", "application/zip"),
    lockFileContents: new TextDecoder().decode(files["pyodide-lock.json"]),
    env: { PYTHONPATH: PACKAGES },
  });
  const python = await Promise.race([loading, failure]);
  scope.fetch = plainFetch;

  for (const name of build.first) add(python, name, files[name]);
  return { python, answer: python.pyimport("cribstats.web.answers").answer };
}

/** @type {(python: Python, name: string, bytes: Uint8Array) => void} */
function add(python, name, bytes) {
  if (name.endsWith(".model")) python.FS.writeFile(`${PACKAGES}/cribstats/models/${name}`, bytes);
  if (name.endsWith(".tar")) {
    python.unpackArchive(bytes, "tar", { extractDir: PACKAGES });
    python.runPython("import importlib; importlib.invalidate_caches()");
  }
}

/** Stores what a game needs, a file at a time, while questions go on being answered. */
async function fetchForGames(/** @type {Build} */ build) {
  const names = await lacking(build, build.forGames);
  const size = names.reduce((sum, name) => sum + build.downloads[name].size, 0);
  let done = 0;
  try {
    for (const name of names) {
      await fetchOnce(build, name, ({ loaded }) =>
        tell({ background: { size, loaded: done + loaded } }),
      );
      done += build.downloads[name].size;
    }
    tell({ background: { size, loaded: size } });
  } catch (error) {
    tell({ background: { size, loaded: done, cause: /** @type {Error} */ (error).message } });
  }
}

/**
 * Gives a download to Python. If it is already on its way, that one is waited for.
 * @type {(build: Build, name: string, listener: (progress: Progress) => void) => Promise<void>}
 */
function fetchOnce(build, name, listener) {
  const known = fetching.get(name);
  known?.listeners.push(listener);
  if (known) return known.done;
  const listeners = [listener];
  const done = download(build, [name], (progress) => {
    for (const each of listeners) each(progress);
  }).then(([bytes]) => running && add(running.python, name, bytes));
  fetching.set(name, { done, listeners });
  done.catch(() => fetching.delete(name));
  return done;
}

/** @type {(build: Build, name: keyof Answers, values: unknown[]) => Promise<News>} */
async function replyTo(build, name, values) {
  if (name === "fetch models") await download(build, /** @type {string[]} */ (values), tell);
  running ??= await start(build);
  if (name === "fetch for games") fetchForGames(build);
  if (!name.includes(".")) return { answer: null };
  for (;;) {
    const reply = JSON.parse(running.answer(name, JSON.stringify(values)));
    if (!reply.missing) return reply;
    await fetchOnce(build, reply.missing, tell);
  }
}

// For `make bench-site`.
Object.assign(scope, {
  heapSize: () => /** @type {any} */ (running?.python)?._module.HEAPU8.length,
});

scope.onmessage = async ({ data: { build, name, values } }) => {
  try {
    tell(await replyTo(build, name, values));
  } catch (error) {
    console.error(error);
    if (error instanceof DownloadError) return tell({ missing: error.missing });
    const cause = String(error).trim().split("\n").at(-1);
    const advice = "Closing other tabs may help, if the device is short of memory.";
    tell({
      crash: running
        ? `Something went wrong: ${cause}`
        : `Python could not start. ${advice} (${cause})`,
    });
  }
};
