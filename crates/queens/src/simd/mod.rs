//! `simd`: the bitmask method on a vector of boards at a time.
//!
//! The [`Kernel`] counts the solutions under a mask of allowed squares for each row, and knows
//! nothing of symmetry. That lives in [`Border`], whose classes are also the tasks for threads.

mod border;
mod completions;
mod kernel;
mod open_rows;
mod stack;

use border::Border;
pub(crate) use completions::Completions;
use kernel::Kernel;

use crate::run::Run;
use crate::tasks::{Counter, Tasks};

/// For each task, a border and the size of its class. A board too small for four sides has one
/// task, without a border.
pub(crate) struct BorderClasses {
    size: usize,
    classes: Vec<(Border, u8)>,
}

impl BorderClasses {
    pub(crate) fn new(size: usize) -> Self {
        Self { size, classes: if size < 2 { Vec::new() } else { Border::classes(size) } }
    }
}

impl Tasks for BorderClasses {
    fn len(&self) -> usize {
        if self.size < 2 { 1 } else { self.classes.len() }
    }

    fn counter<'a>(&'a self, run: &'a Run) -> Counter<'a> {
        let mut kernel = Kernel::default();
        Box::new(move |task| match self.classes.get(task) {
            Some(&(border, class_size)) => {
                Ok(u128::from(class_size) * kernel.count(&border.allowed_squares(), run)?)
            }
            None => kernel.count(&vec![1; self.size], run),
        })
    }
}
