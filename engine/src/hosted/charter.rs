//! What is played, and on what terms. The transcript starts from it.

use fhe_core::codec;
use serde::{Deserialize, Serialize};

use super::signed::SignerKey;
use super::{Digest, PROTOCOL};
use crate::{Game, Terms, printable};

/// The most bytes in a game's configuration, as JSON.
pub const CONFIG_LIMIT: usize = 16 << 20;

/// Names the circuits that a program builds. Programs that differ in it compute other ciphertexts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Circuits {
    back_end: u32,
    rules: u32,
}

impl Circuits {
    pub fn of<G: Game>() -> Self {
        Self { back_end: fhe_core::cmux::CIRCUITS, rules: G::CIRCUITS }
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Charter {
    /// The [`Game::NAME`].
    pub game: String,
    /// The game's configuration, in JSON.
    pub config: String,
    pub terms: Terms,
    /// Those with which the match began.
    pub circuits: Circuits,
    /// Signs the entries.
    pub host: SignerKey,
    /// For a match that keeps its key from protocol 1, the seed of its rolls.
    pub heritage: Option<[u8; 32]>,
}

impl Charter {
    pub fn new<G: Game>(
        game: &G,
        terms: Terms,
        host: SignerKey,
        heritage: Option<[u8; 32]>,
    ) -> Result<Self, String> {
        let config = serde_json::to_string(game).map_err(|error| error.to_string())?;
        let charter = Self {
            game: G::NAME.into(),
            config,
            terms,
            circuits: Circuits::of::<G>(),
            host,
            heritage,
        };
        charter.read::<G>().map(|_| charter)
    }

    /// The game, if this program can play it on these terms.
    pub fn read<G: Game>(&self) -> Result<G, String> {
        if self.game != G::NAME {
            return Err(format!("the game is {:.40}, not {}", printable(&self.game), G::NAME));
        }
        if self.config.len() > CONFIG_LIMIT {
            return Err(format!("a game's configuration has at most {} MB", CONFIG_LIMIT >> 20));
        }
        let game: G =
            serde_json::from_str(&self.config).map_err(|error| printable(&error.to_string()))?;
        if !(1..=fhe_core::cmux::Params::MAX_PLAYERS).contains(&game.seats()) {
            return Err("a match has 1 to 8 seats".into());
        }
        self.terms.check(game.seats())?;
        Ok(game)
    }

    pub fn digest(&self) -> Digest {
        blake3::derive_key("frog charter", &codec::encode(&(PROTOCOL, self)))
    }
}
