//! A share of a count's tasks.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// One of several shares of a count, each of about the same work. As text it is `I/K`, with I from 1.
///
/// ```
/// use ferz_queens::Shard;
///
/// assert_eq!("1/16".parse::<Shard>()?, Shard::new(0, 16)?);
/// # Ok::<(), ferz_queens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shard {
    count: usize,
    index: usize,
}

impl Shard {
    /// All of a count.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub(crate) const MAX_COUNT: usize = 1_000_000;

    /// The share of this `index`, counted from 0, among `count`, which is at most a million.
    pub fn new(index: usize, count: usize) -> Result<Self, Error> {
        if index < count && count <= Self::MAX_COUNT {
            Ok(Self { index, count })
        } else {
            Err(Error::InvalidShard)
        }
    }

    /// Which share this is, counted from 0.
    pub fn index(self) -> usize {
        self.index
    }

    /// The number of shares.
    pub fn count(self) -> usize {
        self.count
    }

    /// The shard of `task`, among `count`. Tasks are dealt back and forth, which evens out a steady
    /// rise in their cost. Checkpoints rely on this, so it never changes.
    pub(super) fn owning(task: usize, count: usize) -> Self {
        let place = task % (2 * count);
        Self { index: place.min(2 * count - 1 - place), count }
    }

    pub(super) fn owns(self, task: usize) -> bool {
        Self::owning(task, self.count) == self
    }

    /// This shard's tasks, of so many.
    pub(super) fn tasks(self, all: usize) -> impl Iterator<Item = usize> {
        (0..all).filter(move |&task| self.owns(task))
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers = || {
            let (number, count) = text.split_once('/')?;
            Some((number.trim().parse::<usize>().ok()?.checked_sub(1)?, count.trim().parse().ok()?))
        };
        let (index, count) = numbers().ok_or(Error::InvalidShard)?;
        Self::new(index, count)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index + 1, self.count)
    }
}
