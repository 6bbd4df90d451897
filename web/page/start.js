// Shows the screen that the address names, loads Python, and makes the site work offline.

import { address, follow, goTo } from "./address.js";
import { ask } from "./asking.js";
import { showGame } from "./game.js";
import { workOffline } from "./keeping.js";
import { find } from "./page.js";
import { showPlay } from "./play.js";
import { showPractice } from "./practice.js";
import { leaveProgress, showProgress } from "./progress.js";
import { showThrow } from "./throw.js";

const SCREENS = {
  game: showGame,
  throw: showThrow,
  play: showPlay,
  practice: showPractice,
  progress: showProgress,
  learn: () => {},
};

/** @returns {keyof typeof SCREENS} */
function screenNamed() {
  const has = (/** @type {string[]} */ ...names) => names.some((name) => address().has(name));
  if (has("practice", "today", "counting", "pegging")) return "practice";
  if (has("learn")) return "learn";
  if (has("progress")) return "progress";
  if (has("game")) return "game";
  return has("hand", "played", "seen") ? "play" : "throw";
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
  if (current !== "progress") leaveProgress();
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
loaded.then(() => {
  const { connection } = /** @type {{ connection?: { saveData: boolean } }} */ (navigator);
  if (!connection?.saveData) ask(find("#loading", HTMLElement), "fetch for games");
});
