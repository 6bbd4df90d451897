// Fetches the large files, and keeps them on the device.

const STALLED = 15; // seconds without a byte, after which the downloads are given up

/** Some downloads that did not arrive whole. */
export class DownloadError extends Error {
  /** @param {Missing} missing */
  constructor(missing) {
    super(missing.cause);
    this.missing = missing;
  }
}

/** Where one build of the site keeps its files. `offline.js` and `keeping.js` make the same name. */
function storeOf(/** @type {Build} */ build) {
  // A browser has no store for a page that is not secure, and may refuse one in a private window.
  const site = new URL("../..", import.meta.url);
  return globalThis.caches?.open(`cribstats ${site} ${build.id}`).catch(() => undefined);
}

const urlOf = (/** @type {Download} */ file) => new URL(`../../${file.url}`, import.meta.url);

/**
 * Those of the downloads that are not on the device.
 * @type {(build: Build, names: string[]) => Promise<string[]>}
 */
export async function lacking(build, names) {
  const store = await storeOf(build);
  const kept = await Promise.all(names.map((name) => store?.match(urlOf(build.downloads[name]))));
  return names.filter((_, at) => !kept[at]);
}

/**
 * The files of those names, unpacked.
 * @param {Build} build
 * @param {string[]} names
 * @param {(progress: Progress) => void} onProgress
 */
export async function download(build, names, onProgress) {
  const store = await storeOf(build);
  const files = names.map((name) => build.downloads[name]);
  const kept = await Promise.all(files.map((file) => store?.match(urlOf(file))));
  const wanted = described(files.filter((_, at) => !kept[at]));
  const stop = new AbortController();
  let loaded = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  function arrived(/** @type {number} */ bytes) {
    loaded += bytes;
    onProgress({ ...wanted, loaded });
    clearTimeout(timer);
    if (loaded < wanted.size) timer = setTimeout(() => stop.abort(), 1000 * STALLED);
  }

  /** @type {(file: Download, at: number) => Promise<Uint8Array<ArrayBuffer>>} */
  async function unpacked(file, at) {
    const response = kept[at] ?? counted(await fetch(urlOf(file), { signal: stop.signal }));
    const packed = await response.blob();
    // This fails unless every byte is right, so nothing damaged is kept.
    const stream = packed.stream().pipeThrough(new DecompressionStream("gzip"));
    const bytes = await new Response(stream).arrayBuffer();
    // The device may be full. Then the file serves this visit, and the page will not say otherwise.
    if (!kept[at]) await store?.put(urlOf(file), new Response(packed)).catch(() => {});
    return new Uint8Array(bytes);
  }

  /** @param {Response} response */
  function counted(response) {
    if (!response.ok || !response.body) throw new RangeError(`the server said ${response.status}`);
    const counter = new TransformStream({
      transform(chunk, onward) {
        arrived(chunk.length);
        onward.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(counter));
  }

  /** @param {unknown} error */
  function causeOf(error) {
    if (error instanceof RangeError) return error.message;
    if (stop.signal.aborted) return `nothing came for ${STALLED} seconds`;
    return navigator.onLine ? "it did not arrive whole" : "this device is offline";
  }

  // Those that arrive are kept even if one fails, and so are not fetched again.
  arrived(0);
  const results = await Promise.allSettled(files.map(unpacked));
  clearTimeout(timer);
  const lost = described(files.filter((_, at) => results[at].status === "rejected"));
  return results.map((result) => {
    if (result.status === "fulfilled") return result.value;
    throw new DownloadError({ ...lost, cause: causeOf(result.reason) });
  });
}

/** What some files are for, and their size in all. */
function described(/** @type {Download[]} */ files) {
  const purposes = [...new Set(files.map((file) => file.what))];
  const what = purposes.length > 2 ? "the models" : purposes[0];
  return { what, size: files.reduce((sum, file) => sum + file.size, 0) };
}
