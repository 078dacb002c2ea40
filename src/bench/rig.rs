//! The keys that measurements run under, each made when it is first needed.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use fhe_core::{
    BackendName, Board, Boolean, BooleanKey, Cmux, Engine, Integer, IntegerKey, Progress, Sealed,
};
use keygen::{Audience, Circle, KeySet, Share};

use super::Workload;

/// The players who hold every key here.
pub const PLAYERS: usize = 4;

/// The keys of every back end, or none for a rig that only rehearses.
#[derive(Default)]
pub struct Rig {
    rehearses: bool,
    cmux: OnceCell<KeySet>,
    boolean: OnceCell<(Arc<BooleanKey>, Vec<Share>)>,
    integer: OnceCell<(Arc<IntegerKey>, Vec<Share>)>,
}

/// Opens results: through the players, or by looking in a rehearsal.
pub struct Opener(Option<Circle>);

impl Opener {
    pub fn open(&mut self, mut sealed: Vec<Sealed>) -> Result<Vec<u32>> {
        let sealed = sealed.remove(0);
        match &mut self.0 {
            Some(circle) => Ok(circle.open(&[(Audience::All, sealed)])?.remove(0)),
            None => sealed.words_without_key().context("a rehearsal has no key"),
        }
    }
}

/// A workload that can be built on any back end.
pub trait Recipe {
    fn build<B: Engine + 'static>(self, b: B, opener: Opener) -> Workload;
}

pub fn quiet() -> Progress {
    Arc::new(|_, _| {})
}

impl Rig {
    /// A rig that runs the circuits on plain bits. Its counts are true and its times are not.
    pub(crate) fn rehearsal() -> Self {
        Self { rehearses: true, ..Self::default() }
    }

    pub(super) fn rehearses(&self) -> bool {
        self.rehearses
    }

    pub(super) fn cmux_keys(&self) -> KeySet {
        self.cmux
            .get_or_init(|| {
                KeySet::generate(PLAYERS, &quiet()).expect("honest parties finish a ceremony").0
            })
            .clone()
    }

    pub(super) fn cmux(&self, board: Board) -> Result<(Cmux, Opener)> {
        let (circle, b) = Circle::with_keys(self.cmux_keys(), board)?;
        Ok((b, Opener(Some(circle))))
    }

    fn integer(&self) -> &(Arc<IntegerKey>, Vec<Share>) {
        self.integer.get_or_init(|| {
            let (key, secret) = IntegerKey::generate();
            (key.into(), Share::deal(secret, PLAYERS))
        })
    }

    pub(super) fn build(
        &self,
        backend: BackendName,
        board: Board,
        recipe: impl Recipe,
    ) -> Result<Workload> {
        let opener = |shares: &Vec<Share>| {
            Circle::with_shares(shares.clone()).map(|circle| Opener(Some(circle)))
        };
        Ok(match (backend, self.rehearses) {
            (BackendName::Clear, _) => bail!("the clear back end has nothing to measure"),
            (BackendName::Cmux, true) => recipe.build(Cmux::rehearsal(board), Opener(None)),
            (BackendName::Boolean, true) => recipe.build(Boolean::rehearsal(board), Opener(None)),
            (BackendName::Integer, true) => recipe.build(Integer::rehearsal(board), Opener(None)),
            (BackendName::Cmux, false) => {
                let (b, opener) = self.cmux(board)?;
                recipe.build(b, opener)
            }
            (BackendName::Boolean, false) => {
                let (key, shares) = self.boolean.get_or_init(|| {
                    let (key, secret) = BooleanKey::generate();
                    (key.into(), Share::deal(secret, PLAYERS))
                });
                recipe.build(Boolean::new(Arc::clone(key), board), opener(shares)?)
            }
            (BackendName::Integer, false) => {
                let (key, shares) = self.integer();
                recipe.build(Integer::new(Arc::clone(key), board), opener(shares)?)
            }
        })
    }

    /// The unit B: the median time of tfhe's stock key switch and bootstrap, on one thread.
    pub fn unit_seconds(&self) -> f64 {
        let key = &self.integer().0.0;
        let (table, mut ciphertext) =
            (key.generate_lookup_table(|value| value), key.create_trivial(0));
        // Any mask takes the same time, except that of a trivial ciphertext.
        ciphertext.ct.as_mut().fill_with(rand::random);
        ciphertext.set_noise_level_to_nominal();
        let time = |_| {
            let start = Instant::now();
            key.apply_lookup_table_assign(&mut ciphertext, &table);
            start.elapsed()
        };
        let mut times: Vec<_> = (0..21).map(time).collect();
        times.sort_unstable();
        times[times.len() / 2].as_secs_f64()
    }
}
