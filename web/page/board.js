// Draws the board, and moves its pegs.

import { drawn } from "./page.js";

const WIDTH = 344;
const MARGIN = 8;
const LANE = 9; // between the two players' holes
const STREET = 25; // between one street and the next
const GAP = 3; // after every fifth hole

/**
 * @param {HTMLElement} place
 * @returns {(frame: Frame) => void} what puts the pegs where a frame has them
 */
export function board(place) {
  let drawnFor = 0;
  /** @type {{ peg: SVGElement, hole: number }[][]} each side's two */
  let pegs = [];

  return ({ board: { last_hole: last, skunk_line: skunk }, sides }) => {
    const across = (last - 1) % 40 ? 30 : 40;
    const pitch = (WIDTH - 4 * MARGIN - GAP * (across / 5 - 1)) / (across - 1);

    /** Hole 0 is before the first street, and the last hole is after the last. */
    function whereIs(/** @type {number} */ hole, /** @type {number} */ side) {
      const street = Math.floor((Math.min(Math.max(hole, 1), last - 1) - 1) / across);
      const along = hole - 1 - street * across;
      const x = 2 * MARGIN + along * pitch + GAP * Math.floor(along / 5);
      return [x, MARGIN + street * STREET + side * LANE];
    }

    if (drawnFor !== last) {
      drawnFor = last;
      const holes = sides.flatMap((_, side) =>
        Array.from({ length: last + 1 }, (_, hole) => {
          const [cx, cy] = whereIs(hole, side);
          return drawn("circle", { class: "hole", cx, cy, r: 1.5 });
        }),
      );
      const [x, y] = whereIs(skunk + 1, 0);
      const line = drawn("path", { class: "skunk", d: `M${x - pitch / 2 - GAP / 2} ${y - 5}v19` });
      pegs = sides.map((_, side) =>
        [0, 0].map((hole) => ({ hole, peg: drawn("circle", { class: `peg side-${side}` }) })),
      );
      const viewBox = `0 0 ${WIDTH} ${whereIs(last, 1)[1] + MARGIN}`;
      const all = pegs.flat().map(({ peg }) => peg);
      place.replaceChildren(drawn("svg", { viewBox }, ...holes, line, ...all));
    }

    // As on a real board, the back peg jumps over the front one.
    sides.forEach(({ pegs: [back, front] }, side) => {
      const pair = pegs[side];
      if (pair[1].hole === back && pair[1].hole !== front) pair.reverse();
      [pair[0].hole, pair[1].hole] = [back, front];
      pair.forEach(({ peg, hole }, isFront) => {
        peg.setAttribute("r", isFront ? "4.2" : "2.8");
        peg.style.transform = `translate(${whereIs(hole, side).join("px, ")}px)`;
      });
    });
  };
}
