//! What comes out of a turn.

use serde::{Deserialize, Serialize};

use crate::Game;

/// The outcome of one turn, as far as one process may know it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report<View, Ledger> {
    /// The turn that was played; 0 is the start.
    pub turn: u32,
    /// The views of the seats that this process plays, in the seats' order.
    pub views: Vec<View>,
    /// What everybody knows.
    #[serde(default = "Option::default", skip_serializing_if = "Option::is_none")]
    pub ledger: Option<Ledger>,
    /// The seats that are asked for an action next. None is once the match has ended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asked: Vec<usize>,
    /// The blind rotations run since the report before.
    #[serde(default)]
    pub bootstraps: u64,
    /// The first bytes of the last ciphertext that was opened. Empty if nothing is encrypted.
    #[serde(skip)]
    pub ciphertext: Vec<u8>,
}

/// The [`Report`] of a game.
pub type ReportOf<G> = Report<<G as Game>::View, <G as Game>::Ledger>;

impl<View, Ledger> Default for Report<View, Ledger> {
    fn default() -> Self {
        let (views, asked, ciphertext) = Default::default();
        Self { turn: 0, views, ledger: None, asked, bootstraps: 0, ciphertext }
    }
}
