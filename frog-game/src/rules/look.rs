//! What each frog sees. Light is applied here, before anything is opened.

use fhe_core::{Backend, Cell, Direction, Light, Pane, offsets, width_of};

use super::state::{layer, mark};
use super::{Rules, StateOf};
use crate::scenario::{Secrecy, Sight};
use crate::{Ledger, Scenario, Seen, Stats, View, light};

/// Everything that is opened to one frog. It holds nothing of an unlit cell. Under a public
/// ledger its stats are all 0, and it may hold what has gone in this turn.
pub(crate) struct Glimpse<Word> {
    at: [Word; 2],
    stats: Stats<Word>,
    /// The things, each as its [`Code`].
    things: Vec<Pane<Word>>,
    /// For each other frog: its number, where it stands, and its stats. Under a sealed ledger it
    /// has one pane, with its cell on the board.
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

/// How a view writes a thing: as `first + hp`, with `hp` in the low bits. Only things with much
/// `hp` take a wide range, so a cell needs far fewer bits than a number and an `hp` side by side.
#[derive(Clone, Copy)]
pub(super) struct Code {
    first: u32,
    /// 0 where `hp` is public, or can only be 1.
    hp_width: u32,
}

impl Code {
    /// Ranges that do not overlap, the narrowest first. 0 is an empty cell.
    pub fn for_things(scenario: &Scenario) -> Vec<Self> {
        let width = |hp: u8| if hp == 1 { 0 } else { width_of(hp.into()) };
        let mut codes: Vec<_> = scenario
            .things()
            .map(|thing| Self { first: 0, hp_width: width(thing.health()) })
            .collect();
        let mut by_width: Vec<_> = codes.iter_mut().collect();
        by_width.sort_by_key(|code| code.hp_width);
        let mut next = 1u32;
        for code in by_width {
            code.first = next.next_multiple_of(1 << code.hp_width);
            next = code.first + (1 << code.hp_width);
        }
        codes
    }

    fn write<B: Backend>(self, b: &B, hp: &B::Word) -> B::Word {
        let high = self.first >> self.hp_width;
        b.join([(hp, self.hp_width), (&b.word(high), width_of(high))])
    }

    /// The `hp` in `value`, if that is in this code's range.
    fn read(self, value: u32) -> Option<u8> {
        let hp = value.checked_sub(self.first).filter(|hp| hp >> self.hp_width == 0)?;
        Some(if self.hp_width == 0 { 1 } else { hp as u8 })
    }
}

impl Rules {
    /// Under a public ledger a thing's code is its number, so that views share the aims' layer.
    fn code(&self, thing: usize, sealed: bool) -> Code {
        if sealed { self.codes[thing] } else { Code { first: thing as u32 + 1, hp_width: 0 } }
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
        let (frog, light) =
            (&state.frogs[viewer], b.scope("light", || self.light(b, state, viewer, alive)));
        let sealed = secrecy == Secrecy::Sealed;
        let things =
            layer::<B>(state, |number, hp| self.code(number as usize - 1, sealed).write(b, hp));
        // Frogs may share a cell, so each is a layer of its own.
        let others = state.frogs.iter().enumerate().filter(|&(id, _)| id != viewer);
        let others = others.map(|(id, other)| {
            let theirs = mark(b, &other.at, &other.alive);
            if !sealed {
                return (id, b.window(&[theirs], &frog.at, &light), other.stats.map(|_| b.word(0)));
            }
            // Square sight is mutual, so both frogs of a pair ask the lower one's question.
            let shown = if self.scenario.sight == Sight::Square && id < viewer {
                let light = self.light(b, state, id, &other.alive);
                b.notices(&mark(b, &frog.at, alive), &other.at, &light)
            } else {
                b.notices(&theirs, &frog.at, &light)
            };
            let stats = other.stats.map(|stat| b.when(&shown, stat));
            let at = b.coordinates(&other.at).map(|coordinate| b.when(&shown, &coordinate));
            (id, vec![Pane { at, value: b.pack([shown]) }], stats)
        });
        Glimpse {
            at: b.coordinates(&frog.at),
            stats: frog.stats.map(|stat| b.when(&b.bit(sealed), stat)),
            things: b.scope("window", || b.window(&things, &frog.at, &light)),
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
        let on_board = |at: [u32; 2]| size.shift(Cell::default(), at.map(|at| at as i32));
        let (at, sealed) = (on_board(glimpse.at)?, ledger.is_none());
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
                let at = if sealed { on_board(pane.at) } else { cell(pane) }?;
                sees.push(Seen::Frog { id: *id, at, stats });
            }
        }
        let read = |pane: &Pane<u32>| {
            let as_thing = |id| Some((id, self.code(id, sealed).read(pane.value)?));
            Some(((0..self.codes.len()).find_map(as_thing)?, cell(pane)?))
        };
        let things = glimpse.things.iter().filter(|pane| pane.value != 0);
        let mut things = things.map(read).collect::<Option<Vec<_>>>()?;
        things.sort_by_key(|&((id, _), _)| id);
        for ((id, sealed_hp), at) in things {
            sees.extend(match id.checked_sub(monsters) {
                None => {
                    let hp = ledger.map_or(Some(&sealed_hp), |ledger| ledger.monsters.get(id))?;
                    (*hp > 0).then_some(Seen::Monster { id, at, hp: *hp })
                }
                Some(id) => {
                    let is_left = ledger.map_or(Some(&true), |ledger| ledger.items.get(id))?;
                    is_left.then_some(Seen::Item { id, at })
                }
            });
        }
        Some(View { frog: viewer, at, stats: stats_of(viewer, &glimpse.stats)?, sees })
    }
}
