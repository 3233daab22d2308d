//! A stack of partial boards, laid out for vectors.

use fearless_simd::{Simd, SimdBase, SimdIntElement, SimdMask};

/// The boards that one pass takes from a stack. The few busiest stacks should fit the
/// first-level cache.
pub(super) const BATCH: usize = 512;

/// A stack is added to only while it holds less than a batch, and a pass adds at most a batch.
/// The rest is room for a pass to load and store up to two vectors beyond the top.
const CAPACITY: usize = 2 * BATCH + 64;

/// A row's squares, a bit for each.
pub(super) trait Word: SimdIntElement + Default {
    /// The low bits of `mask`.
    fn truncate(mask: u32) -> Self;
}

impl Word for u16 {
    fn truncate(mask: u32) -> Self {
        mask as u16
    }
}

impl Word for u32 {
    fn truncate(mask: u32) -> Self {
        mask
    }
}

/// The state of the bitmask method on one row: of one board, a vector of boards or an array.
#[derive(Clone, Copy)]
pub(super) struct Boards<T> {
    /// The columns without a queen.
    pub(super) vacant: T,
    /// The squares attacked along the diagonals that run down to the left.
    pub(super) rising: T,
    /// The squares attacked along the diagonals that run down to the right.
    pub(super) falling: T,
    /// The safe squares that have not been tried.
    pub(super) untried: T,
}

/// The boards that are filled down to one row.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Stack<W> {
    pub(super) boards: Boards<[W; CAPACITY]>,
    pub(super) len: usize,
}

impl<W: Word> Stack<W> {
    pub(super) fn new() -> Self {
        let zeros = [W::default(); CAPACITY];
        let boards = Boards { vacant: zeros, rising: zeros, falling: zeros, untried: zeros };
        Self { boards, len: 0 }
    }

    /// Makes this the stack of the first row, holding the empty board.
    pub(super) fn start(&mut self, vacant: u32, allowed: u32) {
        self.boards.vacant[0] = W::truncate(vacant);
        self.boards.rising[0] = W::default();
        self.boards.falling[0] = W::default();
        self.boards.untried[0] = W::truncate(allowed);
        self.len = 1;
    }

    /// Puts `lanes` boards above the top that have no children and nothing to try, so that the
    /// last vector of a pass need not be full.
    #[inline(always)]
    pub(super) fn pad(&mut self, lanes: usize) {
        self.boards.vacant[self.len..][..lanes].fill(W::default());
        self.boards.untried[self.len..][..lanes].fill(W::default());
    }

    #[inline(always)]
    pub(super) fn load<S: Simd, V: SimdBase<S, Element = W>>(
        &self,
        simd: S,
        at: usize,
    ) -> Boards<V> {
        assert!(at <= CAPACITY - V::LEN); // One test in place of four.
        let lanes = at..at + V::LEN;
        Boards {
            vacant: V::from_slice(simd, &self.boards.vacant[lanes.clone()]),
            rising: V::from_slice(simd, &self.boards.rising[lanes.clone()]),
            falling: V::from_slice(simd, &self.boards.falling[lanes.clone()]),
            untried: V::from_slice(simd, &self.boards.untried[lanes]),
        }
    }

    /// Packs together, from index `at`, the boards whose lane of `keep` is not zero, and returns
    /// their number. Up to a vector of boards after them is overwritten.
    #[inline(always)]
    pub(super) fn store<S: Simd, V: SimdBase<S, Element = W>>(
        &mut self,
        at: usize,
        boards: Boards<V>,
        keep: V,
    ) -> usize {
        // AVX2 cannot move 16-bit lanes between the halves of a vector, and emulating it is slow.
        if size_of::<V>() == 32 && size_of::<W>() == 2 {
            let low = self.store_packed(at, boards.block(0), block(keep, 0));
            low + self.store_packed(at + low, boards.block(1), block(keep, 1))
        } else {
            self.store_packed(at, boards, keep)
        }
    }

    /// Packs in registers and stores whole vectors, since a packing store is slow on some
    /// processors.
    #[inline(always)]
    fn store_packed<S: Simd, V: SimdBase<S, Element = W>>(
        &mut self,
        at: usize,
        boards: Boards<V>,
        keep: V,
    ) -> usize {
        assert!(at <= CAPACITY - V::LEN);
        let lanes = at..at + V::LEN;
        let keep = keep.simd_ne(W::default());
        boards.vacant.compress(keep).store_slice(&mut self.boards.vacant[lanes.clone()]);
        boards.rising.compress(keep).store_slice(&mut self.boards.rising[lanes.clone()]);
        boards.falling.compress(keep).store_slice(&mut self.boards.falling[lanes.clone()]);
        boards.untried.compress(keep).store_slice(&mut self.boards.untried[lanes]);
        keep.to_bitmask().count_ones() as usize
    }
}

impl<V> Boards<V> {
    #[inline(always)]
    fn block<S: Simd>(self, index: usize) -> Boards<V::Block>
    where
        V: SimdBase<S>,
    {
        Boards {
            vacant: block(self.vacant, index),
            rising: block(self.rising, index),
            falling: block(self.falling, index),
            untried: block(self.untried, index),
        }
    }
}

/// 128 bits of a vector.
#[inline(always)]
fn block<S: Simd, V: SimdBase<S>>(vector: V, index: usize) -> V::Block {
    let lanes = V::Block::LEN;
    V::Block::from_slice(vector.token(), &vector.as_slice()[index * lanes..][..lanes])
}
