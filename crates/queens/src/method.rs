//! The methods, what each accepts, and which is the fastest.

use std::fmt;
use std::str::FromStr;

use crate::{Error, join};

/// A way to search. All give the same counts, and those that list give the same boards in the
/// same order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Textbook backtracking that tests a square against every earlier queen.
    Scan,
    /// Textbook backtracking with a flag for each column and diagonal.
    Flags,
    /// Textbook backtracking with the attacked squares of a row in three words.
    Bitmask,
    /// The general constraint engine on the plain model: a variable for each row, and
    /// `all_different` on the columns and on both diagonals.
    Csp,
    /// Counts with the bitmask method on a vector of boards at a time, with symmetry and threads.
    /// It lists with the plain bitmask method, on threads.
    Simd,
    /// Counts in bulk, without visiting solutions: it splits the board by colour, and pairs up the
    /// placements on quarters of it with bitsets, with symmetry and threads. It only counts.
    Join,
}

/// What a method is asked to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Job {
    /// Find one solution.
    Solve,
    /// List every solution in lexicographic order.
    List,
    /// Count the solutions.
    Count,
}

impl Method {
    /// Every method, from the plainest to the most specialised.
    pub const ALL: &[Self] =
        &[Self::Scan, Self::Flags, Self::Bitmask, Self::Csp, Self::Simd, Self::Join];

    /// The name, as [`FromStr`] reads it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scan => "scan",
            Self::Flags => "flags",
            Self::Bitmask => "bitmask",
            Self::Csp => "csp",
            Self::Simd => "simd",
            Self::Join => "join",
        }
    }

    /// Whether the method does `job` at all.
    pub fn does(self, job: Job) -> bool {
        self != Self::Join || job == Job::Count
    }

    /// The largest n that the method accepts for a `job` that it does. The time of a search grows
    /// exponentially, so this is no promise of an early answer.
    pub fn max_size(self, job: Job) -> usize {
        match job {
            Job::Count if self == Self::Join => join::MAX_SIZE,
            _ if !self.does(job) => 0,
            Job::Count => 32,
            Job::Solve if self == Self::Csp => 4096,
            Job::Solve | Job::List => 64,
        }
    }

    pub(crate) fn fastest(job: Job, size: usize) -> Self {
        match job {
            // Compiling a model takes longer than a small search, and far less than a large one.
            Job::Solve if size < 16 => Self::Bitmask,
            Job::Solve => Self::Csp,
            // Listing quarters pays on all but small boards.
            Job::Count if (16..=join::MAX_SIZE).contains(&size) => Self::Join,
            Job::List | Job::Count => Self::Simd,
        }
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let method = Self::ALL.iter().find(|method| method.name() == name);
        method.copied().ok_or_else(|| Error::UnknownMethod(name.to_owned()))
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl fmt::Display for Job {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Solve => "solving",
            Self::List => "listing",
            Self::Count => "counting",
        })
    }
}
