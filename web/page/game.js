// The screen for a game. It keeps the record, and shows the frames that Python makes from it.

import { address, goTo } from "./address.js";
import { ask, freshPlace } from "./asking.js";
import { face, headline, said, shown, withCards } from "./blocks.js";
import { board } from "./board.js";
import { buttonsOf, handOf, offer, pointsEntry } from "./hand.js";
import { button, find, make, today } from "./page.js";
import { amend, keepGrades, putAside, safekeeping, stored } from "./record.js";
import { showReview } from "./review.js";

const DOUBLE_TAP = 350; // milliseconds: a second tap within this time is not another move

const screen = find("#game", HTMLElement);
const part = (/** @type {string} */ name) => find(`.${name}`, HTMLElement, screen);
const form = find("form", HTMLFormElement, screen);
const coach = find("[name=coach]", HTMLSelectElement, screen);
const movePegs = board(part("board"));

/** The record that is on the screen, as JSON. */
let onShow = "";
let lastTap = -DOUBLE_TAP;
let lastSaid = 0;

export function showGame() {
  const { game, coached } = stored();
  const asked = address();
  const isNew = !game || [...asked.values()].some(Boolean);
  form.hidden = !isNew;
  part("playing").hidden = isNew;
  part("after").hidden = isNew;
  part("about").hidden = isNew;
  part("start").hidden = !isNew;
  part("resume").hidden = !game;
  coach.value = asked.has("coach") ? asked.get("coach") || "big" : (coached ?? "");
  if (isNew) fillInTheForm(asked, game);
  else if (JSON.stringify(game) !== onShow) resume(game);
}

/** @type {(asked: URLSearchParams, last?: GameRecord) => void} */
function fillInTheForm(asked, last) {
  form.reset();
  for (const name of /** @type {const} */ (["opponent", "variant", "by", "seed"])) {
    const control = /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
    const value = asked.get(name) ?? (name === "seed" ? "" : last?.[name]);
    if (value) control.value = String(value).replace(/^win$/, "");
  }
  find("[name=muggins]", HTMLInputElement, form).checked = asked.has("muggins") || !!last?.muggins;
  find("details", HTMLDetailsElement, form).open = ["seed", "by", "variant"].some((name) =>
    asked.has(name),
  );
}

form.addEventListener("submit", async () => {
  const chosen = { opponent: "", variant: "", by: "", ...Object.fromEntries(new FormData(form)) };
  const named = { ...chosen, muggins: "muggins" in chosen, name: `${Date.now()}`, date: today() };
  const game = await ask(freshPlace(part("starting")), "game.new_game", named);
  amend((record) => ({ ...record, game, coached: coach.value }));
  goTo("#game=", null);
});
coach.onchange = () => amend((record) => ({ ...record, coached: coach.value }));
addEventListener("storage", () => screen.hidden || !form.hidden || showGame()); // from another tab

/** @param {GameRecord} record */
async function resume(record) {
  onShow = JSON.stringify(record);
  for (const name of ["controls", "held", "advice", "after"]) part(name).replaceChildren();
  part("table").classList.add("stale");
  const answer = await ask(freshPlace(part("waiting")), "game.resume", record);
  if (answer) return show(answer, 0);
  putAside(onShow);
  amend(({ game, ...rest }) => rest);
  part("starting").replaceChildren(make("p", "trouble", "Your last game could not be read."));
  showGame();
}

/**
 * Makes one move: the player's, or with null whichever comes next.
 * @type {(record: GameRecord, chosen: string | null) => Promise<void>}
 */
async function move(record, chosen) {
  freshPlace(part("idle"));
  const place = freshPlace(part("waiting"));
  const answer = await ask(place, "game.move", record, chosen, coach.value);
  if (JSON.stringify(stored().game) !== JSON.stringify(record)) return showGame(); // another tab
  keep(answer);
  if (chosen === null && answer.frames[0]?.said.length) {
    const pause = Number.parseFloat(getComputedStyle(screen).getPropertyValue("--pause"));
    await new Promise((wake) => setTimeout(wake, lastSaid + pause - performance.now()));
  }
  if (place.isConnected) show(answer, 0);
}

/** Stores the record, and the game's rows of the log. A row that is as it was keeps its grades. */
function keep(/** @type {GameAnswer} */ { record: game, rows }) {
  onShow = JSON.stringify(game);
  amend((record) => {
    const old = record.entries.filter(({ row }) => row.game === game.name);
    const fresh = rows.map((cells, at) => {
      const row = { ...cells, game: game.name };
      return JSON.stringify(old[at]?.row) === JSON.stringify(row) ? old[at] : { row };
    });
    const others = record.entries.filter((entry) => !old.includes(entry));
    return { ...record, game, entries: [...others, ...fresh] };
  });
}

/** Shows one frame of an answer, and then whatever the player can do. */
function show(/** @type {GameAnswer} */ answer, /** @type {number} */ at) {
  const { record, frames, turn } = answer;
  const hadFocus =
    [document.body, screen].includes(/** @type {HTMLElement} */ (document.activeElement)) ||
    part("table").contains(document.activeElement);
  if (frames[at]) draw(frames[at]);
  part("opening").textContent = answer.opening;
  const isLast = at >= frames.length - 1;
  screen.dataset.turn = isLast ? turn.kind : "next";
  part("prompt").replaceChildren(
    isLast && turn.prompt && !["warned", "over"].includes(turn.kind) ? said(turn.prompt) : "",
  );
  part("controls").replaceChildren();
  if (isLast && turn.kind === "theirs") return void move(record, null);
  if (isLast) waitForThePlayer(answer);
  else part("controls").append(control("Next", "main", () => show(answer, at + 1)));
  const first = part("table").querySelector(":is(.held, .controls) :enabled:is(button, input)");
  if (hadFocus && first instanceof HTMLElement) first.focus({ preventScroll: true });
  if (at === 0) useTheWait(answer);
}

/** @param {Frame} frame */
function draw(frame) {
  part("table").classList.remove("stale");
  part("sides").replaceChildren(
    ...frame.sides.map(({ name, pegs, crib }, side) =>
      make(
        "p",
        `side-${side}`,
        `${name} `,
        make("b", "", `${pegs[1]} `),
        crib && make("span", "crib", crib),
      ),
    ),
  );
  movePegs(frame);
  part("heading").textContent = frame.heading;
  const backs = Array.from({ length: frame.theirs }, () => make("span", "back"));
  part("theirs").replaceChildren(...backs);
  part("theirs").ariaLabel = `They hold ${frame.theirs}`;
  part("pile").replaceChildren(...frame.table.map(({ card, mine }) => onTheTable(card, mine)));
  part("starter").replaceChildren(
    ...(frame.starter ? [make("span", "laid", face(frame.starter)), "starter"] : []),
  );
  find("#said", HTMLElement).replaceChildren();
  const earlier = frame.earlier.map((sentence) => make("p", "earlier", ...withCards(sentence)));
  part("talk").replaceChildren(...earlier, ...frame.said.map(said));
  if (frame.said.length) lastSaid = performance.now();
  part("held").replaceChildren(handOf(frame.hand));
  part("advice").replaceChildren();
}

/** @type {(card: string, mine: boolean) => HTMLElement} */
function onTheTable(card, mine) {
  return make("span", `laid side-${mine ? 0 : 1}`, face(card));
}

/** Sets out the controls for the player's turn. */
function waitForThePlayer(/** @type {GameAnswer} */ { record, turn }) {
  const [hand, controls] = [part("hand"), part("controls")];
  /** Shows at once that the tap has been taken, however busy Python is. */
  function send(/** @type {string | null} */ chosen) {
    for (const each of [...buttonsOf(hand), ...buttonsOf(controls)]) each.disabled = true;
    screen.dataset.turn = "sent";
    part("prompt").replaceChildren();
    part("advice").replaceChildren();
    move(record, chosen);
    scrollTo(0, 0); // a long hint or warning may have moved the board out of sight
  }
  const hint = button("Hint", "", () => showHint(record));

  if (turn.kind === "deal") controls.append(control("Deal", "main", () => send(null)));
  if (turn.kind === "throw") {
    const confirm = control("Throw these", "main", () => send(confirm.value));
    offer(hand, turn.choose, confirm);
    controls.append(confirm, hint);
  }
  if (turn.kind === "lay") {
    for (const card of buttonsOf(hand)) {
      card.disabled = !turn.legal.includes(card.value);
      card.onclick = once(() => {
        card.classList.add("gone");
        part("pile").append(onTheTable(card.value, true));
        send(card.value);
      });
    }
    controls.append(hint);
  }
  if (turn.kind === "claim") {
    controls.append(...pointsEntry("Claim", (points) => once(() => send(points))()));
  }
  if (turn.kind === "warned") {
    for (const card of buttonsOf(hand)) card.ariaPressed = `${turn.choice.includes(card.value)}`;
    part("talk").replaceChildren(make("div", "warning", said(turn.prompt)));
    const stands = control("Let it stand", "", () => send(turn.choice));
    controls.append(
      control("Take it back", "main", () => send("back")),
      stands,
    );
    controls.scrollIntoView({ block: "nearest" });
  }
  if (turn.kind === "over") {
    part("held").replaceChildren(headline(turn.prompt));
    controls.append(control("New game", "", () => goTo("#game=new", null)));
    const review = make("div");
    part("after").replaceChildren(review, make("p", "note seed", turn.seed), safekeeping(true));
    showReview(review, record.name);
  }
}

/** @param {GameRecord} record */
async function showHint(record) {
  const place = freshPlace(part("advice"));
  const { cards, blocks } = await ask(place, "game.hint", record);
  for (const card of buttonsOf(part("hand")))
    card.classList.toggle("mine", cards.includes(card.value));
  const [advice, ...more] = blocks;
  part("talk").replaceChildren("text" in advice ? said(advice.text) : "");
  place.replaceChildren(...more.map(shown));
  part("controls").scrollIntoView({ block: "nearest" });
}

/** Python searches and grades while the player thinks, until their next tap. */
async function useTheWait(/** @type {GameAnswer} */ { record, turn, rows, deals_over }) {
  const place = freshPlace(part("idle"));
  if (turn.kind === "lay") await ask(place, "game.ponder", record);
  for (const cells of rows.slice(0, deals_over)) {
    const row = { ...cells, game: record.name };
    keepGrades(row, await ask(place, "review.grades", row));
  }
}

/** @type {(label: string, className: string, act: () => void) => HTMLButtonElement} */
function control(label, className, act) {
  return button(label, className, once(act));
}

/** The second tap of a double tap would fall on whatever has taken the first one's place. */
function once(/** @type {() => void} */ act) {
  return () => {
    if (performance.now() - lastTap < DOUBLE_TAP) return;
    lastTap = performance.now();
    act();
  };
}
