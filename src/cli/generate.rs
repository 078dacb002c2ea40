//! `frog generate`: a new dungeon.

use std::io::{Write, stdout};

use fhe_core::Size;
use frog_game::generate::{Difficulty, Request};
use frog_game::scenario::Keyword;

#[derive(clap::Args)]
pub struct Args {
    /// easy, medium or hard
    #[arg(long, default_value = "medium", value_parser = difficulty)]
    difficulty: Difficulty,
    /// The same seed gives the same dungeon [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The width and height [default: 16x16, 24x24 or 32x32, by the difficulty]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<Size>,
    /// The number of frogs
    #[arg(long, value_name = "N", default_value_t = 1)]
    frogs: usize,
    /// Leave out where everything starts, to be drawn in secret
    #[arg(long)]
    hidden: bool,
}

fn difficulty(word: &str) -> Result<Difficulty, String> {
    Difficulty::from_word(word).ok_or_else(|| format!("use one of {}", Difficulty::choices()))
}

fn size(text: &str) -> Result<Size, &'static str> {
    let sides = text.split_once(['x', 'X']).and_then(|(width, height)| {
        Some(Size::new(width.trim().parse().ok()?, height.trim().parse().ok()?))
    });
    sides.ok_or("write the width and the height as in 24x16")
}

pub fn run(Args { difficulty, seed, size, frogs, hidden }: Args) -> anyhow::Result<()> {
    let seed = seed.unwrap_or_else(|| rand::random::<u32>().into());
    let dungeon = Request { difficulty, seed, size, frogs, hidden }.generate()?;
    let proof = match dungeon.shortest_win {
        Some((teleports, turns)) => {
            format!("One frog's shortest way to the exit: turns {turns}, teleports {teleports}.")
        }
        None => {
            "However the draws fall, each frog has the hp and the turns to reach the exit.".into()
        }
    };
    Ok(write!(stdout(), "# {proof}\n{}", dungeon.scenario.to_toml())?)
}
