//! The completions of a position, as tasks for the kernel.

use std::collections::VecDeque;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::kernel::Kernel;
use super::open_rows::OpenRows;

use crate::run::Run;
use crate::tasks::{self, Counter, Tasks};
use crate::{Board, Error, Position};

/// Enough for steady progress on many threads.
const TASKS: usize = 1024;

/// Fewer open rows are not worth dividing, since they would not fill the kernel's batches.
const SMALLEST_DIVIDED: usize = 13;

/// For each task, the allowed squares of each row.
pub(crate) struct Completions(VecDeque<Vec<u32>>);

impl Completions {
    /// The position has up to 32 rows, and is not hopeless.
    pub(crate) fn new(position: &Position) -> Self {
        let mut allowed = vec![u32::MAX; position.size()];
        position.blocked().for_each(|square| allowed[square.row] &= !(1 << square.column));
        position.queens().for_each(|queen| allowed[queen.row] = 1 << queen.column);

        let mut tasks = VecDeque::from([allowed]);
        while let Some(task) = tasks.pop_front() {
            let Some(open) = OpenRows::new(&task) else { continue };
            if open.rows.len() < SMALLEST_DIVIDED || tasks.len() >= TASKS {
                tasks.push_back(task);
                break;
            }
            let row = open.rows[0].index as usize;
            for column in (0..position.size()).filter(|column| task[row] >> column & 1 == 1) {
                let mut part = task.clone();
                part[row] = 1 << column;
                tasks.extend(OpenRows::new(&part).map(|_| part));
            }
        }
        Self(tasks)
    }

    /// A completion within the first task that has one, however many threads look.
    pub(crate) fn solve(&self, run: &Run) -> Result<Option<Board>, Error> {
        let hunt = Hunt { tasks: self, first_solvable: AtomicUsize::new(usize::MAX) };
        tasks::sum(&hunt, run)?;
        let Some(mut allowed) = self.0.get(hunt.first_solvable.into_inner()).cloned() else {
            return Ok(None);
        };
        // The kernel keeps no boards, so it is asked about one square after another.
        let mut kernel = Kernel::default();
        for row in 0..allowed.len() {
            let mut untried = allowed[row];
            loop {
                allowed[row] = 1 << untried.trailing_zeros();
                untried ^= allowed[row];
                if untried == 0 || kernel.any(&allowed, run)? {
                    break;
                }
            }
        }
        Ok(Some(Board::from_columns(allowed.into_iter().map(u32::trailing_zeros).collect())))
    }
}

impl Tasks for Completions {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn counter<'a>(&'a self, run: &'a Run) -> Counter<'a> {
        let mut kernel = Kernel::default();
        Box::new(move |task| kernel.count(&self.0[task], run))
    }
}

/// Tasks that count nothing, but note the first one that has a solution.
struct Hunt<'a> {
    tasks: &'a Completions,
    first_solvable: AtomicUsize,
}

impl Tasks for Hunt<'_> {
    fn len(&self) -> usize {
        self.tasks.len()
    }

    fn counter<'a>(&'a self, run: &'a Run) -> Counter<'a> {
        let mut kernel = Kernel::default();
        Box::new(move |task| {
            if task < self.first_solvable.load(Relaxed) && kernel.any(&self.tasks.0[task], run)? {
                self.first_solvable.fetch_min(task, Relaxed);
            }
            Ok(0)
        })
    }
}
