// Puts questions to Python, one at a time, and shows how the wait is going.

import { build, facts, find, make } from "./page.js";

const status = find("#status", HTMLElement);
const statusText = find("span", HTMLElement, status);
const bar = find("progress", HTMLProgressElement, status);

/** A fault that trying again cannot mend, such as what Python finds wrong with a question. */
class Refusal extends Error {}

/** @type {Worker | undefined} */
let worker;
/** @type {Promise<unknown>} */
let lastInLine = Promise.resolve();
let started = false;
/** @type {(() => void)[]} each asks a question again that has failed */
const failed = [];

/** @type {(text: string, share?: number) => void} */
function showWait(text, share) {
  statusText.textContent = text;
  status.classList.toggle("waiting", Boolean(text));
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

/** @type {(name: keyof Answers, values: unknown[], isIdle: boolean) => Promise<any>} */
function put(name, values, isIdle) {
  if (!globalThis.DecompressionStream || !globalThis.WebAssembly) {
    const cause = `This browser cannot run the site, which needs WebAssembly and ${facts.oldestBrowsers}.`;
    return Promise.reject(new Refusal(cause));
  }
  const busy = () => (isIdle ? "" : started ? "Working…" : "Starting Python…");
  showWait(busy());
  worker ??= new Worker(new URL("workers/python.js", import.meta.url), { type: "module" });
  const asked = worker;
  return new Promise((resolve, reject) => {
    /** The next question gets a new worker, since this one may be past mending. */
    function giveUp(/** @type {string} */ cause) {
      asked.terminate();
      [worker, started] = [undefined, false];
      reject(new Error(cause));
    }
    asked.onerror = () => giveUp("A script of the page did not load. Check your connection.");
    asked.onmessage = (/** @type {MessageEvent<News>} */ { data }) => {
      if ("background" in data) showBackground(data.background);
      else if ("loaded" in data) {
        const told = `Downloading ${data.what}, ${megabytes(data.size)}…`;
        if (data.loaded < data.size) showWait(told, data.loaded / data.size);
        else showWait(busy());
      } else if ("crash" in data) giveUp(data.crash);
      else if ("missing" in data) {
        const { what, size, cause } = data.missing;
        const failed = `The download of ${what} (${megabytes(size)}) failed: ${cause}.`;
        reject(
          new Error(
            started ? `${failed} A throw with no score or other setting still works.` : failed,
          ),
        );
      } else {
        if (!started) tryAllAgain(); // whatever stopped Python from starting has passed
        started = true;
        if ("error" in data) reject(new Refusal(data.error));
        else resolve(data.answer);
      }
    };
    asked.postMessage({ build, name, values });
  }).finally(() => showWait(""));
}

/** @param {Background} news */
function showBackground({ size, loaded, cause }) {
  const what = `what a game needs (${megabytes(size)})`;
  let told = loaded < size ? `Downloading ${what}: ${megabytes(loaded)} so far.` : "";
  if (cause) told = `The download of ${what} stopped: ${cause}. A game will try again.`;
  find("#background", HTMLElement).textContent = told;
}

function megabytes(/** @type {number} */ bytes) {
  return `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;
}

/**
 * Asks, once the questions before it are answered. If that fails, `place` says why, and offers to
 * try again where that may help.
 * @template {keyof Answers} Name
 * @param {HTMLElement} place where the answer will go. Once that leaves the page, it is not wanted.
 *   Nobody is waiting for one that is within `.idle`, so no wait is shown
 * @param {Name} name
 * @param {unknown[]} values
 * @returns {Promise<Answers[Name]>} which never settles if it is refused or no longer wanted
 */
export function ask(place, name, ...values) {
  return new Promise((resolve) => {
    async function inTurn() {
      if (!place.isConnected) return;
      place.ariaBusy = "true";
      try {
        const answer = await put(name, values, place.closest(".idle") !== null);
        if (place.isConnected) resolve(answer);
      } catch (error) {
        place.replaceChildren(trouble(/** @type {Error} */ (error), joinTheLine));
      }
      place.ariaBusy = null;
    }
    function joinTheLine() {
      lastInLine = lastInLine.then(inTurn);
    }
    joinTheLine();
  });
}

/** @type {(error: Error, again: () => void) => HTMLElement} */
function trouble(error, again) {
  const told = make("div", "trouble", make("p", "", error.message));
  told.role = "alert";
  if (!(error instanceof Refusal)) {
    told.appendChild(make("button", "", "Try again")).onclick = tryAllAgain;
    failed.push(() => {
      told.remove();
      again();
    });
  }
  return told;
}

function tryAllAgain() {
  for (const again of failed.splice(0)) again();
}

/** An empty place for an answer, in place of all that `parent` held. */
export function freshPlace(/** @type {HTMLElement} */ parent) {
  const place = make("div");
  parent.replaceChildren(place);
  if (parent.matches(".answer")) find("#said", HTMLElement).replaceChildren();
  return place;
}
