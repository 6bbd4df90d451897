// The screen for the play.

import { address, change, correct, isDraft } from "./address.js";
import { ask, freshPlace } from "./asking.js";
import { folded, headline, shown } from "./blocks.js";
import { board } from "./board.js";
import { isCard, pack, toggled, wordsOf } from "./pack.js";
import { find, sizesIn } from "./page.js";

const NAMES = ["hand", "seen", "played"];

const screen = find("#play", HTMLElement);
const answer = find(".answer", HTMLElement, screen);
const showBoard = board(screen);
const markPack = pack(screen, tap);

const box = (/** @type {string} */ name) => find(`[name=${name}]`, HTMLInputElement, screen);
const chooser = (/** @type {string} */ name) => find(`[value=${name}]`, HTMLInputElement, screen);
/** Which of the three a tapped card goes to. */
const target = () => NAMES.find((name) => chooser(name).checked) ?? "hand";
const cardsIn = (/** @type {string} */ name) => wordsOf(address().get(name) ?? "");
const kept = () => sizesIn(address().get("variant")).kept;

/** @type {{ score: string | null, played: string } | undefined} when the score was last right */
let scored;
let handWasWhole = false;

/** @type {(name: string, text: string) => void} */
function write(name, text) {
  const before = address();
  if (scored?.score !== before.get("score")) scored = undefined;
  scored ??= { score: before.get("score"), played: before.get("played") ?? "" };
  const hand = name === "hand" ? wordsOf(text) : cardsIn("hand");
  screen.style.minHeight = `${screen.offsetHeight}px`; // so that the pack stays under the thumb
  change({ [name]: text }, hand.length < kept());
}

function tap(/** @type {string} */ card) {
  const name = target();
  const cards = toggled(cardsIn(name), card);
  if (name === "hand" && cards.length > kept()) cards.splice(-2, 1);
  write(name, cards.join(" "));
}

function takeBack() {
  const name = cardsIn(target()).length ? target() : "hand";
  write(name, cardsIn(name).slice(0, -1).join(" "));
}

for (const name of NAMES) {
  chooser(name).onchange = showPack;
  box(name).onfocus = () => chooser(name).click();
  box(name).onchange = () => write(name, box(name).value.trim());
}
find(".go", HTMLElement, screen).onclick = () =>
  write("played", [...cardsIn("played"), "go"].join(" "));
find(".undo", HTMLElement, screen).onclick = takeBack;
find(".clear", HTMLElement, screen).onclick = () => {
  scored = undefined;
  screen.style.minHeight = "";
  change({ hand: "", seen: null, played: null }, true);
};
addEventListener("popstate", () => {
  scored = undefined;
  handWasWhole = false;
});

function showPack() {
  markPack(cardsIn(target()).filter(isCard), cardsIn("hand"));
}

export async function showPlay() {
  const asked = address();
  // Taps fill the hand first, and then go to the cards laid.
  const handIsWhole = cardsIn("hand").length >= kept();
  if (handIsWhole !== handWasWhole || !asked.get("hand"))
    chooser(handIsWhole ? "played" : "hand").checked = true;
  handWasWhole = handIsWhole;
  for (const name of NAMES) box(name).value = asked.get(name) ?? "";
  showPack();
  showBoard();
  const place = freshPlace(answer);
  if (isDraft() || !(asked.get("hand") || asked.get("played"))) return;
  // Python moves the score on by what has been pegged since it was last right.
  const scoredAt = scored?.score === asked.get("score") ? scored.played : null;
  const advice = await ask(place, "card", [...asked], scoredAt);
  scored = undefined;
  if (advice.score && address().get("score") === asked.get("score")) {
    correct("score", advice.score);
  }
  showBoard(advice.role);
  const more = folded("More about the play", advice.more);
  place.replaceChildren(headline(advice.headline), ...advice.first.map(shown), more);
}
