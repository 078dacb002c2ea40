//! A word game on encrypted grids.
//!
//! Two players take turns to call a letter, and each puts every called letter in a secret cell
//! of its own 5x5 grid. The best word of each row and column scores 3, 4 or 10 points for three,
//! four or five letters. The grids are filled and scored under encryption, and only the two
//! scores are opened.
//!
//! ```text
//! cargo run --release --example word_game -- --players human,hard --words my-list.txt
//! cargo run --release --example word_game -- host
//! ```

mod bot;
mod grid;
mod list;
mod rules;
mod score;
mod text;

use std::path::PathBuf;
use std::process::ExitCode;

use self::list::WordList;
use self::rules::WordGame;

#[derive(clap::Args)]
struct Args {
    /// A UTF-8 word list to play with, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
}

fn main() -> ExitCode {
    frog_net::main(|args: Args| {
        let list =
            args.words.as_deref().map_or_else(|| Ok(WordList::built_in()), WordList::read)?;
        frog_net::console::note(&list.to_string());
        Ok(WordGame(list.into()))
    })
}
