//! The operations of [`Backend`], as circuits.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Bits, Circuit, Origin, Place, Representation, Space, Word, terrain};
use crate::backend::{TOO_WIDE, in_pairs, waksman};
use crate::{Backend, Field, Heading, Light, Mark, Pane, Table, TerrainCheck, width_of};

impl<L: Representation> Backend for Circuit<L> {
    type Bit = L::Wire;
    type Word = Word<L>;
    type Place = Place<L>;

    fn scope<T>(&self, name: &'static str, work: impl FnOnce() -> T) -> T {
        self.logic.graph().scope(name, work)
    }

    fn bit(&self, value: bool) -> L::Wire {
        self.logic.constant(value)
    }

    fn not(&self, a: &L::Wire) -> L::Wire {
        self.logic.not(a)
    }

    fn choose(&self, condition: &L::Wire, then: &L::Wire, otherwise: &L::Wire) -> L::Wire {
        self.logic.mux(condition, then, otherwise)
    }

    fn xor(&self, a: &L::Wire, b: &L::Wire) -> L::Wire {
        let (a, b) = if self.logic.order(a, b).is_le() { (a, b) } else { (b, a) };
        self.logic.xor(a, b)
    }

    fn and(&self, a: &L::Wire, b: &L::Wire) -> L::Wire {
        self.logic.symmetric_and(a, b)
    }

    fn or(&self, a: &L::Wire, b: &L::Wire) -> L::Wire {
        self.not(&self.and(&self.not(a), &self.not(b)))
    }

    fn all(&self, bits: impl IntoIterator<Item = L::Wire>) -> L::Wire {
        self.logic.all(self.sorted(bits))
    }

    fn one_of(&self, bits: impl IntoIterator<Item = L::Wire>) -> L::Wire {
        let bits = self.sorted(bits);
        self.rehearse(|clear| clear.one_of(bits.iter().map(|bit| self.logic.peek(bit))));
        self.logic.one_of(bits)
    }

    fn word(&self, value: u32) -> Word<L> {
        Word::constant(&self.logic, value)
    }

    fn pack(&self, bits: impl IntoIterator<Item = L::Wire>) -> Word<L> {
        let bits = Vec::from_iter(bits);
        assert!(bits.len() <= u32::BITS as usize, "{TOO_WIDE}");
        Word::new(&self.logic, bits)
    }

    fn bit_of(&self, word: &Word<L>, index: u32) -> L::Wire {
        word.bits.get(index as usize).cloned().unwrap_or_else(|| self.bit(false))
    }

    fn add(&self, a: &Word<L>, b: &Word<L>) -> Word<L> {
        let [a, b] = self.in_order(a, b);
        if b.bits.is_empty() {
            return a.clone();
        }
        L::Origin::add(&self.logic, a, b).unwrap_or_else(|| {
            let (sum, carry) = self.ripple(a, b, false);
            Word::new(&self.logic, sum.into_iter().chain([carry]))
        })
    }

    /// The narrow words are added first.
    fn sum(&self, words: impl IntoIterator<Item = Word<L>>) -> Word<L> {
        let mut words = Vec::from_iter(words);
        words.sort_by(|a, b| self.order(b, a));
        in_pairs(words, |a, b| self.add(a, b)).unwrap_or(Word::ZERO)
    }

    fn subtract(&self, a: &Word<L>, b: &Word<L>) -> Word<L> {
        if a.bits.is_empty() || b.bits.is_empty() {
            return a.clone();
        }
        L::Origin::subtract(&self.logic, a, b).unwrap_or_else(|| {
            let (difference, enough) = self.ripple(a, b, true);
            self.when(&enough, &self.pack(difference.into_iter().take(a.bits.len())))
        })
    }

    fn saturate(&self, word: &Word<L>, width: u32) -> Word<L> {
        let Some((low, high)) =
            word.bits.split_at_checked(width as usize).filter(|(_, high)| !high.is_empty())
        else {
            return word.clone();
        };
        L::Origin::saturate(&self.logic, word, width).unwrap_or_else(|| {
            let overflow = self.any(high.iter().cloned());
            self.pack(low.iter().map(|bit| self.choose(&overflow, &self.bit(true), bit)))
        })
    }

    fn narrow(&self, word: &Word<L>, largest: u32) -> Word<L> {
        self.rehearse(|clear| clear.narrow(&self.peek_number(&word.bits), largest));
        Word {
            origin: L::Origin::of_state(word, largest),
            ..self.truncate(word, width_of(largest))
        }
    }

    fn at_most(&self, a: &Word<L>, b: &Word<L>) -> L::Wire {
        L::Origin::compare(&self.logic, a, b, Ordering::is_le)
            .unwrap_or_else(|| self.ripple(b, a, true).1)
    }

    fn equal(&self, a: &Word<L>, b: &Word<L>) -> L::Wire {
        let [a, b] = self.in_order(a, b);
        L::Origin::compare(&self.logic, a, b, Ordering::is_eq).unwrap_or_else(|| {
            self.logic.all(self.aligned(a, b).map(|(a, b)| self.not(&self.xor(&a, &b))))
        })
    }

    fn select(&self, condition: &L::Wire, then: &Word<L>, otherwise: &Word<L>) -> Word<L> {
        let (l, pairs) = (&self.logic, || self.aligned(then, otherwise));
        if l.known(condition) == Some(true) {
            return then.clone();
        }
        if l.known(condition) == Some(false) || pairs().all(|(a, b)| l.same(&a, &b)) {
            return otherwise.clone();
        }
        let bits = pairs().map(|(then, otherwise)| self.choose(condition, &then, &otherwise));
        Word { origin: L::Origin::of_choice(l, condition, then, otherwise), ..self.pack(bits) }
    }

    /// The sum of the wider word's shifts, one for each bit of the narrower.
    fn multiply(&self, a: &Word<L>, b: &Word<L>) -> Word<L> {
        let [wide, narrow] = self.in_order(a, b);
        self.sum(narrow.bits.iter().enumerate().map(|(shift, bit)| {
            let shifted = std::iter::repeat_n(self.bit(false), shift).chain(wide.bits.clone());
            self.when(bit, &Word::new(&self.logic, shifted))
        }))
    }

    fn min(&self, a: &Word<L>, b: &Word<L>) -> Word<L> {
        let [a, b] = self.in_order(a, b);
        let smaller = self.select(&self.at_most(a, b), a, b);
        Word { origin: smaller.origin.clone(), ..self.truncate(&smaller, b.bits.len() as u32) }
    }

    fn max(&self, a: &Word<L>, b: &Word<L>) -> Word<L> {
        let [a, b] = self.in_order(a, b);
        self.select(&self.at_most(a, b), b, a)
    }

    fn index(&self, index: &Word<L>, options: &[Word<L>]) -> Word<L> {
        self.select_from(index, 0, options)
    }

    fn pick(&self, number: &Word<L>, options: &[Word<L>]) -> Word<L> {
        self.select_from(number, -1, options)
    }

    fn shuffle(&self, words: &mut [Word<L>], switches: &[L::Wire]) {
        let l = &self.logic;
        let width = words.iter().map(|word| word.bits.len() as u32).max().unwrap_or(0);
        let is_secret = switches.iter().any(|switch| l.known(switch).is_none());
        let bits = |word: &Word<L>| {
            let bits = (0..width).map(|index| self.bit_of(word, index)).collect();
            if is_secret { l.bundle(bits) } else { bits }
        };
        let mut bundles: Vec<Bits<L>> = words.iter().map(bits).collect();
        waksman::permute(&mut bundles, switches, |switch, then, otherwise| {
            l.prepare(switch);
            then.iter().zip(otherwise).map(|(a, b)| l.mux(switch, a, b)).collect()
        });
        words.iter_mut().zip(bundles).for_each(|(word, bits)| *word = self.pack(bits));
    }

    fn look_up(&self, table: &Table, index: &Word<L>) -> Word<L> {
        let low: Bits<L> = (0..table.index_width()).map(|bit| self.bit_of(index, bit)).collect();
        let beyond = self.any(index.bits.iter().skip(low.len()).cloned());
        self.when(&self.not(&beyond), &self.pack(self.logic.look_up(table, &low)))
    }

    fn place(&self, coordinates: &[Word<L>; 2]) -> Self::Place {
        self.rehearse(|clear| {
            clear.place(&coordinates.each_ref().map(|at| self.peek_number(&at.bits)))
        });
        let widths = self.board.size.widths();
        let bits =
            |axis: usize| (0..widths[axis]).map(move |bit| self.bit_of(&coordinates[axis], bit));
        self.place_at(&[0, 1].map(|axis| bits(axis).collect()))
    }

    fn coordinates(&self, place: &Self::Place) -> [Word<L>; 2] {
        self.rehearse(|clear| clear.coordinates(&place.plain));
        let axes = self.space.axes(&self.logic, &place.inner);
        [0, 1].map(|axis| Word {
            origin: self.space.origin(&self.logic, &place.inner, axis),
            ..self.pack(axes[axis].bits(&self.logic))
        })
    }

    fn aim(&self, place: &Self::Place, heading: &Heading<Self>) -> Self::Place {
        Place {
            plain: self.rehearse(|clear| clear.aim(&place.plain, &self.peek_heading(heading))),
            inner: self.space.aim(&self.logic, &place.inner, heading),
            aimed_from: Some(Arc::new((place.inner.clone(), heading.clone()))),
        }
    }

    fn step(&self, place: &Self::Place, heading: &Heading<Self>, go: &L::Wire) -> Self::Place {
        let l = &self.logic;
        let plain = self
            .rehearse(|clear| clear.step(&place.plain, &self.peek_heading(heading), &l.peek(go)));
        if l.known(go) == Some(false) {
            return place.clone();
        }
        Place { inner: self.space.step(l, &place.inner, heading, go), aimed_from: None, plain }
    }

    fn jump(&self, place: &Self::Place, coordinates: &[Word<L>; 2], go: &L::Wire) -> Self::Place {
        self.rehearse(|clear| {
            let to = coordinates.each_ref().map(|at| self.peek_number(&at.bits));
            clear.jump(&place.plain, &to, &self.logic.peek(go))
        });
        if self.logic.known(go) == Some(false) {
            return place.clone();
        }
        let here = self.coordinates(place);
        self.place(&[0, 1].map(|axis| self.select(go, &coordinates[axis], &here[axis])))
    }

    fn rest(&self, place: &Self::Place) -> Self::Place {
        // Resting may rewrite a place as its coordinates, and an aimed place may have none.
        if place.aimed_from.is_some() {
            return place.clone();
        }
        Place {
            inner: self.space.rest(&self.logic, &place.inner),
            aimed_from: None,
            plain: place.plain,
        }
    }

    fn read(&self, field: &Field, place: &Self::Place) -> Word<L> {
        field.check_size(self.board.size);
        let check = match self.board.terrain {
            _ if field.value_width() == 0 => return Word::ZERO,
            TerrainCheck::Table => {
                return self.pack(self.space.look_up(&self.logic, field, &place.inner));
            }
            TerrainCheck::Scan => terrain::scan,
            TerrainCheck::Pattern => terrain::pattern,
        };
        let value = check(&self.logic, field, &self.space.axes(&self.logic, &place.inner));
        self.when(&self.space.on_board(&self.logic, &place.inner), &self.pack(value))
    }

    fn find(&self, layer: &[Mark<Self>], place: &Self::Place) -> Word<L> {
        self.rehearse(|clear| clear.find(&self.peek_layer(layer), &place.plain));
        self.pack(self.space.find(&self.logic, layer, &place.inner))
    }

    fn window(
        &self,
        layer: &[Mark<Self>],
        centre: &Self::Place,
        light: &Light<Self>,
    ) -> Vec<Pane<Word<L>>> {
        light.check_shape();
        self.rehearse(|clear| {
            clear.window(&self.peek_layer(layer), &centre.plain, &self.peek_light(light))
        });
        let layer: Vec<_> = layer.iter().map(|mark| self.kept_on_board(mark)).collect();
        self.space.window(&self.logic, &layer, &centre.inner, light)
    }

    fn notices(&self, mark: &Mark<Self>, centre: &Self::Place, light: &Light<Self>) -> L::Wire {
        light.check_shape();
        self.rehearse(|clear| {
            let layer = self.peek_layer(std::slice::from_ref(mark));
            clear.notices(&layer[0], &centre.plain, &self.peek_light(light))
        });
        match self.space.lights(&self.logic, &mark.at.inner, &centre.inner, light) {
            Some(lit) => self.logic.and(&self.kept_on_board(mark).present, &lit),
            None => {
                let panes = self.window(&mark.alone(self), centre, light);
                self.one_of(panes.iter().map(|pane| self.bit_of(&pane.value, 0)))
            }
        }
    }
}
