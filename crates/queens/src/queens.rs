//! The one interface to all methods.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use ferz_csp::Counting;

use crate::backtrack::{self, Bitmask, Flags, Scan};
use crate::csp::Glance;
use crate::request::Request;
use crate::run::Run;
use crate::{
    Board, Error, InstructionSet, Job, Method, Monitor, Position, Rule, Shard, Solutions, Tally,
    csp, formula, local, long, memory, simd, tasks, unique,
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
/// Every job fails at once with [`Error::Unsupported`] or [`Error::TooLarge`] if its method cannot do
/// it, and with [`Error::Stopped`] if it is cancelled or runs out of time. No partial count is ever
/// returned.
#[derive(Clone, Debug)]
#[must_use]
pub struct Queens {
    size: usize,
    rule: Rule,
    given: Option<Arc<Position>>,
    seed: Option<u64>,
    method: Option<Method>,
    counting: Counting,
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
            rule: Rule::Classic,
            given: None,
            seed: None,
            method: None,
            counting: Counting::Auto,
            threads: None,
            instruction_set: None,
            time_limit: None,
            monitor: None,
            checkpoint: None,
            verifies: false,
        }
    }

    /// The solutions that have the queens of `position`, and none on its blocked squares. If those
    /// queens attack each other there is none, and [`Position::obstacle`] names two of them.
    pub fn completing(position: Position) -> Self {
        let size = position.size();
        Self { given: Some(Arc::new(position)), ..Self::new(size) }
    }

    /// Sets how queens attack.
    pub fn rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// Has [`solve`](Self::solve) find a random solution, which is the same for the same seed.
    ///
    /// ```
    /// use ferz_queens::Queens;
    ///
    /// let random = |seed| Queens::new(1000).seed(seed).solve();
    /// assert_eq!(random(1)?, random(1)?);
    /// assert_ne!(random(1)?, random(2)?);
    /// # Ok::<(), ferz_queens::Error>(())
    /// ```
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Chooses the method. The default is the fastest for the job and the size.
    pub fn method(self, method: Method) -> Self {
        Self { method: Some(method), ..self }
    }

    /// Sets how [`Method::Csp`] counts.
    pub(crate) fn counting(self, counting: Counting) -> Self {
        Self { counting, ..self }
    }

    /// Caps the threads of [`Method::Join`] and [`Method::Simd`], and of [`Method::Csp`] when it
    /// counts or completes; the others use one. The default, 0, is one for each core. Nothing depends on
    /// it but which completion of a hard position is found.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: NonZeroUsize::new(threads), ..self }
    }

    /// Caps the instruction set: the widest that the processor has, up to `cap`, is used. The
    /// default cap is the environment variable `FERZ_SIMD`, if that is set.
    pub fn instruction_set(self, cap: InstructionSet) -> Self {
        Self { instruction_set: Some(cap), ..self }
    }

    /// Stops each job this long after its start. `None` lifts the limit.
    pub fn time_limit(self, limit: impl Into<Option<Duration>>) -> Self {
        Self { time_limit: limit.into(), ..self }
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

    /// One solution, or `None` if there is none. Which one depends on the method; the first of
    /// [`solutions`](Self::solutions) does not.
    pub fn solve(&self) -> Result<Option<Board>, Error> {
        match self.start(Job::Solve)? {
            (_, run) if run.is_hopeless() => Ok(None),
            (Method::Formula, run) => {
                memory::check_board(formula::BYTES_PER_ROW * run.size as u64)?;
                Ok(formula::solve(&run))
            }
            (Method::Local, run) => {
                memory::check_board(local::BYTES_PER_ROW * run.size as u64)?;
                Ok(local::solve(&run)?)
            }
            (Method::Csp, run) => Ok(csp::solve(&run)?),
            (_, ref run @ Run { given: Some(ref given), .. }) => match self.glance(run)? {
                Glance::Solved(board) => Ok(Some(board)),
                Glance::Refuted => Ok(None),
                Glance::Open => simd::Completions::new(given).solve(run),
            },
            // Threads would only search beyond the first solution.
            (method, run) => list(method, Run { threads: 1, ..run })?.next().transpose(),
        }
    }

    /// Every solution, in lexicographic order. They are found as they are asked for, in memory
    /// that does not grow with their number.
    pub fn solutions(&self) -> Result<Solutions, Error> {
        let (method, run) = self.start(Job::List)?;
        list(method, run)
    }

    /// Of the [`solutions`](Self::solutions) that are rotations and reflections of each other, the
    /// first.
    pub fn unique_solutions(&self) -> Result<Solutions, Error> {
        self.require_symmetry()?;
        let mut all = self.solutions()?;
        // The mirror image of any later board comes before it.
        let may_be_first =
            |board: &Board| board.columns().next().is_none_or(|top| 2 * top < board.size());
        Ok(Solutions::new(move || {
            let mut early =
                all.by_ref().take_while(|board| board.as_ref().map_or(true, may_be_first));
            early
                .find(|board| board.as_ref().map_or(true, Board::is_first_of_its_class))
                .transpose()
        }))
    }

    /// The number of solutions.
    pub fn count(&self) -> Result<u128, Error> {
        self.count_all().map(|(count, _)| count)
    }

    /// The number of solutions when rotations and reflections of a board count as one.
    pub fn count_unique(&self) -> Result<u128, Error> {
        self.require_symmetry()?;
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
        self.require_classic("rechecking")?;
        let portable =
            Self { size: tally.size(), ..self.clone() }.instruction_set(InstructionSet::Portable);
        long::recheck(tally, sample, &portable.start_with(tally.method(), Job::Count)?)
    }

    fn count_all(&self) -> Result<(u128, Run), Error> {
        if self.checkpoint.is_some() {
            return self.count_tasks(Shard::WHOLE).map(|(tally, run)| (tally.subtotal(), run));
        }
        let (method, run) = self.start(Job::Count)?;
        let others = [Method::Simd, Method::Join, Method::Bitmask, Method::Csp];
        let is_second =
            |&other: &Method| other != method && self.request(Job::Count).accepts(other);
        let second = self
            .verifies
            .then(|| others.into_iter().find(is_second).ok_or(Error::NoSecondMethod))
            .transpose()?;
        let total = match self.glance(&run)? {
            Glance::Refuted => 0,
            _ => count(method, &run)?,
        };
        if let Some(other) = second {
            run.monitor.restart_progress();
            let recount = count(other, &run)?;
            if recount != total {
                return Err(Error::Mismatch([(method, total), (other, recount)]));
            }
            run.monitor.set_method(method);
        }
        Ok((total, run))
    }

    fn count_tasks(&self, shard: Shard) -> Result<(Tally, Run), Error> {
        self.require_classic("a count with a checkpoint or in shards")?;
        if self.verifies {
            return Err(Error::Unverifiable);
        }
        let run =
            self.start_with(self.method.unwrap_or(long::usual_method(self.size)), Job::Count)?;
        Ok((long::count(shard, self.checkpoint.as_deref(), self.method, &run)?, run))
    }

    /// The kernel is far faster than the engine on a position, but blind to what the columns lack.
    /// So unless a method was chosen, the engine has a short look first.
    fn glance(&self, run: &Run) -> Result<Glance, Error> {
        let is_wanted = self.given.is_some() && self.method.is_none() && !run.is_hopeless();
        let glance = if is_wanted { csp::glance(run)? } else { Glance::Open };
        if is_wanted && !matches!(glance, Glance::Open) {
            run.monitor.set_method(Method::Csp);
        }
        Ok(glance)
    }

    fn require_classic(&self, feature: &'static str) -> Result<(), Error> {
        let is_classic = self.rule == Rule::Classic && self.given.is_none();
        if is_classic { Ok(()) } else { Err(Error::OnlyClassic(feature)) }
    }

    fn require_symmetry(&self) -> Result<(), Error> {
        if self.given.is_some() { Err(Error::NoSymmetry) } else { Ok(()) }
    }

    fn request(&self, job: Job) -> Request {
        let (completes, is_seeded) =
            (self.given.is_some(), self.seed.is_some() && job == Job::Solve);
        Request { job, size: self.size, rule: self.rule, completes, is_seeded }
    }

    fn start(&self, job: Job) -> Result<(Method, Run), Error> {
        let method = self.method.unwrap_or_else(|| self.request(job).fastest());
        Ok((method, self.start_with(method, job)?))
    }

    fn start_with(&self, method: Method, job: Job) -> Result<Run, Error> {
        self.request(job).admit(method)?;
        let cap = match self.instruction_set {
            None => InstructionSet::from_env()?,
            cap => cap,
        };
        let threads = self.threads.or_else(|| thread::available_parallelism().ok());
        let run = Run {
            size: self.size,
            rule: self.rule,
            given: self.given.clone(),
            seed: self.seed,
            counting: self.counting,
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
        _ if run.is_hopeless() => Solutions::new(|| Ok(None)),
        Method::Scan => backtrack::list::<Scan>(run),
        Method::Flags => backtrack::list::<Flags>(run),
        Method::Bitmask => backtrack::list::<Bitmask>(run),
        Method::Csp => csp::list(run),
        Method::Simd => backtrack::list_on_threads(run)?,
        _ => unreachable!("`{method}` is not admitted to list"),
    })
}

fn count(method: Method, run: &Run) -> Result<u128, Error> {
    run.monitor.set_method(method);
    let count = match (method, &run.given) {
        _ if run.is_hopeless() => 0,
        (Method::Scan, _) => backtrack::count::<Scan>(run)?,
        (Method::Flags, _) => backtrack::count::<Flags>(run)?,
        (Method::Bitmask, _) => backtrack::count::<Bitmask>(run)?,
        (Method::Csp, _) => csp::count(run)?,
        (_, Some(given)) => tasks::sum(&simd::Completions::new(given), run)?,
        (_, None) => tasks::sum(&*tasks::of(method, run.size).ok_or(Error::NoTasks(method))?, run)?,
    };
    run.monitor.raise_progress(1.0);
    Ok(count)
}
