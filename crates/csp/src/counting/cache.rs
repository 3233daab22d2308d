//! The counts of components, under exact keys and within a budget of memory.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::model::Count;
use crate::parameters::counting::CACHE_BYTES;

/// About what an entry takes besides its key and its count.
const OVERHEAD: usize = 48;

/// When the young generation has used half of the budget, the old one is dropped.
#[derive(Default)]
pub(crate) struct Cache {
    young: Generation,
    old: Generation,
}

/// All its entries lie in one arena, so it is freed at once.
#[derive(Default)]
struct Generation {
    /// For the hash of a key: where the key starts, where its count starts, and where that ends.
    places: HashMap<u64, [u32; 3]>,
    arena: Vec<u8>,
}

fn hash(key: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(key)
}

impl Generation {
    fn get(&self, hash: u64, key: &[u8]) -> Option<Count> {
        let [start, middle, end] = self.places.get(&hash)?.map(|place| place as usize);
        (self.arena[start..middle] == *key).then(|| Count::from_bytes(&self.arena[middle..end]))
    }
}

impl Cache {
    pub(super) fn get(&mut self, key: &[u8]) -> Option<Count> {
        let hash = hash(key);
        self.young
            .get(hash, key)
            .or_else(|| self.old.get(hash, key).inspect(|count| self.insert(key, count)))
    }

    pub(super) fn insert(&mut self, key: &[u8], count: &Count) {
        if self.young.arena.len() + OVERHEAD * self.young.places.len() > CACHE_BYTES / 2 {
            self.old = std::mem::take(&mut self.young);
        }
        let Generation { places, arena } = &mut self.young;
        let start = arena.len();
        arena.extend(key);
        arena.extend(count.to_bytes());
        places.insert(hash(key), [start, start + key.len(), arena.len()].map(|place| place as u32));
    }
}
