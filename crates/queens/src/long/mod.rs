//! Counts that outlive a process and a machine: shards, checkpoints, and their sum.

mod checkpoint;
mod error;
mod format;
mod shard;
mod tally;

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use checkpoint::Checkpoint;
pub use error::CheckpointError;
use format::Header;
pub use shard::Shard;
pub use tally::Tally;

use crate::run::Run;
use crate::{Error, Method, join, tasks};

/// The method of a new checkpoint or shard. Shards agree on it, whatever machines they run on.
pub(crate) fn usual_method(size: usize) -> Method {
    if size <= join::MAX_SIZE { Method::Join } else { Method::Simd }
}

/// Counts the tasks of `shard` that the checkpoint at `path` does not have yet. The method is the
/// checkpoint's, which must be `chosen` if that is given.
pub(crate) fn count(
    shard: Shard,
    path: Option<&Path>,
    chosen: Option<Method>,
    run: &Run,
) -> Result<Tally, Error> {
    let header = Header::new(run.size, chosen.unwrap_or(usual_method(run.size)), shard)?;
    let (checkpoint, tally) = match path {
        Some(path) => {
            let (checkpoint, tally) = Checkpoint::open(path, header, chosen.is_some())?;
            (Some(checkpoint), tally)
        }
        None => (None, Tally::new(header)),
    };
    run.monitor.set_method(tally.method());
    let open: Vec<_> =
        shard.tasks(tally.tasks()).filter(|&task| tally.count_of(task).is_none()).collect();
    let (tasks, earlier, tally) = (tally.split(), tally.finished(), Mutex::new(tally));
    let outcome = tasks::work_off(&*tasks, open.into_iter(), earlier, run, |finished| {
        checkpoint.as_ref().map_or(Ok(()), |checkpoint| checkpoint.record(finished))?;
        Ok(tally
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .add(finished.task, finished.count)?)
    });
    checkpoint.as_ref().map_or(Ok(()), Checkpoint::sync)?;
    outcome.map(|()| tally.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// Counts up to `sample` of the tally's tasks again, and returns how many that was.
pub(crate) fn recheck(tally: &Tally, sample: usize, run: &Run) -> Result<usize, Error> {
    let (mut chosen, random): (Vec<_>, _) = (tally.finished_tasks().collect(), RandomState::new());
    chosen.sort_by_cached_key(|task| random.hash_one(task));
    chosen.truncate(sample);
    // Neighbouring tasks share work.
    chosen.sort_unstable();
    tasks::work_off(&*tally.split(), chosen.iter().copied(), 0, run, |finished| {
        Ok(tally.check(finished.task, finished.count)?)
    })?;
    Ok(chosen.len())
}
