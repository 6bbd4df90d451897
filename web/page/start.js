// Shows the screen that the address names, loads Python, and makes the site work offline.

import { address, follow, goTo, isDraft } from "./address.js";
import { ask, freshPlace } from "./asking.js";
import { build, find } from "./page.js";
import { showPlay } from "./play.js";
import { showPractice } from "./practice.js";
import { showThrow } from "./throw.js";

const SCREENS = { throw: showThrow, play: showPlay, practice: showPractice };

/** @returns {keyof typeof SCREENS} */
function screenNamed() {
  const asked = address();
  if (asked.has("practice")) return "practice";
  return ["hand", "played", "seen"].some((name) => asked.has(name)) ? "play" : "throw";
}

function show() {
  const current = screenNamed();
  for (const name of Object.keys(SCREENS)) {
    find(`#${name}`, HTMLElement).hidden = name !== current;
    find(`#to-${name}`, HTMLElement).ariaCurrent = name === current ? "page" : null;
  }
  document.title = `cribstats: ${current}`;
  if (document.activeElement?.closest(".screen[hidden]")) find(`#${current}`, HTMLElement).focus();
  SCREENS[current]();
}

/** A tab goes back to its screen as it was left. */
function setUpTabs() {
  /** @type {Record<string, [string, boolean]>} */
  const left = {};
  for (const name of Object.keys(SCREENS)) {
    const tab = find(`#to-${name}`, HTMLAnchorElement);
    tab.onclick = (event) => {
      event.preventDefault();
      left[screenNamed()] = [location.hash || "#cards=", isDraft()];
      if (name !== screenNamed()) goTo(...(left[name] ?? [tab.hash, false]));
      scrollTo(0, 0);
    };
  }
}

function workOffline() {
  const offline = navigator.serviceWorker;
  if (!offline) return; // the page is not served securely
  // A new build has taken over. The question is in the address, so nothing is lost.
  if (offline.controller) offline.oncontrollerchange = () => location.reload();
  offline.register("offline.js", { type: "module" }).catch(console.warn);

  const place = find("#offline", HTMLElement);
  const button = find("button", HTMLElement, place);
  place.hidden = false;
  button.onclick = async () => {
    const told = freshPlace(find("div", HTMLElement, place));
    await ask(told, "fetch models", ...build.standard);
    told.textContent = "Everything now works offline.";
    button.remove();
  };
}

for (const form of document.forms) form.onsubmit = (event) => event.preventDefault();
const loaded = ask(find("#loading", HTMLElement), "start");
setUpTabs();
follow(show);
// A first visit waits for Python's files, so that they are fetched only once.
if (navigator.serviceWorker?.controller) workOffline();
else loaded.then(workOffline);
