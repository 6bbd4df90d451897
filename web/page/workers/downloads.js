// Fetches the large files, and keeps them on the device.

/** A download that did not arrive whole. */
export class DownloadError extends Error {}

/** Where one build of the site keeps its files. `offline.js` makes the same name. */
function storeOf(/** @type {Build} */ build) {
  // A browser has no store for a page that is not secure, and may refuse one in a private window.
  const site = new URL("../..", import.meta.url);
  return globalThis.caches?.open(`cribstats ${site} ${build.id}`).catch(() => undefined);
}

/**
 * The files of those names, unpacked.
 * @param {Build} build
 * @param {string[]} names
 * @param {(loaded: number, size: number) => void} onProgress
 */
export async function download(build, names, onProgress) {
  const store = await storeOf(build);
  const files = names.map((name) => build.downloads[name]);
  const size = files.reduce((sum, file) => sum + file.size, 0);
  let loaded = 0;

  /** @param {Download} file */
  async function unpacked(file) {
    const url = new URL(`../../${file.url}`, import.meta.url);
    const kept = await store?.match(url);
    const packed = await (kept ?? counted(await fetch(url))).blob();
    // This fails unless every byte is right, so nothing damaged is kept.
    const stream = packed.stream().pipeThrough(new DecompressionStream("gzip"));
    const bytes = await new Response(stream).arrayBuffer();
    if (kept) loaded += file.size;
    else await store?.put(url, new Response(packed)).catch(() => {}); // the device may be full
    return new Uint8Array(bytes);
  }

  /** @param {Response} response */
  function counted(response) {
    if (!response.ok || !response.body) throw new Error(`The server said ${response.status}.`);
    const counter = new TransformStream({
      transform(chunk, onward) {
        loaded += chunk.length;
        onProgress(loaded, size);
        onward.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(counter));
  }

  // Those that arrive are kept even if one fails, and so are not fetched again.
  const results = await Promise.allSettled(files.map(unpacked));
  return results.map((result) => {
    if (result.status === "rejected") throw new DownloadError(String(result.reason));
    return result.value;
  });
}
