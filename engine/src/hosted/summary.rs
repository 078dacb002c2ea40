//! What a store says of its match without resuming it.

use keygen::SeatSet;
use serde::{Deserialize, Serialize};

use super::charter::Charter;
use super::entry::Play;
use super::{Key, Store, StoreError};
use crate::{Game, Profile, Report, ReportOf, Verdict};

/// Who sits where.
#[derive(Serialize, Deserialize)]
pub(super) struct Seating {
    /// `None` for the host.
    pub seat: Option<u8>,
    pub profiles: Vec<Profile>,
}

/// What a guest chose in a round of inputs. It is stored before it is sent, since a second input
/// under the same pad would show how the two differ.
#[derive(Serialize, Deserialize)]
pub(super) struct Choice {
    pub play: Play,
    /// The action as text, and as the bits that the pad hides.
    pub action: Option<(String, Vec<bool>)>,
}

/// A turn as one machine saw it.
#[derive(Serialize, Deserialize)]
pub(super) struct Played<View, Ledger> {
    #[serde(flatten)]
    pub report: Report<View, Ledger>,
    /// The seat's own action.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    #[serde(default)]
    pub late: SeatSet,
}

pub(super) type PlayedOf<G> = Played<<G as Game>::View, <G as Game>::Ledger>;

pub(super) fn load_turn<G: Game>(
    store: &impl Store,
    turn: u32,
) -> Result<Option<PlayedOf<G>>, StoreError> {
    let read = |json: Vec<u8>| {
        serde_json::from_slice(&json).map_err(|error| StoreError::Damaged(error.to_string()))
    };
    store.get(Key::turn(turn))?.map(read).transpose()
}

pub(super) fn save_turn<G: Game>(
    store: &mut impl Store,
    played: &PlayedOf<G>,
) -> Result<(), StoreError> {
    let json = serde_json::to_vec(played).expect("views and ledgers are JSON");
    store.commit(&[(Key::turn(played.report.turn), Some(&json))])
}

/// Whether two reports of a turn show the same, whatever they cost.
pub(super) fn show_the_same<G: Game>(game: &G, a: &ReportOf<G>, b: &ReportOf<G>) -> bool {
    let shown = |report: &ReportOf<G>| game.line(&Report { bootstraps: 0, ..report.clone() });
    shown(a) == shown(b)
}

/// How many turns the store holds, turn 0 included. They have no gaps, so a bisection finds it.
pub(super) fn count_turns(store: &impl Store) -> Result<u32, StoreError> {
    let (mut held, mut beyond) = (0u32, u32::MAX);
    while held < beyond {
        let middle = held.midpoint(beyond);
        match store.get(Key::turn(middle))? {
            Some(_) => held = middle + 1,
            None => beyond = middle,
        }
    }
    Ok(held)
}

/// The scores that the last stored ledger shows.
pub(super) fn public_scores<G: Game>(
    game: &G,
    store: &impl Store,
) -> Result<Option<Vec<u32>>, StoreError> {
    let Some(last) = count_turns(store)?.checked_sub(1) else { return Ok(None) };
    let ledger = load_turn::<G>(store, last)?.and_then(|played| played.report.ledger);
    Ok(ledger.and_then(|ledger| game.public_scores(&ledger)))
}

/// A stored match.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The [`Game::NAME`].
    pub game: String,
    /// The game's configuration, in JSON.
    pub config: String,
    /// The seat; `None` for a host.
    pub seat: Option<usize>,
    /// The last turn that was played.
    pub turn: Option<u32>,
    /// How it ended, if it has.
    pub verdict: Option<Verdict>,
}

/// The match in `store`, unless none has begun there.
pub fn summary(store: &impl Store) -> Result<Option<Summary>, StoreError> {
    let Some(Charter { game, config, .. }) = store.load(Key::CHARTER)? else { return Ok(None) };
    let seat = store.require::<Seating>(Key::SEATING)?.seat.map(usize::from);
    let (turn, verdict) = (count_turns(store)?.checked_sub(1), store.load(Key::VERDICT)?);
    Ok(Some(Summary { game, config, seat, turn, verdict }))
}
