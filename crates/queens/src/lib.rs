//! Solves, lists and counts n-queens: n queens on an n by n board, no two of them sharing a row,
//! a column or a diagonal.
//!
//! [`Queens`] states the problem and does the three jobs. It picks the fastest [`Method`] for each
//! unless told otherwise, and a [`Monitor`] watches or cancels it from another thread. A
//! [`Position`] is a board to complete or to check, and a [`Rule`] changes how queens attack. A
//! [`Comparison`] times the methods, and a [`Trace`] records a search step by step.
//!
//! ```
//! use ferz_queens::Queens;
//!
//! assert_eq!(Queens::new(8).count()?, 92);
//! assert_eq!(Queens::new(8).count_unique()?, 12);
//! assert_eq!(Queens::new(3).solve()?, None);
//!
//! for board in Queens::new(6).solutions()? {
//!     println!("{}", board?); // An error here means that the search was stopped.
//! }
//! # Ok::<(), ferz_queens::Error>(())
//! ```

mod backtrack;
mod board;
mod check;
mod compare;
mod csp;
mod error;
mod formula;
mod instruction_set;
mod join;
mod local;
mod long;
mod memory;
mod method;
mod monitor;
mod position;
mod queens;
mod read;
mod request;
mod rule;
mod run;
mod simd;
mod solutions;
mod square;
mod tasks;
mod trace;
mod unique;

pub use board::Board;
pub use check::{Attack, Flaw};
pub use compare::{Comparison, Timing};
pub use error::{Error, Limit};
pub use instruction_set::InstructionSet;
pub use long::{CheckpointError, Shard, Tally};
pub use method::{Job, Method};
pub use monitor::Monitor;
pub use position::Position;
pub use queens::Queens;
pub use read::{ReadError, ReadFault};
pub use rule::{Rule, Threat};
pub use solutions::Solutions;
pub use square::Square;
pub use trace::{Reasoning, Step, Trace};
