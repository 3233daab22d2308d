//! `simd`: the bitmask method on a vector of boards at a time.
//!
//! The [`Kernel`] counts the solutions under a mask of allowed squares for each row, and knows
//! nothing of symmetry. That lives in [`Border`], whose classes are also the tasks for threads.

mod border;
mod kernel;
mod open_rows;
mod stack;

use border::Border;
use kernel::Kernel;

use crate::StopReason;
use crate::run::Run;
use crate::tasks::{self, Tasks};

pub(crate) fn count(run: &Run) -> Result<u128, StopReason> {
    if run.size < 2 {
        // Too small to have four sides.
        return Kernel::default().count(&vec![1; run.size], run);
    }
    tasks::sum(&BorderClasses(Border::classes(run.size)), run)
}

/// A border of each class, and the size of the class.
struct BorderClasses(Vec<(Border, u8)>);

impl Tasks for BorderClasses {
    type Scratch = Kernel;

    fn len(&self) -> usize {
        self.0.len()
    }

    fn count(&self, task: usize, kernel: &mut Kernel, run: &Run) -> Result<u128, StopReason> {
        let (border, class_size) = self.0[task];
        Ok(u128::from(class_size) * kernel.count(&border.allowed_squares(), run)?)
    }
}
