// The screen for progress: the cost of mistakes over time, habits, past games and the log.

import { address } from "./address.js";
import { ask, freshPlace } from "./asking.js";
import { said } from "./blocks.js";
import { find, link, make } from "./page.js";
import { amend, safekeeping, setAside, stored } from "./record.js";
import { graded, showReview } from "./review.js";

const LARGEST_LOG = 5e6; // bytes. A browser would not keep the rows of a larger one

const screen = find("#progress", HTMLElement);
const part = (/** @type {string} */ name) => find(`.${name}`, HTMLElement, screen);
const chooser = find("[type=file]", HTMLInputElement, screen);

export async function showProgress() {
  const game = address().get("review");
  part("log").hidden = game !== null;
  const place = freshPlace(part("figures"));
  if (game !== null) {
    place.append(make("p", "", link("Back to progress", { progress: "" })), make("div"));
    return showReview(/** @type {HTMLElement} */ (place.lastChild), game);
  }
  showTheLog();
  const [grading, figures] = [make("div"), make("div")];
  place.append(grading, figures);
  if (!stored().entries.length) {
    return figures.append(
      make("p", "", "Play a game or practise, and your progress will be here."),
    );
  }
  await showFigures(figures);
  const ungraded = stored().entries.filter((entry) => !entry.grades);
  if (!ungraded.length) return;
  await graded(grading, ungraded.map(({ row }) => row).reverse());
  showFigures(figures);
}

/** Whatever is still to be graded waits until this screen is shown again. */
export function leaveProgress() {
  part("figures").replaceChildren();
}

/** @param {HTMLElement} place */
async function showFigures(place) {
  const { summary, trend, over_time, habits, games } = await ask(
    place,
    "progress.progress",
    stored().entries,
  );
  const played = games.map(({ game, text }) =>
    make("li", "", `${text} `, link("Review", { progress: "", review: game })),
  );
  place.replaceChildren(
    make("h2", "headline", summary),
    make("p", "", trend),
    ...over_time.map(({ heading, bars }) => chart(heading, bars)),
    habits.length ? chart("Your commonest habits", habits) : "",
    played.length ? make("div", "", make("h3", "", "Games"), make("ul", "games", ...played)) : "",
  );
}

/** @type {(heading: string, bars: Bar[]) => HTMLElement} */
function chart(heading, bars) {
  const rows = bars.map(({ label, text, width }) => {
    const piece = make("span", "part-0");
    piece.style.width = `${width}%`;
    return make(
      "li",
      "",
      make("span", "", `${label} `),
      make("b", "", text),
      make("span", "bar", piece),
    );
  });
  return make("div", "", make("h3", "", heading), make("ul", "bars", ...rows));
}

async function showTheLog() {
  for (const old of part("download").querySelectorAll("a")) URL.revokeObjectURL(old.href);
  const place = freshPlace(part("download"));
  for (const text of setAside()) {
    const told = "A record that could not be read has been set aside. ";
    place.before(
      make("p", "trouble", told, download("Download it", text, "cribstats-unread.json")),
    );
  }
  const { entries } = stored();
  if (!entries.length) return;
  const log = await ask(place, "progress.log", entries);
  place.replaceChildren(safekeeping(false), download("Download the log", log, "cribstats-log.csv"));
}

/** @type {(label: string, text: string, file: string) => HTMLElement} */
function download(label, text, file) {
  const href = URL.createObjectURL(new Blob([text]));
  return Object.assign(make("a", "button", label), { href, download: file });
}

chooser.onchange = async () => {
  const [file] = chooser.files ?? [];
  if (!file) return;
  const place = freshPlace(part("loaded"));
  const bytes = file.size > LARGEST_LOG ? undefined : new Uint8Array(await file.arrayBuffer());
  chooser.value = "";
  if (!bytes) return place.append(make("p", "trouble", "That file is over the limit of 5 MB."));
  const encoded = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const rowsNow = () => JSON.stringify(stored().entries.map(({ row }) => row));
  // If a move is made meanwhile, the log is joined to the record afresh.
  for (let before = ""; before !== rowsNow(); ) {
    before = rowsNow();
    const joined = await ask(place, "progress.load", stored().entries, encoded, `${Date.now()}`);
    if (before !== rowsNow()) continue;
    amend((record) => ({ ...record, entries: joined.entries }));
    place.replaceChildren(...joined.told.map(said));
    return showProgress();
  }
};
