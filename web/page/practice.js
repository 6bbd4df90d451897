// The screen for practice: a hand to count, a fresh choice, today's hand, or a mistake that is played again.

import { address, goTo } from "./address.js";
import { ask, freshPlace } from "./asking.js";
import { headline, said, shown } from "./blocks.js";
import { showCounting } from "./counting.js";
import { buttonsOf, handOf, offer } from "./hand.js";
import { button, find, link, make, today } from "./page.js";
import { amend, safekeeping, stored } from "./record.js";

const screen = find("#practice", HTMLElement);
const table = find(".dealt", HTMLElement, screen);
const answer = find(".answer", HTMLElement, screen);
const grading = find(".grading", HTMLElement, screen);
const late = find("[name=late]", HTMLInputElement, screen);

/** The address and the day that the screen was set out for. */
let setFor = "";

late.onchange = deal;

export async function showPractice() {
  const asked = address();
  if (setFor === `${asked} ${today()}`) return; // it is as it was left
  setFor = `${asked} ${today()}`;
  const kind = kindAsked();
  for (const tab of screen.querySelectorAll("[data-kind]")) {
    tab.ariaCurrent = tab.getAttribute("data-kind") === kind ? "page" : null;
  }
  find(".tick", HTMLElement, screen).hidden = !["practice", "pegging"].includes(kind);
  answer.replaceChildren();
  const { dealt } = stored();
  if (kind === "counting") showCounting(table, answer);
  else if (kind === "today") {
    const date = asked.get("today") || today();
    set({ ...(await ask(freshPlace(table), "practice.todays_hand", date)), date });
  } else if (kind === "again") {
    const { day, date, ...named } = Object.fromEntries(asked);
    set(named);
  } else if (dealt && Boolean(dealt.discard) === (kind === "pegging")) {
    late.checked = Boolean(dealt.score);
    set(dealt);
  } else deal();
}

function kindAsked() {
  if (address().has("cards")) return "again";
  return ["today", "counting", "pegging"].find((kind) => address().has(kind)) ?? "practice";
}

async function deal() {
  const wasHere = answer.contains(document.activeElement);
  answer.replaceChildren();
  const dealt = await ask(
    freshPlace(table),
    "practice.deal",
    late.checked,
    kindAsked() === "pegging",
  );
  amend((record) => ({ ...record, dealt }));
  await set(dealt);
  if (wasHere) find("button", HTMLElement, table).focus();
}

/** Lays out a drill. Today's hand has only one try, so after that it shows the verdict. */
async function set(/** @type {Drill} */ named) {
  const place = freshPlace(table);
  const { question, prompt, action, hand, legal, choose } = await ask(
    place,
    "practice.drill",
    named,
  );
  const cards = handOf(hand);
  const title = named.day ? make("h2", "", `The hand for ${named.day}`) : "";
  place.replaceChildren(title, ...question.map(shown), make("p", "note", prompt), cards);
  const tried = named.date && stored().entries.find((entry) => entry.today === named.date);
  if (tried) {
    for (const card of buttonsOf(cards))
      card.ariaPressed = `${tried.row.discard.includes(card.value)}`;
    return grade(named, tried.row.discard, false);
  }
  const confirm = button(action, "main", () => {
    for (const card of buttonsOf(cards)) card.disabled = true;
    controls.remove();
    grade(named, confirm.value, true);
  });
  offer(cards, choose, confirm, legal);
  const hint = button("Hint", "", async () => {
    const told = freshPlace(answer);
    told.append(said(await ask(told, "practice.hint", named)));
  });
  const controls = make("div", "controls", confirm, named.date ? "" : hint);
  place.append(controls);
}

/** @type {(named: Drill, choice: string, isNew: boolean) => Promise<void>} */
async function grade(named, choice, isNew) {
  const place = freshPlace(answer);
  // It is asked from a place that stays, so that a choice is recorded even if the screen moves on.
  const waiting = grading.appendChild(make("div"));
  const { verdict, why, table, entry, more, to_share } = await ask(
    waiting,
    "practice.grade",
    named,
    choice,
  );
  waiting.remove();
  amend(({ dealt, ...record }) => ({
    ...record,
    ...(JSON.stringify(dealt) !== JSON.stringify(named) && { dealt }),
    entries: isNew ? [...record.entries, { ...entry, today: named.date }] : record.entries,
  }));
  const isFresh = ["practice", "pegging"].includes(kindAsked());
  const next = button(
    "Next hand",
    to_share ? "" : "main",
    isFresh ? deal : () => goTo("#practice=", null),
  );
  place.replaceChildren(
    headline(verdict),
    said(why),
    to_share ? sharing(`${to_share} ${new URL(`#today=${named.date}`, location.href)}`) : "",
    next,
    shown(table),
    make("p", "", link("See it in full", more)),
    safekeeping(true),
  );
  if (isNew) find("button", HTMLElement, place).focus({ preventScroll: true });
}

/** The text is in sight too, since not every browser can share or copy. */
function sharing(/** @type {string} */ text) {
  const share = button("Share my result", "main", async () => {
    if (navigator.share) return navigator.share({ text }).catch(() => {}); // they may think better
    await navigator.clipboard.writeText(text);
    share.textContent = "Copied";
  });
  const canShare = "share" in navigator || "clipboard" in navigator;
  return make("div", "", make("p", "to-share", text), canShare ? share : "");
}
