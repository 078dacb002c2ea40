//! Why a protocol stops.

/// Why a protocol has stopped. After any error a party sends nothing more.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A player's message is wrong.
    #[error("player {seat}'s message in round {round} {fault}")]
    Player {
        /// Who sent it.
        seat: usize,
        /// The round, from 0.
        round: u64,
        /// What is wrong with it.
        fault: Fault,
    },
    /// There is no parameter set for this many players, or no such seat among them.
    #[error("a key is held by 1 to 8 players, each in a seat of its own")]
    Seats,
    /// The quorum is not a majority of the players.
    #[error(
        "a quorum must be more than half of the {players} players and at most all, not {quorum}"
    )]
    Quorum {
        /// The quorum that was asked for.
        quorum: usize,
        /// How many players there are.
        players: usize,
    },
    /// The match cannot go on with the seats that were named.
    #[error(
        "these players cannot go on by themselves: that takes a key, and a quorum of its holders"
    )]
    NoQuorum,
    /// The host's sum is longer or shorter than the round calls for.
    #[error("the host's sum has {found} bytes in place of {expected}")]
    SumSize {
        /// The length that the round calls for.
        expected: usize,
        /// The length that it has.
        found: usize,
    },
    /// The host's sum of the key's rows does not match the players' fingerprints. Either the host
    /// added wrongly or a player lied about its own rows; the players' seeds show which.
    #[error("the host's sum of the key does not match what the players say that they sent")]
    FalseSum,
    /// An input does not fit its width.
    #[error("the input {value} does not fit in {width} bits")]
    TooWide {
        /// The input.
        value: u32,
        /// The bits that it was to have.
        width: usize,
    },
    /// The caller did not keep to one post and one delivery a round.
    #[error("{0}")]
    Misuse(&'static str),
    /// The ciphertexts to be opened are not of this key's shape.
    #[error("the ciphertexts to be opened do not fit the key")]
    Ciphertexts,
}

/// What is wrong with a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// It did not come.
    #[error("is missing")]
    Missing,
    /// It is marked with another round.
    #[error("is repeated or out of order")]
    WrongRound,
    /// It is longer or shorter than the round calls for.
    #[error("has {found} bytes in place of {expected}")]
    WrongSize {
        /// The length that the round calls for.
        expected: usize,
        /// The length that it has.
        found: usize,
    },
    /// It holds something that is no point of the curve.
    #[error("is not a valid oblivious transfer")]
    BadTransfer,
    /// It fails the consistency check of the oblivious transfers.
    #[error("fails the consistency check on its oblivious transfers")]
    InconsistentTransfers,
    /// It is not what the player committed to.
    #[error("is not what the player had committed to")]
    BrokenCommitment,
}
