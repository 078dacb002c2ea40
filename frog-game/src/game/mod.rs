//! A match as a state machine: it asks for moves and for openings, and holds no key.

use std::sync::Arc;

use fhe_core::{Cost, Engine, Sealed};
use keygen::Audience;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha20Rng;

use crate::ledger::Bookkeeper;
use crate::rules::{Aim, Bite, Deed, Draw, Glimpse, Intent, Rules, StateOf};
use crate::scenario::Secrecy;
use crate::{Error, Move, Report, Scenario};

/// The bits of a move, and so of its pad.
const MOVE_BITS: usize = 3;

/// What a match needs next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    /// [`Match::seal`], then [`Match::opened`].
    Opening,
    /// [`Match::play`] for this turn, or [`Match::end`].
    Moves(u32),
    Nothing,
}

/// What an opening brings.
#[derive(Clone, Debug)]
pub(crate) enum News {
    /// A turn's report, and the next pad of each frog whose view is in it.
    Turn(Report, Vec<Pad>),
    Scores(Vec<u8>),
}

/// The one-time pad for a frog's next move. Only that frog's player ever holds it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pad(u8);

impl Pad {
    /// The byte that stands for `choice`. Without the pad its low bits are uniform.
    pub fn hide(self, choice: Move) -> u8 {
        choice
            .code()
            .iter()
            .zip(0..)
            .fold(self.0, |byte, (&bit, place)| byte ^ u8::from(bit) << place)
    }
}

impl std::fmt::Debug for Pad {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Pad(..)")
    }
}

/// A few bytes of these parcels' ciphertexts, for screens to show what the host holds.
pub(crate) fn excerpt<'a>(parcels: impl Iterator<Item = &'a Sealed>) -> Vec<u8> {
    parcels
        .flat_map(|sealed| &sealed.samples.masks)
        .flatten()
        .flat_map(|word| word.to_le_bytes())
        .take(256)
        .collect()
}

/// A [`Game`] on any back end.
pub(crate) trait Match: Send {
    fn need(&self) -> Need;
    /// Computes what is to be opened, and says to whom.
    fn seal(&mut self) -> Vec<(Audience, Sealed)>;
    /// Takes the words of each parcel; `None` for those opened to somebody else.
    fn opened(&mut self, parcels: &[Option<Vec<u32>>]) -> Result<Option<News>, Error>;
    /// Takes each frog's padded byte; `None` is a public stay.
    fn play(&mut self, bytes: &[Option<u8>]);
    /// Ends the match early; the scores are opened next.
    fn end(&mut self);
    /// Does what it can before the moves are in.
    fn work_ahead(&mut self);
    fn cost(&self) -> Cost;
}

enum Stage<B: Engine> {
    Drawing(Draw<B>, Vec<B::Bit>),
    Deeds(Vec<Aim<B>>, Vec<Deed<B::Word>>),
    Bites(Vec<Bite<B::Bit>>),
    Looking(Vec<Glimpse<B::Word>>),
    Moves,
    Scores,
    Over,
}

pub(crate) struct Game<B: Engine> {
    b: B,
    rules: Rules,
    stage: Stage<B>,
    /// Empty until the draws are done.
    state: StateOf<B>,
    turn: u32,
    /// The pads for the next moves, and those for the moves after, which are made ahead.
    pads: [Vec<B::Bit>; 2],
    /// The next turn's wanderers' steps, which are made ahead too.
    wanderings: Vec<B::Bit>,
    /// Replaces the secret draws when a seed fixes them.
    seeded: Option<ChaCha20Rng>,
    books: Bookkeeper,
    reported: Cost,
}

fn roll<B: Engine>(b: &B, seeded: &mut Option<ChaCha20Rng>, count: usize) -> Vec<B::Bit> {
    match seeded {
        // Unmasked like a move, a seeded bit is as ready to choose as a random one.
        Some(rng) => (0..count).map(|_| b.unmask(&b.veil(false), rng.random())).collect(),
        None => b.random(count),
    }
}

impl<B: Engine> Game<B> {
    pub fn new(b: B, scenario: Arc<Scenario>, seed: Option<u64>) -> Self {
        let draw = Draw::new(&scenario);
        let mut game = Self {
            pads: [Vec::new(), b.random(MOVE_BITS * scenario.frogs.len())],
            books: Bookkeeper::default(),
            rules: Rules::new(scenario),
            stage: Stage::Over,
            state: StateOf::<B>::default(),
            turn: 0,
            wanderings: Vec::new(),
            seeded: seed.map(ChaCha20Rng::seed_from_u64),
            reported: b.cost(),
            b,
        };
        game.stage = game.draw(draw);
        game
    }

    fn is_public(&self) -> bool {
        self.rules.scenario.ledger == Secrecy::Public
    }

    fn draw(&mut self, mut draw: Draw<B>) -> Stage<B> {
        let (b, scenario) = (&self.b, &self.rules.scenario);
        if let Some(lottery) = draw.lottery(b) {
            let verdicts = lottery.round(b, |count| roll(b, &mut self.seeded, count));
            return Stage::Drawing(draw, verdicts);
        }
        let [column_bits, row_bits] = scenario.map.size().widths();
        let placement = draw.placement(b, scenario, |cell| {
            [b.veil_word(cell.x.into(), column_bits), b.veil_word(cell.y.into(), row_bits)]
        });
        self.state = self.rules.start(b, &placement);
        self.look()
    }

    fn resolve(&mut self, aims: &[Aim<B>], deeds: &[Deed<B::Word>]) -> Stage<B> {
        self.rules.resolve(&self.b, &mut self.state, aims, deeds);
        let bites = self.rules.step_monsters(&self.b, &mut self.state, self.turn, &self.wanderings);
        if self.is_public() && !bites.is_empty() {
            Stage::Bites(bites)
        } else {
            self.suffer(&bites)
        }
    }

    fn suffer(&mut self, bites: &[Bite<B::Bit>]) -> Stage<B> {
        self.rules.suffer(&self.b, &mut self.state, bites);
        self.look()
    }

    fn look(&mut self) -> Stage<B> {
        self.pads.swap(0, 1);
        Stage::Looking(
            (0..self.state.frogs.len())
                .map(|frog| self.rules.look(&self.b, &self.state, frog))
                .collect(),
        )
    }

    /// The parcels of this stage. Those for everybody come first.
    fn parcels(&self) -> Vec<(Audience, Vec<B::Word>)> {
        let b = &self.b;
        let flag = |bit: &B::Bit| b.pack([bit.clone()]);
        let public = match &self.stage {
            Stage::Drawing(_, verdicts) => verdicts.iter().map(flag).collect(),
            Stage::Deeds(_, deeds) => {
                deeds.iter().flat_map(|deed| [deed.met.clone(), deed.passage.clone()]).collect()
            }
            Stage::Bites(bites) => bites.iter().map(|bite| flag(&bite.happened)).collect(),
            Stage::Scores => {
                self.state.frogs.iter().map(|frog| frog.stats.points.clone()).collect()
            }
            Stage::Moves | Stage::Over => Vec::new(),
            Stage::Looking(_) => {
                let last_turn = b.bit(self.turn >= self.rules.scenario.turns);
                let ended = flag(&b.or(&last_turn, &self.rules.has_ended(b, &self.state)));
                // Under a public ledger these are constants, which cost nothing to open.
                let books = self.is_public().then(|| Bookkeeper::entries::<B>(&self.state));
                [ended].into_iter().chain(books.into_iter().flatten()).collect()
            }
        };
        let mut parcels = vec![(Audience::All, public)];
        if let Stage::Looking(glimpses) = &self.stage {
            for (frog, (glimpse, pad)) in
                glimpses.iter().zip(self.pads[0].chunks(MOVE_BITS)).enumerate()
            {
                let mut words = vec![b.pack(pad.iter().cloned())];
                glimpse.map(|word| words.push(word.clone()));
                parcels.push((Audience::Seat(frog), words));
            }
        }
        parcels
    }

    fn report(
        &mut self,
        glimpses: &[Glimpse<B::Word>],
        books: &[u32],
        private: &[Option<Vec<u32>>],
    ) -> Result<News, Error> {
        let (mut views, mut pads) = (Vec::new(), Vec::new());
        for (frog, (glimpse, words)) in glimpses.iter().zip(private).enumerate() {
            let Some((pad, words)) = words.as_ref().and_then(|words| words.split_first()) else {
                continue;
            };
            let mut words = words.iter().copied();
            let glimpse = glimpse.map(|_| words.next().unwrap_or_default());
            views.push(self.rules.view(frog, &glimpse).ok_or(Error::Impossible)?);
            pads.push(Pad(*pad as u8));
        }
        let ledger = self.is_public().then(|| self.books.close(&self.rules.scenario, books));
        let bootstraps = (self.b.cost() - self.reported).bootstraps;
        self.reported = self.b.cost();
        Ok(News::Turn(
            Report { turn: self.turn, views, ledger, bootstraps, ciphertext: Vec::new() },
            pads,
        ))
    }

    /// Queues what the next turn needs whatever the moves are.
    fn await_moves(&mut self) -> Stage<B> {
        self.rules.rest(&self.b, &mut self.state);
        self.state.seldom_read().for_each(|bit| self.b.queue(bit));
        self.pads[1] = self.b.random(self.pads[0].len());
        self.wanderings = roll(&self.b, &mut self.seeded, self.rules.dice_for(self.turn + 1));
        Stage::Moves
    }
}

impl<B: Engine<Bit: Send, Word: Send, Place: Send> + Send> Match for Game<B> {
    fn need(&self) -> Need {
        match self.stage {
            Stage::Moves => Need::Moves(self.turn + 1),
            Stage::Over => Need::Nothing,
            _ => Need::Opening,
        }
    }

    fn seal(&mut self) -> Vec<(Audience, Sealed)> {
        let parcels = self.parcels();
        let sealed =
            self.b.seal(&parcels.iter().map(|(_, words)| words.as_slice()).collect::<Vec<_>>());
        parcels.iter().map(|(audience, _)| *audience).zip(sealed).collect()
    }

    fn opened(&mut self, parcels: &[Option<Vec<u32>>]) -> Result<Option<News>, Error> {
        let public = parcels[0].as_deref().expect("the first parcel is everybody's");
        let mut news = None;
        self.stage = match std::mem::replace(&mut self.stage, Stage::Over) {
            Stage::Drawing(mut draw, _) => {
                draw.lottery(&self.b)
                    .expect("its round was opened")
                    .settle(public.iter().map(|&won| won == 1));
                self.draw(draw)
            }
            Stage::Deeds(aims, _) => {
                let deeds: Vec<_> =
                    public.chunks(2).map(|pair| Deed { met: pair[0], passage: pair[1] }).collect();
                self.books.note_deeds(&self.rules, &deeds)?;
                let constant = |deed: &Deed<u32>| Deed {
                    met: self.b.word(deed.met),
                    passage: self.b.word(deed.passage),
                };
                let deeds: Vec<_> = deeds.iter().map(constant).collect();
                self.resolve(&aims, &deeds)
            }
            Stage::Bites(mut bites) => {
                for (bite, &happened) in bites.iter_mut().zip(public) {
                    bite.happened = self.b.bit(happened == 1);
                    if happened == 1 {
                        self.books.note_bite(bite.frog, bite.monster);
                    }
                }
                self.suffer(&bites)
            }
            Stage::Looking(glimpses) => {
                news = Some(self.report(&glimpses, &public[1..], &parcels[1..])?);
                if public[0] == 1 { Stage::Scores } else { self.await_moves() }
            }
            Stage::Scores => {
                news = Some(News::Scores(public.iter().map(|&points| points as u8).collect()));
                Stage::Over
            }
            idle @ (Stage::Moves | Stage::Over) => idle,
        };
        Ok(news)
    }

    fn play(&mut self, bytes: &[Option<u8>]) {
        let b = &self.b;
        self.turn += 1;
        let intent = |(byte, pad): (&Option<u8>, &[B::Bit])| match byte {
            Some(byte) => Intent::from_code(
                [0, 1, 2].map(|place| b.unmask(&pad[place], byte >> place & 1 == 1)),
            ),
            None => Intent::from_code(Move::Stay.code().map(|bit| b.bit(bit))),
        };
        let intents: Vec<_> =
            bytes.iter().zip(self.pads[0].chunks(MOVE_BITS)).map(intent).collect();
        let (aims, deeds) = self.rules.aim(b, &self.state, &intents);
        self.stage =
            if self.is_public() { Stage::Deeds(aims, deeds) } else { self.resolve(&aims, &deeds) };
    }

    fn end(&mut self) {
        self.stage = Stage::Scores;
    }

    fn work_ahead(&mut self) {
        self.b.work_ahead();
    }

    fn cost(&self) -> Cost {
        self.b.cost()
    }
}

#[cfg(test)]
mod tests;
