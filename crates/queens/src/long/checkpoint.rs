//! The file of a running count. It only ever grows, by whole lines but for a torn last one.

use std::fs::{File, TryLockError};
use std::io::{self, BufReader, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::format::{self, Contents, Ending, Header};
use super::{CheckpointError, Tally};
use crate::tasks::Finished;

/// The most work that a power cut may cost, besides the tasks under way. A kill costs only those.
const MAX_UNSYNCED: Duration = Duration::from_secs(1);

pub(super) struct Checkpoint {
    /// Locked while it is open.
    file: File,
    seed: u32,
    /// The work in the records since the last sync, or why a write failed. Nothing may follow a
    /// failed write, since it may have left part of a line.
    unsynced: Mutex<Result<Duration, io::ErrorKind>>,
}

impl Checkpoint {
    /// Opens or begins the checkpoint of the count `wanted`, and returns it with what it holds.
    pub(super) fn open(
        path: &Path,
        wanted: Header,
        insists_on_method: bool,
    ) -> Result<(Self, Tally), CheckpointError> {
        // A pipe or a device would hang, or keep nothing.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(CheckpointError::Foreign);
        }
        // On Windows, a file that is open for appending cannot be cut.
        let file = File::options()
            .read(true)
            .write(true)
            .append(cfg!(unix))
            .create(true)
            .truncate(false)
            .open(path)?;
        // Some cluster file systems have no locks. Appending whole lines keeps two writers apart there.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(CheckpointError::InUse);
        }
        let Contents { header, tally, ending } = match format::read(BufReader::new(&file)) {
            Err(CheckpointError::Empty) => begin(&file, path, wanted)?,
            contents => contents?,
        };
        let wanted = Header {
            method: if insists_on_method { wanted.method } else { header.method },
            ..wanted
        };
        let describe = |header: &Header| {
            format!("n = {} by `{}`, shard {}", header.size, header.method, header.shard)
        };
        if (header.size, header.method, header.shard) != (wanted.size, wanted.method, wanted.shard)
        {
            return Err(CheckpointError::OtherCount {
                found: describe(&header),
                wanted: describe(&wanted),
            });
        }
        match ending {
            Ending::Clean => {}
            Ending::LacksLineFeed => (&file).write_all(b"\n")?,
            Ending::TornAt(offset) => cut(&file, offset)?,
        }
        Ok((Self { file, seed: header.seed(), unsynced: Mutex::new(Ok(Duration::ZERO)) }, tally))
    }

    pub(super) fn record(
        &self,
        Finished { task, count, time }: Finished,
    ) -> Result<(), CheckpointError> {
        let line = format::record_line(self.seed, task, count);
        let mut unsynced = self.unsynced.lock().unwrap_or_else(PoisonError::into_inner);
        let work = unsynced.map_err(io::Error::from)? + time;
        (&self.file)
            .write_all(line.as_bytes())
            .inspect_err(|error| *unsynced = Err(error.kind()))?;
        let is_due = work >= MAX_UNSYNCED;
        *unsynced = Ok(if is_due { Duration::ZERO } else { work });
        drop(unsynced);
        if is_due { self.sync() } else { Ok(()) }
    }

    pub(super) fn sync(&self) -> Result<(), CheckpointError> {
        Ok(self.file.sync_data()?)
    }
}

/// Writes the header to a file that has no record.
fn begin(mut file: &File, path: &Path, header: Header) -> io::Result<Contents> {
    cut(file, 0)?;
    file.write_all(header.line().as_bytes())?;
    file.sync_all()?;
    // This makes the file's name durable too. Not every system can sync a folder.
    if let Some(Ok(folder)) = path.canonicalize()?.parent().map(File::open) {
        let _ = folder.sync_all();
    }
    Ok(Contents { header, tally: Tally::new(header), ending: Ending::Clean })
}

fn cut(mut file: &File, len: u64) -> io::Result<()> {
    file.set_len(len)?;
    file.seek(SeekFrom::Start(len)).map(drop)
}
