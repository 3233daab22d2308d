//! Items in bins: the data, and what it means.

use std::sync::Arc;

/// Each item is in one of the bins, whose load is the weight of its items.
#[derive(Clone, Debug)]
pub(crate) struct BinPacking<V> {
    /// For each item, its bin.
    pub bins: Vec<V>,
    /// No weight is negative, and their total is in range.
    pub weights: Arc<[i64]>,
    pub loads: Vec<V>,
}

impl<V> BinPacking<V> {
    pub(crate) fn map<'a, W>(&'a self, mut change: impl FnMut(&'a V) -> W) -> BinPacking<W> {
        BinPacking {
            bins: self.bins.iter().map(&mut change).collect(),
            weights: Arc::clone(&self.weights),
            loads: self.loads.iter().map(change).collect(),
        }
    }

    pub(crate) fn total_weight(&self) -> i64 {
        self.weights.iter().sum()
    }
}

impl BinPacking<i64> {
    pub(crate) fn holds(&self) -> bool {
        let mut loads = vec![0; self.loads.len()];
        for (&bin, weight) in self.bins.iter().zip(self.weights.iter()) {
            match usize::try_from(bin).ok().and_then(|bin| loads.get_mut(bin)) {
                Some(load) => *load += weight,
                None => return false,
            }
        }
        loads == self.loads
    }
}
