//! What is asked of a method, and which methods can do it.

use std::fmt;

use crate::{Error, Job, Method, Position, Rule, join};

/// The torus needs constraints for each pair of rows.
const LARGEST_TORUS_MODEL: usize = 512;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub(crate) job: Job,
    pub(crate) size: usize,
    pub(crate) rule: Rule,
    pub(crate) completes: bool,
    pub(crate) is_seeded: bool,
}

impl Request {
    /// An empty board, the classic rule and no seed.
    pub(crate) fn plain(job: Job, size: usize) -> Self {
        Self { job, size, rule: Rule::Classic, completes: false, is_seeded: false }
    }

    /// The largest n for which `method` does this, if it does for any.
    pub(crate) fn limit(self, method: Method) -> Option<usize> {
        let Self { job, rule, completes, is_seeded, .. } = self;
        let (is_classic, is_toroidal) = (rule == Rule::Classic, rule == Rule::Toroidal);
        let (is_able, limit) = match (method, job) {
            (Method::Csp, _) if is_toroidal && (completes || job == Job::Solve) => {
                (true, LARGEST_TORUS_MODEL)
            }
            (Method::Csp, _) if completes || job == Job::Solve => (true, 4096),
            (Method::Csp, Job::List) => (true, 64),
            (Method::Csp, _) => (true, 32),
            (Method::Simd, Job::Solve | Job::Count) if completes => (is_classic && !is_seeded, 32),
            _ if completes => return None,
            (Method::Formula, Job::Solve) => {
                (is_toroidal || (is_classic && !is_seeded), Position::MAX_SIZE)
            }
            (Method::Local, Job::Solve) => (!is_toroidal, Position::MAX_SIZE),
            (Method::Join, Job::Count) => (is_classic, join::MAX_SIZE),
            (Method::Formula | Method::Local | Method::Join, _) => return None,
            (_, Job::Count) => (is_classic, 32),
            (_, Job::Solve | Job::List) => (is_classic && !is_seeded, 64),
        };
        is_able.then_some(limit)
    }

    pub(crate) fn accepts(self, method: Method) -> bool {
        self.limit(method).is_some_and(|limit| self.size <= limit)
    }

    /// The fastest method that accepts the request, or else one that comes closest.
    pub(crate) fn fastest(self) -> Method {
        let ranking: &[Method] = match self.job {
            Job::Solve if !self.completes => &[Method::Formula, Method::Local],
            // Listing quarters pays on all but small boards.
            Job::Count if self.size >= 16 => &[Method::Join, Method::Simd],
            _ => &[Method::Simd],
        };
        let reach = |method: &Method| self.limit(*method).map(|limit| limit.min(self.size));
        ranking.iter().copied().chain([Method::Csp]).rev().max_by_key(reach).unwrap_or(Method::Csp)
    }

    /// Refuses what `method` cannot do, naming those that can.
    pub(crate) fn admit(self, method: Method) -> Result<(), Error> {
        let those = |test: &dyn Fn(Method) -> bool| {
            Method::ALL.iter().copied().filter(|&method| test(method)).collect()
        };
        match self.limit(method) {
            Some(limit) if self.size <= limit => Ok(()),
            Some(limit) => Err(Error::TooLarge {
                method,
                task: self.to_string(),
                limit,
                able: those(&|other| self.accepts(other)),
            }),
            None => Err(Error::Unsupported {
                method,
                task: self.to_string(),
                able: those(&|other| self.limit(other).is_some()),
            }),
        }
    }
}

impl fmt::Display for Request {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (self.job, self.completes) {
            (Job::Solve, true) => write!(formatter, "completing a board")?,
            (job, true) => write!(formatter, "{job} completions")?,
            (job, false) => write!(formatter, "{job}")?,
        }
        if self.rule != Rule::Classic {
            write!(formatter, " under the {} rule", self.rule)?;
        }
        if self.is_seeded { write!(formatter, " with a seed") } else { Ok(()) }
    }
}
