//! The best of many variables, without looking at them all for each decision.

use fixedbitset::FixedBitSet;

/// A tournament tree over keys, of which the least wins, and the first among equals.
#[derive(Clone, Debug, Default)]
pub(super) struct Ranking {
    /// Node `i` holds the winner of nodes `2i` and `2i + 1`. The second half are the leaves.
    nodes: Vec<(u64, u32)>,
    stale: Vec<u32>,
    is_stale: FixedBitSet,
}

impl Ranking {
    /// Notes that the key at `place` may have changed.
    #[inline]
    pub(super) fn touch(&mut self, place: u32) {
        if !self.nodes.is_empty() && !self.is_stale.put(place as usize) {
            self.stale.push(place);
        }
    }

    /// The place of the least of `len` keys.
    pub(super) fn best(&mut self, len: usize, mut key: impl FnMut(usize) -> u64) -> usize {
        if self.nodes.is_empty() || self.stale.len() > len / 4 {
            self.nodes.resize(len, (0, 0));
            self.nodes.truncate(len);
            self.nodes.extend((0..len).map(|place| (key(place), place as u32)));
            (1..len).rev().for_each(|node| self.nodes[node] = self.winner(node));
            self.stale.clear();
            self.is_stale.grow(len);
            self.is_stale.clear();
        }
        while let Some(place) = self.stale.pop() {
            self.is_stale.remove(place as usize);
            let (mut node, mut winner) = (len + place as usize, (key(place as usize), place));
            while node > 0 && self.nodes[node] != winner {
                self.nodes[node] = winner;
                node /= 2;
                winner = self.winner(node);
            }
        }
        self.nodes[1].1 as usize
    }

    #[inline]
    fn winner(&self, node: usize) -> (u64, u32) {
        self.nodes[2 * node].min(self.nodes[2 * node + 1])
    }
}
