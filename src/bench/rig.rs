//! The keys that measurements run under, each made when it is first needed.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use fhe_core::cmux::{EvalKey, Params};
use fhe_core::{
    BackendName, Board, Boolean, BooleanKey, Cmux, DealtSecret, Engine, Integer, IntegerKey,
    Progress, Sealed,
};
use keygen::{Audience, Circle, KeySet, Share};
use tfhe::integer::{ClientKey, ServerKey};

use super::Workload;
use super::case::PLAYERS;
use super::limits::Speeds;

const HONEST: &str = "honest parties finish their set-up";

/// The keys of every back end, or none for a rig that only rehearses.
#[derive(Default)]
pub struct Rig {
    rehearses: bool,
    /// By the number of players, less one, as is `cmux`.
    key_sets: [OnceLock<KeySet>; Params::MAX_PLAYERS],
    cmux: [OnceLock<(Arc<EvalKey>, Opener)>; Params::MAX_PLAYERS],
    boolean: OnceLock<(Arc<BooleanKey>, Opener)>,
    integer: OnceLock<(Arc<IntegerKey>, Opener)>,
    plain_tfhe: OnceLock<Arc<(ClientKey, ServerKey)>>,
    speeds: OnceLock<Speeds>,
    /// Every time that the unit has taken.
    units: Mutex<Vec<f64>>,
}

/// Opens results: through the players, or by looking in a rehearsal.
#[derive(Clone)]
pub struct Opener(Option<Arc<Mutex<Circle>>>);

impl Opener {
    fn through(circle: Circle) -> Self {
        Self(Some(Arc::new(circle.into())))
    }

    /// The words of all the parcels.
    pub fn open(&self, parcels: Vec<Sealed>) -> Result<Vec<u32>> {
        let Some(circle) = &self.0 else {
            let words: Option<Vec<_>> = parcels.iter().map(Sealed::words_without_key).collect();
            return Ok(words.context("a rehearsal has no key")?.concat());
        };
        let parcels: Vec<_> = parcels.into_iter().map(|parcel| (Audience::All, parcel)).collect();
        Ok(circle.lock().expect("an opening does not panic").open(&parcels)?.concat())
    }
}

/// A workload that can be built on any back end.
pub trait Recipe {
    fn build<B: Engine + 'static>(self, b: B, opener: Opener) -> Workload;
}

pub fn quiet() -> Progress {
    Arc::new(|_, _| {})
}

fn dealt<K>((key, secret): (K, DealtSecret)) -> (Arc<K>, Opener) {
    (key.into(), Opener::through(Circle::with_shares(Share::deal(secret, PLAYERS)).expect(HONEST)))
}

impl Rig {
    /// A rig that runs the circuits on plain bits. Its counts are true and its times are not.
    pub(super) fn rehearsal() -> Self {
        Self { rehearses: true, ..Self::default() }
    }

    pub(super) fn rehearses(&self) -> bool {
        self.rehearses
    }

    pub(super) fn key_set(&self, players: usize) -> &KeySet {
        self.key_sets[players - 1]
            .get_or_init(|| KeySet::generate(players, &quiet()).expect(HONEST).0)
    }

    pub(super) fn cmux(&self, players: usize) -> (Arc<EvalKey>, Opener) {
        let make = || {
            let keys = self.key_set(players);
            let (circle, _) = Circle::with_keys(keys.clone(), Board::NONE).expect(HONEST);
            (EvalKey::new(keys.public()).expect("the key is whole").into(), Opener::through(circle))
        };
        self.cmux[players - 1].get_or_init(make).clone()
    }

    fn integer(&self) -> (Arc<IntegerKey>, Opener) {
        self.integer.get_or_init(|| dealt(IntegerKey::generate())).clone()
    }

    /// One party's keys for tfhe's integers, with the parameters of the `integer` back end.
    pub(super) fn plain_tfhe(&self) -> Arc<(ClientKey, ServerKey)> {
        let make = || {
            let client = ClientKey::new(IntegerKey::PARAMETERS);
            let server = ServerKey::new_radix_server_key(&client);
            Arc::new((client, server))
        };
        self.plain_tfhe.get_or_init(make).clone()
    }

    pub(super) fn build(
        &self,
        backend: BackendName,
        players: usize,
        board: Board,
        recipe: impl Recipe,
    ) -> Result<Workload> {
        Ok(match (backend, self.rehearses) {
            (BackendName::Clear, _) => bail!("the clear back end has nothing to measure"),
            (BackendName::Cmux, true) => recipe.build(Cmux::rehearsal(board), Opener(None)),
            (BackendName::Boolean, true) => recipe.build(Boolean::rehearsal(board), Opener(None)),
            (BackendName::Integer, true) => recipe.build(Integer::rehearsal(board), Opener(None)),
            (BackendName::Cmux, false) => {
                let (key, opener) = self.cmux(players);
                recipe.build(Cmux::new(key, rand::random(), board), opener)
            }
            (BackendName::Boolean, false) => {
                let (key, opener) =
                    self.boolean.get_or_init(|| dealt(BooleanKey::generate())).clone();
                recipe.build(Boolean::new(key, board), opener)
            }
            (BackendName::Integer, false) => {
                let (key, opener) = self.integer();
                recipe.build(Integer::new(key, board), opener)
            }
        })
    }

    /// The best speeds of this machine.
    pub(crate) fn speeds(&self) -> Speeds {
        *self.speeds.get_or_init(Speeds::measure)
    }

    /// Times the unit once more.
    pub(super) fn time_unit(&self) {
        let key = &self.integer().0.0;
        let (table, mut ciphertext) =
            (key.generate_lookup_table(|value| value), key.create_trivial(0));
        // Any mask takes the same time, except that of a trivial ciphertext.
        ciphertext.ct.as_mut().fill_with(rand::random);
        ciphertext.set_noise_level_to_nominal();
        let start = Instant::now();
        key.apply_lookup_table_assign(&mut ciphertext, &table);
        let seconds = start.elapsed().as_secs_f64();
        self.units().push(seconds);
    }

    fn units(&self) -> std::sync::MutexGuard<'_, Vec<f64>> {
        self.units.lock().expect("nothing panics under this lock")
    }

    /// The unit B: the median time so far of tfhe's stock key switch and bootstrap, on one thread.
    pub fn unit_seconds(&self) -> f64 {
        while self.units().len() < 11 {
            self.time_unit();
        }
        let mut times = self.units();
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    }
}
