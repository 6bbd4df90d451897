// Puts questions to Python, one at a time, and shows how the wait is going.

import { build, find, make } from "./page.js";

const status = find("#status", HTMLElement);
const statusText = find("span", HTMLElement, status);
const bar = find("progress", HTMLProgressElement, status);

/** Python's own words on what is wrong with a question. */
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

/** @type {(name: keyof Answers, values: unknown[]) => Promise<any>} */
function put(name, values) {
  const busy = started ? "Working…" : "Starting…";
  showWait(busy);
  worker ??= new Worker(new URL("workers/python.js", import.meta.url), { type: "module" });
  const asked = worker;
  return new Promise((resolve, reject) => {
    asked.onerror = () => {
      worker = undefined;
      reject(new Error("A download failed. Check your connection."));
    };
    asked.onmessage = (/** @type {MessageEvent<News>} */ { data }) => {
      if ("loaded" in data) {
        const megabytes = `Downloading ${Math.ceil(data.size / 1e6)} MB…`;
        if (data.loaded < data.size) showWait(megabytes, data.loaded / data.size);
        else showWait(busy);
      } else if ("failure" in data) reject(new Error(data.failure));
      else {
        if (!started) tryAllAgain(); // whatever stopped Python from starting has passed
        started = true;
        if ("error" in data) reject(new Refusal(data.error));
        else resolve(data.answer);
      }
    };
    asked.postMessage({ build, name, values });
  }).finally(() => showWait(""));
}

/**
 * Asks, once the questions before it are answered. If that fails, `place` says why, and offers to
 * try again where that may help.
 * @template {keyof Answers} Name
 * @param {HTMLElement} place where the answer will go. Once that leaves the page, it is not wanted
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
        const answer = await put(name, values);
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
