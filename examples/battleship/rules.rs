//! The rules of Battleship. Cells are numbered from 0 to 99 in reading order. A ship's berth is a
//! byte: its first cell, plus 128 if it lies downwards.

use fhe_core::{Backend, Table};
use frog_engine::{Ask, Game, Impossible, Input, Inputs, Referee};

use super::text::{self, Action, Ledger, View};

/// The number of cells of each ship.
pub const LENGTHS: [u32; 5] = [5, 4, 3, 3, 2];
/// A seat that has no legal fleet after this many turns loses.
pub const TRIES: u32 = 5;

/// Every berth that keeps a ship in the sea, with its cells as a set of bits.
pub fn berths(ship: usize) -> impl Iterator<Item = (u32, u128)> {
    let length = LENGTHS[ship];
    let cells = move |first, stride| (0..length).map(|at| 1u128 << (first + at * stride)).sum();
    let across = (0..100).filter(move |first| first % 10 + length <= 10);
    let down = (0..110 - 10 * length).map(move |first| (128 + first, cells(first, 10)));
    across.map(move |first| (first, cells(first, 1))).chain(down)
}

/// Whether every two ships lie in the sea and share no cell. Each pair takes one look-up.
fn is_legal<B: Backend>(b: &B, fleet: &[B::Word]) -> B::Bit {
    b.all((0..5).flat_map(|i| (0..i).map(move |j| (i, j))).map(|(i, j)| {
        let pairs = berths(i).flat_map(|x| berths(j).map(move |y| (x, y)));
        let apart = Table::new(pairs.map(|(x, y)| (x.0 | y.0 << 8, u32::from(x.1 & y.1 == 0))));
        b.bit_of(&b.look_up(&apart, &b.join([(&fleet[i], 8), (&fleet[j], 8)])), 0)
    }))
}

/// 0 for a miss, 1 for a new hit, and `2 + ship` for the hit that sinks a ship. Shots are public,
/// so each ship's answer is a table of its berth, which takes no bootstrap. At most one is not 0.
fn strike<B: Backend>(b: &B, fleet: &[B::Word], cell: u32, tried: u128) -> B::Word {
    fleet.iter().enumerate().fold(b.word(0), |others, (ship, berth)| {
        let afloat = berths(ship).map(|(berth, cells)| (berth, cells & !tried));
        let answer = |(berth, left)| (berth, if left == 1 << cell { 2 + ship as u32 } else { 1 });
        let answers = Table::new(afloat.filter(|(_, left)| left >> cell & 1 == 1).map(answer));
        b.xor_words(&others, &b.look_up(&answers, berth))
    })
}

/// The cells of a seat's fleet that have not been hit.
pub fn afloat(ledger: &Ledger, seat: usize) -> u32 {
    let hits = ledger.shots_at(seat).filter(|&(_, answer)| answer > 0).count() as u32;
    if ledger.placed[seat] { LENGTHS.iter().sum::<u32>() - hits } else { 0 }
}

/// The game. It has no settings.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Battleship;

impl Game for Battleship {
    const NAME: &'static str = "battleship";
    /// Each seat's secret berths, and what everybody knows.
    type State<B: Backend> = ([Vec<B::Word>; 2], Ledger);
    type Action = Action;
    type View = View;
    type Ledger = Ledger;

    fn seats(&self) -> usize {
        2
    }

    async fn start<B: Backend>(&self, referee: &Referee<B>) -> Result<Self::State<B>, Impossible> {
        (0..2).for_each(|seat| referee.ask(seat, Ask::Secret(40)));
        Ok(Default::default())
    }

    async fn turn<B: Backend>(
        &self,
        referee: &Referee<B>,
        (fleets, ledger): &mut Self::State<B>,
        inputs: &Inputs<B>,
    ) -> Result<(), Impossible> {
        let b = referee.backend();
        for seat in (0..2).filter(|&seat| !ledger.placed[seat]) {
            let berths = inputs.secret(seat).unwrap_or_default().chunks(8);
            fleets[seat] = berths.map(|bits| b.pack(bits.to_vec())).collect();
        }
        (0..2).for_each(|seat| referee.show([seat], fleets[seat].clone()));
        if ledger.placed == [true; 2] {
            // A shot that is late, off the sea or at an old target is a miss.
            let seat = ledger.shots.len() % 2;
            let cell = inputs.public(seat).unwrap_or(127);
            let tried = ledger.shots_at(1 - seat).fold(0, |all, (cell, _)| all | 1 << cell);
            let answer = referee.open([strike(b, &fleets[1 - seat], cell, tried)]).await[0];
            ledger.shots.push((cell, (answer < 7).then_some(answer).ok_or(Impossible)?));
        } else {
            let offers = Vec::from_iter((0..2).filter(|&seat| inputs.secret(seat).is_some()));
            let legal = referee.open_bits(offers.iter().map(|&s| is_legal(b, &fleets[s]))).await;
            offers.into_iter().zip(legal).for_each(|(seat, legal)| ledger.placed[seat] = legal);
            ledger.tries += 1;
        }
        for seat in (0..2).filter(|&seat| !ledger.placed[seat] && ledger.tries < TRIES) {
            referee.ask(seat, Ask::Secret(40));
        }
        if (0..2).all(|seat| afloat(ledger, seat) > 0) && ledger.shots.len() < 200 {
            referee.ask(ledger.shots.len() % 2, Ask::Public(7));
        }
        Ok(())
    }

    fn scores<B: Backend>(&self, b: &B, (_, ledger): &Self::State<B>) -> Vec<B::Word> {
        (0..2).map(|seat| b.word(afloat(ledger, seat))).collect()
    }

    fn ledger<B: Backend>(&self, (_, ledger): &Self::State<B>) -> Option<Ledger> {
        Some(ledger.clone())
    }

    fn view(&self, seat: usize, berths: &[u32], _: Option<&Ledger>) -> Result<View, Impossible> {
        Ok(View { seat, fleet: berths.try_into().ok() })
    }

    fn encode(&self, action: &Action) -> Input {
        match *action {
            Action::Place(fleet) => Input::secret(fleet.map(|berth| (berth, 8))),
            Action::Shoot(cell) => Input::public(cell, 7),
        }
    }

    fn random_action(&self, view: &View, l: Option<&Ledger>, rng: &mut impl rand::Rng) -> Action {
        super::bot::action(view.seat, l.expect("every turn has a ledger"), rng)
    }

    fn objection(&self, action: &Action, view: &View, ledger: Option<&Ledger>) -> Option<String> {
        text::objection(action, view.seat, ledger?)
    }

    fn help(&self) -> String {
        text::HELP.into()
    }

    fn describe(&self, view: &View, ledger: Option<&Ledger>) -> String {
        text::describe(view, ledger.expect("every turn has a ledger"))
    }
}
