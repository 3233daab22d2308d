//! The methods and their jobs.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::request::Request;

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
    /// `all_different` on the columns and on both diagonals. It takes any rule and any position.
    Csp,
    /// Counts with the bitmask method on a vector of boards at a time, with symmetry and threads.
    /// It lists with the plain bitmask method, on threads.
    Simd,
    /// Counts in bulk, without visiting solutions: it splits the board by colour, and pairs up the
    /// placements on quarters of it with bitsets, with symmetry and threads. It only counts.
    Join,
    /// Writes one solution down by an explicit construction, in linear time.
    Formula,
    /// Finds one random solution by local search, in about linear time.
    Local,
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
    /// Every method. Those that count come first, from the plainest to the most specialised.
    pub const ALL: &[Self] = &[
        Self::Scan,
        Self::Flags,
        Self::Bitmask,
        Self::Csp,
        Self::Simd,
        Self::Join,
        Self::Formula,
        Self::Local,
    ];

    /// The name, as [`FromStr`] reads it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scan => "scan",
            Self::Flags => "flags",
            Self::Bitmask => "bitmask",
            Self::Csp => "csp",
            Self::Simd => "simd",
            Self::Join => "join",
            Self::Formula => "formula",
            Self::Local => "local",
        }
    }

    /// Whether the method does `job` at all.
    pub fn does(self, job: Job) -> bool {
        self.max_size(job).is_some()
    }

    /// The largest n for which the method does `job` on an empty board under the classic rule, or
    /// `None` if it does not do that job. The time of a search grows exponentially, so this is no
    /// promise of an early answer.
    pub fn max_size(self, job: Job) -> Option<usize> {
        Request::plain(job, 0).limit(self)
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
