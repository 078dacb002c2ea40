//! Battleship with no referee to trust: the fleets are checked and shot at under encryption.
//!
//! ```text
//! cargo run --release --example battleship -- play
//! cargo run --release --example battleship -- host
//! ```

mod bot;
mod rules;
mod text;

/// The page that `build.rs` has made of `player.rs` and `page/`.
const PAGE: frog_net::Page = include!(concat!(env!("OUT_DIR"), "/battleship.rs"));

fn main() -> std::process::ExitCode {
    frog_net::main_with_page(PAGE, |()| Ok(rules::Battleship))
}
