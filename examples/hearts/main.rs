//! One deal of Hearts for four, with no dealer: the cards are shuffled, and following suit is
//! enforced, under encryption.
//!
//! ```text
//! cargo run --release --example hearts -- play
//! cargo run --release --example hearts -- host --bots random,random
//! ```

mod card;
mod ledger;
mod rules;
mod text;

fn main() -> std::process::ExitCode {
    frog_net::main(|()| Ok(rules::Hearts))
}
