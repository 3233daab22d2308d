//! The one interface to all methods.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use crate::backtrack::{self, Bitmask, Flags, Scan};
use crate::run::Run;
use crate::{
    Board, Error, InstructionSet, Job, Method, Monitor, Shard, Solutions, Tally, csp, long, tasks,
    unique,
};

/// An n-queens problem and the way to search it.
///
/// ```
/// use std::time::Duration;
/// use ferz_queens::{Method, Queens};
///
/// let queens = Queens::new(10).method(Method::Bitmask).time_limit(Duration::from_secs(60));
/// assert_eq!(queens.count()?, 724);
/// # Ok::<(), ferz_queens::Error>(())
/// ```
///
/// # Errors
///
/// Every job fails at once with [`Error::TooLarge`] beyond [`Method::max_size`], and with
/// [`Error::Stopped`] if it is cancelled or runs out of time. No partial count is ever returned.
#[derive(Clone, Debug)]
#[must_use]
pub struct Queens {
    size: usize,
    method: Option<Method>,
    threads: Option<NonZeroUsize>,
    instruction_set: Option<InstructionSet>,
    time_limit: Option<Duration>,
    monitor: Option<Monitor>,
    checkpoint: Option<PathBuf>,
    verifies: bool,
}

impl Queens {
    /// `size` queens on a board of `size` by `size` squares. Size 0 has one solution, the empty
    /// board.
    pub fn new(size: usize) -> Self {
        Self {
            size,
            method: None,
            threads: None,
            instruction_set: None,
            time_limit: None,
            monitor: None,
            checkpoint: None,
            verifies: false,
        }
    }

    /// Chooses the method. The default is the fastest for the job and the size.
    pub fn method(self, method: Method) -> Self {
        Self { method: Some(method), ..self }
    }

    /// Caps the threads of [`Method::Join`] and [`Method::Simd`], and of [`Method::Csp`] when it
    /// counts; the others use one. The default is one for each core. No answer depends on it.
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Caps the instruction set: the widest that the processor has, up to `cap`, is used. The
    /// default cap is the environment variable `FERZ_SIMD`, if that is set.
    pub fn instruction_set(self, cap: InstructionSet) -> Self {
        Self { instruction_set: Some(cap), ..self }
    }

    /// Stops each job this long after its start.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Lets `monitor` watch and cancel the jobs.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: Some(monitor.clone()), ..self }
    }

    /// Has a count record its finished tasks in this file, and resume from those that it finds there.
    /// A new file's method is [`Method::Join`] unless another is chosen, and an old file keeps its own.
    ///
    /// ```no_run
    /// let count = ferz_queens::Queens::new(24).checkpoint("queens-24.txt").count()?;
    /// # Ok::<(), ferz_queens::Error>(())
    /// ```
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// Has a count made again by an independent method, and fail with [`Error::Mismatch`] unless
    /// both agree. That method is [`Method::Simd`], which is in turn checked by [`Method::Join`].
    pub fn verify(self) -> Self {
        Self { verifies: true, ..self }
    }

    /// The method that would do `job`, without a checkpoint or a shard.
    pub fn method_for(&self, job: Job) -> Method {
        self.method.unwrap_or_else(|| Method::fastest(job, self.size))
    }

    /// One solution, or `None` if there is none. Which one depends on the method; the first of
    /// [`solutions`](Self::solutions) does not.
    pub fn solve(&self) -> Result<Option<Board>, Error> {
        let (method, run) = self.start(Job::Solve)?;
        if method == Method::Csp {
            return Ok(csp::solve(&run)?);
        }
        // Threads would only search beyond the first solution.
        list(method, Run { threads: 1, ..run })?.next().transpose()
    }

    /// Every solution, in lexicographic order. They are found as they are asked for, in memory
    /// that does not grow with their number.
    pub fn solutions(&self) -> Result<Solutions, Error> {
        let (method, run) = self.start(Job::List)?;
        list(method, run)
    }

    /// The number of solutions.
    pub fn count(&self) -> Result<u128, Error> {
        self.count_all().map(|(count, _)| count)
    }

    /// The number of solutions when rotations and reflections of a board count as one.
    pub fn count_unique(&self) -> Result<u128, Error> {
        let (all, run) = self.count_all()?;
        Ok(unique::count(all, &run)?)
    }

    /// Counts one share of the tasks, with [`Method::Join`] unless another method is chosen.
    /// [`Tally::merge`] adds the shares up.
    pub fn count_shard(&self, shard: Shard) -> Result<Tally, Error> {
        self.count_tasks(shard).map(|(tally, _)| tally)
    }

    /// Counts up to `sample` of the finished tasks of `tally` again, chosen at random, and returns
    /// how many that was. It uses the tally's size and method, and the portable build. A task that
    /// differs is a [`CheckpointError::Contradiction`](crate::CheckpointError::Contradiction).
    pub fn recheck(&self, tally: &Tally, sample: usize) -> Result<usize, Error> {
        let portable =
            Self { size: tally.size(), ..self.clone() }.instruction_set(InstructionSet::Portable);
        long::recheck(tally, sample, &portable.start_with(tally.method(), Job::Count)?)
    }

    fn count_all(&self) -> Result<(u128, Run), Error> {
        if self.checkpoint.is_some() {
            return self.count_tasks(Shard::WHOLE).map(|(tally, run)| (tally.subtotal(), run));
        }
        let (method, run) = self.start(Job::Count)?;
        let total = count(method, &run)?;
        if self.verifies {
            let mut others = [Method::Simd, Method::Join, Method::Bitmask].into_iter();
            let other =
                others.find(|&other| other != method && self.size <= other.max_size(Job::Count));
            let other = other.expect("`bitmask` accepts what `simd` does");
            run.monitor.restart_progress();
            let recount = count(other, &run)?;
            if recount != total {
                return Err(Error::Mismatch([(method, total), (other, recount)]));
            }
        }
        Ok((total, run))
    }

    fn count_tasks(&self, shard: Shard) -> Result<(Tally, Run), Error> {
        if self.verifies {
            return Err(Error::Unverifiable);
        }
        let run =
            self.start_with(self.method.unwrap_or(long::usual_method(self.size)), Job::Count)?;
        Ok((long::count(shard, self.checkpoint.as_deref(), self.method, &run)?, run))
    }

    fn start(&self, job: Job) -> Result<(Method, Run), Error> {
        let method = self.method_for(job);
        Ok((method, self.start_with(method, job)?))
    }

    fn start_with(&self, method: Method, job: Job) -> Result<Run, Error> {
        if !method.does(job) {
            return Err(Error::Unsupported { method, job });
        }
        let limit = method.max_size(job);
        if self.size > limit {
            return Err(Error::TooLarge { method, job, limit });
        }
        let cap = match self.instruction_set {
            None => InstructionSet::from_env()?,
            cap => cap,
        };
        let threads = self.threads.or_else(|| thread::available_parallelism().ok());
        let run = Run {
            size: self.size,
            threads: threads.map_or(1, NonZeroUsize::get),
            level: InstructionSet::widest_level(cap),
            // A limit too distant for the clock is no limit.
            deadline: self.time_limit.and_then(|limit| Instant::now().checked_add(limit)),
            monitor: self.monitor.clone().unwrap_or_default(),
            is_abandoned: Arc::default(),
        };
        run.monitor.reset();
        run.monitor.set_method(method);
        run.check()?;
        Ok(run)
    }
}

fn list(method: Method, run: Run) -> Result<Solutions, Error> {
    Ok(match method {
        Method::Scan => backtrack::list::<Scan>(run),
        Method::Flags => backtrack::list::<Flags>(run),
        Method::Bitmask => backtrack::list::<Bitmask>(run),
        Method::Csp => csp::list(run),
        Method::Simd => backtrack::list_on_threads(run)?,
        Method::Join => return Err(Error::Unsupported { method, job: Job::List }),
    })
}

fn count(method: Method, run: &Run) -> Result<u128, Error> {
    let count = match method {
        Method::Scan => backtrack::count::<Scan>(run)?,
        Method::Flags => backtrack::count::<Flags>(run)?,
        Method::Bitmask => backtrack::count::<Bitmask>(run)?,
        Method::Csp => csp::count(run)?,
        Method::Simd | Method::Join => {
            tasks::sum(&*tasks::of(method, run.size).ok_or(Error::NoTasks(method))?, run)?
        }
    };
    run.monitor.raise_progress(1.0);
    Ok(count)
}
