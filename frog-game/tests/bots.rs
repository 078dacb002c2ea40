//! How the bots play, and that they play on their views alone.

use std::sync::Arc;

use fhe_core::Cell;
use frog_game::bots::BotName::{self, Adaptive, Explorer, Greedy, Mcts, Minimax, Reflex};
use frog_game::bots::arena::{Bout, duel, random_board, rate};
use frog_game::scenario::{BUILT_INS, Keyword};
use frog_game::{Move, Scenario, View, World};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

fn all_bots() -> impl Iterator<Item = BotName> {
    BotName::WORDS.iter().map(|&(_, bot)| bot)
}

/// The first bot's lead over the second on each of some boards, when it has this seat.
fn leads([first, second]: [BotName; 2], seat: usize, boards: u64) -> Vec<i32> {
    let bots = if seat == 0 { [first, second] } else { [second, first] };
    let lead = |seed| {
        let scores =
            duel(&Arc::new(random_board(seed)), bots, seed).unwrap().map(|score| score as i32);
        scores[seat] - scores[1 - seat]
    };
    (1000..1000 + boards).into_par_iter().map(lead).collect()
}

#[test]
fn stronger_bots_win_most_games_from_both_seats() {
    for (bots, boards) in [([Greedy, Reflex], 100), ([Mcts, Greedy], 40), ([Minimax, Reflex], 10)] {
        for seat in [0, 1] {
            let wins = leads(bots, seat, boards).into_iter().filter(|&lead| lead > 0).count();
            println!("{bots:?}, seat {seat}: {wins} of {boards}");
            assert!(10 * wins as u64 >= 6 * boards);
        }
    }
}

#[test]
fn the_adaptive_bot_keeps_a_match_closer_than_the_explorer() {
    let gap = |bot| leads([bot, Reflex], 0, 20).into_iter().map(i32::abs).sum::<i32>();
    assert!(2 * gap(Adaptive) < gap(Explorer));
}

/// What frog 0 sees and does in a world, while the other frogs stay.
fn play_alone(bot: BotName, scenario: &Arc<Scenario>, mut world: World) -> Vec<(View, Move)> {
    let (mut bot, mut rng) = (bot.build(scenario.clone(), 0, 7), ChaCha8Rng::seed_from_u64(0));
    let mut history = Vec::new();
    while !world.is_over() {
        let (view, mut moves) = (world.view(0), vec![Move::Stay; scenario.frogs.len()]);
        moves[0] = bot.choose(world.turn() + 1, &view, None);
        world.play(&moves, &mut rng);
        history.push((view, moves[0]));
    }
    history
}

#[test]
fn a_bots_moves_do_not_depend_on_what_it_has_not_seen() {
    let mut scenario = random_board(1);
    (scenario.turns, scenario.frogs[0].at) = (15, Some(scenario.draw_cells()[0]));
    scenario.monsters.truncate(1);
    scenario.items.truncate(2);
    let scenario = Arc::new(scenario);
    let worlds =
        (0..20).map(|seed| World::new(scenario.clone(), &mut ChaCha8Rng::seed_from_u64(seed)));
    for bot in all_bots() {
        let games: Vec<_> = worlds.clone().map(|world| play_alone(bot, &scenario, world)).collect();
        let mut compared = 0;
        for pair in games.windows(2) {
            for (ours, theirs) in pair[0].iter().zip(&pair[1]).take_while(|(a, b)| a.0 == b.0) {
                assert_eq!(ours.1, theirs.1, "{bot}");
                compared += 1;
            }
        }
        assert!(compared >= 30, "{bot}: the worlds must look alike for a while");
    }
}

#[test]
fn planning_bots_find_a_goal_behind_a_guard_and_a_shuffled_portal() {
    let text = "turns = 60\nradius = 1\nshuffle_portals = true\n\
        map = '''\n.......#...\n..####.#...'''\nfrog = [{ at = [0, 0] }]\n\
        monster = [{ at = [3, 0], hp = 2, atk = 1 }]\nitem = [{ at = [10, 1], goal = true }]\n\
        portal = [{ ends = [[6, 1], [8, 0]] }]";
    let scenario = Arc::new(Scenario::parse(text, "test", None).unwrap());
    for bot in [Explorer, Minimax, Mcts, Adaptive] {
        let world = World::new(scenario.clone(), &mut ChaCha8Rng::seed_from_u64(0));
        let history = play_alone(bot, &scenario, world);
        let (last, _) = history.last().unwrap();
        assert!(history.len() < 30 && last.at >= Cell::new(9, 0), "{bot}: {history:?}");
    }
}

#[test]
fn every_bot_plays_every_built_in_scenario_and_repeats_with_its_seed() {
    BUILT_INS.par_iter().for_each(|built_in| {
        let scenario = Arc::new(Scenario { turns: 25, ..Scenario::load(built_in.name).unwrap() });
        for bots in [[Reflex, Greedy], [Explorer, Minimax], [Mcts, Adaptive]] {
            assert_eq!(duel(&scenario, bots, 3).unwrap(), duel(&scenario, bots, 3).unwrap());
        }
    });
}

#[test]
fn ratings_follow_the_odds_and_grow_surer_with_more_games() {
    let board = |i| vec![Bout { sides: [0, 1], scores: if i % 4 == 0 { [0, 1] } else { [1, 0] } }];
    let [few, many] = [20, 2000].map(|boards| rate(2, &(0..boards).map(board).collect::<Vec<_>>()));
    // Odds of three to one are 400 log10(3) = 190.8 points; the margin is half of
    // 1.96 * (400 / ln 10) / sqrt(2000 * 3/4 * 1/4) = 17.6.
    assert!((many[0].elo - many[1].elo - 190.8).abs() < 0.5, "{many:?}");
    assert!((many[0].margin - 8.8).abs() < 1.5, "{many:?}");
    assert!(few[0].margin > 5.0 * many[0].margin, "{few:?}");
}

#[test]
fn a_newcomer_has_time_to_look_around_the_pond_and_often_wins() {
    const MATCHES: usize = 100;
    let scenario = Arc::new(Scenario::load("pond").unwrap());
    let items = scenario.monsters.len()..scenario.monsters.len() + scenario.items.len();
    let (mut wins, mut taken_early) = (0, 0);
    for seed in 0..MATCHES as u64 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut world = World::new(scenario.clone(), &mut rng);
        // The newcomer goes for what is in sight, and wastes one move in ten.
        let seat = |frog| if frog == 0 { Greedy } else { BotName::rival(frog) };
        let mut bots = [0, 1, 2, 3].map(|frog| seat(frog).build(scenario.clone(), frog, seed));
        while !world.is_over() {
            let turn = world.turn() + 1;
            let mut moves = [0, 1, 2, 3].map(|f| bots[f].choose(turn, &world.view(f), None));
            if turn.is_multiple_of(10) {
                moves[0] = Move::Stay;
            }
            world.play(&moves, &mut rng);
            if turn == 8 {
                taken_early += items.clone().filter(|&item| world.thing(item).1 == 0).count();
            }
        }
        wins += usize::from((1..4).all(|frog| world.frog(frog).1.points <= world.frog(0).1.points));
    }
    println!("{wins} wins in {MATCHES}; {taken_early} items went by turn 8");
    assert!((35..=65).contains(&wins));
    assert!(3 * taken_early < MATCHES * items.len());
}
