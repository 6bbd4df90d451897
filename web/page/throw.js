// The screen for the throw.

import { address, change, isDraft } from "./address.js";
import { ask, freshPlace } from "./asking.js";
import { folded, headline, shown, withCards } from "./blocks.js";
import { isCard, pack, toggled, wordsOf } from "./pack.js";
import { facts, find, link, make, sizesIn } from "./page.js";
import { scoreControls } from "./score.js";

const screen = find("#throw", HTMLElement);
const typed = find("[name=cards]", HTMLInputElement, screen);
const picker = find(".picker", HTMLDetailsElement, screen);
const answer = find(".answer", HTMLElement, screen);
const showScore = scoreControls(screen);
const markPack = pack(screen, tap);

/** @type {string[]} */
let held = [];
const dealt = () => sizesIn(address().get("variant")).dealt;
let answered = "";
/** @type {(throwToCompare: string | null) => void} */
let showComparison = () => {};

function tap(/** @type {string} */ card) {
  const cards = toggled(held, card);
  if (cards.length > dealt()) cards.splice(-2, 1); // it takes the place of the last one
  change({ cards: cards.join(""), compare: null }, cards.length < dealt());
}

// A few typed cards are a draft, which taps may finish. Enter asks about them as they are.
typed.onchange = () => {
  const cards = typed.value.trim();
  if (cards !== address().get("cards"))
    change({ cards, compare: null }, wordsOf(cards).length < dealt());
};
typed.onkeydown = ({ key }) => {
  if (key === "Enter") change({ cards: typed.value.trim(), compare: null }, false);
};
find(".clear", HTMLElement, screen).onclick = () => change({ cards: "", compare: null }, true);

export function showThrow() {
  const asked = address();
  const cards = asked.get("cards") ?? "";
  const compare = asked.get("compare");
  asked.delete("compare");
  const isWhole = Boolean(cards) && !isDraft();
  screen.classList.remove("stale");
  if (answered === `${isWhole} ${asked}`) return showComparison(compare);
  answered = `${isWhole} ${asked}`;

  const words = wordsOf(cards);
  hold(words);
  typed.value = words.every(isCard) ? words.join(" ") : cards;
  showScore();
  find(".dealt-size", HTMLElement, screen).textContent = String(dealt());
  if (isWhole && picker.contains(document.activeElement))
    find("summary", HTMLElement, picker).focus();
  picker.open = !isWhole;
  showComparison = () => {};
  const place = freshPlace(answer);
  if (isWhole) advise(place, [...asked]);
}

function hold(/** @type {string[]} */ cards) {
  held = cards;
  markPack(held);
}

/** @type {(place: HTMLElement, question: string[][]) => Promise<void>} */
async function advise(place, question) {
  const { cards, roles, key } = await ask(place, "throws.throws", question);
  hold(cards);
  if (roles.length > 1) {
    const prompt = make("p", "", "Choose whose crib it is, to see why.");
    return place.replaceChildren(...roles.map((ranked) => headline(ranked.headline)), prompt);
  }
  showScore(roles[0].role);
  showComparison = showRanked(place, roles[0], question, key);
  showComparison(address().get("compare"));
}

/**
 * Returns what shows a comparison.
 * @param {HTMLElement} place
 * @param {RankedThrows} ranked
 * @param {string[][]} question
 * @param {string} key
 */
function showRanked(place, ranked, question, key) {
  const why = make("div", "why");
  const comparison = make("div", "comparison");
  const buttons = ranked.table.rows.map((_, at) => throwButton(ranked, at));
  const legend = ranked.picture.parts.map((part, at) => make("span", `part-${at}`, part));
  const list = make("ol", "throws", ...buttons.map((button) => make("li", "", button)));
  const section = make(
    "section",
    "",
    headline(ranked.headline),
    why,
    linkToThePlay(ranked, 0, question),
    make("h3", "", "Every throw"),
    make("p", "note", `Tap one to see why it is worse. ${ranked.picture.caption}`),
    make("p", "legend note", ...legend),
    list,
    folded("All the figures", [ranked.table, { text: key }]),
  );

  async function explain() {
    const [reasons, ...tables] = await ask(why, "throws.why", question, ranked.role);
    why.replaceChildren(shown(reasons), folded("Where it comes from", tables));
  }

  /** @param {string | null} other */
  async function compareWith(other) {
    const name = String(wordsOf(other ?? "").sort());
    const chosen = buttons.find((button) => String(wordsOf(button.value).sort()) === name);
    for (const button of buttons) button.ariaExpanded = String(button === chosen);
    if (!other) return comparison.remove();
    (chosen ?? why).after(comparison);
    const told = freshPlace(comparison);
    (chosen ?? comparison).scrollIntoView({ block: "nearest" });
    const blocks = await ask(told, "throws.why_not", question, ranked.role, other);
    const onward = chosen ? linkToThePlay(ranked, buttons.indexOf(chosen), question) : "";
    told.replaceChildren(...blocks.map(shown), onward);
    (chosen ?? comparison).scrollIntoView({ block: "start" });
  }
  place.replaceChildren(section);
  explain();
  return compareWith;
}

/** @type {(ranked: RankedThrows, at: number, question: string[][]) => HTMLElement} */
function linkToThePlay({ splits, role }, at, question) {
  const shared = question.filter(([name]) => facts.shared.includes(name));
  const label = at ? "Play with this throw" : "Play this hand";
  return make("p", "", link(label, { ...Object.fromEntries(shared), role, ...splits[at] }));
}

/** @type {(ranked: RankedThrows, at: number) => HTMLButtonElement} */
function throwButton({ table, picture }, at) {
  const [rank, thrown, kept] = table.rows[at];
  const pieces = picture.bars[at].map(([start, width], part) => {
    const piece = make("span", `part-${part}`);
    Object.assign(piece.style, { left: `${start}%`, width: `${width}%` });
    return piece;
  });
  const button = make(
    "button",
    "",
    make("span", "rank", make("span", "unseen", "rank "), `${rank} `),
    make("b", "", ...withCards(`${thrown} `)),
    make("span", "kept", ...withCards(`${table.header[2]} ${kept} `)),
    make("span", "figure", picture.figures[at]),
    make("span", "bar", ...pieces),
  );
  button.value = thrown;
  button.onclick = () => change({ compare: button.ariaExpanded === "true" ? null : thrown }, false);
  return button;
}
