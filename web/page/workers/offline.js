// The service worker. It serves one whole build from the device, and swaps it for the next.
// build.py puts it at the top of the site, with the build written in.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** @type {Build} */
const build = JSON.parse("THE BUILD");
const OURS = `cribstats ${worker.registration.scope} `;

async function install() {
  const store = await caches.open(OURS + build.id);
  const wanted = build.shell.map((url) => new Request(url, { cache: "reload" }));
  const earlier = (await caches.keys()).filter((name) => name.startsWith(OURS));
  const held = await Promise.all(earlier.map(async (name) => (await caches.open(name)).keys()));
  const heldUrls = held.flat().map((request) => request.url);
  // What worked offline before must still do so. A file that has not changed has the same address.
  for (const [name, { url }] of Object.entries(build.downloads)) {
    const kept = await caches.match(url);
    if (kept) await store.put(url, kept);
    else if (build.first.includes(name) || heldUrls.some((old) => old.includes(`/${name}.`))) {
      wanted.push(new Request(url));
    }
  }
  await store.addAll(wanted); // all or none: if it fails, the old build stays
  await worker.skipWaiting();
}

async function takeOver() {
  for (const name of await caches.keys()) {
    if (name.startsWith(OURS) && name !== OURS + build.id) await caches.delete(name);
  }
  await worker.clients.claim();
}

/** @param {Request} request */
async function served(request) {
  const store = await caches.open(OURS + build.id);
  const url = request.url.split(/[?#]/)[0].replace(/\/index\.html$/, "/");
  return (await store.match(url)) ?? fetch(request);
}

worker.oninstall = (event) => event.waitUntil(install());
worker.onactivate = (event) => event.waitUntil(takeOver());
worker.onfetch = (event) => {
  if (!event.request.url.endsWith(".bin")) event.respondWith(served(event.request));
};
