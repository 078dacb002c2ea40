//! What each frog sees. Light is applied here, before anything is opened.

use fhe_core::{Backend, Cell, Direction, Light, Mark, Pane, offsets, width_of};

use super::state::layer;
use super::{Rules, StateOf};
use crate::scenario::{Secrecy, Sight};
use crate::{Ledger, Seen, Stats, View, light};

/// Everything that is opened to one frog. It holds nothing of an unlit cell. Under a public
/// ledger its stats are all 0, and it may hold what has gone in this turn.
pub(crate) struct Glimpse<Word> {
    at: [Word; 2],
    stats: Stats<Word>,
    /// A thing's number; under a sealed ledger, a monster's `hp` above it.
    things: Vec<Pane<Word>>,
    /// For each other frog: its number, where it stands, and its stats.
    frogs: Vec<(usize, Vec<Pane<Word>>, Stats<Word>)>,
}

impl<Word> Glimpse<Word> {
    /// The words to be opened. Each list begins with its length, which is public.
    pub fn into_words<B: Backend<Word = Word>>(self, b: &B) -> Vec<Word> {
        let length = |len: usize| b.word(len as u32);
        let stats = |Stats { hp, atk, points }| [hp, atk, points];
        let panes = |panes: Vec<Pane<Word>>| {
            let length = length(panes.len());
            [length]
                .into_iter()
                .chain(panes.into_iter().flat_map(|Pane { at: [x, y], value }| [x, y, value]))
        };
        let mut words: Vec<_> =
            self.at.into_iter().chain(stats(self.stats)).chain(panes(self.things)).collect();
        for (id, at, theirs) in self.frogs {
            words.extend([length(id)].into_iter().chain(panes(at)).chain(stats(theirs)));
        }
        words
    }
}

impl Glimpse<u32> {
    /// Reads what [`into_words`](Self::into_words) wrote.
    pub fn from_words(words: &[u32]) -> Option<Self> {
        type Words<'a> = std::iter::Copied<std::slice::Iter<'a, u32>>;
        let stats = |words: &mut Words| {
            Some(Stats { hp: words.next()?, atk: words.next()?, points: words.next()? })
        };
        let panes = |words: &mut Words| {
            let pane = |words: &mut Words| {
                Some(Pane { at: [words.next()?, words.next()?], value: words.next()? })
            };
            (0..words.next()?).map(|_| pane(words)).collect::<Option<Vec<_>>>()
        };
        let words = &mut words.iter().copied();
        let mut glimpse = Self {
            at: [words.next()?, words.next()?],
            stats: stats(words)?,
            things: panes(words)?,
            frogs: Vec::new(),
        };
        while let Some(id) = words.next() {
            glimpse.frogs.push((id as usize, panes(words)?, stats(words)?));
        }
        Some(glimpse)
    }
}

impl Rules {
    fn number_width(&self) -> u32 {
        width_of((self.scenario.monsters.len() + self.scenario.items.len()) as u32)
    }

    /// The glimpse of frog `viewer`, whose light is out unless it is `alive`.
    pub fn look<B: Backend>(
        &self,
        b: &B,
        state: &StateOf<B>,
        viewer: usize,
        alive: &B::Bit,
        secrecy: Secrecy,
    ) -> Glimpse<B::Word> {
        let (frog, light) = (&state.frogs[viewer], self.light(b, state, viewer, alive));
        let (sealed, monsters) = (secrecy == Secrecy::Sealed, self.scenario.monsters.len());
        let things = layer::<B>(state, |number, hp| {
            let hp_width = if sealed && number as usize <= monsters { u8::BITS } else { 0 };
            b.join([(&b.word(number), self.number_width()), (hp, hp_width)])
        });
        // Frogs may share a cell, so each is a layer of its own.
        let others =
            state.frogs.iter().enumerate().filter(|&(id, _)| id != viewer).map(|(id, other)| {
                let mark =
                    Mark { at: other.at.clone(), present: other.alive.clone(), value: b.word(1) };
                let shown = if sealed { b.notices(&mark, &frog.at, &light) } else { b.bit(false) };
                let panes = b.window(&[mark], &frog.at, &light);
                (id, panes, other.stats.map(|stat| b.when(&shown, stat)))
            });
        Glimpse {
            at: b.coordinates(&frog.at),
            stats: frog.stats.map(|stat| b.when(&b.bit(sealed), stat)),
            things: b.window(&things, &frog.at, &light),
            frogs: others.collect(),
        }
    }

    fn light<B: Backend>(
        &self,
        b: &B,
        state: &StateOf<B>,
        viewer: usize,
        alive: &B::Bit,
    ) -> Light<B> {
        let frog = &state.frogs[viewer];
        let shade: Vec<_> = self.shade.iter().map(|field| b.read(field, &frog.at)).collect();
        let lit = offsets(self.scenario.radius).zip(0..).map(|(offset, index)| {
            let shaded = shade
                .get((index / u32::BITS) as usize)
                .map_or(b.bit(false), |shade| b.bit_of(shade, index % u32::BITS));
            let cone = Direction::ALL.map(|facing| {
                b.bit(self.scenario.sight != Sight::Torch || light::in_cone(offset, facing))
            });
            let [low, high] = &frog.facing;
            let ahead = b.choose(
                high,
                &b.choose(low, &cone[3], &cone[2]),
                &b.choose(low, &cone[1], &cone[0]),
            );
            b.all([b.not(&shaded), ahead, alive.clone()])
        });
        Light { radius: self.scenario.radius, lit: lit.collect() }
    }

    /// Reads an opened glimpse, with the turn's ledger if that is public. `None` if it shows what
    /// cannot be, as only a false share can cause.
    pub fn view(
        &self,
        viewer: usize,
        glimpse: &Glimpse<u32>,
        ledger: Option<&Ledger>,
    ) -> Option<View> {
        let (size, monsters) = (self.scenario.map.size(), self.scenario.monsters.len());
        let at = size.shift(Cell::default(), glimpse.at.map(|coordinate| coordinate as i32))?;
        let cell = |pane: &Pane<u32>| {
            size.shift(at, pane.at.map(|index| index as i32 - i32::from(self.scenario.radius)))
        };
        let stats_of = |frog: usize, shown: &Stats<u32>| match ledger {
            Some(ledger) => ledger.frogs.get(frog).copied(),
            None => Some(shown.map(|&stat| stat as u8)),
        };

        let mut sees = Vec::new();
        for (id, panes, stats) in &glimpse.frogs {
            let stats = stats_of(*id, stats)?;
            if let Some(pane) = panes.iter().find(|pane| pane.value != 0 && stats.hp > 0) {
                sees.push(Seen::Frog { id: *id, at: cell(pane)?, stats });
            }
        }
        let number = |pane: &Pane<u32>| pane.value as usize % (1 << self.number_width());
        let mut things: Vec<_> = glimpse.things.iter().filter(|pane| pane.value != 0).collect();
        things.sort_by_key(|pane| number(pane));
        for pane in things {
            let (id, at) = (number(pane).checked_sub(1)?, cell(pane)?);
            let sealed_hp = (pane.value >> self.number_width()) as u8;
            sees.extend(match id.checked_sub(monsters) {
                None => {
                    let hp = ledger.map_or(Some(&sealed_hp), |ledger| ledger.monsters.get(id))?;
                    (*hp > 0).then_some(Seen::Monster { id, at, hp: *hp })
                }
                Some(id) if id >= self.scenario.items.len() => return None,
                Some(id) => {
                    let is_left = ledger.map_or(Some(&true), |ledger| ledger.items.get(id))?;
                    is_left.then_some(Seen::Item { id, at })
                }
            });
        }
        Some(View { frog: viewer, at, stats: stats_of(viewer, &glimpse.stats)?, sees })
    }
}
