//! Seeded random streams, one for each name, so that adding a mod changes no other mod's numbers.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub struct Stream(ChaCha8Rng);

impl Stream {
    /// `salt` is what the mod gave to `math.randomseed`, or 0.
    pub fn new(seed: u64, name: &str, salt: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&salt.to_le_bytes());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(stable_hash(name.as_bytes()));
        Self(generator)
    }

    /// Uniform in [0, 1).
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// How much of the stream has been used.
    pub fn position(&self) -> u128 {
        self.0.get_word_pos()
    }

    /// Uniform among 0 to `count - 1`.
    pub fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }
}

/// FNV-1a, spelled out because users' snapshots depend on it never changing.
pub fn stable_hash(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3))
}
