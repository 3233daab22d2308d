//! The arguments of `ferz queens`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use ferz_queens::{Job, Method, Monitor, Queens, Shard};

use super::render::Format;
use crate::arguments::SearchFlags;
use crate::status::{Failure, Status};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Print one solution
    #[command(after_help = help(Job::Solve))]
    Solve {
        #[command(flatten)]
        problem: Problem,

        /// How to print the board [default: board up to N = 64, then list]
        #[arg(long)]
        format: Option<Format>,
    },

    /// Print every solution, in lexicographic order
    #[command(after_help = help(Job::List))]
    All {
        #[command(flatten)]
        problem: Problem,

        /// Print only the first K solutions
        #[arg(long, value_name = "K", value_parser = parse_limit, allow_negative_numbers = true)]
        limit: Option<NonZeroU64>,

        /// How to print the boards
        #[arg(long, default_value = "board")]
        format: Format,
    },

    /// Print the number of solutions
    #[command(after_help = help(Job::Count))]
    Count {
        #[command(flatten)]
        problem: Problem,

        #[command(flatten)]
        counting: Counting,
    },

    /// Print the total of a count's checkpoint files, or name the shards that are missing
    #[command(after_help = Status::HELP)]
    Merge {
        /// Checkpoints of one count, in any order; a task that several have counts once
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,

        /// Count K random tasks again on the portable build, and compare them with the record
        #[arg(long, value_name = "K", value_parser = parse_limit, allow_negative_numbers = true)]
        recheck: Option<NonZeroU64>,

        #[command(flatten)]
        flags: SearchFlags,
    },
}

#[derive(Args)]
pub(crate) struct Counting {
    /// Count the rotations and reflections of a board as one
    #[arg(long, conflicts_with_all = ["checkpoint", "shard"])]
    pub(super) unique: bool,

    /// Count again by an independent method, and compare
    #[arg(long, conflicts_with_all = ["checkpoint", "shard"])]
    pub(super) verify: bool,

    /// Record finished tasks in FILE, and resume from those that it has
    #[arg(long, value_name = "FILE", value_parser = parse_checkpoint)]
    pub(super) checkpoint: Option<PathBuf>,

    /// Count only share I of K, with I from 1; `merge` adds up the shares' checkpoints
    #[arg(long, value_name = "I/K", allow_hyphen_values = true)]
    pub(super) shard: Option<Shard>,
}

#[derive(Args)]
pub(crate) struct Problem {
    /// The number of queens, rows and columns
    // Read late, because the limit that an error states depends on the other arguments.
    #[arg(value_name = "N", allow_negative_numbers = true)]
    size: String,

    /// The method [default: the fastest for the job and N]
    #[arg(long, value_parser = method_parser())]
    solver: Option<Method>,

    #[command(flatten)]
    pub(super) flags: SearchFlags,
}

impl Problem {
    pub(super) fn queens(&self, job: Job, monitor: &Monitor) -> Result<Queens, Failure> {
        let Ok(size) = self.size.parse() else {
            let method = self
                .solver
                .filter(|method| method.does(job))
                .unwrap_or_else(|| Queens::new(usize::MAX).method_for(job));
            return Err(Failure::Error(format!(
                "invalid size `{}`: for {job}, `{method}` accepts a whole number from 0 to {}",
                self.size,
                method.max_size(job),
            )));
        };
        Ok(self.sized(size).monitor(monitor))
    }

    fn sized(&self, size: usize) -> Queens {
        self.solver.into_iter().fold(within(&self.flags, size), Queens::method)
    }
}

/// A problem with the threads and the time that `flags` allow.
pub(super) fn within(flags: &SearchFlags, size: usize) -> Queens {
    let queens = flags.threads.into_iter().fold(Queens::new(size), Queens::threads);
    flags.time_limit.into_iter().fold(queens, Queens::time_limit)
}

fn parse_checkpoint(text: &str) -> Result<PathBuf, &'static str> {
    match text {
        "" | "-" => Err("a checkpoint is read and written, so it must be a file"),
        path => Ok(path.into()),
    }
}

fn method_parser() -> impl TypedValueParser<Value = Method> {
    let names = Method::ALL.iter().map(|method| method.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Method>())
}

fn parse_limit(text: &str) -> Result<NonZeroU64, String> {
    text.parse().map_err(|_| format!("expected a whole number from 1 to {}", u64::MAX))
}

fn help(job: Job) -> String {
    let limit = |method: &Method| format!("{method} {}", method.max_size(job));
    let limits: Vec<_> = Method::ALL.iter().filter(|method| method.does(job)).map(limit).collect();
    let largest = Method::ALL.iter().map(|method| method.max_size(job)).max().unwrap_or(0);
    let drawing = match job {
        Job::Count => String::new(),
        _ => format!("\n  The board and json formats draw N by N squares, up to N = {largest}"),
    };
    format!(
        "Largest N:\n  {}{drawing}\n\n\
         Environment:\n  FERZ_SIMD=avx512|avx2|portable  caps the instruction set\n\n{}",
        limits.join(", "),
        Status::HELP,
    )
}
