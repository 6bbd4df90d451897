// The screen for practice.

import { ask, freshPlace } from "./asking.js";
import { face, headline, shown, withCards } from "./blocks.js";
import { toggled } from "./pack.js";
import { find, make, sizesIn } from "./page.js";
import { amend, isKept, isKeptForGood, setAside, stored } from "./record.js";

const screen = find("#practice", HTMLElement);
const table = find(".dealt", HTMLElement, screen);
const answer = find(".answer", HTMLElement, screen);
const grading = find(".grading", HTMLElement, screen);
const record = find(".record", HTMLElement, screen);
const late = find("[name=late]", HTMLInputElement, screen);

late.onchange = deal;

export function showPractice() {
  const { dealt } = stored();
  if (table.hasChildNodes()) return; // it is as it was left
  if (dealt) {
    late.checked = Boolean(dealt.score);
    layOut(dealt);
  } else deal();
  showRecord();
}

async function deal() {
  const wasHere = answer.contains(document.activeElement);
  answer.replaceChildren();
  const dealt = await ask(freshPlace(table), "deal", late.checked);
  amend((practice) => ({ ...practice, dealt }));
  layOut(dealt);
  if (wasHere) find("button", HTMLElement, table).focus();
}

function layOut(/** @type {Dealt} */ dealt) {
  /** @type {string[]} */
  let chosen = [];
  const confirm = make("button", "main", "Throw these");
  const buttons = dealt.cards.split(" ").map((card) => {
    const button = make("button", "card", face(card));
    button.value = card;
    button.onclick = () => choose(toggled(chosen, card));
    return button;
  });

  function choose(/** @type {string[]} */ cards) {
    const { thrown } = sizesIn(null);
    chosen = cards.slice(-thrown);
    for (const button of buttons) button.ariaPressed = String(chosen.includes(button.value));
    confirm.disabled = chosen.length < thrown;
  }
  confirm.onclick = () => {
    for (const button of buttons) button.disabled = true;
    confirm.remove();
    grade(dealt, chosen.join(" "));
  };
  choose([]);
  answer.replaceChildren();
  const question = make("p", "", ...withCards(dealt.question));
  table.replaceChildren(
    question,
    make("p", "note", "Tap the cards to throw."),
    make("div", "hand", ...buttons),
    confirm,
  );
}

/** @type {(dealt: Dealt, thrown: string) => Promise<void>} */
async function grade(dealt, thrown) {
  const place = freshPlace(answer);
  // It is asked from a place that stays, so that a throw is recorded even if the screen moves on.
  const waiting = grading.appendChild(make("div"));
  const { verdict, table, entry } = await ask(waiting, "grade", dealt, thrown);
  waiting.remove();
  amend(({ entries }) => ({ entries: [...entries, entry] }));
  const next = make("button", "main", "Next hand");
  next.onclick = deal;
  const link = make("a", "", "See every throw");
  const { cards, role, score } = dealt;
  link.href = `#${new URLSearchParams({ cards, role, ...(score && { score }), compare: thrown })}`;
  const [opening, ...why] = verdict.split(/(?<=[.!]) /);
  const reason = shown({ text: why.join(" ") });
  place.replaceChildren(headline(opening), reason, next, shown(table), make("p", "", link));
  next.focus({ preventScroll: true });
  showRecord();
}

async function showRecord() {
  const { entries } = stored();
  const place = freshPlace(record);
  for (const text of setAside()) {
    const told = "A record that could not be read has been set aside. ";
    record.append(
      make("p", "trouble", told, downloadLink("Download it", text, "cribstats-unread.json")),
    );
  }
  if (!entries.length) return;
  const { summary, log } = await ask(place, "record", entries);
  const download = downloadLink("Download the log", log, "cribstats-practice.csv");
  place.replaceChildren(make("h3", "", "Your record"), make("p", "", summary), download);
  if (!isKept()) {
    const warning = "This browser will not keep your record, so download it before you leave.";
    download.before(make("p", "trouble", warning));
  } else if (!(await isKeptForGood())) {
    const risk = "This browser may clear your record, as Safari does after a week without a visit.";
    download.before(make("p", "note", `${risk} Download it to be safe.`));
  }
}

/** @type {(label: string, text: string, file: string) => HTMLElement} */
function downloadLink(label, text, file) {
  const button = make("a", "button", label);
  button.href = URL.createObjectURL(new Blob([text]));
  button.download = file;
  return button;
}
