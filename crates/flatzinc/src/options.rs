//! MiniZinc's standard flags.

use std::time::Duration;

use ferz_csp::{Cancel, Learning, Progress};

/// How to run a [`Problem`](crate::Problem). Most fields are MiniZinc's standard flags.
///
/// ```
/// use ferz_flatzinc::{Options, Problem};
///
/// let mut options = Options::default();
/// options.solutions = Some(0);
/// let mut output = Vec::new();
/// Problem::parse("var 1..2: x :: output_var; solve satisfy;")?.run(&options, &mut output)?;
/// assert_eq!(output, b"x = 1;\n----------\nx = 2;\n----------\n==========\n");
/// # Ok::<(), ferz_flatzinc::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// `-a`: every solution, or when optimising, every improvement.
    pub all: bool,
    /// `-n`: at most this many solutions, or with 0 all. It does not apply when optimising.
    pub solutions: Option<u64>,
    /// `-i`: every improvement, when optimising.
    pub intermediate: bool,
    /// `-f`: the solver's own search, which takes the annotations only as a hint.
    pub free: bool,
    /// `-s`: statistics after the search.
    pub statistics: bool,
    /// `-p`: the number of threads, or 0 for one on each core. The default is 1.
    pub threads: usize,
    /// `-r`: the seed of the random choices.
    pub seed: u64,
    /// `-t`: when to stop, counted from the start of the run.
    pub time_limit: Option<Duration>,
    /// `--learning`: whether to learn from conflicts.
    pub learning: Learning,
    /// `--count`: only the number of distinct outputs, whatever the objective.
    pub count: bool,
    /// `--shard`: the share of a count to take, as its index from 0 and the number of shares.
    pub shard: Option<(usize, usize)>,
    /// Stops the search as the time limit does.
    pub cancel: Option<Cancel>,
    /// `-v`: what to call with each event of the search.
    pub on_progress: Option<fn(&Progress)>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            all: false,
            solutions: None,
            intermediate: false,
            free: false,
            statistics: false,
            threads: 1,
            seed: 0,
            time_limit: None,
            learning: Learning::Auto,
            count: false,
            shard: None,
            cancel: None,
            on_progress: None,
        }
    }
}
