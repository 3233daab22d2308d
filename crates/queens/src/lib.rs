//! Solves, lists and counts n-queens: n queens on an n by n board, no two of them sharing a row,
//! a column or a diagonal.
//!
//! [`Queens`] states the problem and does the three jobs. It picks the fastest [`Method`] for each
//! unless told otherwise, and a [`Monitor`] watches or cancels it from another thread.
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
mod csp;
mod error;
mod instruction_set;
mod join;
mod long;
mod memory;
mod method;
mod monitor;
mod queens;
mod run;
mod simd;
mod solutions;
mod tasks;
mod unique;

pub use board::Board;
pub use error::{Error, StopReason};
pub use instruction_set::InstructionSet;
pub use long::{CheckpointError, Shard, Tally};
pub use method::{Job, Method};
pub use monitor::Monitor;
pub use queens::Queens;
pub use solutions::Solutions;
