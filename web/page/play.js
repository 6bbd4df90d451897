// The screen for the play. It only writes cards into the address: Python says what follows.

import { address, change, isDraft, stepsSoFar } from "./address.js";
import { ask, freshPlace } from "./asking.js";
import { folded, headline, said, shown } from "./blocks.js";
import { isCard, pack, toggled, wordsOf } from "./pack.js";
import { find, make, sizesIn } from "./page.js";
import { scoreControls } from "./score.js";

const NAMES = ["hand", "seen", "played"];
/** With these in the address, its score is that of some earlier cards. A new score clears them. */
const NO_EARLIER_CARDS = Object.fromEntries(NAMES.map((name) => [`${name}_then`, null]));

const screen = find("#play", HTMLElement);
const answer = find(".answer", HTMLElement, screen);
const showScore = scoreControls(screen, NO_EARLIER_CARDS);
const markPack = pack(screen, tap);

const box = (/** @type {string} */ name) => find(`[name=${name}]`, HTMLInputElement, screen);
const chooser = (/** @type {string} */ name) => find(`[value=${name}]`, HTMLInputElement, screen);
/** Which of the three a tapped card goes to. */
const target = () => NAMES.find((name) => chooser(name).checked) ?? "hand";
const cardsIn = (/** @type {string} */ name) => wordsOf(address().get(name) ?? "");
const kept = () => sizesIn(address().get("variant")).kept;

let handWasWhole = false;

/** @type {(name: string, text: string, steps?: string[]) => void} */
function write(name, text, steps = [...stepsSoFar(), `${name}=${address().get(name) ?? ""}`]) {
  const before = address();
  const isFirstSinceScore = before.has("score") && !before.has("played_then");
  const then = isFirstSinceScore
    ? NAMES.map((each) => [`${each}_then`, before.get(each) ?? ""])
    : [];
  const hand = name === "hand" ? wordsOf(text) : cardsIn("hand");
  screen.style.minHeight = `${screen.offsetHeight}px`; // so that the pack stays under the thumb
  change({ [name]: text, ...Object.fromEntries(then) }, hand.length < kept(), steps);
}

function tap(/** @type {string} */ card) {
  if (cardsIn("played").includes(card)) return; // only Take back lifts a card that is laid
  const name = target();
  const cards = toggled(cardsIn(name), card);
  if (name === "hand" && cards.length > kept()) cards.splice(-2, 1);
  write(name, cards.join(" "));
}

/** Undoes the last step. Cards that came in a link go in the reverse of the order of a deal. */
function takeBack() {
  const steps = [...stepsSoFar()];
  const [name, text] = steps.pop()?.split(/=(.*)/s) ?? [];
  if (name) return write(name, text, steps);
  const last = NAMES.findLast((each) => cardsIn(each).length);
  if (last) write(last, cardsIn(last).slice(0, -1).join(" "), []);
}

/** The score goes too, since the show has moved it on. */
function clear() {
  screen.style.minHeight = "";
  const deal = { hand: "", seen: null, played: null, discard: null, score: null, by: null };
  change({ ...deal, ...NO_EARLIER_CARDS }, true, []);
}

for (const name of NAMES) {
  chooser(name).onchange = showPack;
  box(name).onfocus = () => chooser(name).click();
  box(name).onchange = () => write(name, box(name).value.trim());
}
find(".go", HTMLElement, screen).onclick = () =>
  write("played", [...cardsIn("played"), "go"].join(" "));
find(".undo", HTMLElement, screen).onclick = takeBack;
find(".clear", HTMLElement, screen).onclick = clear;
addEventListener("popstate", () => {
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
  showScore();
  const place = freshPlace(answer);
  if (isDraft() || !(asked.get("hand") || asked.get("played"))) return;
  const advice = await ask(place, "play.card", [...asked]);
  showScore(advice.role, advice.score);
  const inSight = make("div", "in-sight", said(advice.standing), headline(advice.headline));
  const more = folded("More about the play", advice.more);
  place.replaceChildren(inSight, ...advice.first.map(shown), more);
}
