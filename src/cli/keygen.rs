//! `frog keygen`: runs the ceremony here, and stores its keys.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::time::Instant;

use ::keygen::KeySet;

use frog_net::console;

#[derive(clap::Args)]
pub struct Args {
    /// How many players hold a share
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=8))]
    players: u8,
    /// The folder for the public key and each player's file
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    KeySet::check_room(&args.out, args.players.into())?;
    let start = Instant::now();
    let (keys, uploads) = KeySet::generate(args.players.into(), &console::progress())?;
    let seconds = start.elapsed().as_secs_f64();
    keys.save(&args.out)?;
    if args.json {
        return Ok(writeln!(
            stdout(),
            "{}",
            serde_json::json!({ "seconds": seconds, "upload_bytes": uploads })
        )?);
    }
    let megabytes = uploads.iter().max().map_or(0.0, |&most| most as f64 / 1e6);
    writeln!(
        stdout(),
        "Made a key for {} in {seconds:.1} s; no player sent more than {megabytes:.0} MB.",
        args.players
    )?;
    Ok(writeln!(
        stdout(),
        "Play under it with --keys {:?}. Whoever has every file in that folder has the whole key.",
        args.out
    )?)
}
