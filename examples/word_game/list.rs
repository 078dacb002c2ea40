//! Word lists, as people save them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::grid::{LETTER_BITS, Letter, POINTS};

const MAX_FILE_BYTES: u64 = 32 << 20;
/// One code is kept for the blank.
const MAX_LETTERS: usize = (1 << LETTER_BITS) - 1;

/// The words that score, and the letters that may be called. Both are public.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Written", try_from = "Written")]
pub struct WordList {
    alphabet: Vec<char>,
    words: BTreeSet<Vec<Letter>>,
    /// How many entries are no words of this game.
    skipped: usize,
}

/// A list as a host sends it and a record keeps it.
#[derive(Serialize, Deserialize)]
struct Written {
    alphabet: String,
    /// Apart by single spaces.
    words: String,
}

impl From<WordList> for Written {
    fn from(list: WordList) -> Self {
        let spelled = |word: &[Letter]| word.iter().map(|&letter| list.symbol(letter)).collect();
        let words = list.words().map(spelled).collect::<Vec<String>>().join(" ");
        Self { alphabet: list.alphabet.iter().collect(), words }
    }
}

impl TryFrom<Written> for WordList {
    type Error = anyhow::Error;

    fn try_from(Written { alphabet, words }: Written) -> Result<Self> {
        ensure!(words.len() as u64 <= MAX_FILE_BYTES, "the word list is too long");
        let alphabet: Vec<_> = alphabet.chars().take(MAX_LETTERS + 1).collect();
        ensure!(
            alphabet.len() <= MAX_LETTERS
                && alphabet.is_sorted_by(|a, b| a < b)
                && alphabet.iter().all(|symbol| symbol.is_alphabetic()),
            "an alphabet is at most {MAX_LETTERS} letters in order"
        );
        let mut list = Self { alphabet, words: BTreeSet::new(), skipped: 0 };
        for word in words.split(' ') {
            let word = list.word(word).filter(|word| has_points(word.len()));
            list.words.insert(word.context("a word is three to five letters of the alphabet")?);
        }
        Ok(list)
    }
}

impl WordList {
    pub fn built_in() -> Self {
        Self::parse(include_str!("words.txt")).expect("the built-in list has words")
    }

    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
            ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "it is over {} MB", MAX_FILE_BYTES >> 20);
            Self::parse(&String::from_utf8(bytes).context("save it as UTF-8")?)
        };
        read().with_context(|| format!("cannot use the word list {path:?}"))
    }

    /// Reads words in either case, apart by white space, commas or semicolons. Quotes, numbers,
    /// `#` comments and a spelling dictionary's `/FLAGS` are ignored, and so is a title of several
    /// words above a list that has one word a line.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').to_lowercase();
        let rows = text.split(['\r', '\n']).filter(|row| entries(row).next().is_some());
        let is_single = |row| entries(row).count() == 1;
        let titled =
            rows.clone().position(is_single) == Some(1) && rows.clone().skip(1).all(is_single);
        let entries = rows.skip(titled.into()).flat_map(entries);
        let candidates = entries.clone().filter(|entry| {
            has_points(entry.chars().count()) && entry.chars().all(char::is_alphabetic)
        });

        let alphabet = alphabet(candidates.clone().flat_map(str::chars));
        let mut list = Self { alphabet, words: BTreeSet::new(), skipped: entries.count() };
        for candidate in candidates {
            if let Some(word) = list.word(candidate) {
                list.words.insert(word);
                list.skipped -= 1;
            }
        }
        ensure!(!list.words.is_empty(), "it has no word of three, four or five letters");
        Ok(list)
    }

    fn word(&self, text: &str) -> Option<Vec<Letter>> {
        text.chars().map(|symbol| self.letter(symbol)).collect()
    }

    pub fn words(&self) -> impl Iterator<Item = &[Letter]> {
        self.words.iter().map(Vec::as_slice)
    }

    pub fn letters(&self) -> RangeInclusive<Letter> {
        1..=self.alphabet.len() as Letter
    }

    /// The letter that a lower-case symbol stands for.
    pub fn letter(&self, symbol: char) -> Option<Letter> {
        Some(self.alphabet.binary_search(&symbol).ok()? as Letter + 1)
    }

    pub fn symbol(&self, letter: Letter) -> char {
        self.alphabet[letter as usize - 1]
    }
}

impl fmt::Display for WordList {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Words in the list: {}", self.words.len())?;
        if self.skipped > 0 {
            write!(f, "; left out for their length or characters: {}", self.skipped)?;
        }
        Ok(())
    }
}

fn has_points(length: usize) -> bool {
    POINTS.iter().any(|&(scoring, _)| scoring == length)
}

fn entries(row: &str) -> impl Iterator<Item = &str> + Clone {
    let before = |text, mark| str::split_once(text, mark).map_or(text, |(before, _)| before);
    before(row, '#')
        .split(|symbol: char| symbol.is_whitespace() || ",;".contains(symbol))
        .map(move |entry| before(entry, '/').trim_matches(['"', '[', ']']))
        .filter(|entry| entry.contains(char::is_alphabetic))
}

/// The commonest of these symbols, and then as much of `a` to `z` as there is room for; sorted.
fn alphabet(symbols: impl Iterator<Item = char>) -> Vec<char> {
    let mut counts: BTreeMap<char, usize> = ('a'..='z').map(|symbol| (symbol, 0)).collect();
    symbols.for_each(|symbol| *counts.entry(symbol).or_default() += 1);
    let mut alphabet: Vec<char> = counts.keys().copied().collect();
    alphabet.sort_by_key(|symbol| Reverse(counts[symbol]));
    alphabet.truncate(MAX_LETTERS);
    alphabet.sort_unstable();
    alphabet
}
