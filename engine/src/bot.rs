//! Players that are programs.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{Game, printable};

/// A player of one seat. It gets what a person in that seat would get, and for each turn exactly
/// one of its methods is called.
pub trait Bot<G: Game>: Send {
    /// The action for `turn`, counted from 1, given the view and the ledger of the turn before.
    fn choose(&mut self, turn: u32, view: &G::View, ledger: Option<&G::Ledger>) -> G::Action;

    /// The same news, when the seat is not asked for an action.
    fn watch(&mut self, _turn: u32, _view: &G::View, _ledger: Option<&G::Ledger>) {}
}

struct Random<G> {
    game: G,
    rng: ChaCha8Rng,
}

impl<G: Game> Bot<G> for Random<G> {
    fn choose(&mut self, _: u32, view: &G::View, ledger: Option<&G::Ledger>) -> G::Action {
        self.game.random_action(view, ledger, &mut self.rng)
    }
}

/// A name that is none of a game's bots.
#[derive(Debug, thiserror::Error)]
#[error("\"{name}\" is not a bot; choose one of: {}", known.join(", "))]
pub struct UnknownBot {
    name: String,
    known: Vec<&'static str>,
}

/// The game's own spelling of a bot's name, which may be given in either case.
pub fn bot_name<G: Game>(name: &str) -> Result<&'static str, UnknownBot> {
    let known = || G::BOTS.iter().copied().chain(["random"]);
    known()
        .find(|known| known.eq_ignore_ascii_case(name.trim()))
        .ok_or_else(|| UnknownBot { name: printable(name), known: known().collect() })
}

/// The bot of this name for `seat`.
pub fn bot<G: Game>(
    game: &G,
    name: &str,
    seat: usize,
    seed: u64,
) -> Result<Box<dyn Bot<G>>, UnknownBot> {
    Ok(game.bot(bot_name::<G>(name)?, seat, seed).unwrap_or_else(|| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(seat as u64);
        Box::new(Random { game: game.clone(), rng })
    }))
}
