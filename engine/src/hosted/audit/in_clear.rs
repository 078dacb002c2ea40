//! The match once more in the clear, with the rolls computed from the secret key.

use std::rc::Rc;

use fhe_core::{BackendName, Clear};
use keygen::SeatSet;

use super::Case;
use crate::course::{Course, Reply, Request, Setup, Step};
use crate::hosted::entry::Play;
use crate::hosted::session::{Secrets, Session};
use crate::hosted::summary::{Choice, load_turn, show_the_same};
use crate::hosted::{Key, Store, StoreError};
use crate::local::board;
use crate::record::History;
use crate::{Game, Input};

/// The scores and the history of the match that `session` has followed, unless it is unfinished or
/// a turn or an action that this seat stored differs from the rules.
pub fn play_in_clear<G: Game>(
    session: &Session<G>,
    seeds: &[Secrets],
    case: &Case<impl Store>,
) -> Result<Option<(Vec<u32>, History)>, StoreError> {
    let (game, standing) = (&session.game, &session.standing);
    let Some(match_seed) = session.match_seed() else { return Ok(None) };
    let party_seeds: Vec<_> = seeds.iter().map(Secrets::party_seed).collect();
    let Ok(small_key) = keygen::small_key(standing.founders, &party_seeds) else { return Ok(None) };
    let setup = Setup {
        viewers: SeatSet::single(case.seat),
        absent: SeatSet::first(game.seats()) - standing.founders,
        records: true,
        known_rolls: Some(Rc::new(move |name, count| {
            fhe_core::cmux::roll_in_clear(&match_seed, name, count, &small_key)
        })),
        ..Setup::default()
    };
    let mut course =
        Course::new(Rc::new(Clear(board(game, BackendName::Clear).size)), game.clone(), setup);
    let (mut inputs, mut reply) = (standing.inputs.iter().enumerate(), Reply::None);
    loop {
        let Ok(step) = course.advance(reply) else { return Ok(None) };
        reply = match step {
            Step::Request(Request::Open(parcels)) => Reply::without_key(&parcels),
            Step::Request(Request::Inputs(round)) => {
                let Some((earlier, sent)) = inputs.next() else { return Ok(None) };
                // A false share of this seat's pad would have changed its action.
                if let Some(Choice { play: Play::Input(bytes), action: Some((_, bits)) }) =
                    case.store.load(Key::choice(earlier))?
                {
                    let input =
                        round.asks[case.seat].map(|answers| Input { answers, bits: bits.into() });
                    if input.and_then(|input| round.hide(case.seat, &input)) != Some(bytes) {
                        return Ok(None);
                    }
                }
                round.answer(sent.as_ref())
            }
            Step::Report(report) => match load_turn::<G>(case.store, report.turn)? {
                Some(stored) if !show_the_same(game, &stored.report, &report) => return Ok(None),
                _ => Reply::None,
            },
            Step::Checkpoint(_) => Reply::None,
            Step::Scores(scores) => return Ok(Some((scores, course.take_history()))),
        };
    }
}
