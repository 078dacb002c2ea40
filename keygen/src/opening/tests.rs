//! Openings of ciphertexts whose message and noise the test chooses.

use fhe_core::{Sample, Samples};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Audience, Error, Fault, Letter, Party, Post, Seed, Share};

const DIMENSION: usize = 64;
/// The most noise that an opening must bear.
const MARGIN: i32 = (3 << 28) - 1;

struct Bench {
    key: Share,
    parties: Vec<Party>,
    rng: ChaCha8Rng,
}

impl Bench {
    fn new(players: usize) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(players as u64);
        let key = Share((0..DIMENSION).map(|_| rng.random_range(0..2)).collect());
        let shares = key.split(players, &mut Seed([0; 32]).stream("test", 0));
        let party = |(seat, share)| {
            Party::with_share(seat, players, Seed([seat as u8 + 1; 32]), share).unwrap()
        };
        let mut bench =
            Self { key, parties: shares.into_iter().enumerate().map(party).collect(), rng };
        bench.finish();
        bench
    }

    fn encrypt(&mut self, messages: impl Iterator<Item = (bool, i32)>) -> Samples {
        let mut samples = Samples::default();
        for (mask, (bit, noise)) in (0..).zip(messages) {
            samples.masks.push((0..DIMENSION).map(|_| self.rng.random()).collect());
            let body = (u32::from(bit) << 31 | 1 << 30).wrapping_add_signed(noise);
            samples.bits.push(Sample {
                mask,
                coefficient: self.rng.random_range(0..DIMENSION as u32),
                body,
            });
        }
        let products = self.key.products(&samples).unwrap();
        samples
            .bits
            .iter_mut()
            .zip(&*products)
            .for_each(|(sample, product)| sample.body = sample.body.wrapping_add(*product));
        samples
    }

    fn present(&mut self) -> impl Iterator<Item = (usize, &mut Party)> {
        self.parties.iter_mut().enumerate().filter(|(seat, party)| party.public().present()[*seat])
    }

    fn post(&mut self) -> Vec<Option<Post>> {
        let mut posts = vec![None; self.parties.len()];
        self.present().for_each(|(seat, party)| posts[seat] = Some(party.post().unwrap()));
        posts
    }

    /// Runs the task to its end, and returns every round's posts.
    fn finish(&mut self) -> Vec<Vec<Option<Post>>> {
        let mut rounds = Vec::new();
        while self.present().any(|(_, party)| party.public().activity().is_some()) {
            let posts = self.post();
            self.present().for_each(|(seat, party)| party.receive(&letters(&posts, seat)).unwrap());
            rounds.push(posts);
        }
        rounds
    }

    fn start(&mut self, parcels: &[(Audience, &Samples)]) {
        for (_, party) in self.present() {
            party.tasks().open(parcels).unwrap();
            party.supply(parcels).unwrap();
        }
    }

    fn opened(&mut self, seat: usize) -> Vec<Option<Vec<bool>>> {
        self.parties[seat].tasks().take_opened().unwrap()
    }
}

fn letters(posts: &[Option<Post>], seat: usize) -> Vec<Option<Letter<'_>>> {
    posts.iter().map(|post| post.as_ref().map(|post| post.letter(seat))).collect()
}

/// Fails if `values`, each below `cells`, are further from uniform than chance allows.
fn assert_uniform(what: &str, values: impl Iterator<Item = usize>, cells: usize) {
    let mut counts = vec![0.0f64; cells];
    values.for_each(|value| counts[value] += 1.0);
    let expected = counts.iter().sum::<f64>() / cells as f64;
    let (chi_square, freedom) = (
        counts.iter().map(|count| (count - expected).powi(2) / expected).sum::<f64>(),
        cells as f64 - 1.0,
    );
    assert!(
        chi_square < freedom + 5.0 * (2.0 * freedom).sqrt() + 5.0,
        "{what}: chi-square {chi_square} on {freedom}"
    );
}

#[test]
fn any_noise_within_the_margin_opens_to_its_audience_alone() {
    for players in 1..=8 {
        let mut bench = Bench::new(players);
        let bits: Vec<bool> = (0..900).map(|_| bench.rng.random()).collect();
        let samples =
            bench.encrypt(bits.iter().copied().zip([MARGIN, 0, -MARGIN].into_iter().cycle()));
        let viewer = players / 2;
        bench.start(&[(Audience::Seat(viewer), &samples), (Audience::All, &samples)]);
        bench.finish();
        for seat in 0..players {
            assert_eq!(
                bench.opened(seat),
                [(seat == viewer).then(|| bits.clone()), Some(bits.clone())],
                "seat {seat} of {players}"
            );
        }
    }
}

#[test]
fn all_the_other_shares_together_do_not_open_a_view() {
    let mut bench = Bench::new(4);
    let samples = bench.encrypt(std::iter::repeat_n((true, 0), 4000));
    let phases = |parties: &[Party]| {
        let products: Vec<_> =
            parties.iter().map(|party| party.share().products(&samples).unwrap()).collect();
        let phase = |(index, sample): (usize, &Sample)| {
            products.iter().fold(sample.body, |phase, product| phase.wrapping_sub(product[index]))
        };
        samples.bits.iter().enumerate().map(phase).collect::<Vec<_>>()
    };
    assert!(phases(&bench.parties).iter().all(|phase| *phase == 3 << 30));
    assert_uniform(
        "phases without the viewer's share",
        phases(&bench.parties[1..]).iter().map(|phase| (phase >> 28) as usize),
        16,
    );
}

#[test]
fn what_the_others_get_is_uniform_whatever_the_message_and_the_noise() {
    let mut bench = Bench::new(4);
    for (bit, noise) in [(false, 0), (true, 0), (false, MARGIN), (true, -MARGIN)] {
        // The very same ciphertext each time, so that only the protocol can make anything vary.
        let mut samples = bench.encrypt([(bit, noise)].into_iter());
        samples.bits = vec![samples.bits[0]; 8000];
        bench.start(&[(Audience::Seat(0), &samples)]);
        let rounds = bench.finish();
        let [announced, revealed] = rounds
            .last_chunk()
            .unwrap()
            .each_ref()
            .map(|posts| posts.iter().flatten().collect::<Vec<_>>());
        let byte = |part: &[u8], index: usize| usize::from(part[8 + index]);

        // The viewer sends the others nothing but its announcement.
        assert!(
            revealed[0].public.len() == 8
                && revealed[0].private[1..].iter().all(|part| part.is_empty())
        );
        // They know their own shares of the bit besides, whose sum must not go with it.
        let theirs =
            |index| revealed[1..].iter().fold(0, |sum, post| sum ^ byte(&post.private[0], index));
        let total =
            |index| announced.iter().map(|post| byte(&post.public, index)).sum::<usize>() % 32;
        assert_uniform(
            "the viewer's announcement",
            (0..8000).map(|index| 2 * byte(&announced[0].public, index) + theirs(index)),
            64,
        );
        assert_uniform(
            "the sum of the announcements",
            (0..8000).map(|index| 2 * total(index) + theirs(index)),
            64,
        );
        // And the viewer gets nothing but the bit.
        let three = |index| {
            revealed[1..].iter().fold(0, |all, post| 2 * all + byte(&post.private[0], index))
        };
        assert_uniform("the shares sent to the viewer", (0..8000).map(three), 8);
    }
}

#[test]
fn a_bad_message_names_its_sender_and_stops_the_party_for_good() {
    type Spoiler = (fn(&mut Option<Post>, &Post), fn(Fault) -> bool);
    let spoilers: [Spoiler; 4] = [
        (|post, _| *post = None, |fault| fault == Fault::Missing),
        (|post, earlier| *post = Some(earlier.clone()), |fault| fault == Fault::WrongRound),
        (|post, _| post.as_mut().unwrap().public[0] += 1, |fault| fault == Fault::WrongRound),
        (
            |post, _| post.as_mut().unwrap().public.push(0),
            |fault| matches!(fault, Fault::WrongSize { .. }),
        ),
    ];
    // Two rounds make the tables, and two open.
    for (spoil, is_expected) in spoilers {
        for spoilt_round in 0..4 {
            let mut bench = Bench::new(2);
            let samples = bench.encrypt([(true, 0)].into_iter());
            bench.start(&[(Audience::All, &samples)]);
            let mut earlier = Post { public: 1u64.to_le_bytes().into(), private: Vec::new() };
            for _ in 0..spoilt_round {
                let posts = bench.post();
                bench
                    .present()
                    .for_each(|(seat, party)| party.receive(&letters(&posts, seat)).unwrap());
                earlier = posts[1].clone().unwrap();
            }
            let good = bench.post();
            let mut bad = good.clone();
            spoil(&mut bad[1], &earlier);
            let party = &mut bench.parties[0];
            let error = party.receive(&letters(&bad, 0)).unwrap_err();
            assert!(
                matches!(error, Error::Player { seat: 1, fault, .. } if is_expected(fault)),
                "{error}"
            );
            assert!(
                party.receive(&letters(&good, 0)).is_err()
                    && party.post().is_err()
                    && party.tasks().take_opened().is_none()
            );
        }
    }
}

#[test]
fn no_order_of_calls_gives_a_second_share() {
    let mut bench = Bench::new(1);
    let samples = bench.encrypt([(true, 0)].into_iter());
    let parcels = [(Audience::All, &samples)];
    bench.start(&parcels);
    assert!(bench.parties[0].tasks().open(&parcels).is_err(), "one task at a time");
    bench.post();
    assert!(bench.parties[0].post().is_err(), "one post a round");

    // Ciphertexts that come too late for one opening are not kept for the next.
    let mut bench = Bench::new(1);
    bench.parties[0].tasks().stock_up(2).unwrap();
    bench.finish();
    bench.start(&parcels);
    let posts = bench.post();
    bench.parties[0].supply(&parcels).unwrap();
    bench.parties[0].receive(&letters(&posts, 0)).unwrap();
    bench.finish();
    bench.parties[0].tasks().open(&parcels).unwrap();
    assert!(bench.parties[0].post().is_err());
}

#[test]
fn those_who_stay_can_open_after_several_leave_at_once() {
    let mut bench = Bench::new(5);
    let bits: Vec<bool> = (0..200).map(|_| bench.rng.random()).collect();
    let samples = bench.encrypt(bits.iter().map(|&bit| (bit, MARGIN)));
    for leavers in [vec![0, 3], vec![4], vec![1]] {
        bench.present().for_each(|(_, party)| party.tasks().dismiss(leavers.clone()).unwrap());
        bench.finish();
        bench.start(&[(Audience::Seat(2), &samples)]);
        bench.finish();
        assert_eq!(bench.opened(2), [Some(bits.clone())]);
        assert!(leavers.iter().all(|&seat| bench.parties[seat].share().0.is_empty()));
    }
}

#[test]
fn debug_shows_no_secret() {
    let bench = Bench::new(1);
    assert_eq!(
        format!("{:?} {:?} {:?}", Seed([7; 32]), bench.key, bench.parties[0]),
        "Seed(..) Share(..) Party { seat: 0, round: 2, .. }"
    );
}
