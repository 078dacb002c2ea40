//! What a map's tile numbers and words mean, and warnings of those that seem mistyped.

use std::collections::{HashMap, HashSet};

use crate::scenario::fields::Entry;
use crate::scenario::{Keyword, Terrain};
use crate::text::{FileError, Place, quoted};

/// More warnings than this would only bury the first.
const MAX_WARNINGS: usize = 20;

/// The scenario's `tiles`, over the terrains' own words.
#[derive(Default)]
pub struct Legend {
    numbers: HashMap<u32, Terrain>,
    /// By the word in lower case.
    words: HashMap<String, Terrain>,
    /// The scenario's words that the map has not used yet.
    unused: Vec<(String, Place)>,
    warned: HashSet<String>,
    warnings: Vec<FileError>,
}

impl Legend {
    pub fn read(tiles: Entry) -> Result<Self, FileError> {
        let mut table = tiles.table(&Terrain::ALL.map(Terrain::word))?;
        let mut legend = Self::default();
        for terrain in Terrain::ALL {
            let shape = "a list of tile numbers and classes";
            for entry in table.read(terrain.word(), |list| list.list(shape))?.unwrap_or_default() {
                let place = entry.place();
                let (subject, before) = if let Some(word) = entry.text().ok().and_then(folded) {
                    if legend.unused.len() < MAX_WARNINGS {
                        legend.unused.push((word.clone(), place.clone()));
                    }
                    (quoted(&word), legend.words.insert(word, terrain))
                } else {
                    let number = entry.integer(1..=(1 << 28) - 1)?;
                    (format!("tile {number}"), legend.numbers.insert(number, terrain))
                };
                if let Some(other) = before.filter(|&other| other != terrain) {
                    let (first, second) = (other.word(), terrain.word());
                    return Err(place.error(format!("{subject} is both {first} and {second}")));
                }
            }
        }
        Ok(legend)
    }

    /// The terrain that the scenario gives a tile number.
    pub fn number(&self, number: u32) -> Option<Terrain> {
        self.numbers.get(&number).copied()
    }

    /// The terrain that the scenario gives a word.
    pub fn listed(&mut self, word: &str) -> Option<Terrain> {
        let (word, &terrain) = self.words.get_key_value(&folded(word)?)?;
        self.unused.retain(|(unused, _)| unused != word);
        Some(terrain)
    }

    /// The terrain that a class or a name gives. Most are meant for other programs, so only one
    /// that is nearly a terrain's word earns a warning.
    pub fn word(&mut self, word: &str, place: &Place) -> Option<Terrain> {
        let terrain = self.listed(word).or_else(|| Terrain::from_word(word));
        if terrain.is_none() {
            self.suspect(word, &Terrain::ALL.map(Terrain::word), place);
        }
        terrain
    }

    /// The terrain that a `terrain` property gives.
    pub fn property(&mut self, word: &str, place: &Place) -> Option<Terrain> {
        let terrain = self.listed(word).or_else(|| Terrain::from_word(word));
        if terrain.is_none() && folded(word).is_some() {
            let (word, choices) = (quoted(word), Terrain::choices());
            self.warn(place, format!("the terrain {word} is ignored; use one of {choices}"));
        }
        terrain
    }

    /// Warns of a word that is ignored, if it is nearly one of the `known`.
    pub fn suspect(&mut self, word: &str, known: &[&str], place: &Place) {
        if let Some(meant) = near_miss(word, known) {
            self.warn(place, format!("{} is ignored; did you mean `{meant}`?", quoted(word)));
        }
    }

    /// Gives each warning once, at its first place.
    pub fn warn(&mut self, place: &Place, cause: String) {
        if self.warnings.len() < MAX_WARNINGS && self.warned.insert(cause.clone()) {
            self.warnings.push(place.error(cause));
        }
    }

    pub fn into_warnings(mut self) -> Vec<FileError> {
        for (word, place) in std::mem::take(&mut self.unused) {
            let word = quoted(&word);
            self.warn(&place, format!("{word} gives nothing in the map its terrain; check it"));
        }
        self.warnings
    }
}

/// A word without its case and the spaces around it, unless it is empty.
fn folded(word: &str) -> Option<String> {
    Some(word.trim().to_lowercase()).filter(|word| !word.is_empty())
}

/// The known word that is one slip of the finger away. The first letters must agree, or `land`
/// would be taken for `sand`.
pub fn near_miss<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let word = folded(word)?;
    known.iter().copied().find(|known| {
        word.len() <= known.len() + 1
            && word.starts_with(&known[..1])
            && strsim::osa_distance(&word, known) == 1
    })
}
