//! Searching on several threads, each with a clone of the engine.
//!
//! They either race, or divide the tree by work stealing: when one runs out of work, another gives up
//! its untried branch nearest to the root, as a path of atoms.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use super::worker::{Configuration, Division, Found, Worker};
use crate::engine::propagate::Engine;
use crate::engine::store::{Atom, Cancel};
use crate::model::{Error, Limit};
use crate::parameters::threads::{NODES_BETWEEN_LOOKS, WAITING_SOLUTIONS};
use crate::search::Statistics;
use crate::subsolvers::Step;
use crate::sync::lock;

#[derive(Default)]
struct Queue {
    subtrees: VecDeque<Vec<Atom>>,
    busy: usize,
    waiting: usize,
    /// What stopped the first thread that did not finish.
    interruption: Option<Error>,
}

/// What the threads coordinate by.
#[derive(Default)]
struct Coordination {
    queue: Mutex<Queue>,
    queue_changed: Condvar,
    /// Whether more threads wait than there are subtrees.
    is_hungry: AtomicBool,
    stop: Cancel,
    /// The nodes that the threads may still visit, if they are limited.
    nodes_left: Option<AtomicU64>,
}

impl Coordination {
    /// No user's code runs under the lock, so what it guards is sound even if it is poisoned.
    fn queue(&self) -> MutexGuard<'_, Queue> {
        lock(&self.queue)
    }

    /// Waits for a subtree, unless all work is done.
    fn take(&self, was_busy: bool) -> Option<Vec<Atom>> {
        let mut queue = self.queue();
        queue.busy -= usize::from(was_busy);
        queue.waiting += 1;
        while queue.subtrees.is_empty() && queue.busy > 0 && !self.stop.is_cancelled() {
            self.is_hungry.store(true, Relaxed);
            queue = self.queue_changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        queue.waiting -= 1;
        let subtree = queue.subtrees.pop_front().filter(|_| !self.stop.is_cancelled());
        queue.busy += usize::from(subtree.is_some());
        subtree
    }

    fn give(&self, subtree: Vec<Atom>) {
        let mut queue = self.queue();
        queue.subtrees.push_back(subtree);
        self.is_hungry.store(queue.waiting > queue.subtrees.len(), Relaxed);
        self.queue_changed.notify_one();
    }

    /// Ends the search for everyone.
    fn halt(&self, cause: Option<Error>) {
        let mut queue = self.queue();
        if !self.stop.is_cancelled() {
            queue.interruption = cause;
        }
        self.stop.cancel();
        self.queue_changed.notify_all();
    }

    /// Claims the nodes until the next look at the other threads.
    fn claim_nodes(&self) -> u64 {
        let claim = |left: &AtomicU64| {
            left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok()
        };
        self.nodes_left.as_ref().map_or(NODES_BETWEEN_LOOKS, |left| claim(left).into())
    }
}

/// Wakes the others when a thread leaves, even by a panic, so that none waits for ever.
struct DropGuard<'a>(&'a Coordination);

impl Drop for DropGuard<'_> {
    fn drop(&mut self) {
        self.0.halt(None);
    }
}

/// Searches until the work is done. The solutions are only counted unless they have an `outlet`.
fn work(
    mut worker: Worker,
    mut engine: Engine,
    division: Division,
    others: &Coordination,
    outlet: Option<&SyncSender<Found>>,
) -> Statistics {
    let _guard = DropGuard(others);
    let (mut last_node, mut solutions, mut is_first) = (0, 0, true);
    let mut next_subtree = || match (division, std::mem::take(&mut is_first)) {
        (Division::Race, is_first) => is_first.then(Vec::new),
        (Division::Subtrees, is_first) => others.take(!is_first),
    };
    while !others.stop.is_cancelled()
        && let Some(subtree) = next_subtree()
    {
        worker.assign(&subtree);
        while !others.stop.is_cancelled() {
            match worker.advance(&mut engine, last_node, None) {
                Err(cause) => others.halt(Some(cause)),
                Ok(Step::Finished | Step::Retired) => break,
                Ok(Step::Found) => {
                    solutions += 1;
                    if outlet.is_some_and(|outlet| outlet.send(worker.found(&engine)).is_err()) {
                        others.halt(None);
                    }
                }
                Ok(Step::Paused | Step::Idle) => {
                    match others.claim_nodes() {
                        0 => others.halt(Some(Limit::Nodes.error())),
                        nodes => last_node = worker.statistics().nodes + nodes,
                    }
                    if others.is_hungry.load(Relaxed)
                        && let Some(subtree) = worker.donate()
                    {
                        others.give(subtree);
                    }
                }
            }
        }
    }
    Statistics { solutions, ..worker.statistics() }
}

/// The running threads. Dropping it stops them, and waits until they have.
pub(super) struct ThreadPool {
    coordination: Arc<Coordination>,
    threads: Vec<JoinHandle<Statistics>>,
    solutions: Option<Receiver<Found>>,
}

impl ThreadPool {
    /// Starts as many of the threads as the system allows. Returns `None` if that is none.
    pub(super) fn start(
        configuration: &Configuration,
        engine: &Engine,
        subtrees: VecDeque<Vec<Atom>>,
        node_limit: Option<u64>,
        only_counts: bool,
    ) -> Option<Self> {
        let coordination = Arc::new(Coordination {
            queue: Mutex::new(Queue { subtrees, ..Queue::default() }),
            nodes_left: node_limit.map(AtomicU64::new),
            ..Coordination::default()
        });
        let mut stop = engine.budget.stop.clone();
        stop.cancels.push(coordination.stop.clone());
        let (sender, solutions) = sync_channel(WAITING_SOLUTIONS);
        let spawn = |number: usize| {
            let (configuration, mut engine) = (configuration.clone(), engine.clone());
            engine.stop_at(stop.clone());
            let (others, outlet) = (Arc::clone(&coordination), sender.clone());
            let search = move || {
                // Copies made by the thread itself share no cache line with another thread's.
                let (worker, own, division) = (
                    Worker::new(configuration.clone(), &engine, number),
                    engine.clone(),
                    configuration.division,
                );
                drop((configuration, engine));
                work(worker, own, division, &others, (!only_counts).then_some(&outlet))
            };
            std::thread::Builder::new().name(format!("ferz-{number}")).spawn(search).ok()
        };
        let threads: Vec<_> = (0..configuration.threads).map_while(spawn).collect();
        (!threads.is_empty()).then(|| Self { coordination, threads, solutions: Some(solutions) })
    }

    /// Waits at most for `patience` for the next solution. The channel closes when the threads have ended.
    pub(super) fn next_solution(&self, patience: Duration) -> Result<Found, RecvTimeoutError> {
        self.solutions.as_ref().ok_or(RecvTimeoutError::Disconnected)?.recv_timeout(patience)
    }

    pub(super) fn stop(&mut self) {
        self.coordination.halt(None);
        // This frees the threads that wait to send a solution.
        self.solutions = None;
    }

    /// Waits for the threads, and returns the effort of each and what interrupted them. If one
    /// panicked, so does this.
    pub(super) fn join(&mut self) -> (Vec<Statistics>, Option<Error>) {
        let ended: Vec<_> = self.threads.drain(..).map(JoinHandle::join).collect();
        match ended.into_iter().collect() {
            Ok(efforts) => (efforts, self.coordination.queue().interruption.take()),
            Err(_) if std::thread::panicking() => (Vec::new(), None),
            Err(panic) => std::panic::resume_unwind(panic),
        }
    }
}

impl Drop for ThreadPool {
    fn drop(&mut self) {
        self.stop();
        self.join();
    }
}
