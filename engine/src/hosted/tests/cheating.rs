//! One seat lies, alone or with the host's help, and every other seat names it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use keygen::Post;

use super::{Network, Tally, no_audit, tally};
use crate::hosted::entry::{Content, Entry, Header, Outcome, Play, Round};
use crate::hosted::message::{ToGuest, ToHost};
use crate::hosted::statement::{Reveal, Statement, Stop};
use crate::hosted::{Error, Key, digest};
use crate::seat::{Command, Remedy};
use crate::{Finding, SeatSet, Terms};

const CHEAT: usize = 1;
/// The seat that the cheat wrongs, where it wrongs one alone.
const VICTIM: usize = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Public,
    Sealed,
    Summand,
    /// What stands in the header itself: a commitment, a card or an input.
    Header,
}

/// A message to lie in, and a seat that gets it.
#[derive(Clone, Copy, Debug)]
struct Kind {
    round: u64,
    part: Part,
    victim: usize,
}

fn honest(network: &Network<Tally>) -> SeatSet {
    SeatSet::first(network.seats.len()).without(CHEAT)
}

fn flip(bytes: &mut [u8]) {
    *bytes.last_mut().unwrap() ^= 1;
}

/// Plays on until every honest seat has its verdict. The cheat need not finish its own audit.
fn finish(network: &mut Network<Tally>) {
    network.run_until(|network| {
        honest(network).iter().all(|seat| network.seats[seat].screen.verdict().is_some())
    });
}

/// The cheat's program changes one bit of its post in `round`, and otherwise keeps to the protocol.
fn deviate_alone(network: &mut Network<Tally>, round: u64, part: Part) {
    if part == Part::Header {
        let signatory = network.signatory(Some(CHEAT));
        network.upstream = Box::new(move |seat, message| match message {
            ToHost::Post(header, parts) if (seat, header.claim.round) == (CHEAT, round) => {
                Some(ToHost::Post(signatory.sign(spoil(header.claim, true)), parts))
            }
            message => Some(message),
        });
        return;
    }
    let change = move |now, post: &mut Post| match part {
        _ if now != round => {}
        Part::Public => flip(&mut post.public),
        Part::Sealed => flip(post.private.iter_mut().find(|part| !part.is_empty()).unwrap()),
        _ => flip(&mut post.summand),
    };
    network.run_until(|network| network.round > 0);
    network.seats[CHEAT].guest.as_mut().unwrap().session_mut().members_mut()[0].tamper =
        Some(Box::new(change));
}

/// Another header for the same round. An input is made illegal, or else only another.
fn spoil(mut header: Header, is_illegal: bool) -> Header {
    match &mut header.content {
        Content::Commitment { card, .. } => flip(card),
        Content::Card(card) => flip(&mut card.channel),
        Content::Play(Play::Input(bytes)) if is_illegal => bytes.push(0),
        Content::Play(Play::Input(bytes)) => bytes[0] ^= 1,
        content => panic!("{content:?} has parts"),
    }
    header
}

/// The cheat signs a second post for `round`, which the host shows to the victim alone.
fn deviate_with_host(network: &mut Network<Tally>, Kind { round, part, victim }: Kind) {
    let (cheat, host) = (network.signatory(Some(CHEAT)), network.signatory(None));
    network.host.as_mut().unwrap().takes_any_post = true;
    network.downstream = Box::new(move |seat, message| match message {
        ToGuest::Delivery(Round { entry, mut parts, mut sum })
            if (seat, entry.claim.round) == (victim, round) =>
        {
            let Outcome::Posts { mut headers, .. } = entry.claim.outcome else {
                panic!("a void round")
            };
            let mut header = headers[CHEAT].claim.clone();
            if let Content::Keys(digests) = &mut header.content {
                let (bytes, hash) = match part {
                    Part::Public => (&mut parts[CHEAT].public, &mut digests.public),
                    Part::Sealed => (&mut parts[CHEAT].sealed[victim], &mut digests.sealed[victim]),
                    _ => (&mut sum, &mut digests.summand),
                };
                flip(bytes);
                *hash = digest(bytes).map(|byte| byte ^ u8::from(part == Part::Summand));
            } else {
                header = spoil(header, false);
            }
            headers[CHEAT] = cheat.sign(header);
            let outcome = Outcome::Posts { headers, sum: digest(&sum) };
            Some(ToGuest::Delivery(Round {
                entry: host.sign(Entry { outcome, ..entry.claim }),
                parts,
                sum,
            }))
        }
        message => Some(message),
    });
}

/// One round and part for each shape of message that the cheat sends in a match.
fn kinds(seats: usize) -> Vec<Kind> {
    let (found, mut shapes) = (Rc::new(RefCell::new(Vec::new())), BTreeSet::new());
    let mut network = tally(seats, 1, Terms::default()).started();
    let list = found.clone();
    network.upstream = Box::new(move |seat, message| {
        if let (CHEAT, ToHost::Post(header, parts)) = (seat, &message) {
            let (round, sealed) = (
                header.claim.round,
                parts.sealed.iter().map(|part| part.len()).collect::<Vec<_>>(),
            );
            let present = match &header.claim.content {
                Content::Keys(digests) => vec![
                    (Part::Public, !parts.public.is_empty() && digests.summand == digest(&[])),
                    (Part::Sealed, sealed.iter().any(|&len| len > 0)),
                    (Part::Summand, digests.summand != digest(&[])),
                ],
                _ => vec![(Part::Header, true)],
            };
            for (part, _) in present.into_iter().filter(|(_, is_there)| *is_there) {
                if shapes.insert((part, parts.public.len(), sealed.clone())) || part == Part::Header
                {
                    let victim = sealed
                        .iter()
                        .position(|&len| len > 0 && part == Part::Sealed)
                        .unwrap_or(VICTIM);
                    list.borrow_mut().push(Kind { round, part, victim });
                }
            }
        }
        Some(message)
    });
    network.run_until(|network| network.store.keys().contains(&Key::CLOSING));
    found.take()
}

/// Tries these kinds of message, in their order, each from a copy of one honest match.
fn catch_each(seats: usize, kinds: &[Kind], with_host: impl Fn(usize) -> Vec<bool>) {
    let mut base = tally(seats, 1, Terms::default()).started();
    for (number, &kind @ Kind { round, part, .. }) in kinds.iter().enumerate() {
        // Two rounds short, so that no summand has been sent ahead.
        base.run_until(|base| base.round + 2 >= round);
        for with_host in with_host(number) {
            let mut network = base.fork(base.game.clone()).started();
            match with_host {
                false => deviate_alone(&mut network, round, part),
                true => deviate_with_host(&mut network, kind),
            }
            finish(&mut network);
            println!("{seats} seats, round {round}, {part:?}, with the host: {with_host}");
            for seat in honest(&network) {
                // A helping host is found out too by those who get to see both of its entries.
                let blames_host =
                    network.seats[seat].screen.verdict().is_some_and(|verdict| verdict.blames_host);
                if with_host && round < 2 && blames_host {
                    // Before the safety words, the host alone could have made up the cheat's key.
                    assert!(
                        network.seats[seat]
                            .screen
                            .verdict()
                            .unwrap()
                            .blame
                            .is_subset(SeatSet::single(CHEAT))
                    );
                    continue;
                }
                network.assert_verdict(
                    [seat],
                    Finding::Deviation,
                    &[CHEAT],
                    with_host && blames_host,
                );
            }
        }
    }
}

#[test]
fn a_lie_in_the_ceremony_the_tables_or_either_half_of_an_opening_is_named() {
    let kinds = kinds(2);
    let some = kinds.iter().copied().step_by(4).chain(kinds.last().copied()).collect::<Vec<_>>();
    catch_each(2, &some, |number| vec![number % 2 == 1]);
}

fn every_lie_is_named(seats: usize) {
    catch_each(seats, &kinds(seats), |_| vec![false, true]);
    lies_in_the_audit_are_named(seats);
}

#[test]
#[ignore = "takes minutes"]
fn a_lie_in_every_kind_of_message_is_named_among_two() {
    every_lie_is_named(2);
}

#[test]
#[ignore = "takes minutes"]
fn a_lie_in_every_kind_of_message_is_named_among_three() {
    every_lie_is_named(3);
}

#[test]
#[ignore = "takes minutes"]
fn a_lie_in_every_kind_of_message_is_named_among_four() {
    every_lie_is_named(4);
}

fn lies_in_the_audit_are_named(seats: usize) {
    let mut base = tally(seats, 1, Terms::default()).started();
    base.run_to_turn(0);
    let false_for_victim = |network: &Network<Tally>| {
        let signatory = network.signatory(Some(CHEAT));
        move |statement| match statement {
            Statement::Reveal(reveal) if reveal.seat() == CHEAT => {
                let Reveal(mut parts) = reveal.claim;
                flip(&mut parts[VICTIM]);
                Statement::Reveal(signatory.sign(Reveal(parts)))
            }
            statement => statement,
        }
    };
    for with_host in [false, true] {
        let mut network = base.fork(base.game.clone()).started();
        let spoil = false_for_victim(&network);
        if with_host {
            network.downstream = Box::new(move |seat, message| match message {
                ToGuest::Statement(statement) if seat == VICTIM => {
                    Some(ToGuest::Statement(spoil(statement)))
                }
                message => Some(message),
            });
        } else {
            network.upstream = Box::new(move |seat, message| match message {
                ToHost::Statement(statement) if seat == CHEAT => {
                    Some(ToHost::Statement(spoil(statement)))
                }
                message => Some(message),
            });
        }
        finish(&mut network);
        network.assert_verdict(honest(&network), Finding::Deviation, &[CHEAT], false);
    }

    let mut network = base.fork(base.game.clone()).started();
    let alarm =
        network.signatory(Some(CHEAT)).sign(Stop { round: network.round, evidence: Vec::new() });
    network.upstream = Box::new(move |seat, message| match message {
        ToHost::Post(..) if seat == CHEAT => {
            Some(ToHost::Statement(Statement::Stop(alarm.clone())))
        }
        message => Some(message),
    });
    network.run();
    // The host does not echo a statement, so the cheat's own program hears of it through a second.
    network.assert_verdict(honest(&network), Finding::FalseAlarm, &[CHEAT], false);

    let mut network = base.fork(base.game.clone()).started();
    network.upstream = Box::new(|seat, message| match message {
        ToHost::Statement(Statement::Reveal(_)) if seat == CHEAT => None,
        message => Some(message),
    });
    network.run();
    for seat in honest(&network) {
        assert!(network.seats[seat].screen.verdict().is_none());
        network.command(seat, Command::Vote(Remedy::End));
    }
    network.run();
    network.assert_verdict(honest(&network), Finding::SeedsMissing, &[CHEAT], false);
}

#[test]
fn a_false_seed_a_false_alarm_and_a_withheld_seed_are_told_apart() {
    lies_in_the_audit_are_named(3);
}

#[test]
fn no_seed_is_revealed_while_a_member_may_still_be_playing() {
    let mut network = tally(3, 1, Terms::default()).started();
    let reveals = Rc::new(RefCell::new(0));
    let count = reveals.clone();
    network.upstream = Box::new(move |seat, message| {
        *count.borrow_mut() +=
            usize::from(matches!(message, ToHost::Statement(Statement::Reveal(_))) && seat != 2);
        (seat != 2 || !matches!(message, ToHost::Statement(_))).then_some(message)
    });
    network.wait(5);
    assert!(network.seats[0].store.keys().contains(&Key::CLOSING));
    assert_eq!(*reveals.borrow(), 0);
}

#[test]
fn a_host_that_lies_alone_is_named_alone_and_a_stopped_match_stays_stopped() {
    let mut base = tally(2, 2, Terms::default());
    base.seats[VICTIM].profile.trusts_host = true;
    base = base.started();
    base.run_to_turn(0);

    // It has a trusting seat open another ciphertext.
    let mut network = base.fork(base.game.clone()).started();
    network.host.as_mut().unwrap().takes_any_post = true;
    network.downstream = Box::new(|_, mut message| {
        if let ToGuest::Ciphertexts(_, bytes) = &mut message {
            flip(bytes);
        }
        Some(message)
    });
    network.run_until(|network| {
        network.seats.iter().all(|seat| seat.store.keys().contains(&Key::CLOSING))
    });
    let mut again = network.fork(network.game.clone()).started();
    again.upstream = Box::new(|_, message| {
        assert!(!matches!(message, ToHost::Post(..)), "a stopped seat posted");
        Some(message)
    });
    again.run();
    again.assert_verdict(0..2, Finding::Deviation, &[], true);

    // It leaves a seat's input out, as if that seat had been late.
    let mut network = base.fork(base.game.clone()).started();
    let host = network.signatory(None);
    network.downstream = Box::new(move |seat, message| match message {
        ToGuest::Delivery(mut round)
            if seat == CHEAT
                && matches!(round.entry.claim.headers()[0].claim.content, Content::Play(_)) =>
        {
            let mut entry = round.entry.claim;
            let Outcome::Posts { headers, .. } = &mut entry.outcome else { panic!("a void round") };
            headers.remove(VICTIM);
            round.parts.remove(VICTIM);
            Some(ToGuest::Delivery(Round { entry: host.sign(entry), ..round }))
        }
        message => Some(message),
    });
    network.run();
    network.assert_verdict(0..2, Finding::Deviation, &[], true);

    // What it has not signed proves nothing, so the seat only gives up the connection.
    let mut network = base.fork(base.game.clone()).started();
    network.downstream = Box::new(|_, mut message| {
        if let ToGuest::Delivery(round) = &mut message {
            round.sum.push(0);
        }
        Some(message)
    });
    network.run();
    assert!(matches!(network.seats[VICTIM].screen.error, Some(Error::Host(_))));
    assert!(!network.seats[VICTIM].store.keys().contains(&Key::CLOSING));
}

#[test]
fn without_an_audit_a_failed_check_stops_the_match_and_reveals_nothing() {
    let mut network = tally(2, 1, no_audit()).started();
    deviate_alone(&mut network, 1, Part::Header);
    network.downstream = Box::new(|_, message| {
        assert!(!matches!(message, ToGuest::Statement(Statement::Reveal(_))));
        Some(message)
    });
    network.run();
    network.assert_verdict([VICTIM], Finding::Deviation, &[CHEAT], false);
}

/// What an impostor can still choose once it has seen the cards must not reach the safety words.
#[test]
fn the_safety_words_depend_on_nothing_that_is_chosen_after_the_cards() {
    let mut network = tally(2, 1, Terms::default()).started();
    let host = network.signatory(None);
    network.downstream = Box::new(move |seat, message| match message {
        ToGuest::Delivery(round) if (seat, round.entry.claim.round) == (VICTIM, 1) => {
            let (headers, sum) = (round.entry.claim.headers().to_vec(), b"any".to_vec());
            let outcome = Outcome::Posts { headers, sum: digest(&sum) };
            let entry = host.sign(Entry { outcome, ..round.entry.claim });
            Some(ToGuest::Delivery(Round { entry, sum: sum.into(), ..round }))
        }
        message => Some(message),
    });
    network.run();
    assert_eq!(network.seats[0].screen.words().unwrap(), network.seats[1].screen.words().unwrap());
}

#[test]
fn a_host_cannot_frame_a_player_with_a_part_in_its_own_name() {
    let mut network = tally(2, 1, Terms::default()).started();
    network.downstream = Box::new(|seat, mut message| {
        if let (VICTIM, ToGuest::Delivery(round)) = (seat, &mut message)
            && round.entry.claim.round == 2
        {
            round.parts[VICTIM].sealed = vec![vec![0].into()];
        }
        Some(message)
    });
    network.run();
    assert!(matches!(network.seats[VICTIM].screen.error, Some(Error::Host(_))));
}

#[test]
fn a_seat_that_trusts_the_host_cannot_blame_it_for_a_witness_outside_an_opening() {
    let mut network = tally(2, 1, Terms::default());
    network.seats[CHEAT].profile.trusts_host = true;
    network = network.started();
    let signatory = network.signatory(Some(CHEAT));
    network.upstream = Box::new(move |seat, message| match message {
        ToHost::Post(mut header, parts) if seat == CHEAT => {
            if let Content::Keys(digests) = &mut header.claim.content {
                digests.witness = [1; 32];
            }
            Some(ToHost::Post(signatory.sign(header.claim), parts))
        }
        message => Some(message),
    });
    finish(&mut network);
    network.assert_verdict([VICTIM], Finding::Deviation, &[CHEAT], false);
}

#[test]
fn a_player_who_was_dropped_in_secret_blames_none_of_those_who_played_on() {
    let mut network = tally(3, 0, Terms { quorum: Some(2), ..Terms::default() }).started();
    network.run_until(|network| network.seats[2].store.keys().contains(&Key::SNAPSHOT));
    let statements = Rc::new(RefCell::new(Vec::new()));
    let heard = statements.clone();
    network.upstream = Box::new(move |_, message| {
        if let ToHost::Statement(statement) = &message {
            heard.borrow_mut().push(statement.clone());
        }
        Some(message)
    });
    network.kill(2);
    network.run();
    (0..2).for_each(|seat| network.command(seat, Command::Vote(Remedy::Drop)));
    network.run();
    network.assert_verdict(0..2, Finding::Passed, &[], false);

    network.kill_host();
    network.start(2);
    for statement in statements.take() {
        let message = fhe_core::codec::encode(&ToGuest::Statement(statement));
        network.seats[2].guest.as_mut().unwrap().handle(message).unwrap();
    }
    network.wait(2);
    network.command(2, Command::Vote(Remedy::End));
    network.run();
    network.assert_verdict([2], Finding::SeedsMissing, &[], true);
}

#[test]
fn a_fuzzed_message_makes_neither_side_panic() {
    let mut network = tally(2, 1, Terms::default()).started();
    let samples = Rc::new(RefCell::new([Vec::new(), Vec::new()]));
    let (down, up) = (samples.clone(), samples.clone());
    network.downstream = Box::new(move |_, message| {
        down.borrow_mut()[0].push(fhe_core::codec::encode(&message));
        Some(message)
    });
    network.upstream = Box::new(move |_, message| {
        up.borrow_mut()[1].push(fhe_core::codec::encode(&message));
        Some(message)
    });
    network.run_until(|network| network.round == 1);
    let early = network.fork(network.game.clone());
    network.run_until(|network| network.round == 3);
    let samples = samples.take();
    for (seed, mut rng) in fuzzer::cases(100) {
        let mut network = early.fork(early.game.clone()).started();
        network.run_until(|network| network.seats[1].screen.updates.len() > 2);
        let [to_guest, to_host] = samples.each_ref().map(|samples| {
            let mut message = samples[seed as usize % samples.len()].clone();
            fuzzer::mutate(&mut message, &mut rng);
            message
        });
        let host = network.host.as_mut().unwrap();
        host.admit(&to_host).unwrap().unwrap_err();
        host.handle(0, to_host).unwrap();
        while host.poll().unwrap().is_some() {}
        let guest = network.seats[1].guest.as_mut().unwrap();
        guest.handle(to_guest).unwrap();
        while let Ok(Some(_)) = guest.poll(Default::default()) {}
    }
}
