// Runs cribstats, away from the page. It is sent one question at a time.

import { DownloadError, download } from "./downloads.js";

const scope = /** @type {DedicatedWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PACKAGES = "/packages";

/** @typedef {import("pyodide").PyodideAPI} Python */
/** @type {{ python: Python, answer: (name: string, json: string) => string } | undefined} */
let running;

/** @param {News} report */
const tell = (report) => scope.postMessage(report);

/** @type {(build: Build, names: string[]) => ReturnType<typeof download>} */
const fetched = (build, names) => download(build, names, tell);

/** @param {Build} build */
async function start(build) {
  const bytes = await fetched(build, build.first);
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

  for (const name of build.first) {
    if (name.endsWith(".tar")) python.unpackArchive(files[name], "tar", { extractDir: PACKAGES });
    if (name.endsWith(".model")) addModel(python, name, files[name]);
  }
  python.pyimport("importlib").invalidate_caches(); // the folder was not there when Python began
  return { python, answer: python.pyimport("cribstats.web.answers").answer };
}

/** @type {(python: Python, name: string, bytes: Uint8Array) => void} */
function addModel(python, name, bytes) {
  python.FS.writeFile(`${PACKAGES}/cribstats/models/${name}`, bytes);
}

/** @type {(build: Build, name: keyof Answers, values: unknown[]) => Promise<News>} */
async function replyTo(build, name, values) {
  if (name === "fetch models") await fetched(build, /** @type {string[]} */ (values));
  running ??= await start(build);
  if (name === "start" || name === "fetch models") return { answer: null };
  for (;;) {
    const reply = JSON.parse(running.answer(name, JSON.stringify(values)));
    if (!reply.missing) return reply;
    const [bytes] = await fetched(build, [reply.missing]);
    addModel(running.python, reply.missing, bytes);
  }
}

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
