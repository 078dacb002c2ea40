//! Battleship with no referee to trust: the fleets are checked and shot at under encryption.
//!
//! ```text
//! cargo run --release --example battleship -- play
//! cargo run --release --example battleship -- host
//! ```

mod bot;
mod rules;
mod text;

fn main() -> std::process::ExitCode {
    frog_net::main(|()| Ok(rules::Battleship))
}
