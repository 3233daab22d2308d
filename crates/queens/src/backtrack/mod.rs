//! The textbook methods: one row-by-row walk, and three ways to find a safe square.
//!
//! They are the baselines of every comparison, so they stay plain and use no symmetry.

mod bitmask;
mod flags;
mod scan;
mod threads;
mod walk;

pub(crate) use bitmask::Bitmask;
pub(crate) use flags::Flags;
pub(crate) use scan::Scan;
pub(crate) use threads::list_on_threads;
use walk::{Step, Walk};

use crate::run::Run;
use crate::{Board, Limit, Solutions};

/// Knows which squares the queens placed so far attack.
pub(crate) trait Attacks: Sized + Send + 'static {
    /// A square of a row.
    type Square: Copy + Default + Send;
    /// The squares of a row that have not been tried.
    type Untried: Copy + Send;

    /// An empty board, and its first row.
    fn new(size: usize) -> (Self, Self::Untried);

    /// Takes the leftmost safe square out of `untried`.
    fn next_safe(&self, row: usize, untried: &mut Self::Untried) -> Option<Self::Square>;

    /// Places a queen on the square just taken out of `untried`, and returns the next row.
    fn place(&mut self, row: usize, square: Self::Square, untried: &Self::Untried)
    -> Self::Untried;

    /// Takes back the queen that was placed last.
    fn lift(&mut self, _row: usize, _square: Self::Square) {}

    fn column(square: Self::Square) -> usize;
}

pub(crate) fn count<A: Attacks>(run: &Run) -> Result<u128, Limit> {
    let mut walk = Walk::<A>::new(run.size);
    let mut count = 0;
    loop {
        match walk.advance() {
            Step::Found => count += 1,
            Step::Paused => {
                run.report(&mut walk.effort);
                run.monitor.raise_progress(walk.progress());
                run.check()?;
            }
            Step::Finished => {
                run.report(&mut walk.effort);
                return Ok(count);
            }
        }
    }
}

pub(crate) fn list<A: Attacks>(run: Run) -> Solutions {
    let mut walk = Walk::<A>::new(run.size);
    Solutions::new(move || {
        loop {
            run.check()?;
            let step = walk.advance();
            run.report(&mut walk.effort);
            match step {
                Step::Found => return Ok(Some(Board::new(walk.columns()))),
                Step::Paused => {}
                Step::Finished => return Ok(None),
            }
        }
    })
}
