// The screen for the play.

import { address, change, isDraft } from "./address.js";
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

/** @type {(name: string, words: string[]) => void} */
function write(name, words) {
  const hand = name === "hand" ? words : cardsIn("hand");
  change({ [name]: words.join(" ") }, hand.length < kept());
}

function tap(/** @type {string} */ card) {
  const name = target();
  const cards = toggled(cardsIn(name), card);
  if (name === "hand" && cards.length > kept()) cards.splice(-2, 1);
  if (name === "hand" && cards.length === kept()) chooser("played").checked = true;
  write(name, cards);
}

for (const name of NAMES) {
  chooser(name).onchange = showPack;
  box(name).onchange = () => change({ [name]: box(name).value.trim() }, !box("hand").value.trim());
}
find(".go", HTMLElement, screen).onclick = () => write("played", [...cardsIn("played"), "go"]);
find(".undo", HTMLElement, screen).onclick = () => write(target(), cardsIn(target()).slice(0, -1));
find(".clear", HTMLElement, screen).onclick = () => {
  chooser("hand").checked = true;
  change({ hand: "", seen: null, played: null }, true);
};

function showPack() {
  markPack(cardsIn(target()).filter(isCard), cardsIn("hand"));
}

export async function showPlay() {
  const asked = address();
  if (!box("hand").value && asked.get("hand") && !isDraft()) chooser("played").checked = true;
  if (!asked.get("hand") && !asked.get("played")) chooser("hand").checked = true;
  for (const name of NAMES) box(name).value = asked.get(name) ?? "";
  showPack();
  showBoard();
  const place = freshPlace(answer);
  if (isDraft() || !(asked.get("hand") || asked.get("played"))) return;
  const advice = await ask(place, "card", [...asked]);
  const more = folded("More about the play", advice.more);
  place.replaceChildren(headline(advice.headline), ...advice.first.map(shown), more);
}
