//! `frog arena`: a tournament of bots.

use std::cmp::Ordering;
use std::io::{Write, stdout};
use std::sync::Arc;

use anyhow::ensure;
use frog_game::Scenario;
use frog_game::bots::BotName;
use frog_game::bots::arena::{Bout, Rating, duel, random_board, rate};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;

#[derive(clap::Args)]
pub struct Args {
    /// The scenario to play [default: a new 16x16 board each time]
    scenario: Option<String>,
    /// The bots that take part
    #[arg(long, value_name = "A,B,…", value_delimiter = ',')]
    #[arg(default_value = "reflex,greedy,explorer,minimax,mcts,adaptive")]
    bots: Vec<BotName>,
    /// The games that each pair plays: half from each side, on the same boards
    #[arg(long, value_name = "N", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u64).range(4..=100_000))]
    games: u64,
    /// The same seed gives the same tournament [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Standing {
    bot: String,
    rating: i32,
    /// Half the width of the rating's 95% interval.
    margin: i32,
    wins: usize,
    ties: usize,
    losses: usize,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let bots = &args.bots;
    let repeats = (1..bots.len()).any(|i| bots[..i].contains(&bots[i]));
    ensure!(bots.len() > 1 && !repeats, "--bots needs two or more bots, each named once");
    let scenario = args.scenario.as_deref().map(super::load_scenario).transpose()?.map(Arc::new);
    let seats = scenario.as_ref().map_or(2, |scenario| scenario.frogs.len());
    ensure!(seats > 1, "a tournament needs a scenario with two or more frogs");
    let seed = args.seed.unwrap_or_else(|| rand::random::<u32>().into());
    let boards = play(bots, scenario, seed, args.games.div_ceil(2))?;

    let ratings = rate(bots.len(), &boards).into_iter().enumerate();
    let mut standings: Vec<_> =
        ratings.map(|(i, rating)| standing(i, bots[i], rating, &boards)).collect();
    standings.sort_by_key(|standing| -standing.rating);
    let mut out = stdout().lock();
    if args.json {
        return Ok(writeln!(out, "{}", serde_json::json!({ "seed": seed, "ratings": standings }))?);
    }
    writeln!(out, "bot       rating  ± 95%   wins   ties losses")?;
    for Standing { bot, rating, margin, wins, ties, losses } in standings {
        writeln!(out, "{bot:9} {rating:6} {margin:6} {wins:6} {ties:6} {losses:6}")?;
    }
    Ok(writeln!(out, "\nElo ratings; seed {seed}.")?)
}

/// The bouts on each board: every pair, from both sides.
fn play(
    bots: &[BotName],
    scenario: Option<Arc<Scenario>>,
    seed: u64,
    boards: u64,
) -> Result<Vec<Vec<Bout>>, frog_game::Error> {
    let pairs = (0..bots.len()).flat_map(|a| (0..bots.len()).map(move |b| [a, b]));
    let pairs: Vec<_> = pairs.filter(|[a, b]| a != b).collect();
    let progress = ProgressBar::new(boards * pairs.len() as u64);
    let board = |number| {
        let seed = seed.wrapping_mul(1_000_003).wrapping_add(number);
        let scenario = scenario.clone().unwrap_or_else(|| Arc::new(random_board(seed)));
        let bout = |&sides: &[usize; 2]| {
            let scores = duel(&scenario, sides.map(|side| bots[side]), seed)?;
            progress.inc(1);
            Ok(Bout { sides, scores })
        };
        pairs.par_iter().map(bout).collect()
    };
    let bouts = (0..boards).into_par_iter().map(board).collect();
    progress.finish_and_clear();
    bouts
}

fn standing(entrant: usize, bot: BotName, rating: Rating, boards: &[Vec<Bout>]) -> Standing {
    let outcomes = boards.iter().flatten().filter_map(|Bout { sides, scores }| {
        let side = sides.iter().position(|&side| side == entrant)?;
        Some(scores[side].cmp(&scores[1 - side]))
    });
    let [wins, ties, losses] = [Ordering::Greater, Ordering::Equal, Ordering::Less]
        .map(|wanted| outcomes.clone().filter(|&outcome| outcome == wanted).count());
    let [rating, margin] = [rating.elo, rating.margin].map(|points| points.round() as i32);
    Standing { bot: bot.to_string(), rating, margin, wins, ties, losses }
}
