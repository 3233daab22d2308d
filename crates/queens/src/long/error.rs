//! Why a checkpoint cannot be used.

use std::io;

/// Why a checkpoint cannot be used. A file that is refused is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// It cannot be opened, read or written. What it has recorded is still there.
    #[error(transparent)]
    Io(#[from] io::Error),

    /// Another count is writing it.
    #[error("it is in use by another count")]
    InUse,

    /// It is some other kind of file.
    #[error("it is not a checkpoint of a queens count")]
    Foreign,

    /// Its count was stopped before it had written its first line.
    #[error("it is empty, or ends within its first line")]
    Empty,

    /// A later release wrote it.
    #[error("it needs a newer Ferz, which knows {0}")]
    Newer(String),

    /// A line is not as it was written.
    #[error("line {line} is damaged: {cause}")]
    #[non_exhaustive]
    Damaged {
        /// Counted from 1.
        line: usize,
        /// What is wrong with it.
        cause: &'static str,
    },

    /// Its size, method or shard is not the one wanted.
    #[error("it belongs to another count: {found}, not {wanted}")]
    #[non_exhaustive]
    OtherCount {
        /// What the checkpoint says.
        found: String,
        /// What it should say.
        wanted: String,
    },

    /// Two records, or a record and a recheck, differ. One came from faulty hardware or software.
    #[error("task {task} was counted as {} and as {}", counts[0], counts[1])]
    #[non_exhaustive]
    Contradiction {
        /// The task's number.
        task: usize,
        /// The earlier count, and the later.
        counts: [u128; 2],
    },
}
