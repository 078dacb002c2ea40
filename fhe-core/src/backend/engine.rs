//! The ways into and out of a back end.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Backend;
use crate::codec::Malformed;
use crate::{Cost, RollName, Sealed};

/// The ways into and out of a back end, which rules never get.
pub trait Engine: Backend {
    /// Uniform bits that nobody knows.
    ///
    /// Under a key they depend on the seed and the name alone: asking again gives the same bits,
    /// and asking for fewer gives the first of them. So one name must never serve two purposes.
    /// [`Clear`](crate::Clear) has no seed, and gives new bits at every call.
    fn roll(&self, name: &RollName, count: usize) -> Vec<Self::Bit>;
    /// Uniform bits that nobody knows, new at every call. They are rolls named by a counter.
    fn random(&self, count: usize) -> Vec<Self::Bit>;
    /// `pad` XOR a public bit: how a player's input, sent under a pad, becomes a secret.
    /// The work that follows is the same for either bit.
    fn unmask(&self, pad: &Self::Bit, sent: bool) -> Self::Bit;
    /// An encryption of `value`. Everybody knows it, yet it costs what any secret costs.
    fn veil(&self, value: bool) -> Self::Bit;
    /// Runs all the work that these parcels need, on every core, and readies each for opening.
    fn seal(&self, parcels: &[&[Self::Word]]) -> Vec<Sealed>;
    /// Has [`work_ahead`](Self::work_ahead), or else a later `seal`, compute `bit`. State that
    /// may go unread for many turns needs this, or its unfinished work piles up.
    fn queue(&self, bit: &Self::Bit);
    /// The same for the work that every reading at `place` shares, such as decoding it.
    fn queue_place(&self, place: &Self::Place);
    /// Runs work that a later turn is known to need, while nobody is waiting.
    fn work_ahead(&self);

    /// The same state, with every place [rested](Backend::rest) and every bit and word
    /// [queued](Self::queue). Call it between turns.
    ///
    /// The state is searched by serialising it. A field that serde skips may therefore be reset, and
    /// a collection must keep a fixed order, which a `HashMap` does not.
    ///
    /// # Panics
    /// If the state cannot be read back from its own serialised form.
    fn upkeep<S: Serialize + DeserializeOwned>(&self, state: S) -> S;
    /// A checkpoint: the state's public parts and its ciphertexts, which are computed first.
    fn save<S: Serialize>(&self, state: &S) -> Vec<u8>;
    /// The state in a checkpoint of the same key, seed, board and circuits.
    ///
    /// Every later ciphertext is the same whether this back end is new or is the one that saved,
    /// provided that no bit, word or place from before the call is used again. If it has just
    /// saved these bytes, keeping the old state alive for a turn spares bootstraps.
    fn load<S: DeserializeOwned>(&self, bytes: &[u8]) -> Result<S, Malformed>;

    /// How many bits this back end keeps for `word`; the others are public zeros.
    ///
    /// It never depends on a secret, but it does on the back end, and is always 32 on
    /// [`Clear`](crate::Clear). Rules cannot ask for it, so it cannot make them differ.
    fn width(&self, word: &Self::Word) -> u32;
    /// What has been run so far.
    fn cost(&self) -> Cost;
    /// [`cost`](Self::cost), split by the innermost [scope](Backend::scope) that first built each
    /// gate. Work outside every scope is named `"other"`, and scopes that ran nothing are left out.
    /// Bootstraps and CMuxes add up to the total. A depth counts chains within its own scope.
    fn costs_by_scope(&self) -> Vec<(&'static str, Cost)>;

    /// An encryption of the low `width` bits of `value`; see [`veil`](Self::veil).
    fn veil_word(&self, value: u32, width: u32) -> Self::Word {
        self.pack((0..width).map(|index| self.veil(value.unbounded_shr(index) & 1 == 1)))
    }
}
