//! `ferz fzn`.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use ferz_csp::{Cancel, Learning};
use ferz_flatzinc::{Error, Options, Outcome, Problem};
use ferz_queens::Shard;

use crate::detached::{self, Outbox};
use crate::output::{Output, note};
use crate::status::{Failure, Status};
use crate::{input, signals};

/// How many unbounded variables a warning names.
const NAMED_VARIABLES: usize = 5;

#[derive(Args)]
#[command(after_help = "The exit status is 0 whatever the search finds, and 2 after an error.")]
pub(crate) struct Command {
    /// Text FlatZinc or FlatZinc JSON; `-` is standard input
    file: PathBuf,

    /// Print every solution, or when optimising, every improvement
    #[arg(short = 'a', long)]
    all_solutions: bool,

    /// Print at most K solutions; 0 means all
    #[arg(short = 'n', long, value_name = "K")]
    num_solutions: Option<u64>,

    /// Print every improvement when optimising
    #[arg(short = 'i', long)]
    intermediate: bool,

    /// Use the solver's own search, with the annotations only as a hint
    #[arg(short = 'f', long)]
    free_search: bool,

    /// Print statistics after the search
    #[arg(short = 's', long)]
    statistics: bool,

    /// Report each stage, solution and bound on standard error
    #[arg(short = 'v', long)]
    verbose: bool,

    /// Search on K threads; 0 means every core
    #[arg(short = 'p', long, value_name = "K", default_value_t = 1)]
    parallel: usize,

    /// Seed the random choices
    #[arg(
        short = 'r',
        long,
        value_name = "SEED",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    random_seed: i128,

    /// Stop after this many milliseconds, and print the best solution so far; 0 means no limit
    #[arg(short = 't', value_name = "MS")]
    time_limit: Option<u64>,

    /// Print only the number of distinct outputs, whatever the objective
    #[arg(long, conflicts_with_all = ["all_solutions", "num_solutions", "intermediate"])]
    count: bool,

    /// Count only share I of K, with I from 1; the shares' counts add up to the whole
    #[arg(long, value_name = "I/K", requires = "count", allow_hyphen_values = true)]
    shard: Option<Shard>,

    /// Whether to learn from conflicts
    #[arg(long, value_parser = ["auto", "on", "off"], default_value = "auto")]
    learning: String,
}

impl Command {
    pub(crate) fn run(self, output: &mut Output) -> Result<Status, Failure> {
        let began = Instant::now();
        let report = |stage: &dyn std::fmt::Display| {
            if self.verbose {
                note(format_args!("% {stage} after {:.3} s", began.elapsed().as_secs_f64()));
            }
        };
        let cancel = Cancel::new();
        let interrupted = cancel.clone();
        signals::on_interrupt(move || interrupted.cancel())?;
        let Some(problem) = self.load(|| {
            cancel.is_cancelled() || self.time_left(began.elapsed()) == Some(Duration::ZERO)
        })?
        else {
            output.write_all(b"=====UNKNOWN=====\n").map_err(|error| Failure::writing(&error))?;
            return Ok(Status::Done);
        };
        report(&"loaded");
        problem.ignored_annotations().for_each(|name| {
            note(format_args!("warning: ignoring the search annotation `{name}`"));
        });

        let mut options = self.options(began.elapsed());
        options.cancel = Some(cancel);
        let outcome = problem.run(&options, &mut *output).map_err(|error| self.failure(error))?;
        report(&format_args!("ended ({outcome:?})"));
        if outcome == Outcome::OutOfRange {
            let names: Vec<&str> = problem.unbounded_variables().take(NAMED_VARIABLES).collect();
            note(format_args!(
                "warning: the search covered only values within ±2^60, so it proves nothing; declare bounds for `{}`",
                names.join("`, `")
            ));
        }
        // The process is about to end, and freeing a large model takes a while.
        std::mem::forget(problem);
        Ok(Status::Done)
    }

    /// Reads the problem, unless `is_overdue` first. Input may stall, and a large file takes seconds.
    fn load(&self, is_overdue: impl Fn() -> bool) -> Result<Option<Problem>, Failure> {
        let file = self.file.clone();
        let read = move |outbox: Outbox<_>| _ = outbox.send(input::read(&file).map(Problem::parse));
        let Some(Ok(parsed)) = detached::start(read, is_overdue)?.next() else { return Ok(None) };
        parsed?.map(Some).map_err(|error| self.failure(error))
    }

    fn options(&self, spent: Duration) -> Options {
        let mut options = Options::default();
        options.all = self.all_solutions;
        options.solutions = self.num_solutions;
        options.intermediate = self.intermediate;
        options.free = self.free_search;
        options.statistics = self.statistics;
        options.learning = match self.learning.as_str() {
            "on" => Learning::On,
            "off" => Learning::Off,
            _ => Learning::Auto,
        };
        options.on_progress = self.verbose.then_some(|progress| note(format_args!("% {progress}")));
        options.count = self.count;
        options.shard = self.shard.map(|shard| (shard.index(), shard.count()));
        options.threads = self.parallel;
        options.seed = self.random_seed as u64;
        options.time_limit = self.time_left(spent);
        options
    }

    fn time_left(&self, spent: Duration) -> Option<Duration> {
        let limit = self.time_limit.filter(|&limit| limit > 0)?;
        Some(Duration::from_millis(limit).saturating_sub(spent))
    }

    fn failure(&self, error: Error) -> Failure {
        match error {
            Error::Output(error) => Failure::writing(&error),
            Error::Input(error) => Failure::Error(format!("{}:{error}", input::name(&self.file))),
            error => Failure::Error(error.to_string()),
        }
    }
}
