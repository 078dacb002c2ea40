//! One seat's secrets, and the posts that follow from them.

use fhe_core::{Samples, codec};
use keygen::channel::{Channels, Secret};
use keygen::{Audience, Letter, Party, Post, SeatSet, Seed, Share};
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use serde_bytes::ByteBuf;

use super::{Fault, Standing};
use crate::Profile;
use crate::course::InputRound;
use crate::hosted::entry::{Card, Content, Digests, Parts, Play, Round};
use crate::hosted::signed::SignerKey;
use crate::hosted::{Digest, digest};

/// The number under which a seed is sealed for the audit. No round has it.
const REVEAL: u64 = u64::MAX;

/// A post before it is signed.
#[derive(Clone)]
pub struct Draft {
    pub content: Content,
    pub parts: Parts,
    pub summand: Vec<u8>,
}

impl From<Content> for Draft {
    fn from(content: Content) -> Self {
        Self { content, parts: Parts::default(), summand: Vec::new() }
    }
}

/// The seed of one seat. Everything that the seat sends follows from it, its inputs and what it
/// has received, so whoever gets the seed can check it all.
#[derive(Clone)]
pub struct Secrets {
    pub seat: usize,
    pub seed: Seed,
}

impl Secrets {
    pub fn commitment(&self) -> Digest {
        *self.seed.derive("commitment", self.seat as u64).expose_secret()
    }

    /// The seed of the key protocols.
    pub fn party_seed(&self) -> Seed {
        self.seed.derive("party", 0)
    }

    fn channel_secret(&self) -> Secret {
        Secret::from_seed(&self.seed.derive("channels", 0))
    }

    pub fn card(&self, profile: Profile) -> Card {
        Card { channel: self.channel_secret().public_key(), seed: self.commitment(), profile }
    }

    /// This seat's channels to the other founders.
    pub fn channels(&self, standing: &Standing) -> Channels {
        let keys = standing.cards.iter().map(|card| card.as_ref().map(|card| card.channel));
        Channels::new(&self.channel_secret(), self.seat, keys, standing.roster.unwrap_or_default())
    }

    /// The seed, sealed for each other one of `readers`.
    pub fn reveal(&self, standing: &Standing, readers: SeatSet) -> Vec<ByteBuf> {
        let channels = self.channels(standing);
        let seal = |to| match readers.without(self.seat).contains(to) {
            true => channels.seal(to, REVEAL, self.seed.expose_secret()),
            false => Vec::new(),
        };
        (0..standing.seats()).map(seal).map(ByteBuf::from).collect()
    }

    /// The seed that seat `from` sealed for this one, if it is the one that `from` committed to.
    pub fn read_reveal(&self, standing: &Standing, from: usize, sealed: &[u8]) -> Option<Self> {
        let bytes = self.channels(standing).open(from, REVEAL, sealed)?;
        Self::if_committed(standing, from, bytes[..].try_into().ok()?)
    }

    pub fn if_committed(standing: &Standing, seat: usize, seed: [u8; 32]) -> Option<Self> {
        let secrets = Self { seat, seed: Seed::from_bytes(seed) };
        (standing.cards[seat].as_ref()?.seed == secrets.commitment()).then_some(secrets)
    }
}

/// Masks or unmasks the seed of `owner` for `group`, given a secret that the owner shares with each
/// seat of the group. Either end of a channel knows its secret.
pub fn mask_seed<'a>(
    seed: [u8; 32],
    owner: usize,
    group: SeatSet,
    channels: impl Iterator<Item = (&'a Channels, usize)>,
) -> [u8; 32] {
    let purpose = codec::encode(&("escrow", owner as u8, group));
    channels.fold(seed, |masked, (channels, peer)| {
        let mask = channels.derive(peer, &purpose);
        std::array::from_fn(|at| masked[at] ^ mask[at])
    })
}

/// Lets a test change a post, given its round.
#[cfg(test)]
type Tamper = Box<dyn FnMut(u64, &mut Post) + Send>;

/// A seat that this process plays, or reruns.
pub struct Member {
    pub secrets: Secrets,
    pub signer: SignerKey,
    pub profile: Profile,
    /// Its share of a key from protocol 1.
    pub share: Option<Share>,
    /// Both from the moment that the cards are shown.
    pub channels: Option<Channels>,
    pub party: Option<Party>,
    /// Its public part in the open round, which no delivery repeats.
    public: Vec<u8>,
    #[cfg(test)]
    pub tamper: Option<Tamper>,
}

impl Member {
    pub fn new(secrets: Secrets, signer: SignerKey, profile: Profile) -> Self {
        Self {
            secrets,
            signer,
            profile,
            share: None,
            channels: None,
            party: None,
            public: Vec::new(),
            #[cfg(test)]
            tamper: None,
        }
    }

    pub fn seat(&self) -> usize {
        self.secrets.seat
    }

    pub fn commitment(&self) -> Content {
        let card = self.secrets.card(self.profile.clone()).commitment(self.seat());
        Content::Commitment { signer: self.signer, card }
    }

    pub fn card(&self) -> Content {
        Content::Card(self.secrets.card(self.profile.clone()))
    }

    /// This seat's part of a shuffle, which follows `earlier` rounds of inputs.
    pub fn permutation(&self, round: &InputRound, earlier: usize) -> Play {
        let seed = self.secrets.seed.derive("shuffle", earlier as u64);
        let mut rng = ChaCha20Rng::from_seed(*seed.expose_secret());
        round.hide_permutation(self.seat(), &mut rng).map_or(Play::Pass, Play::Input)
    }

    /// This seat's post in a round of the key protocols. `opening` has the ciphertexts and their
    /// digest, if the round begins an opening.
    pub fn post(
        &mut self,
        standing: &Standing,
        opening: Option<(&[(Audience, &Samples)], Digest)>,
    ) -> Result<Draft, keygen::Error> {
        let (seat, (party, channels)) =
            (self.seat(), self.party.as_mut().zip(self.channels.as_ref()).expect(INTRODUCED));
        if let Some((parcels, _)) = opening {
            party.supply(parcels)?;
        }
        #[cfg_attr(not(test), expect(unused_mut))]
        let mut post = party.post()?;
        #[cfg(test)]
        self.tamper.iter_mut().for_each(|tamper| tamper(standing.round, &mut post));

        let seal = |to| match post.letter(to).private {
            [] => ByteBuf::new(),
            private => channels.seal(to, standing.round, private).into(),
        };
        let sealed: Vec<_> = (0..standing.seats()).map(seal).collect();
        let escrow = |group: SeatSet| {
            let seed = *self.secrets.seed.expose_secret();
            mask_seed(seed, seat, group, group.iter().map(|peer| (channels, peer)))
        };
        let Post { public, summand, .. } = post;
        let digests = Digests {
            public: digest(&public),
            sealed: sealed.iter().map(|part| digest(part)).collect(),
            summand: digest(&summand),
            witness: opening.map_or_else(Digest::default, |(_, witness)| witness),
            escrows: standing.escrow_groups(seat).into_iter().map(escrow).collect(),
        };
        self.public.clone_from(&public);
        Ok(Draft {
            content: Content::Keys(digests),
            parts: Parts { public: public.into(), sealed },
            summand,
        })
    }

    /// Opens what was sealed for this seat in a round of the key protocols, and ends that round.
    pub fn receive(&mut self, seats: usize, round: &Round) -> Result<(), Fault> {
        let (seat, (party, channels)) =
            (self.seat(), self.party.as_mut().zip(self.channels.as_ref()).expect(INTRODUCED));
        let mut opened = vec![None; seats];
        for (header, parts) in round.entry.claim.headers().iter().zip(&round.parts) {
            let from = header.seat();
            let private = match parts.sealed_for(seat) {
                [] => Vec::new().into(),
                sealed => {
                    channels.open(from, round.entry.claim.round, sealed).ok_or(Fault::Seat(from))?
                }
            };
            opened[from] =
                Some((if from == seat { &self.public[..] } else { &parts.public }, private));
        }
        let letters = opened
            .iter()
            .map(|letter| letter.as_ref().map(|(public, private)| Letter { public, private }));
        Ok(party.receive(&letters.collect::<Vec<_>>(), &round.sum)?)
    }
}

const INTRODUCED: &str = "the key protocols begin once the cards are shown";
