//! How actions, views and the ledger are written, for programs and for people.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::bot;
use super::rules::{LENGTHS, TRIES, afloat, berths};

/// The ships' names, in the order of a fleet.
pub const SHIPS: [&str; 5] = ["carrier", "battleship", "cruiser", "submarine", "destroyer"];

/// A person's first screen.
pub const HELP: &str = "\
Battleship: sink the other fleet before yours is sunk. Your score is your cells still afloat.
First hide your five ships, of 5, 4, 3, 3 and 2 cells. Type `random`, or for each its first cell
and `across` or `down` (`a` or `d` will do), as in
    a1 across, c3 down, e5 across, j2 down, f9 across
Then take turns to shoot, by typing a cell from a1 to j10.";

/// Each ship's berth: its first cell, plus 128 if it lies downwards.
pub type Fleet = [u32; 5];

/// What a player does in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Hides a fleet.
    Place(Fleet),
    /// Shoots at a cell.
    Shoot(u32),
}

/// What one seat knows beyond the ledger.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    /// The seat.
    pub seat: usize,
    /// Its fleet, or the illegal one that it has just offered.
    pub fleet: Option<Fleet>,
}

/// What everybody knows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ledger {
    /// Whether each seat has hidden a legal fleet.
    pub placed: [bool; 2],
    /// The turns that placing has taken.
    pub tries: u32,
    /// Each shot's cell and answer: 0 for a miss, 1 for a hit, `2 + ship` for a sinking. The seats
    /// alternate, from seat 0. Cells from 100 on are off the sea.
    pub shots: Vec<(u32, u32)>,
}

impl Ledger {
    /// The shots at a seat's fleet.
    pub fn shots_at(&self, seat: usize) -> impl Iterator<Item = (u32, u32)> {
        self.shots.iter().copied().skip(1 - seat).step_by(2)
    }
}

fn cell_name(cell: u32) -> String {
    format!("{}{}", char::from(b'a' + (cell % 10) as u8), cell / 10 + 1)
}

fn parse_cell(text: &str) -> Option<u32> {
    (0..100).find(|&cell| cell_name(cell) == text)
}

impl Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let berth =
            |at| format!("{} {}", cell_name(at % 128), ["across", "down"][at as usize / 128]);
        match *self {
            Self::Place(fleet) => f.write_str(&fleet.map(berth).join(", ")),
            Self::Shoot(cell) => f.write_str(&cell_name(cell)),
        }
    }
}

impl FromStr for Action {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        let line = line.to_lowercase().replace([',', ';'], " ");
        let words: Vec<_> = line.split_whitespace().collect();
        let cell = |text: &str| {
            parse_cell(text)
                .ok_or_else(|| format!("the sea runs from a1 to j10, and has no cell {text:?}"))
        };
        match words[..] {
            ["random"] => return Ok(Self::Place(bot::fleet(&mut rand::rng()))),
            [_] => return cell(words[0]).map(Self::Shoot),
            [column, _] if column.len() == 1 => return cell(&words.concat()).map(Self::Shoot),
            _ => {}
        }
        let berths = words.chunks(2).map(|ship| match ship {
            [first, "a" | "across"] => cell(first),
            [first, "d" | "down"] => Ok(cell(first)? + 128),
            _ => Err(format!("{:?} is no cell with `across` or `down` after it", ship.join(" "))),
        });
        let fleet = berths.collect::<Result<Vec<_>, _>>()?.try_into();
        fleet.map(Self::Place).map_err(|_| "type one cell, five ships or `random`".into())
    }
}

/// The cells of each ship as a set of bits; none if it leaves the sea.
pub fn cells(fleet: &Fleet) -> [u128; 5] {
    std::array::from_fn(|ship| berths(ship).find(|at| at.0 == fleet[ship]).map_or(0, |at| at.1))
}

/// Why the rules will refuse a fleet.
pub fn flaw(fleet: &Fleet) -> Option<String> {
    let cells = cells(fleet);
    SHIPS.iter().enumerate().find_map(|(ship, name)| {
        if cells[ship] == 0 {
            return Some(format!("The {name}, of {} cells, sticks out of the sea.", LENGTHS[ship]));
        }
        let other = (0..ship).find(|&other| cells[other] & cells[ship] != 0)?;
        let shared = cell_name((cells[other] & cells[ship]).trailing_zeros());
        Some(format!("The {} and the {name} overlap at {shared}.", SHIPS[other]))
    })
}

const PLACE: &str = "Type `random`, or five ships as in: a1 a, c3 d, e5 a, j2 d, f9 a";

/// Why a person should type something else.
pub fn objection(action: &Action, seat: usize, ledger: &Ledger) -> Option<String> {
    match (*action, ledger.placed[seat]) {
        (Action::Place(fleet), false) => flaw(&fleet),
        (Action::Place(_), true) => Some("Your fleet is placed. Type a cell to shoot at.".into()),
        (Action::Shoot(_), false) => Some(format!("Place your fleet first. {PLACE}")),
        (Action::Shoot(cell), true) => (ledger.shots_at(1 - seat).any(|shot| shot.0 == cell))
            .then(|| format!("You have shot at {} already.", cell_name(cell))),
    }
}

/// Both seas side by side.
fn seas(view: &View, ledger: &Ledger) -> String {
    let ships = view.fleet.map_or(0, |fleet| cells(&fleet).into_iter().fold(0, |a, b| a | b));
    let symbol = |seat, cell| match ledger.shots_at(seat).find(|shot| shot.0 == cell) {
        Some((_, 0)) => 'o',
        Some(_) => 'X',
        None if seat == view.seat && ships >> cell & 1 == 1 => '#',
        None => '.',
    };
    let letters = "   a b c d e f g h i j";
    let mut text = format!("{:28}   Their sea\n{letters:28}{letters}\n", "   Your sea");
    for row in 0..10 {
        let [own, other] = [view.seat, 1 - view.seat].map(|seat| {
            let cells = (0..10).flat_map(|column| [' ', symbol(seat, 10 * row + column)]);
            format!("{:2}{}", row + 1, String::from_iter(cells))
        });
        text += &format!("{own:28}{other}\n");
    }
    let is_afloat = |&ship: &usize| ledger.shots_at(1 - view.seat).all(|s| s.1 != 2 + ship as u32);
    let left = (0..5).filter(is_afloat).map(|ship| format!("{} ({})", SHIPS[ship], LENGTHS[ship]));
    text += "   # ship   X hit   o miss";
    match Vec::from_iter(left).join(", ") {
        left if left.is_empty() => text,
        left => format!("{text}\nStill to sink: {left}"),
    }
}

fn placing(view: &View, ledger: &Ledger) -> String {
    let flaw = view.fleet.as_ref().and_then(flaw);
    let why = flaw.unwrap_or_else(|| "No fleet came from you in time.".into());
    match (ledger.placed[view.seat], TRIES - ledger.tries) {
        (true, 0) => "The other player placed no legal fleet, and so has lost.".into(),
        (true, _) => "Your fleet is hidden. The other player must try again.".into(),
        (false, TRIES) => format!("Place your fleet. {PLACE}"),
        (false, 0) => format!("{why} That was your last try."),
        (false, left) => format!("{why} Try again (tries left: {left}). {PLACE}"),
    }
}

/// The news of a turn, with the seas if the seat shoots next or the match is over.
pub fn describe(view: &View, ledger: &Ledger) -> String {
    if ledger.placed != [true; 2] {
        return placing(view, ledger);
    }
    let is_next = ledger.shots.len() % 2 == view.seat;
    let (who, whose) = if is_next { ("They", "your") } else { ("You", "their") };
    let news = ledger.shots.last().map_or("Both fleets are hidden.".into(), |&(cell, answer)| {
        let shot = format!("{who} shot at {}", cell_name(cell));
        match answer as usize {
            _ if cell >= 100 => format!("{who} lost a shot: it was late, or off the sea."),
            0 => format!("{shot}: miss."),
            1 => format!("{shot}: hit!"),
            sunk => format!("{shot} and sank {whose} {}!", SHIPS[sunk - 2]),
        }
    });
    let is_over = afloat(ledger, 0).min(afloat(ledger, 1)) == 0;
    if is_next || is_over { format!("{news}\n\n{}", seas(view, ledger)) } else { news }
}
