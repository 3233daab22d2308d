//! A loaded program, and running it.

use std::io::Write;
use std::time::{Duration, Instant};

use ferz_csp::{IntVar, Model, Solution, Solver, Statistics};

use crate::output::Printer;
use crate::translate::{Search, UNBOUNDED, translate};
use crate::{Error, Options, syntax};

/// A FlatZinc program as a model on the engine.
#[derive(Debug)]
pub struct Problem {
    pub(crate) model: Model,
    pub(crate) printer: Printer,
    /// The objective, and 1 to minimise or -1 to maximise it.
    pub(crate) objective: Option<(IntVar, i64)>,
    pub(crate) search: Search,
    /// The variables that were declared without bounds.
    pub(crate) unbounded: Vec<IntVar>,
    pub(crate) variables: usize,
    pub(crate) constraints: usize,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// All solutions were printed, or the last is optimal.
    Complete,
    /// There is no solution.
    Unsatisfiable,
    /// As many solutions were printed as were asked for. There may be more.
    Satisfied,
    /// The time limit or a cancellation stopped the search.
    Stopped,
    /// The best solution takes a variable without bounds near the end of the engine's range, so
    /// the objective may be unbounded.
    OutOfRange,
}

/// What a search has given so far.
#[derive(Default)]
struct Progress {
    found: u64,
    last: Option<Solution>,
}

impl Problem {
    /// Reads text FlatZinc or FlatZinc JSON, in UTF-8 or, with a byte order mark, UTF-16.
    ///
    /// # Errors
    ///
    /// [`Error::Input`], with the place and the cause.
    pub fn parse(source: impl AsRef<[u8]>) -> Result<Self, Error> {
        let text = syntax::decode(source.as_ref()).map_err(|fault| Error::at("", fault))?;
        let end = text.trim_end().len();
        syntax::parse(&text)
            .and_then(|program| translate(&program, end))
            .map_err(|fault| Error::at(&text, fault))
    }

    /// The names in the search annotations that mean nothing to Ferz.
    pub fn ignored_annotations(&self) -> impl Iterator<Item = &str> {
        self.search.ignored.iter().map(String::as_str)
    }

    /// Solves, and writes solutions, the status line and statistics as the specification says.
    /// Each solution is one write. Solutions differ in their output variables.
    ///
    /// # Errors
    ///
    /// If an option is beyond the engine's limits, or `out` fails. A stopped search is no error.
    pub fn run(&self, options: &Options, mut out: impl Write) -> Result<Outcome, Error> {
        let began = Instant::now();
        let mut solver = self.solver(options, began)?;
        let compile_time = began.elapsed();
        let wanted = match (options.solutions, options.all) {
            (Some(0), _) | (None, true) => u64::MAX,
            (limit, _) => limit.unwrap_or(1),
        };
        let mut progress = Progress::default();
        let prints_each = self.objective.is_none() || options.all || options.intermediate;
        let mut outcome = match self.objective {
            Some((objective, sign)) => self.follow(
                solver.minimizing(objective * sign),
                u64::MAX,
                prints_each,
                &mut progress,
                &mut out,
            )?,
            None if wanted == 1 => self.follow(
                solver.solve().transpose().into_iter(),
                1,
                true,
                &mut progress,
                &mut out,
            )?,
            None => self.follow(
                solver.project(self.printer.vars()).solutions(),
                wanted,
                true,
                &mut progress,
                &mut out,
            )?,
        };
        if let Some(best) = progress.last.as_ref().filter(|_| self.objective.is_some()) {
            if !prints_each {
                self.print(best, &mut Vec::new(), &mut out)?;
            }
            if outcome == Outcome::Complete
                && self.unbounded.iter().any(|var| best.value(var).abs() > UNBOUNDED / 2)
            {
                outcome = Outcome::OutOfRange;
            }
        }
        out.write_all(match outcome {
            Outcome::Complete => &b"==========\n"[..],
            Outcome::Unsatisfiable => b"=====UNSATISFIABLE=====\n",
            _ if progress.found == 0 => b"=====UNKNOWN=====\n",
            _ => b"",
        })?;
        if options.statistics {
            out.write_all(
                self.statistics(&progress, compile_time, &solver.statistics()).as_bytes(),
            )?;
        }
        Ok(outcome)
    }

    fn solver(&self, options: &Options, began: Instant) -> Result<Solver, Error> {
        let mut solver = self.model.solver()?;
        let branching = self.search.branching.clone().unwrap_or_default();
        if options.free {
            solver.hint(branching);
        } else {
            solver.branch(branching);
            self.search.restarts.map(|restarts| solver.restarts(restarts));
        }
        solver
            .learning(options.learning)
            .threads(options.threads)
            .seed(options.seed)
            .cancel_with(options.cancel.as_ref());
        solver.time_limit(options.time_limit.map(|limit| limit.saturating_sub(began.elapsed())));
        Ok(solver)
    }

    /// Takes up to `wanted` solutions.
    fn follow<I: Iterator<Item = Result<Solution, ferz_csp::Error>>>(
        &self,
        mut solutions: I,
        wanted: u64,
        prints_each: bool,
        progress: &mut Progress,
        out: &mut impl Write,
    ) -> Result<Outcome, Error> {
        let mut buffer = Vec::new();
        while progress.found < wanted {
            match solutions.next() {
                Some(Ok(solution)) => {
                    if prints_each {
                        self.print(&solution, &mut buffer, out)?;
                    }
                    *progress = Progress { found: progress.found + 1, last: Some(solution) };
                }
                Some(Err(ferz_csp::Error::Stopped(_))) => return Ok(Outcome::Stopped),
                Some(Err(mistake)) => return Err(mistake.into()),
                None if progress.found == 0 => return Ok(Outcome::Unsatisfiable),
                None => return Ok(Outcome::Complete),
            }
        }
        Ok(Outcome::Satisfied)
    }

    fn print(
        &self,
        solution: &Solution,
        buffer: &mut Vec<u8>,
        out: &mut impl Write,
    ) -> std::io::Result<()> {
        buffer.clear();
        self.printer.render(solution, buffer);
        out.write_all(buffer)
    }

    fn statistics(
        &self,
        progress: &Progress,
        compile_time: Duration,
        effort: &Statistics,
    ) -> String {
        let best = self
            .objective
            .zip(progress.last.as_ref())
            .map(|((objective, _), best)| ("objective", best.value(objective).to_string()));
        let counts = [
            ("variables", self.variables as u64),
            ("constraints", self.constraints as u64),
            ("solutions", progress.found),
            ("nodes", effort.nodes),
            ("failures", effort.failures),
            ("restarts", effort.restarts),
            ("nogoods", effort.learned_clauses),
            ("propagations", effort.propagations),
            ("peakDepth", effort.peak_depth),
        ];
        let times = [("initTime", compile_time), ("solveTime", effort.time)]
            .map(|(name, time)| (name, format!("{:.6}", time.as_secs_f64())));
        let lines = best
            .into_iter()
            .chain(counts.map(|(name, count)| (name, count.to_string())))
            .chain(times);
        lines
            .map(|(name, value)| format!("%%%mzn-stat: {name}={value}\n"))
            .chain(["%%%mzn-stat-end\n".to_owned()])
            .collect()
    }
}
