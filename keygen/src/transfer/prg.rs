//! AES-128 as a pseudorandom generator and as a hash of blocks.
//!
//! A block is a `u128`, whose little-endian bytes are what AES sees.

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use aes::{Aes128Enc, Block};
use rand::Rng;
use rand_chacha::ChaCha20Rng;

/// AES-128 under one key.
pub struct Prg(Aes128Enc);

/// The next 16 bytes of a key stream.
pub fn next_block(stream: &mut ChaCha20Rng) -> u128 {
    let mut bytes = [0; 16];
    stream.fill_bytes(&mut bytes);
    u128::from_le_bytes(bytes)
}

impl Prg {
    pub fn new(seed: u128) -> Self {
        Self(Aes128Enc::new(&seed.to_le_bytes().into()))
    }

    /// Encrypts each block in place.
    pub fn permute(&self, blocks: &mut [u128]) {
        self.0.encrypt_blocks(Block::cast_slice_from_core_mut(bytemuck::cast_slice_mut(blocks)));
    }

    /// Counter mode: block `i` is the encryption of `nonce XOR i`, so the nonces of one seed must
    /// differ above their low 32 bits. Seeds should not share a nonce either, or one guess at a
    /// seed could be tested against all of them.
    pub fn fill(&self, nonce: u128, out: &mut [u128]) {
        out.iter_mut().enumerate().for_each(|(index, block)| *block = nonce ^ index as u128);
        self.permute(out);
    }
}
