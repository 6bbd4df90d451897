// Shows the screen that the address names, loads Python, and makes the site work offline.

import { address, follow, goTo } from "./address.js";
import { ask } from "./asking.js";
import { workOffline } from "./keeping.js";
import { find } from "./page.js";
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

/** @type {Record<string, [string, unknown]>} each screen's last address, with its state */
const left = {};

function show() {
  const current = screenNamed();
  left[current] = [location.hash || "#cards=", history.state];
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
  for (const name of Object.keys(SCREENS)) {
    const tab = find(`#to-${name}`, HTMLAnchorElement);
    tab.onclick = (event) => {
      event.preventDefault();
      if (name !== screenNamed()) goTo(...(left[name] ?? [tab.hash, null]));
      scrollTo(0, 0);
    };
  }
}

find("#unstarted", HTMLElement).remove();
for (const form of document.forms) form.onsubmit = (event) => event.preventDefault();
const loaded = ask(find("#loading", HTMLElement), "start");
setUpTabs();
follow(show);
// A first visit waits for Python's files, so that they are fetched only once.
if (navigator.serviceWorker?.controller) workOffline();
else loaded.then(workOffline);
