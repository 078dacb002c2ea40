//! Why a match cannot start or go on.

use fhe_core::{BackendName, Encoding};

/// Why a match cannot start or go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The back end has no such encoding.
    #[error("the {backend} back end cannot use the {encoding} encoding")]
    Encoding {
        /// The back end that was asked for.
        backend: BackendName,
        /// The encoding that was asked for.
        encoding: Encoding,
    },
    /// A turn got too few or too many moves.
    #[error("a turn takes {frogs} moves, one for each frog, not {moves}")]
    MoveCount {
        /// How many frogs there are.
        frogs: usize,
        /// How many moves were given.
        moves: usize,
    },
    /// Something was asked of a match that is not at that stage.
    #[error("the match is not at a stage that takes {0}")]
    OutOfTurn(&'static str),
    /// Stored keys are for another number of players.
    #[error("the keys are for {players} players, and the scenario has {frogs} frogs")]
    KeyCount {
        /// How many players hold the keys.
        players: usize,
        /// How many frogs there are.
        frogs: usize,
    },
    /// Stored keys were given to a back end that makes its own.
    #[error("stored keys are for the cmux back end, not for {0}")]
    KeyBackend(BackendName),
    /// A player sent more than a byte for its move.
    #[error("player {0} sent something other than a move")]
    NoMove(usize),
    /// The host gave this player back a move that it did not send.
    #[error("the host changed this player's move")]
    Altered,
    /// The ceremony or an opening failed.
    #[error(transparent)]
    Protocol(#[from] keygen::Error),
    /// An opening gave something that the rules cannot produce.
    #[error(
        "an opening gave an impossible result, so a player's key share or opening share is false"
    )]
    Impossible,
}
