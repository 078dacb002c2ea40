// The card that tells what is known of the cell under the pointer.

import { element, find } from "../shared/dom.js";
import { gait } from "./game.js";
import { TERRAINS, clamp, same, terrainAt } from "../shared/grid.js";
import { icon } from "../shared/shapes.js";
import { PORTAL } from "../shared/sprites.js";
import { tile } from "../shared/tiles.js";

/** @import { Game } from "./game.js" */
/** @import { Shape } from "../shared/shapes.js" */
/** @import { Cell } from "../shared/types.js" */
/** @import { Sighting } from "./types.js" */

/** @type {Record<string, string>} */
const GAITS = {
  still: "Never moves",
  patrol: "Walks a fixed route",
  wander: "Wanders at random",
  chase: "Chases its prey",
  ambush: "Cuts its prey off",
  flank: "Creeps up from behind",
  shy: "Hunts only from afar",
};

/** @type {(age: number) => string} */
function lastSeen(age) {
  if (age === Infinity) return "Never seen.";
  return age === 0 ? "" : `Seen ${age} ${age === 1 ? "turn" : "turns"} ago.`;
}

/** @type {(amounts: Record<string, number | undefined>) => string} */
function gains(amounts) {
  const some = Object.entries(amounts).filter(([, amount]) => amount);
  return some.map(([stat, amount]) => `+${amount} ${stat}`).join(", ") || "nothing";
}

/** @type {(game: Game, thing: Sighting) => string[]} */
function facts({ scenario }, { kind, id, hp, atk, points }) {
  if (kind === "frog") return [`${hp} hp, ${atk} atk, ${points} points`];
  if (kind === "item") {
    const { hp, atk, points, goal } = scenario.items[id];
    return [`Gives ${gains({ hp, atk, points })}.`, goal ? "Picking it ends the match." : ""];
  }
  const monster = scenario.monsters[id];
  const habits = [GAITS[gait(monster)], monster.flies && "flies", monster.bites && "bites"];
  return [
    `${hp} of ${monster.hp} hp, ${monster.atk} atk`,
    `${habits.filter(Boolean).join(", ")}.`,
    monster.pace > 1 ? `Steps once in ${monster.pace} turns.` : "",
    `Worth ${gains({ points: monster.points, atk: monster.loot })}.`,
    monster.goal ? "Its death ends the match." : "",
  ];
}

/** @type {(picture: Shape[], title: string, lines: string[]) => HTMLElement} */
function entry(picture, title, lines) {
  const text = lines.filter(Boolean).map((line) => element("p", {}, line));
  const body = element("div", {}, element("strong", {}, title), ...text);
  return element("section", {}, icon(picture), body);
}

/** @type {(game: Game, cell: Cell) => HTMLElement[]} */
function entries(game, cell) {
  const { memory, turn } = game;
  const symbol = terrainAt(game.scenario.map, cell);
  if (!memory || !symbol) return [];
  /** @type {Sighting} */
  const own = { kind: "frog", id: memory.frog, at: memory.at, turn, ...memory.stats };
  const things = [own, ...memory.things].filter(({ at }) => same(at, cell));
  const portals = game.portalEnds.filter(({ at }) => same(at, cell));
  const found = [
    ...things.map((thing) =>
      entry(game.sprite(thing.kind, thing.id).shapes, game.setting.names[thing.kind][thing.id], [
        ...facts(game, thing),
        lastSeen(turn - thing.turn),
      ]),
    ),
    ...portals.map(({ letter, exit, toll }) =>
      entry(PORTAL.shapes, `Portal ${letter}`, [
        exit ? `Leads to ${exit.join(", ")}.` : "Take it to learn where it leads.",
        toll === undefined ? "" : `Toll: ${toll}.`,
      ]),
    ),
  ];
  if (found.length > 0) return found;
  const { name, about } = TERRAINS[symbol];
  return [
    entry(tile(symbol), `${name} at ${cell.join(", ")}`, [about, lastSeen(game.age(...cell))]),
  ];
}

/**
 * Shows the card of a cell beside the pointer.
 * @type {(game: Game, cell: Cell, pointer: MouseEvent) => void}
 */
export function showCard(game, cell, { clientX, clientY }) {
  const card = find("card");
  card.replaceChildren(...entries(game, cell));
  card.hidden = card.childElementCount === 0;
  card.style.left = `${clamp(clientX + 24, 4, innerWidth - card.offsetWidth - 4)}px`;
  card.style.top = `${Math.max(4, clientY - card.offsetHeight - 24)}px`;
}

export function hideCard() {
  find("card").hidden = true;
}
