// Battleship's two seas. The lobby, the line for typed actions and the end come with the player.

import { play } from "frog/player/plain.js";
import { element } from "frog/shared/dom.js";

const LENGTHS = [5, 4, 3, 3, 2];

/** @type {(cell: number) => string} */
const nameOf = (cell) => "abcdefghij"[cell % 10] + (Math.floor(cell / 10) + 1);

/** @type {(berth: number, ship: number) => number[]} */
const cellsOf = (berth, ship) =>
  Array.from({ length: LENGTHS[ship] }, (_, at) => (berth % 128) + at * (berth < 128 ? 1 : 10));

play(({ view, ledger, text }, act) => {
  const news = element("p", {}, text.split("\n")[0]);
  if (!ledger.placed[view.seat]) {
    const onclick = () => act?.("random");
    return [news, element("button", { onclick, disabled: !act }, "Hide my fleet at random")];
  }
  const ships = view.fleet.flatMap(cellsOf);
  const seas = ["Their sea", "Your sea"].map((title, isOwn) => {
    const owner = isOwn ? view.seat : 1 - view.seat;
    // The seats take turns to shoot, from seat 0.
    const answers = new Map(ledger.shots.filter((_, shot) => shot % 2 !== owner).reverse());
    const cells = Array.from({ length: 100 }, (_, cell) => {
      const shot = answers.has(cell) && (answers.get(cell) > 0 ? "hit" : "miss");
      const state = shot || (isOwn && ships.includes(cell) ? "ship" : "water");
      return element("button", {
        className: state,
        ariaLabel: `${nameOf(cell)}, ${state}`,
        disabled: Boolean(isOwn || shot || !act),
        onclick: () => act?.(nameOf(cell)),
      });
    });
    const sea = element("div", { className: "sea" }, ...cells);
    return element("section", { ariaLabel: title }, element("h2", {}, title), sea);
  });
  return [news, element("div", { className: "seas" }, ...seas)];
});
