//! The finished tasks of a count.

use std::collections::{BTreeMap, BTreeSet};
use std::io::BufRead;

use super::format::{self, Header};
use super::{CheckpointError, Shard};
use crate::Method;
use crate::tasks::{self, Tasks};

/// The finished tasks of a count: those of a shard, of a checkpoint, or of several merged.
///
/// ```
/// use ferz_queens::{Queens, Shard};
///
/// let mut tally = Queens::new(12).count_shard(Shard::new(0, 2)?)?;
/// assert_eq!(tally.total(), None);
/// assert_eq!(tally.missing_shards(), [Shard::new(1, 2)?]);
///
/// tally.merge(&Queens::new(12).count_shard(Shard::new(1, 2)?)?)?;
/// assert_eq!(tally.total(), Some(14_200));
/// # Ok::<(), ferz_queens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tally {
    size: usize,
    method: Method,
    tasks: usize,
    /// The finest sharding among its sources.
    shards: usize,
    counts: BTreeMap<usize, u128>,
}

impl Tally {
    pub(super) fn new(Header { size, method, tasks, shard }: Header) -> Self {
        Self { size, method, tasks, shards: shard.count(), counts: BTreeMap::new() }
    }

    /// Reads a checkpoint. Its count may still be running.
    pub fn read(checkpoint: impl BufRead) -> Result<Self, CheckpointError> {
        Ok(format::read(checkpoint)?.tally)
    }

    /// Adds the tasks of `other`. A task that both have counts once. If `other` is of another count,
    /// or the two differ on a task, nothing is added.
    pub fn merge(&mut self, other: &Self) -> Result<(), CheckpointError> {
        if (self.size, self.method) != (other.size, other.method) {
            let describe = |tally: &Self| format!("n = {} by `{}`", tally.size, tally.method);
            return Err(CheckpointError::OtherCount {
                found: describe(other),
                wanted: describe(self),
            });
        }
        other.counts.iter().try_for_each(|(&task, &count)| self.check(task, count))?;
        self.counts.extend(&other.counts);
        self.shards = self.shards.max(other.shards);
        Ok(())
    }

    /// The number of solutions, if every task is finished.
    pub fn total(&self) -> Option<u128> {
        (self.finished() == self.tasks).then(|| self.subtotal())
    }

    /// What the finished tasks add to the total.
    pub fn subtotal(&self) -> u128 {
        self.counts.values().sum()
    }

    /// The size of the board.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The method whose tasks these are.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The number of tasks in the whole count.
    pub fn tasks(&self) -> usize {
        self.tasks
    }

    /// How many of the tasks are finished.
    pub fn finished(&self) -> usize {
        self.counts.len()
    }

    /// The shards that have an unfinished task, in order. If the count was sharded in several ways,
    /// these are of the finest.
    pub fn missing_shards(&self) -> Vec<Shard> {
        let open = (0..self.tasks).filter(|task| !self.counts.contains_key(task));
        BTreeSet::from_iter(open.map(|task| Shard::owning(task, self.shards))).into_iter().collect()
    }

    pub(super) fn split(&self) -> Box<dyn Tasks> {
        tasks::of(self.method, self.size).expect("a header's method has tasks")
    }

    pub(super) fn finished_tasks(&self) -> impl Iterator<Item = usize> {
        self.counts.keys().copied()
    }

    pub(super) fn count_of(&self, task: usize) -> Option<u128> {
        self.counts.get(&task).copied()
    }

    /// Fails if the tally has another count for `task`.
    pub(super) fn check(&self, task: usize, count: u128) -> Result<(), CheckpointError> {
        match self.count_of(task) {
            Some(known) if known != count => {
                Err(CheckpointError::Contradiction { task, counts: [known, count] })
            }
            _ => Ok(()),
        }
    }

    pub(super) fn add(&mut self, task: usize, count: u128) -> Result<(), CheckpointError> {
        self.check(task, count)?;
        self.counts.insert(task, count);
        Ok(())
    }
}
