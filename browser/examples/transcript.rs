//! A hosted match from fixed seeds, for `tests/equal.rs`, which runs it natively and as WebAssembly.

use std::sync::Arc;
use std::time::Duration;

// Its source of randomness, which the module must link.
use frog_browser as _;
use frog_engine::hosted::{Guest, GuestEvent, Host, HostEvent, Key, MemoryStore, Store, Ticket};
use frog_engine::seat::{Command, Update};
use frog_engine::{Profile, Terms};
use frog_game::{FrogGame, Move, Scenario};

const SCENARIO: &str = r#"
size = [6, 5]
turns = 2
ledger = "sealed"
frog = [{ at = [0, 0] }, {}]
monster = [{ at = [3, 3], moves = "wander" }]
item = [{ at = [1, 0], points = 3 }]
"#;

/// Where a guest or a host keeps its secrets. It makes new ones only if there are none.
const IDENTITY: Key = Key { kind: 5, seat: 0, number: 0 };

fn seeded(identity: &impl serde::Serialize) -> MemoryStore {
    let mut store = MemoryStore::default();
    store.save(IDENTITY, identity).unwrap();
    store
}

/// A digest of all that two players send: the ceremony, the draws, each turn's ciphertext digests,
/// and the openings.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
pub extern "C" fn transcript() -> u64 {
    let game = FrogGame::from(Arc::new(Scenario::parse(SCENARIO, "fixed", None).unwrap()));
    let terms = Terms { audit: false, turn_seconds: 0, ..Terms::default() };
    let tickets = [0, 1].map(|seat| Ticket { seat, password: [seat; 16] });
    let quiet = || Arc::new(|_, _| {});
    let mut host = Host::open(seeded(&[9u8; 32]), game, terms, tickets.into(), quiet()).unwrap();
    let mut guests = tickets.map(|ticket| {
        let store = seeded(&([ticket.seat + 1; 32], [ticket.seat + 3; 32]));
        let mut guest = Guest::open(store, ticket, Profile::default(), None, quiet()).unwrap();
        guest.connected();
        guest
    });
    let (mut sent, mut has_called) = (blake3::Hasher::new(), [false; 2]);
    for _ in 0..10_000 {
        for (seat, guest) in guests.iter_mut().enumerate() {
            while let Some(event) = guest.poll(Duration::ZERO).unwrap() {
                match event {
                    GuestEvent::Send(hello) if !has_called[seat] => {
                        has_called[seat] = host.admit(&hello).unwrap().is_ok();
                    }
                    GuestEvent::Send(message) => {
                        sent.update(&message);
                        host.handle(seat, message).unwrap();
                    }
                    GuestEvent::Update(Update::Verdict(verdict)) => {
                        assert!(verdict.is_success());
                        return u64::from_le_bytes(
                            *sent.finalize().as_bytes().first_chunk().unwrap(),
                        );
                    }
                    GuestEvent::Update(update) => {
                        answer(&update).into_iter().for_each(|next| guest.command(next).unwrap());
                    }
                    GuestEvent::Done => {}
                }
            }
        }
        while let Some(event) = host.poll().unwrap() {
            if let HostEvent::Send(seat, message) = event {
                guests[seat].handle(message).unwrap();
            }
        }
    }
    panic!("the match does not end");
}

fn answer(update: &Update<FrogGame>) -> Option<Command<FrogGame>> {
    match *update {
        Update::SafetyWords { confirmed: false, .. } => Some(Command::ConfirmWords),
        Update::Choosing { turn, .. } => Some(Command::Act(turn, Move::Right)),
        _ => None,
    }
}
