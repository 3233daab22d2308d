//! One run of a problem, and what it prints.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use ferz_csp::{Cancel, IntVar, Milestone, Solution, Solver, Statistics};

use crate::translate::{Translation, translate};
use crate::unbounded::{Claim, Verdict};
use crate::{Error, Options, Outcome, Problem};

/// How often the limits are looked at while a model is compiled.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// After so many improvements, an annotation is left if at its pace it would need `CRAWL` times as
/// many again to reach the bound. The specification lets a solver ignore it.
const PATIENCE: u64 = 256;
const CRAWL: u64 = 16;

pub(crate) struct Run<'a, W> {
    problem: &'a Problem,
    options: &'a Options,
    out: W,
    began: Instant,
    compile_time: Duration,
    effort: Statistics,
    found: u64,
    last: Option<Solution>,
    /// A value of the objective that no solution beats.
    bound: Option<i64>,
    /// The greatest magnitude among the printed values, if a claim may depend on it.
    magnitude: i64,
    buffer: Vec<u8>,
}

impl<'a, W: Write> Run<'a, W> {
    pub(crate) fn new(problem: &'a Problem, options: &'a Options, out: W) -> Self {
        Self {
            problem,
            options,
            out,
            began: Instant::now(),
            compile_time: Duration::ZERO,
            effort: Statistics::default(),
            found: 0,
            last: None,
            bound: None,
            magnitude: 0,
            buffer: Vec::new(),
        }
    }

    pub(crate) fn finish(mut self) -> Result<Outcome, Error> {
        let solver = self.solver(&self.problem.translation)?;
        self.compile_time = self.began.elapsed();
        if self.options.count {
            return self.count(solver);
        }
        let outcome = match solver {
            Some(solver) => self.search(solver)?,
            None => Outcome::Stopped,
        };
        if !self.prints_each() && outcome != Outcome::Unbounded {
            self.print_last()?;
        }
        let outcome = self.confirm(outcome)?;
        self.out.write_all(match outcome {
            Outcome::Complete => &b"==========\n"[..],
            Outcome::Unsatisfiable => b"=====UNSATISFIABLE=====\n",
            Outcome::Unbounded => b"=====UNBOUNDED=====\n",
            _ if self.found == 0 => b"=====UNKNOWN=====\n",
            _ => b"",
        })?;
        if outcome == Outcome::Complete {
            self.bound = self.best();
        }
        if self.options.statistics {
            self.print_statistics()?;
        }
        Ok(outcome)
    }

    /// Prints the number of distinct outputs, or `UNKNOWN` where that would be only a part of it.
    fn count(&mut self, solver: Option<Solver>) -> Result<Outcome, Error> {
        let mut outcome = Outcome::Stopped;
        let mut line = "=====UNKNOWN=====".to_owned();
        // Only listing tells how far the values reach, so a count cannot vouch for an unbounded variable.
        if self.problem.unbounded.is_some() {
            outcome = Outcome::OutOfRange;
        } else if let Some(mut solver) = solver {
            let (index, shards) = self.options.shard.unwrap_or((0, 1));
            match solver
                .project(self.problem.translation.printer.vars())
                .shard(index, shards)
                .big_count()
            {
                Ok(count) => {
                    outcome = if count.is_zero() && shards == 1 {
                        Outcome::Unsatisfiable
                    } else {
                        Outcome::Complete
                    };
                    line = count.to_string();
                }
                Err(ferz_csp::Error::Stopped(_)) => {}
                Err(mistake) => return Err(mistake.into()),
            }
            self.effort = solver.statistics();
            self.found = self.effort.solutions;
        }
        writeln!(self.out, "{line}")?;
        if self.options.statistics {
            self.print_statistics()?;
        }
        Ok(outcome)
    }

    fn time_left(&self) -> Option<Duration> {
        self.options.time_limit.map(|limit| limit.saturating_sub(self.began.elapsed()))
    }

    /// A solver with the options, unless a limit is reached first.
    fn solver(&self, translation: &Arc<Translation>) -> Result<Option<Solver>, Error> {
        let Some(mut solver) = self.compile(translation).transpose()? else { return Ok(None) };
        let (options, search) = (self.options, &translation.search);
        let branching = search.branching.clone().unwrap_or_default();
        if options.free {
            solver.hint(branching);
        } else {
            solver.branch(branching);
            search.restarts.map(|restarts| solver.restarts(restarts));
        }
        solver
            .warm_start(&search.warm_start)
            .learning(options.learning)
            .threads(options.threads)
            .seed(options.seed);
        solver.cancel_with(options.cancel.as_ref()).time_limit(self.time_left());
        Ok(Some(solver))
    }

    /// One constraint can take seconds to compile, so that is done on a thread which a limit
    /// leaves behind.
    fn compile(&self, translation: &Arc<Translation>) -> Option<Result<Solver, ferz_csp::Error>> {
        let ((sender, receiver), shared) = (mpsc::channel(), Arc::clone(translation));
        let job = move || drop(sender.send(shared.model.solver()));
        let Ok(compiler) = thread::Builder::new().spawn(job) else {
            return Some(translation.model.solver());
        };
        loop {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok(solver) => return Some(solver),
                Err(RecvTimeoutError::Timeout) if self.must_stop() => return None,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => panic::resume_unwind(compiler.join().err()?),
            }
        }
    }

    fn must_stop(&self) -> bool {
        self.time_left() == Some(Duration::ZERO)
            || self.options.cancel.as_ref().is_some_and(Cancel::is_cancelled)
    }

    fn prints_each(&self) -> bool {
        self.problem.translation.objective.is_none()
            || self.options.all
            || self.options.intermediate
    }

    fn search(&mut self, mut solver: Solver) -> Result<Outcome, Error> {
        let Translation { objective, printer, .. } = &*self.problem.translation;
        let wanted = match (self.options.solutions, self.options.all) {
            (Some(0), _) | (None, true) => u64::MAX,
            (limit, _) => limit.unwrap_or(1),
        };
        if let Some(listener) = self.options.on_progress {
            // A bound that may rest on the engine's range of values is no bound.
            let has_bounds = self.problem.unbounded.is_none();
            solver.on_progress(move |progress| {
                let mut shown = *progress;
                shown.bound = shown.bound.filter(|_| has_bounds);
                if has_bounds
                    || !matches!(shown.milestone, Milestone::Bound(_) | Milestone::Finished)
                {
                    listener(&shown);
                }
            });
        }
        let outcome = match *objective {
            Some((objective, sign)) => self.optimise(&mut solver, objective, sign),
            None if wanted == 1 => self.follow(solver.solve().transpose().into_iter(), 1),
            None => self.follow(solver.project(printer.vars()).solutions(), wanted),
        };
        self.effort = solver.statistics();
        // Freeing a large solver takes a while, which must not delay the answer.
        if self.began.elapsed() > POLL_INTERVAL {
            drop(thread::Builder::new().spawn(move || drop(solver)));
        }
        outcome
    }

    /// Follows the annotation, unless that crawls. Free search then goes on from its best solution.
    fn optimise(
        &mut self,
        solver: &mut Solver,
        objective: IntVar,
        sign: i64,
    ) -> Result<Outcome, Error> {
        let branching =
            self.problem.translation.search.branching.as_ref().filter(|_| !self.options.free);
        let mut improvements =
            if sign == 1 { solver.minimizing(objective) } else { solver.maximizing(objective) };
        loop {
            let before = self.best();
            match self.follow(&mut improvements, self.found + PATIENCE)? {
                Outcome::Satisfied => {}
                outcome => return Ok(outcome),
            }
            let quality = self.last.as_ref().and_then(Solution::quality);
            if let (Some(branching), Some(before), Some(quality)) = (branching, before, quality)
                && quality.gap() / CRAWL > before.abs_diff(quality.objective)
            {
                drop(improvements);
                let better = if sign == 1 {
                    objective.at_most(quality.objective - 1)
                } else {
                    objective.at_least(quality.objective + 1)
                };
                solver.hint(branching.clone()).assume([better]).time_limit(self.time_left());
                let rest = if sign == 1 {
                    solver.minimizing(objective)
                } else {
                    solver.maximizing(objective)
                };
                return self.follow(rest, u64::MAX);
            }
        }
    }

    /// Takes up to `wanted` solutions.
    fn follow(
        &mut self,
        mut solutions: impl Iterator<Item = Result<Solution, ferz_csp::Error>>,
        wanted: u64,
    ) -> Result<Outcome, Error> {
        let Translation { objective, printer, .. } = &*self.problem.translation;
        while self.found < wanted {
            let solution = match solutions.next() {
                Some(Ok(solution)) => solution,
                Some(Err(ferz_csp::Error::Stopped(stopped))) => {
                    self.bound = stopped.bound.filter(|_| self.problem.unbounded.is_none());
                    return Ok(Outcome::Stopped);
                }
                Some(Err(mistake)) => return Err(mistake.into()),
                None if self.found == 0 => return Ok(Outcome::Unsatisfiable),
                None => return Ok(Outcome::Complete),
            };
            if let Some(unbounded) = &self.problem.unbounded {
                let cost = objective.map(|(objective, sign)| solution.value(objective) * sign);
                if cost.is_some_and(|cost| unbounded.has_no_optimum(cost)) {
                    return Ok(Outcome::Unbounded);
                }
                let magnitudes = printer.vars().map(|var| solution.value(var).abs());
                self.magnitude = magnitudes.fold(self.magnitude, i64::max);
            }
            (self.found, self.last) = (self.found + 1, Some(solution));
            if self.prints_each() {
                self.print_last()?;
            }
        }
        Ok(Outcome::Satisfied)
    }

    fn best(&self) -> Option<i64> {
        Some(self.last.as_ref()?.value(self.problem.translation.objective?.0))
    }

    /// Withdraws a claim that may rest on the engine's range of values.
    fn confirm(&self, outcome: Outcome) -> Result<Outcome, Error> {
        let claim = match outcome {
            Outcome::Complete => {
                self.best().map_or(Claim::Complete(self.magnitude), Claim::Optimal)
            }
            Outcome::Unsatisfiable => Claim::Unsatisfiable,
            _ => return Ok(outcome),
        };
        let Some(unbounded) = &self.problem.unbounded else { return Ok(outcome) };
        let rest = match unbounded.judge(claim) {
            Verdict::Holds => return Ok(outcome),
            Verdict::HoldsIfRefuted(program, bounds) => translate(&program, &bounds, 0).ok(),
            Verdict::Unknown => None,
        };
        let Some(rest) = rest else { return Ok(Outcome::OutOfRange) };
        match self.solver(&Arc::new(rest))?.map(|mut solver| solver.solve()) {
            Some(Ok(None)) => Ok(outcome),
            Some(Ok(Some(_))) => Ok(Outcome::OutOfRange),
            Some(Err(ferz_csp::Error::Stopped(_))) | None => Ok(Outcome::Stopped),
            Some(Err(mistake)) => Err(mistake.into()),
        }
    }

    fn print_last(&mut self) -> io::Result<()> {
        let Some(solution) = &self.last else { return Ok(()) };
        self.buffer.clear();
        self.problem.translation.printer.render(solution, &mut self.buffer);
        self.out.write_all(&self.buffer)
    }

    fn print_statistics(&mut self) -> io::Result<()> {
        let (translation, effort) = (&self.problem.translation, &self.effort);
        let quality = [("objective", self.best()), ("objectiveBound", self.bound)];
        let quality =
            quality.into_iter().filter_map(|(name, value)| Some((name, value?.to_string())));
        let counts = [
            ("variables", translation.variables as u64),
            ("constraints", translation.constraints as u64),
            ("solutions", self.found),
            ("nodes", effort.nodes),
            ("failures", effort.failures),
            ("restarts", effort.restarts),
            ("nogoods", effort.learned_clauses),
            ("propagations", effort.propagations),
            ("peakDepth", effort.peak_depth),
        ];
        let times = [("initTime", self.compile_time), ("solveTime", effort.time)]
            .map(|(name, time)| (name, format!("{:.6}", time.as_secs_f64())));
        let counts = counts.map(|(name, count)| (name, count.to_string()));
        let lines = quality.chain(counts).chain(times);
        let text: String =
            lines.map(|(name, value)| format!("%%%mzn-stat: {name}={value}\n")).collect();
        self.out.write_all((text + "%%%mzn-stat-end\n").as_bytes())
    }
}
