//! The rules against plain string searches, and the lists, the bots and the prompts.

use std::sync::Arc;

use anyhow::Result;
use fhe_core::{Board, Clear, Cmux, Engine};
use keygen::Circle;
use rand::seq::{IteratorRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::bot::Bot;
use crate::game::{self, Player};
use crate::grid::{CELLS, Letter};
use crate::list::WordList;
use crate::person::Person;
use crate::rules::{CELL_BITS, Lexicon};

type Placements = Vec<(Letter, u32)>;

fn spelled(list: &WordList) -> Vec<String> {
    list.words().map(|word| word.iter().map(|&letter| list.symbol(letter)).collect()).collect()
}

/// The score, found with none of the rules' code.
fn plain_score(list: &WordList, placements: &[(Letter, u32)]) -> u32 {
    let symbol = |cell: u32| {
        let first = placements.iter().find(|placement| placement.1 == cell + 1);
        first.map_or('.', |&(letter, _)| list.symbol(letter))
    };
    let words = spelled(list);
    let best = |line: String| {
        let found = words.iter().filter(|word| line.contains(*word));
        found.map(|word| [3, 4, 10][word.chars().count() - 3]).max().unwrap_or(0)
    };
    let across = |y: u32| best((0..5).map(|x| symbol(5 * y + x)).collect());
    let down = |x: u32| best((0..5).map(|y| symbol(5 * y + x)).collect());
    (0..5).map(|index| across(index) + down(index)).sum()
}

fn keyless_score<B: Engine>(b: &B, list: &WordList, placements: &[(Letter, u32)]) -> u32 {
    let secret = |&(letter, cell): &(Letter, u32)| (letter, b.veil_word(cell, CELL_BITS as u32));
    let placements: Vec<_> = placements.iter().map(secret).collect();
    b.seal(&[&[game::score(b, &Lexicon::new(list), &placements, || ())]])[0]
        .words_without_key()
        .unwrap()[0]
}

/// A grid with words written over each other, filled in any order, with a few wild cells.
fn random_placements(list: &WordList, rng: &mut ChaCha8Rng) -> Placements {
    let mut grid = [(); CELLS].map(|()| rng.random_range(list.letters()));
    for _ in 0..12 {
        let word = list.words().choose(rng).unwrap();
        let (line, start) = (rng.random_range(0..5), rng.random_range(0..=5 - word.len()));
        let (apart, along) = if rng.random() { (5, 1) } else { (1, 5) };
        (start..).zip(word).for_each(|(at, &letter)| grid[line * apart + at * along] = letter);
    }
    let mut placements: Placements = grid.into_iter().zip(1..).collect();
    placements.shuffle(rng);
    for _ in 0..rng.random_range(0..4) {
        placements[rng.random_range(0..CELLS)].1 = rng.random_range(0..1 << CELL_BITS);
    }
    placements
}

#[test]
fn the_best_word_of_each_line_counts_and_a_misplaced_letter_is_lost() {
    let list = WordList::parse("stone tone one ton sea seat zzzzz").unwrap();
    let score = |letters: &str, cells: &[u32]| {
        let letters = letters.chars().map(|symbol| list.letter(symbol).unwrap());
        let placements: Placements = letters.zip(cells.iter().copied()).collect();
        keyless_score(&Clear(Board::NONE.size), &list, &placements)
    };
    assert_eq!(score("stone", &[1, 2, 3, 4, 5]), 10);
    assert_eq!(score("stoneeat", &[1, 2, 3, 4, 5, 6, 11, 16]), 10 + 4);
    assert_eq!(score("stone", &[5, 4, 3, 2, 1]), 0, "words do not run backwards");
    assert_eq!(score("one", &[4, 5, 6]), 0, "nor around the edge");
    assert_eq!(score("xstone", &[1, 1, 2, 3, 4, 5]), 4, "the first letter keeps its cell");
    assert_eq!(score("stonexxx", &[21, 22, 23, 24, 25, 25, 26, 31]), 10);
    assert_eq!(score("stone", &[0, 2, 3, 4, 26]), 3);
    assert_eq!(score(&"z".repeat(25), &Vec::from_iter(1..=25)), 100);
}

#[test]
fn the_circuits_score_random_grids_as_a_plain_search_does() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let symbols: Vec<char> = ('a'..='z').chain("åäöéü".chars()).collect();
    let mut word = |length| (0..length).map(|_| symbols[rng.random_range(0..31)]).collect();
    let made_up: Vec<String> = (0..3000).map(|count| word(3 + count % 3)).collect();
    for list in [WordList::built_in(), WordList::parse(&made_up.join(" ")).unwrap()] {
        for round in 0..100 {
            let placements = random_placements(&list, rng);
            let expected = plain_score(&list, &placements);
            assert_eq!(keyless_score(&Clear(Board::NONE.size), &list, &placements), expected);
            if round < 4 {
                let b = Cmux::rehearsal(Board::NONE);
                assert_eq!(keyless_score(&b, &list, &placements), expected);
            }
        }
    }
}

/// A player whose turns are settled beforehand.
struct Script(std::vec::IntoIter<(Letter, u32)>);

impl Player for Script {
    fn call(&mut self) -> Result<Letter> {
        Ok(self.0.as_slice()[0].0)
    }

    fn place(&mut self, _: Letter) -> Result<u32> {
        Ok(self.0.next().unwrap().1)
    }
}

#[test]
fn encrypted_scores_equal_clear_ones() -> Result<()> {
    let (list, rng) = (WordList::built_in(), &mut ChaCha8Rng::seed_from_u64(2));
    let (mut circle, b) = Circle::with_new_key(2, Board::NONE, &(Arc::new(|_, _| {}) as _))?;
    for _ in 0..2 {
        // The letters are shared, so the second grid is the first transposed, with cells lost.
        let first = random_placements(&list, rng);
        let second = first.iter().zip(0..).map(|(&(letter, cell), turn)| match cell {
            1..=25 if turn % 8 != 7 => (letter, (cell - 1) % 5 * 5 + (cell - 1) / 5 + 1),
            _ => (letter, rng.random_range(0..1 << CELL_BITS)),
        });
        let both = [first.clone(), second.collect()];
        let expected = both.each_ref().map(|placements| plain_score(&list, placements));
        assert!(expected[0] > 0 && expected[0] != expected[1], "a poor test: {expected:?}");
        let mut players = both.map(|turns| Box::new(Script(turns.into_iter())) as _);
        let turns = game::play(&b, &mut circle, &mut players, |_, _| Ok(()))?;
        assert_eq!(game::open_scores(&b, &mut circle, &list, &turns, || ())?, expected);
    }
    Ok(())
}

#[test]
fn the_hard_bot_beats_the_easy_one_from_both_seats() -> Result<()> {
    let list = WordList::built_in();
    let mut wins = [0; 2];
    for seed in 0..60 {
        let mut bots = [Bot::hard(&list, seed), Bot::easy(&list, !seed)];
        let mut placements = [Placements::new(), Placements::new()];
        for turn in 0..CELLS {
            let letter = bots[(turn + seed as usize) % 2].call()?;
            for (bot, placements) in bots.iter_mut().zip(&mut placements) {
                let cell = bot.place(letter)?;
                assert!((1..=25).contains(&cell) && placements.iter().all(|p| p.1 != cell));
                placements.push((letter, cell));
            }
        }
        let [hard, easy] = placements.map(|placements| plain_score(&list, &placements));
        wins[seed as usize % 2] += u32::from(hard > easy);
    }
    assert!(wins.iter().all(|&wins| wins >= 24), "{wins:?} of 30 each");
    Ok(())
}

#[test]
fn lists_are_read_as_people_save_them() {
    for text in [
        "cat\nfrog\nstone",
        "\u{feff}CAT\r\n\r\nFrog \r\nstone\r\ncat\r\n",
        "cat\rfrog\rstone",
        "stone, cat;frog\tit's a tadpole # more words",
        "My word list\n\ncat\nfrog\nstone\n",
        "\"word\",\"count\"\n\"cat\",12\n\"frog\",7\n\"stone\",3\n",
        "3\ncat/SM\nfrog/S\nstone/DG\n",
        "[\"cat\", \"frog\", \"stone\"]",
    ] {
        assert_eq!(spelled(&WordList::parse(text).unwrap()), ["cat", "frog", "stone"], "{text:?}");
    }
    assert_eq!(spelled(&WordList::parse("ЖАБА Öga").unwrap()), ["öga", "жаба"]);
}

#[test]
fn a_list_that_cannot_be_used_is_refused_with_the_cause() -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    let cause = || format!("{:#}", WordList::read(file.path()).err().unwrap());
    assert!(cause().contains("no word of three"));
    std::fs::write(&file, b"\xff\xfec\0a\0t\0")?;
    assert!(cause().contains("UTF-8"));
    file.as_file().set_len(33 << 20)?;
    assert!(cause().contains("over 32 MB"));
    Ok(())
}

#[test]
fn a_person_is_asked_again_after_a_slip() -> Result<()> {
    let (list, mut screen) = (WordList::built_in(), Vec::new());
    let mut person = Person::new(&list, &b"\nab\n7\nE\r\nf1\nB 3\nb3\n5e\n"[..], &mut screen);
    assert_eq!((person.call()?, person.place(5)?, person.place(1)?), (5, 12, 25));
    assert!(person.call().unwrap_err().to_string().contains("input ended"));
    let screen = String::from_utf8(screen)?;
    assert!(screen.contains("That cell is taken.") && screen.contains(" 3  . e . . ."));
    Ok(())
}

#[test]
fn fuzzed_word_lists_are_read_or_refused() {
    let samples = ["Title of it\ncat\nDOG/S\n# note\n\"frog\"\n", "été;İst,straße 12\r\nant bee"];
    let lists = fuzzer::cases(2000).map(|(_, mut rng)| fuzzer::mutate_text(&samples, &mut rng));
    assert!(lists.filter(|text| WordList::parse(text).is_ok()).count() > 1000);
}
