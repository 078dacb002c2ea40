//! `frog scenarios`: the built-in scenarios.

use std::io::{Write, stdout};

use clap::builder::PossibleValuesParser;
use frog_game::scenario::BUILT_INS;

#[derive(clap::Args)]
pub struct Args {
    /// Print this scenario's file, to start one of your own from it
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(BUILT_INS.map(|b| b.name)))]
    name: Option<String>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut out = stdout().lock();
    for built_in in BUILT_INS {
        match &args.name {
            None => writeln!(out, "{:9}{}", built_in.name, built_in.summary())?,
            Some(name) if name.eq_ignore_ascii_case(built_in.name) => {
                write!(out, "{}", built_in.text)?;
            }
            Some(_) => {}
        }
    }
    Ok(())
}
