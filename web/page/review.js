// The review of one game: its graph, its worst mistakes, and its luck and skill.

import { ask, freshPlace } from "./asking.js";
import { withCards } from "./blocks.js";
import { drawn, link, make } from "./page.js";
import { keepGrades, stored } from "./record.js";

/**
 * Grades some rows one at a time, so that the page can say how far it has got.
 * @type {(parent: HTMLElement, rows: Row[]) => Promise<HTMLElement>}
 */
export async function graded(parent, rows) {
  const place = freshPlace(parent);
  for (const [at, row] of rows.entries()) {
    place.replaceChildren(make("p", "note", `Grading deal ${at + 1} of ${rows.length}…`));
    keepGrades(row, await ask(place, "review.grades", row));
  }
  place.replaceChildren();
  return place;
}

/** @type {(parent: HTMLElement, game: string) => Promise<void>} */
export async function showReview(parent, game) {
  const rows = stored()
    .entries.map(({ row }) => row)
    .filter((row) => row.game === game);
  if (!rows.length) return parent.replaceChildren(make("p", "", "There is no deal to review."));
  const place = await graded(parent, rows);
  const { headline, graph, worst, luck, notes } = await ask(place, "review.review", rows);
  place.className = "review";
  place.replaceChildren(
    make("h2", "", "Review"),
    make("p", "", headline),
    graph ? figureOf(graph) : "",
    make("h3", "", worst.length ? "Your worst mistakes" : "You made no mistakes."),
    make("ol", "mistakes", ...worst.map(mistakeOf)),
    luck && make("div", "", make("h3", "", "Luck and skill"), make("p", "", luck)),
    ...notes.map((note) => make("p", "note", note)),
  );
}

/** @param {Mistake} mistake */
function mistakeOf({ heading, cost, reason, again }) {
  const replay = link("Play it again", { practice: "", ...again });
  replay.className = "button";
  return make(
    "li",
    "",
    make("p", "note", ...withCards(heading)),
    make("p", "", make("b", "", ...withCards(`${cost} `)), ...withCards(reason)),
    replay,
  );
}

/** Python gives each place in per cent of the plot. */
function figureOf(/** @type {Graph} */ { caption, line, deals, mistakes }) {
  const bands = deals.flatMap(([start, width], at) => [
    drawn("rect", {
      class: at % 2 ? "plain" : "shade",
      x: `${start}%`,
      width: `${width}%`,
      height: "100%",
    }),
    drawn(
      "text",
      { x: `${start + width / 2}%`, y: "100%", dy: 15, "text-anchor": "middle" },
      `${at + 1}`,
    ),
  ]);
  const rules = [0, 50, 100].flatMap((level) => {
    const y = `${100 - level}%`;
    const label = drawn("text", { x: -6, y, dy: 4, "text-anchor": "end" }, `${level}%`);
    return [drawn("line", { x2: "100%", y1: y, y2: y }), label];
  });
  const stretched = { viewBox: "0 0 100 100", preserveAspectRatio: "none", overflow: "visible" };
  const dots = mistakes.map(([x, y, r]) => drawn("circle", { cx: `${x}%`, cy: `${y}%`, r }));
  const plot = drawn("svg", stretched, drawn("polyline", { points: line }));
  const named = { class: "graph", role: "img", "aria-label": caption };
  const graph = drawn("svg", named, ...bands, ...rules, plot, ...dots);
  return make("figure", "", graph, make("figcaption", "note", caption));
}
