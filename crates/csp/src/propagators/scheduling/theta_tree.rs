//! Vilím's Θ-tree and Θ-Λ-tree (2004): how soon a changing set of tasks can be complete.
//!
//! The leaves are the tasks in the order of their releases. On a resource, a release is multiplied by
//! the capacity, and work is energy.

use std::ops::Add;

/// A time or an energy. The users of a tree see to it that its sums fit.
pub(super) trait Number: Copy + Ord + Add<Output = Self> {
    const ZERO: Self;
    /// The finish of no tasks.
    const NEVER: Self;
}

impl Number for i64 {
    const ZERO: Self = 0;
    const NEVER: Self = Self::MIN;
}

impl Number for i128 {
    const ZERO: Self = 0;
    const NEVER: Self = Self::MIN;
}

/// What a node knows of the tasks below it.
pub(super) trait Summary: Copy {
    const EMPTY: Self;

    /// The summary of these tasks and those that are released `later`.
    fn then(self, later: Self) -> Self;
}

/// The work of a set of tasks, and the earliest time at which it can be finished.
#[derive(Clone, Copy)]
pub(super) struct Theta<N> {
    pub work: N,
    pub finish: N,
}

impl<N: Number> Theta<N> {
    #[inline]
    pub(super) fn task(release: N, work: N) -> Self {
        Self { work, finish: release + work }
    }

    #[inline]
    fn most(self, other: Self) -> Self {
        Self { work: self.work.max(other.work), finish: self.finish.max(other.finish) }
    }
}

impl<N: Number> Summary for Theta<N> {
    const EMPTY: Self = Self { work: N::ZERO, finish: N::NEVER };

    #[inline]
    fn then(self, later: Self) -> Self {
        Self { work: self.work + later.work, finish: later.finish.max(self.finish + later.work) }
    }
}

/// A set of white tasks, and the worst that adding one of the grey tasks does to it.
#[derive(Clone, Copy)]
pub(super) struct Lambda<N> {
    pub white: Theta<N>,
    pub with_grey: Theta<N>,
}

impl<N: Number> Lambda<N> {
    #[inline]
    pub(super) fn new(task: Theta<N>, is_white: bool) -> Self {
        Self { white: if is_white { task } else { Theta::EMPTY }, with_grey: task }
    }
}

impl<N: Number> Summary for Lambda<N> {
    const EMPTY: Self = Self { white: Theta::EMPTY, with_grey: Theta::EMPTY };

    #[inline]
    fn then(self, later: Self) -> Self {
        Self {
            white: self.white.then(later.white),
            with_grey: self.white.then(later.with_grey).most(self.with_grey.then(later.white)),
        }
    }
}

/// A complete binary tree. Node 1 is the root, and the latter half are the leaves.
#[derive(Clone)]
pub(super) struct Tree<S>(Vec<S>);

impl<S: Summary> Tree<S> {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    #[inline]
    fn first_leaf(&self) -> usize {
        self.0.len() / 2
    }

    /// Makes room for `leaves` tasks, and holds none.
    pub(super) fn clear(&mut self, leaves: usize) {
        self.0.clear();
        self.0.resize(2 * leaves.next_power_of_two(), S::EMPTY);
    }

    pub(super) fn fill(&mut self, leaves: impl ExactSizeIterator<Item = S>) {
        self.clear(leaves.len());
        let first = self.first_leaf();
        self.0[first..].iter_mut().zip(leaves).for_each(|(node, leaf)| *node = leaf);
        for node in (1..first).rev() {
            self.0[node] = self.0[2 * node].then(self.0[2 * node + 1]);
        }
    }

    #[inline]
    pub(super) fn set(&mut self, leaf: usize, summary: S) {
        let mut node = self.first_leaf() + leaf;
        self.0[node] = summary;
        while node > 1 {
            node /= 2;
            self.0[node] = self.0[2 * node].then(self.0[2 * node + 1]);
        }
    }

    #[inline]
    pub(super) fn root(&self) -> S {
        self.0[1]
    }

    /// The summary of all the tasks but that at `leaf`.
    #[inline]
    pub(super) fn without(&self, leaf: usize) -> S {
        let (mut node, mut summary) = (self.first_leaf() + leaf, S::EMPTY);
        while node > 1 {
            let sibling = self.0[node ^ 1];
            summary = if node % 2 == 0 { summary.then(sibling) } else { sibling.then(summary) };
            node /= 2;
        }
        summary
    }
}

impl<N: Number> Tree<Lambda<N>> {
    /// The grey leaf that delays the finish most. Some grey leaf must delay it.
    pub(super) fn worst_grey(&self) -> usize {
        // Below a node whose whole work counts, the grey task with the most work is sought.
        let (mut node, mut counts_work) = (1, false);
        while node < self.first_leaf() {
            let (worst, left, right) =
                (self.0[node].with_grey, self.0[2 * node], self.0[2 * node + 1]);
            let goes_right = if counts_work {
                worst.work == left.white.work + right.with_grey.work
            } else if worst.finish == right.with_grey.finish {
                true
            } else {
                counts_work = worst.finish == left.white.finish + right.with_grey.work;
                counts_work
            };
            node = 2 * node + usize::from(goes_right);
        }
        node - self.first_leaf()
    }
}
