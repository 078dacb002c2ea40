//! The trait that makes a game.

use std::fmt::Display;
use std::str::FromStr;

use fhe_core::{Backend, Size};
use rand::Rng;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Bot, Input, Inputs, Referee, ReportOf};

/// Opened words that the rules cannot have produced. Only a false share causes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an opening gave an impossible result, so a player's share was false")]
pub struct Impossible;

/// The rules of a game, and how its actions and views are written.
///
/// The value itself is the game's configuration. A host sends it to the players, so deserialising
/// must refuse one that the rules cannot play. It should be cheap to clone.
///
/// Every machine runs the rules, and all must build the same circuit. So the rules may depend on
/// the configuration, the state and the [`Referee`]'s answers, and on nothing else: no clock, no
/// random generator, no order of a `HashMap`.
#[expect(async_fn_in_trait, reason = "the engine polls the rules on its own thread")]
pub trait Game: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The game's name, in lower case. Hosts, stores and records of other games are refused by it.
    const NAME: &'static str;
    /// Raise this when a change to the rules builds other circuits for the same results. Matches
    /// that are under way then compute their state anew.
    const CIRCUITS: u32 = 0;
    /// Whether the lowest score is the best.
    const FEWEST_POINTS_WIN: bool = false;
    /// The names that [`bot`](Self::bot) knows. Every game also has `random`.
    const BOTS: &'static [&'static str] = &[];

    /// How to read the matches that release 0.1.0 stored. No new game has any.
    #[doc(hidden)]
    const PROTOCOL_1: Option<crate::hosted::protocol_1::Dialect<Self>> = None;

    /// All that lasts from turn to turn: bits, words and places of `B`, and any public data.
    /// Derive both traits, with `#[serde(bound = "")]`; the engine finds the secrets through them.
    type State<B: Backend>: Serialize + DeserializeOwned;
    /// What a player does in a turn, as one line of text.
    type Action: Clone + Display + FromStr<Err: Display> + Send + 'static;
    /// What one seat learns in a turn.
    type View: Clone + Serialize + DeserializeOwned + Send + 'static;
    /// What everybody learns in a turn, the host included.
    type Ledger: Clone + Serialize + DeserializeOwned + Send + 'static;

    /// The number of seats, from 1 to 8.
    fn seats(&self) -> usize;

    /// Turn 0: makes the state, shows the first views and asks for the first inputs.
    async fn start<B: Backend>(&self, referee: &Referee<B>) -> Result<Self::State<B>, Impossible>;

    /// Plays a turn on the inputs that the turn before asked for. The match ends after a turn that
    /// asks nobody who is still there, or that calls [`Referee::end`].
    async fn turn<B: Backend>(
        &self,
        referee: &Referee<B>,
        state: &mut Self::State<B>,
        inputs: &Inputs<B>,
    ) -> Result<(), Impossible>;

    /// Each seat's score. It is opened to all when the match ends, which may be after any turn.
    fn scores<B: Backend>(&self, b: &B, state: &Self::State<B>) -> Vec<B::Word>;

    /// The public part of the state after a turn, if the game has one.
    fn ledger<B: Backend>(&self, state: &Self::State<B>) -> Option<Self::Ledger>;

    /// Reads the `words` that [`Referee::show`] gave `seat` in one turn, in their order.
    fn view(
        &self,
        seat: usize,
        words: &[u32],
        ledger: Option<&Self::Ledger>,
    ) -> Result<Self::View, Impossible>;

    /// The bits that stand for an action.
    fn encode(&self, action: &Self::Action) -> Input;

    /// An action for a seat that is asked for one. It is the `random` bot.
    fn random_action(
        &self,
        view: &Self::View,
        ledger: Option<&Self::Ledger>,
        rng: &mut impl Rng,
    ) -> Self::Action;

    /// Why a person should think again about `action`, as far as the seat's own view tells. Screens
    /// ask before they send it. It is a courtesy: the rules must still give every input a meaning.
    fn objection(
        &self,
        _action: &Self::Action,
        _view: &Self::View,
        _ledger: Option<&Self::Ledger>,
    ) -> Option<String> {
        None
    }

    /// The board of the game's places, if it has any.
    fn board_size(&self) -> Option<Size> {
        None
    }

    /// The scores as far as a ledger shows them. A match that is abandoned keeps these.
    fn public_scores(&self, _ledger: &Self::Ledger) -> Option<Vec<u32>> {
        None
    }

    /// The bot of one of the names in [`BOTS`](Self::BOTS). Its actions follow from `seed` and from
    /// what it is shown.
    fn bot(&self, _name: &str, _seat: usize, _seed: u64) -> Option<Box<dyn Bot<Self>>> {
        None
    }

    /// What a seat is called until its player gives a name.
    fn seat_name(&self, seat: usize) -> String {
        format!("Player {seat}")
    }

    /// The goal of the game and how to type an action, for a person's first screen.
    fn help(&self) -> String {
        String::new()
    }

    /// A view as text for a terminal.
    fn describe(&self, view: &Self::View, ledger: Option<&Self::Ledger>) -> String {
        serde_json::to_string(&(view, ledger)).expect("views and ledgers are JSON")
    }

    /// The line of JSON that programs get for a turn.
    fn line(&self, report: &ReportOf<Self>) -> String {
        serde_json::to_string(report).expect("views and ledgers are JSON")
    }
}
