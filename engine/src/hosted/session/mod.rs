//! A hosted match as a function of its entries. Hosts, guests and audits all follow it with this.

mod computing;
mod keyholders;
mod member;
mod rounds;
mod standing;

use std::sync::Arc;

use fhe_core::Progress;
use fhe_core::cmux::{EvalKey, PublicKey};
use keygen::{Activity, Observer, Party, SeatSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_bytes::{ByteBuf, Bytes};
use zeroize::Zeroizing;

use self::computing::Computing;
use self::keyholders::{Keyholders, Stored};
pub(super) use self::member::{Draft, Member, Secrets, mask_seed};
pub(super) use self::standing::Standing;
use super::charter::Circuits;
use super::entry::Content;
use super::{Key, Store, StoreError};
use crate::course::InputRound;
use crate::{Game, Impossible, ReportOf};

/// Why a match must stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    /// This seat signed something that is wrong on its face.
    Seat(usize),
    /// The host signed an entry that no honest host signs.
    Host,
    /// A check failed, and only an audit can tell why.
    Unknown,
}

impl From<keygen::Error> for Fault {
    fn from(error: keygen::Error) -> Self {
        if let keygen::Error::Player { seat, .. } = error {
            Self::Seat(seat)
        } else {
            Self::Unknown
        }
    }
}

impl From<Impossible> for Fault {
    fn from(_: Impossible) -> Self {
        Self::Unknown
    }
}

/// What the open round is for.
#[derive(Clone, Copy)]
pub(super) enum Stage<'a> {
    Commitments,
    Cards,
    /// A round of the ceremony, of tables, of an opening or of a handover.
    Keys(Activity),
    Inputs(&'a InputRound),
    /// The match was begun under other circuits, so this program cannot tell. The host voids the
    /// round, and everybody computes the match anew.
    Outdated,
    Over,
}

/// What computing has brought.
pub(super) enum News<G: Game> {
    /// The key has been made. A process that computes must store it.
    Key(Box<PublicKey>),
    /// The session can be resumed from these bytes and the key.
    Snapshot(Zeroizing<Vec<u8>>),
    Report(ReportOf<G>),
    Scores(Vec<u32>),
}

/// A session between two rounds. All but the course's checkpoint is free of the circuits.
#[derive(Serialize, Deserialize)]
struct Snapshot<S, K, C> {
    standing: S,
    keyholders: K,
    /// `None` stands for the start of the match.
    checkpoint: Option<C>,
}

pub(super) struct Session<G: Game> {
    pub game: G,
    pub standing: Standing,
    keyholders: Keyholders,
    /// Whether this process computes on ciphertexts, whatever the cards say. An audit does.
    always_computes: bool,
    key: Option<Arc<EvalKey>>,
    /// A key from protocol 1, until the set-up has ended.
    pub inherited_key: Option<PublicKey>,
    /// From the key on, unless the circuits are outdated.
    computing: Option<Computing<G>>,
    /// News that waits to be told.
    news: Vec<News<G>>,
    progress: Progress,
    /// Whether a round of an opening has been passed over for its older circuits.
    pub has_skipped: bool,
}

impl<G: Game> Session<G> {
    /// A session whose introductions begin in the open round of `standing`.
    pub fn new(game: G, standing: Standing, members: Vec<Member>, progress: Progress) -> Self {
        Self {
            game,
            standing,
            keyholders: Keyholders::new(members),
            always_computes: false,
            key: None,
            inherited_key: None,
            computing: None,
            news: Vec::new(),
            progress,
            has_skipped: false,
        }
    }

    /// The same, for an audit.
    pub fn rerun(game: G, standing: Standing, members: Vec<Member>) -> Self {
        Self { always_computes: true, ..Self::new(game, standing, members, Arc::new(|_, _| {})) }
    }

    /// The session of the snapshot in `store`, or else the start of one. `members` gives this
    /// process's seats for a standing.
    pub fn resume(
        game: G,
        standing: Standing,
        members: impl FnOnce(&Standing) -> Vec<Member>,
        progress: Progress,
        store: &impl Store,
    ) -> Result<Self, StoreError> {
        type Loaded = Snapshot<Standing, Stored<Observer, Party>, ByteBuf>;
        let Some(Snapshot { standing, keyholders, checkpoint }) =
            store.load::<Loaded>(Key::SNAPSHOT)?
        else {
            let members = members(&standing);
            let inherited_key = store.load(Key::PUBLIC_KEY)?;
            return Ok(Self { inherited_key, ..Self::new(game, standing, members, progress) });
        };
        let checkpoint = checkpoint.map(|bytes| Zeroizing::new(bytes.into_vec()));
        let members = members(&standing);
        let mut session = Self::new(game, standing, members, progress);
        session.keyholders.restore(&session.standing, keyholders);
        if session.computes() {
            let key = EvalKey::new(&store.require(Key::PUBLIC_KEY)?);
            session.key =
                Some(key.ok_or(StoreError::Damaged("its public key is not whole".into()))?.into());
        }
        session.start_course(checkpoint.as_deref().map(|bytes| &bytes[..]))?;
        Ok(session)
    }

    fn snapshot(&self, checkpoint: Option<&[u8]>) -> News<G> {
        let (standing, keyholders) = (&self.standing, self.keyholders.stored());
        let snapshot = Snapshot { standing, keyholders, checkpoint: checkpoint.map(Bytes::new) };
        News::Snapshot(fhe_core::codec::encode(&snapshot).into())
    }

    /// Whether this process needs the ciphertexts: a guest unless it trusts the host, and a host
    /// while anybody trusts it.
    pub fn computes(&self) -> bool {
        let trusts = |seat| self.standing.trusts_host(seat);
        self.always_computes
            || match self.members() {
                [] => self.standing.members.iter().any(trusts),
                own => !own.iter().map(Member::seat).all(trusts),
            }
    }

    pub fn members(&self) -> &[Member] {
        &self.keyholders.members
    }

    /// Seats a guest again, with a new seed, after the introductions have started again.
    pub fn set_members(&mut self, members: Vec<Member>) {
        self.keyholders = Keyholders::new(members);
    }

    #[cfg(test)]
    pub fn members_mut(&mut self) -> &mut [Member] {
        &mut self.keyholders.members
    }

    fn own_seats(&self) -> SeatSet {
        self.members().iter().map(Member::seat).collect()
    }

    pub fn is_outdated(&self) -> bool {
        self.standing.has_key && self.standing.circuits != Circuits::of::<G>()
    }

    /// What the open round is for. It holds once [`advance`](Self::advance) has nothing left to do.
    pub fn stage(&self) -> Stage<'_> {
        match self.standing.round - self.standing.start {
            0 => return Stage::Commitments,
            1 => return Stage::Cards,
            _ if self.is_outdated() && self.standing.leaving.is_empty() => return Stage::Outdated,
            _ => {}
        }
        let inputs = self.computing.as_ref().and_then(Computing::input_round);
        match (self.keyholders.public().activity(), inputs) {
            (Some(activity), _) => Stage::Keys(activity),
            (None, Some(round)) => Stage::Inputs(round),
            (None, None) => Stage::Over,
        }
    }

    /// Frees the key and the ciphertexts of a match that has stopped.
    pub fn release(&mut self) {
        (self.key, self.computing) = (None, None);
    }

    /// The seed of the rolls.
    pub fn match_seed(&self) -> Option<[u8; 32]> {
        self.standing
            .has_key
            .then(|| self.standing.heritage.or(self.keyholders.public().match_seed()))?
    }

    /// The bytes of each summand in the open round.
    pub fn summand_len(&self) -> usize {
        if let Stage::Keys(_) = self.stage() { self.keyholders.public().summand_len() } else { 0 }
    }

    /// A guest's summand for the round after the open one, if it is known already.
    pub fn next_summand(&self) -> Option<Vec<u8>> {
        #[cfg(test)]
        self.members().first().filter(|member| member.tamper.is_none())?;
        self.members().first()?.party.as_ref().filter(|_| !self.standing.has_key)?.next_summand()
    }

    /// The post of each of this process's seats, if the round leaves them no choice. Call it once
    /// a round.
    pub fn compose(&mut self) -> Result<Option<Vec<Draft>>, Fault> {
        let each = |content: &dyn Fn(&Member) -> Content| {
            Some(self.members().iter().map(content).map(Draft::from).collect())
        };
        let activity = match self.stage() {
            Stage::Commitments => return Ok(each(&Member::commitment)),
            Stage::Cards => return Ok(each(&Member::card)),
            Stage::Inputs(_) | Stage::Outdated | Stage::Over => return Ok(None),
            Stage::Keys(activity) => activity,
        };
        let computing = self.computing.as_ref().filter(|_| activity == Activity::Announcing);
        let opening = computing
            .map(|computing| (computing.parcels(self.standing.members), computing.witness()));
        let opening = opening.as_ref().map(|(parcels, witness)| (&parcels[..], *witness));
        let posts = self
            .keyholders
            .members
            .par_iter_mut()
            .map(|member| member.post(&self.standing, opening));
        Ok(Some(posts.collect::<Result<_, _>>()?))
    }
}
