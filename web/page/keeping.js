// Keeps the site on the device, and says that it works offline only once that has been checked.

import { ask, freshPlace } from "./asking.js";
import { build, find } from "./page.js";

export function workOffline() {
  const workers = navigator.serviceWorker;
  if (!workers) return; // the page is not served securely
  // A new build has taken over. The question is in the address, so nothing is lost.
  if (workers.controller) workers.oncontrollerchange = () => location.reload();
  isInstalled();

  const place = find("#offline", HTMLElement);
  const button = find("button", HTMLElement, place);
  place.hidden = false;
  button.onclick = async () => {
    const told = freshPlace(find("div", HTMLElement, place));
    const models = Object.keys(build.downloads).filter((name) => !build.first.includes(name));
    await ask(told, "fetch models", ...models);
    const fault = await whyNotOffline();
    told.textContent = fault
      ? `The site will not work offline: ${fault}.`
      : "Everything now works offline.";
    told.className = fault ? "trouble" : "";
    button.hidden = !fault;
  };
}

/** Installs the service worker if need be, and waits to see whether that has worked. */
async function isInstalled() {
  const registration = await navigator.serviceWorker.register("offline.js").catch(console.warn);
  const worker = registration?.installing ?? registration?.waiting;
  while (worker && !["activated", "redundant"].includes(worker.state)) {
    await new Promise((changed) => worker.addEventListener("statechange", changed, { once: true }));
  }
  return Boolean(registration?.active);
}

async function whyNotOffline() {
  const installed = await isInstalled();
  const store = await caches
    .open(`cribstats ${new URL(".", location.href)} ${build.id}`)
    .catch(console.warn);
  const holds = async (/** @type {string[]} */ urls) =>
    (await Promise.all(urls.map((url) => store?.match(url)))).every(Boolean);
  if (!(await holds(Object.values(build.downloads).map((file) => file.url)))) {
    return "this browser would not store it all. Free some space, and try again";
  }
  return installed && (await holds(build.shell)) ? "" : "this browser would not install it";
}
