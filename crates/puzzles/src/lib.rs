//! Puzzles on the Ferz constraint solver. Each is a reader of the files that people have, a short
//! model, and a checker that shares no code with it.
//!
//! ```
//! use ferz_puzzles::{Puzzle, Search, Sudoku, Verdict};
//!
//! let sudoku: Sudoku = "1... ..2. .3.. ...4".parse()?;
//! let answer = sudoku.solve(&Search::new());
//! assert_eq!(answer.verdict, Verdict::Unique);
//! let solution = answer.solution.expect("there is one");
//! assert_eq!(solution.rows().next(), Some(&[1, 2, 4, 3][..]));
//! sudoku.check(&solution)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Sudoku`], [`Nonogram`] and [`Regions`] are each a [`Puzzle`], whose solution fills a [`Grid`]. A
//! [`Graph`] is coloured with the fewest colours.

mod colouring;
mod error;
mod grid;
mod nonogram;
mod regions;
mod runs;
mod search;
mod sudoku;
mod text;

pub use colouring::{Colouring, Graph};
pub use error::{Invalid, ReadError};
pub use ferz_csp::Cancel;
pub use grid::Grid;
pub use nonogram::Nonogram;
pub use regions::Regions;
pub use search::{Answer, Effort, Puzzle, Search, Stopped, Verdict};
pub use sudoku::{Clue, Sudoku, SudokuSolver};
