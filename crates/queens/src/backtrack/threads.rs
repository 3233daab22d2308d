//! The bitmask walk on several threads, still in lexicographic order.
//!
//! The placements of the first rows are dealt to the workers in turn, and the reader visits the
//! workers in the same turn. Short queues keep the workers from running far ahead.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{mem, panic, vec};

use super::{Bitmask, Step, Walk};
use crate::run::Run;
use crate::{Board, Error, Solutions};

/// One reader keeps up with no more workers than this.
const MAX_WORKERS: usize = 16;
/// The rows that are left to a worker under each prefix: about a millisecond of search.
const ROWS_PER_TASK: usize = 12;
/// A batch is sent after this many pauses of the walk at the latest, so that no board waits long.
const PAUSES_PER_BATCH: usize = 32;
const QUEUED_BATCHES: usize = 8;
/// How long the reader waits before it looks at the limits again.
const PATIENCE: Duration = Duration::from_millis(5);

pub(crate) fn list_on_threads(run: Run) -> Result<Solutions, Error> {
    if run.threads == 1 || run.size <= ROWS_PER_TASK {
        return Ok(super::list::<Bitmask>(run));
    }
    let mut reader = Reader::start(run)?;
    Ok(Solutions::new(move || reader.next_board()))
}

struct Batch {
    /// The columns of one board after another. Allocating the boards here and freeing them on
    /// the reader's thread would be slower.
    columns: Vec<u8>,
    ends_task: bool,
}

struct Reader {
    run: Run,
    queues: Vec<Receiver<Batch>>,
    workers: Vec<JoinHandle<Option<()>>>,
    dismissed: Arc<AtomicBool>,
    turn: usize,
    unread: vec::IntoIter<u8>,
}

impl Reader {
    fn start(run: Run) -> Result<Self, Error> {
        let workers = run.threads.min(MAX_WORKERS);
        let mut reader = Self {
            run,
            queues: Vec::new(),
            workers: Vec::new(),
            dismissed: Arc::default(),
            turn: 0,
            unread: vec::IntoIter::default(),
        };
        for turn in 0..workers {
            let (sender, queue) = mpsc::sync_channel(QUEUED_BATCHES);
            let worker =
                Worker { run: reader.run.clone(), sender, dismissed: reader.dismissed.clone() };
            let thread = thread::Builder::new().spawn(move || worker.work(turn, workers));
            reader.workers.push(thread.map_err(Error::Thread)?);
            reader.queues.push(queue);
        }
        Ok(reader)
    }

    fn next_board(&mut self) -> Result<Option<Board>, Error> {
        loop {
            self.run.check()?;
            if self.unread.len() > 0 {
                let columns = self.unread.by_ref().take(self.run.size);
                return Ok(Some(Board::new(columns.map(usize::from))));
            }
            match self.queues[self.turn].recv_timeout(PATIENCE) {
                Ok(batch) => {
                    self.unread = batch.columns.into_iter();
                    self.turn = (self.turn + usize::from(batch.ends_task)) % self.queues.len();
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    // A worker's panic must not pass for the end of the list.
                    let worker = self.workers.swap_remove(self.turn);
                    worker.join().unwrap_or_else(|bug| panic::resume_unwind(bug));
                    // The others have no task left, but may have nodes to report.
                    self.workers.drain(..).for_each(|other| drop(other.join()));
                    return Ok(None);
                }
            }
        }
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.dismissed.store(true, Relaxed);
        self.queues.clear(); // Wakes the workers that wait for room.
        for worker in self.workers.drain(..) {
            // Nobody will read this worker's boards, so its fate does not matter.
            let _ = worker.join();
        }
    }
}

/// Its methods return `None` once the reader has gone.
struct Worker {
    run: Run,
    sender: SyncSender<Batch>,
    dismissed: Arc<AtomicBool>,
}

impl Worker {
    /// Completes the prefixes numbered `turn`, `turn + workers`, and so on.
    fn work(&self, turn: usize, workers: usize) -> Option<()> {
        let size = self.run.size;
        // Deeper prefixes are mostly dead ends, not worth a message each.
        let rows = (size - ROWS_PER_TASK).min(size / 3);
        let mut prefixes = Walk::<Bitmask>::over_rows(size, rows);
        let mut owners = (0..workers).cycle();
        while !self.dismissed.load(Relaxed) {
            let step = prefixes.advance();
            // Every worker walks the same prefixes, so only one reports that effort.
            let effort = mem::take(&mut prefixes.effort);
            if turn == 0 {
                self.run.monitor.add(effort);
            }
            match step {
                Step::Found if owners.next() == Some(turn) => {
                    self.complete(prefixes.completions())?;
                }
                Step::Found | Step::Paused => {}
                Step::Finished => return Some(()),
            }
        }
        None
    }

    fn complete(&self, mut walk: Walk<Bitmask>) -> Option<()> {
        loop {
            let mut batch = Batch { columns: Vec::new(), ends_task: false };
            let mut pauses = 0;
            while pauses < PAUSES_PER_BATCH && !batch.ends_task {
                match walk.advance() {
                    Step::Found => batch.columns.extend(walk.columns().map(|column| column as u8)),
                    Step::Paused => {
                        self.run.report(&mut walk.effort);
                        pauses += 1;
                    }
                    Step::Finished => batch.ends_task = true,
                }
            }
            self.run.report(&mut walk.effort);
            let ends_task = batch.ends_task;
            self.sender.send(batch).ok()?;
            if ends_task {
                return Some(());
            }
        }
    }
}
