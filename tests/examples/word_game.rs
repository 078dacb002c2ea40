//! The word game against plain string searches, and its lists, bots and prompts.

#[path = "../../examples/word_game/bot.rs"]
mod bot;
#[path = "../../examples/word_game/grid.rs"]
mod grid;
#[path = "../../examples/word_game/list.rs"]
mod list;
#[path = "../../examples/word_game/rules.rs"]
pub mod rules;
#[path = "../../examples/word_game/score.rs"]
mod score;
#[path = "../../examples/word_game/text.rs"]
mod text;

use std::sync::Arc;

use anyhow::Result;
use rand::seq::{IteratorRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use self::grid::{CELLS, Letter};
use self::list::WordList;
use self::rules::{Action, WordGame};
use crate::Twins;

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

/// The first score of a match in which the second seat is always late. So is the first for cell 0.
fn score(game: &WordGame, seed: u64, placements: &[(Letter, u32)]) -> u32 {
    let mut twins = Twins::new(game, seed);
    for &(letter, cell) in placements {
        twins.play(&[Some(Action::Call(game.0.symbol(letter)))]);
        twins.play(&[(cell as usize).checked_sub(1).map(Action::Place), None]);
    }
    assert_eq!(twins.clear.is_over(), placements.len() == CELLS);
    let scores = twins.scores();
    assert_eq!(scores[1], 0);
    scores[0]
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
        placements[rng.random_range(0..CELLS)].1 = rng.random_range(0..32);
    }
    placements
}

#[test]
fn the_best_word_of_each_line_counts_and_a_misplaced_letter_is_lost() {
    let list = Arc::new(WordList::parse("stone tone one ton sea seat zzzzz").unwrap());
    let score = |letters: &str, cells: &[u32]| {
        let letters = letters.chars().map(|symbol| list.letter(symbol).unwrap());
        let placements: Placements = letters.zip(cells.iter().copied()).collect();
        score(&WordGame(list.clone()), 2, &placements)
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
        let game = WordGame(list.into());
        for seed in 0..40 {
            let placements = random_placements(&game.0, rng);
            assert_eq!(score(&game, seed, &placements), plain_score(&game.0, &placements));
        }
    }
}

fn built_in() -> WordGame {
    WordGame(WordList::built_in().into())
}

#[test]
fn a_call_that_is_late_or_names_no_letter_is_the_first_of_the_alphabet() {
    let mut game = Twins::new(&built_in(), 2);
    for call in [None, Some(Action::Call('ж'))] {
        game.play(&[call]);
        game.play(&[None, None]);
    }
    assert_eq!(game.ledger().called, ['a', 'a']);
}

#[test]
fn the_hard_bot_beats_the_easy_one_from_both_seats_and_random_fills_its_grid() {
    let play = |bots: [&str; 2], seed| {
        let mut game = Twins::new(&built_in(), seed);
        game.play_bots(&bots, seed);
        assert!(game.report().views.iter().all(|view| !view.grid.contains(&'.')));
        game.scores()
    };
    for (hard, bots) in [["hard", "easy"], ["easy", "hard"]].into_iter().enumerate() {
        let matches = (2..32).map(|seed| play(bots, seed));
        let wins = matches.filter(|scores| scores[hard] > scores[1 - hard]).count();
        assert!(wins >= 24, "{wins} of 30");
    }
    play(["random"; 2], 2);
}

#[test]
fn a_list_travels_whole_and_a_false_one_is_refused() {
    let list = WordList::parse("ЖАБА Öga stone").unwrap();
    let sent = serde_json::to_value(WordGame(list.clone().into())).unwrap();
    let WordGame(received) = serde_json::from_value(sent).unwrap();
    assert_eq!((spelled(&received), received.letters()), (spelled(&list), list.letters()));
    assert!(list.words().eq(received.words()));

    let too_many = String::from_iter(('a'..='z').chain('а'..='е'));
    for (alphabet, words) in [
        ("act", ""),
        ("act", "at"),
        ("act", "dog"),
        ("cat", "cat"),
        ("\x1bact", "cat"),
        (&too_many, "cat"),
    ] {
        let sent = json!({ "alphabet": alphabet, "words": words });
        assert!(serde_json::from_value::<WordGame>(sent).is_err(), "{alphabet:?} {words:?}");
    }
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
fn a_person_is_told_what_is_wrong() {
    let mut game = Twins::new(&built_in(), 2);
    for (line, retort) in
        [("", "one letter"), ("7", "one letter"), ("ж", "no letter"), ("a1", "call")]
    {
        assert!(game.retort(0, line).contains(retort), "{line}");
    }
    game.play(&["E\r".parse().ok()]);
    assert!(
        game.retort(0, "f1").contains("a1 to e5") && game.retort(0, "x").contains("cell for e")
    );
    game.play(&["B 3".parse().ok(), "5e".parse().ok()]);
    game.play(&["a".parse().ok()]);
    assert!(
        game.retort(0, "b3").contains("That cell is taken.") && game.retort(1, "b3").is_empty()
    );
    assert!(game.screen(0).contains(" 3  . e . . ."));
}

#[test]
fn fuzzed_word_lists_are_read_or_refused() {
    let samples = ["Title of it\ncat\nDOG/S\n# note\n\"frog\"\n", "été;İst,straße 12\r\nant bee"];
    let lists = fuzzer::cases(2000).map(|(_, mut rng)| fuzzer::mutate_text(&samples, &mut rng));
    assert!(lists.filter(|text| WordList::parse(text).is_ok()).count() > 1000);
}
