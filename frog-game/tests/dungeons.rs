//! The solver and the generator.

use std::collections::HashSet;
use std::sync::Arc;

use fhe_core::Size;
use frog_game::generate::{Difficulty, Refusal, Request};
use frog_game::solve::{Unsolved, solve};
use frog_game::{Check, EventKind, Local, Move, Options, Scenario, World};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

const DIFFICULTIES: [Difficulty; 3] = [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard];

fn parse(text: &str) -> Arc<Scenario> {
    Arc::new(Scenario::parse(text, "test", None).unwrap())
}

fn request(difficulty: Difficulty, seed: u64) -> Request {
    Request { difficulty, seed, size: None, frogs: 1, hidden: false }
}

/// The dungeon as it is read back from its file.
fn generate(request: Request) -> Arc<Scenario> {
    parse(&request.generate().unwrap().scenario.to_toml())
}

/// Plays the solver's moves in a match, checks that they take the exit, and counts the turns and
/// the teleports.
fn win(dungeon: &Arc<Scenario>) -> (usize, usize) {
    let turns = solve(dungeon, 1).unwrap().turns;
    let options = Options { backend: fhe_core::BackendName::Clear, ..Options::default() };
    let mut game = Local::start(dungeon.clone(), options, Arc::new(|_, _| ())).unwrap();
    let mut teleports = 0;
    for moves in &turns {
        let events = &game.play(moves).unwrap().ledger.as_ref().unwrap().events;
        teleports += events.iter().filter(|event| event.kind == EventKind::Portal).count();
    }
    assert!(game.is_over() && dungeon.items[0].goal);
    assert!(!game.report().ledger.as_ref().unwrap().items[0], "{}", dungeon.to_toml());
    (turns.len(), teleports)
}

#[test]
fn the_solver_wins_a_hundred_dungeons_of_each_difficulty_and_harder_ones_take_longer() {
    let spans = DIFFICULTIES.into_iter().zip([1, 3, 5]).map(|(difficulty, teleports)| {
        let length = |seed| {
            let dungeon = generate(request(difficulty, seed));
            assert!(Check::new(&dungeon).warnings.is_empty(), "{}", dungeon.to_toml());
            let (turns, taken) = win(&dungeon);
            assert!(taken >= teleports, "{}", dungeon.to_toml());
            turns
        };
        let mut turns: Vec<usize> = (0..100).into_par_iter().map(length).collect();
        turns.sort_unstable();
        println!("{difficulty:?}: {} to {} turns, median {}", turns[0], turns[99], turns[50]);
        (turns[0], turns[99])
    });
    let spans: Vec<_> = spans.collect();
    assert!(spans[0].1 < spans[1].0 && spans[1].1 < spans[2].0, "{spans:?}");
}

#[test]
fn dungeons_come_in_every_size_and_repeat_with_their_seed() {
    for difficulty in DIFFICULTIES {
        for (width, height) in [(7, 7), (8, 13), (12, 12), (256, 7), (256, 256)] {
            let request =
                Request { size: Some(Size::new(width, height)), ..request(difficulty, 1) };
            let dungeon = generate(request);
            assert_eq!(dungeon.map.size(), Size::new(width, height));
            assert_eq!(dungeon, generate(request));
            win(&dungeon);
        }
    }
    let easy = request(Difficulty::Easy, 1);
    win(&generate(Request { frogs: 2, ..easy }));
    assert_ne!(generate(easy).map, generate(Request { seed: 2, ..easy }).map);
    assert_eq!(Request { frogs: 9, ..easy }.generate().unwrap_err(), Refusal::Frogs);
    let narrow = Request { size: Some(Size::new(6, 20)), ..easy };
    assert_eq!(narrow.generate().unwrap_err(), Refusal::Size);
}

#[test]
fn hidden_dungeons_can_be_won_however_the_draws_fall() {
    for (difficulty, seed) in DIFFICULTIES.into_iter().cycle().zip(0..30) {
        let hidden = generate(Request { hidden: true, ..request(difficulty, seed) });
        assert!(!hidden.to_toml().contains("\nat ="));
        let world = World::new(hidden.clone(), &mut ChaCha8Rng::seed_from_u64(seed));
        let mut drawn = Scenario::clone(&hidden);
        drawn.frogs[0].at = Some(world.frog(0).0);
        let monsters = drawn.monsters.iter_mut().map(|monster| &mut monster.at);
        let things = monsters.chain(drawn.items.iter_mut().map(|item| &mut item.at));
        things.enumerate().for_each(|(thing, at)| *at = Some(world.thing(thing).0));
        win(&Arc::new(drawn));
    }
}

/// The turns of a shortest win by one frog, found by trying everything.
#[expect(clippy::mutable_key_type, reason = "the hash of a world leaves out its rules")]
fn brute_force(dungeon: &Arc<Scenario>) -> usize {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut worlds = HashSet::from([World::new(dungeon.clone(), &mut rng)]);
    let won = (1..).find(|_| {
        let live = worlds.drain().filter(|world| !world.is_over());
        let turns = live.flat_map(|world| Move::ALL.map(|choice| (world.clone(), choice)));
        let play = |(mut world, choice): (World, _)| {
            world.play(&[choice], &mut rng);
            world
        };
        worlds = turns.map(play).collect();
        worlds.iter().any(|world| world.thing(dungeon.monsters.len()).1 == 0)
    });
    won.unwrap()
}

#[test]
fn no_win_is_shorter_than_the_solvers() {
    for seed in 0..10 {
        let size = Some(Size::new(9, 9));
        let dungeon = generate(Request { size, ..request(Difficulty::Easy, seed) });
        assert_eq!(win(&dungeon).0, brute_force(&dungeon));
    }
}

#[test]
fn frogs_work_together_and_clear_a_board_that_has_no_goal() {
    let length = |text: &str| solve(&parse(text), 1).map(|win| (win.turns.len(), win.shortest));
    let frogs = "size = [5, 2]\nfrog = [{ at = [2, 0], hp = 3 }, { at = [2, 0], hp = 3 }]\n";
    assert_eq!(
        length(&format!("{frogs}item = [{{ at = [0, 0] }}, {{ at = [4, 0] }}]")),
        Ok((2, true))
    );
    let boss = "monster = [{ at = [3, 0], hp = 4, atk = 1, goal = true }]";
    assert_eq!(length(&format!("{frogs}{boss}")), Ok((2, true)));
}

#[test]
fn the_solver_says_why_there_is_no_win() {
    let why = |keys: &str| {
        let board = "map = '''\n....#.\n#####.'''\nfrog = [{ at = [0, 0] }]";
        solve(&parse(&format!("{board}\n{keys}")), 1).unwrap_err()
    };
    let exit = "item = [{ at = [3, 0], goal = true }]";
    assert_eq!(why(""), Unsolved::NothingToWin);
    assert!(matches!(why("[[item]]"), Unsolved::Chance(_)));
    assert_eq!(why("item = [{ at = [5, 0], goal = true }]"), Unsolved::Unreachable);
    assert_eq!(why(&format!("{exit}\nturns = 2")), Unsolved::TooFar(3));
    let guard = "monster = [{ at = [2, 0], hp = 9, atk = 1 }]";
    assert_eq!(why(&format!("{exit}\n{guard}")), Unsolved::Exhausted);
}
