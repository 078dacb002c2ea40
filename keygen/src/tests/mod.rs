//! Parties that open ciphertexts whose message and noise the test chooses.

mod faults;
mod membership;
mod openings;
mod traffic;

use fhe_core::{Sample, Samples};
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Audience, Letter, Observer, Party, Post, SeatSet, Seed, Share};

const DIMENSION: usize = 64;
/// The most noise that an opening must bear.
const MARGIN: i32 = (3 << 28) - 1;

/// The posts of a round, by seat.
type Posts = Vec<Option<Post>>;

struct Bench {
    key: Share,
    /// By seat. Those that are not the host's members are left as they were.
    parties: Vec<Option<Party>>,
    host: Observer,
    rng: ChaCha8Rng,
}

impl Bench {
    fn new(players: usize) -> Self {
        let mut bench = Self::before_setup(SeatSet::first(players), None);
        bench.finish();
        bench
    }

    fn before_setup(members: SeatSet, quorum: Option<usize>) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(members.bits().into());
        let key = Share((0..DIMENSION).map(|_| rng.next_u32() & 1).collect());
        let mut shares = key.split(members.len(), &mut Seed([0; 32]).stream("test", 0)).into_iter();
        let mut party = |seat| {
            let (seed, share) = (Seed([seat as u8 + 1; 32]), shares.next().unwrap());
            Party::with_share(seat, members, quorum, seed, share).unwrap()
        };
        let parties = (0..8).map(|seat| members.contains(seat).then(|| party(seat))).collect();
        Self { key, parties, host: Observer::for_existing_key(members, quorum).unwrap(), rng }
    }

    fn encrypt(&mut self, messages: impl IntoIterator<Item = (bool, i32)>) -> Samples {
        let mut samples = Samples::default();
        for (mask, (bit, noise)) in (0..).zip(messages) {
            samples.masks.push((0..DIMENSION).map(|_| self.rng.next_u32()).collect());
            let body = (u32::from(bit) << 31 | 1 << 30).wrapping_add_signed(noise);
            samples.bits.push(Sample {
                mask,
                coefficient: self.rng.next_u32() % DIMENSION as u32,
                body,
            });
        }
        let products = self.key.products(&samples).unwrap();
        for (sample, product) in samples.bits.iter_mut().zip(&*products) {
            sample.body = sample.body.wrapping_add(*product);
        }
        samples
    }

    /// Random bits, and their ciphertexts with the most noise either way and with none.
    fn random_bits(&mut self, count: usize) -> (Vec<bool>, Samples) {
        let bits: Vec<bool> = (0..count).map(|_| self.rng.random()).collect();
        let samples =
            self.encrypt(bits.iter().copied().zip([MARGIN, 0, -MARGIN].into_iter().cycle()));
        (bits, samples)
    }

    fn party(&mut self, seat: usize) -> &mut Party {
        self.parties[seat].as_mut().unwrap()
    }

    fn post(&mut self) -> Posts {
        let members = self.host.members();
        (0..8)
            .map(|seat| members.contains(seat).then(|| self.party(seat).post().unwrap()))
            .collect()
    }

    fn deliver(&mut self, posts: &Posts) {
        for seat in self.host.members() {
            self.host.check_public(seat, &posts[seat].as_ref().unwrap().public).unwrap();
            self.party(seat).receive(&letters(posts, seat), &[]).unwrap();
        }
        let publics: Vec<_> = posts.iter().map(|post| Some(&post.as_ref()?.public[..])).collect();
        self.host.receive(&publics, &[]).unwrap();
    }

    fn round(&mut self) -> Posts {
        let posts = self.post();
        self.deliver(&posts);
        posts
    }

    /// Runs the task to its end, and returns every round's posts.
    fn finish(&mut self) -> Vec<Posts> {
        std::iter::from_fn(|| self.host.activity().map(|_| self.round())).collect()
    }

    fn start(&mut self, parcels: &[(Audience, &Samples)]) {
        self.host.tasks().open(parcels).unwrap();
        for seat in self.host.members() {
            self.party(seat).tasks().open(parcels).unwrap();
            self.party(seat).supply(parcels).unwrap();
        }
    }

    fn dismiss(&mut self, leavers: SeatSet) {
        self.host.tasks().dismiss(leavers).unwrap();
        for seat in self.host.members() {
            self.party(seat).tasks().dismiss(leavers).unwrap();
        }
    }

    fn restart(&mut self, members: SeatSet) {
        let round = self.host.round() + 2;
        self.host.tasks().restart(round, members).unwrap();
        for seat in members {
            self.party(seat).tasks().restart(round, members).unwrap();
        }
    }

    fn opened(&mut self, seat: usize) -> Vec<Option<Vec<bool>>> {
        self.party(seat).tasks().take_opened().unwrap()
    }

    /// Opens `count` random bits to all, checks them, and returns the rounds.
    fn assert_opens(&mut self, count: usize) -> Vec<Posts> {
        let (bits, samples) = self.random_bits(count);
        self.start(&[(Audience::All, &samples)]);
        let rounds = self.finish();
        for seat in self.host.members() {
            assert_eq!(self.opened(seat), [Some(bits.clone())], "seat {seat}");
        }
        rounds
    }
}

fn letters(posts: &Posts, seat: usize) -> Vec<Option<Letter<'_>>> {
    posts.iter().map(|post| post.as_ref().map(|post| post.letter(seat))).collect()
}

/// Fails if `values`, each below `cells`, are further from uniform than chance allows.
fn assert_uniform(what: &str, values: impl Iterator<Item = usize>, cells: usize) {
    let mut counts = vec![0.0f64; cells];
    values.for_each(|value| counts[value] += 1.0);
    let expected = counts.iter().sum::<f64>() / cells as f64;
    let chi_square: f64 = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
    let freedom = cells as f64 - 1.0;
    assert!(
        chi_square < freedom + 5.0 * (2.0 * freedom).sqrt() + 5.0,
        "{what}: chi-square {chi_square} on {freedom}"
    );
}
