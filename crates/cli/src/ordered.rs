//! Working off a stream on threads, in its order and in constant memory.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::status::Failure;

/// How many results may wait for a slow one before them.
const WINDOW: usize = 4096;

struct Results<R, S> {
    sink: S,
    /// How many the sink has had.
    delivered: usize,
    waiting: VecDeque<Option<R>>,
    failure: Option<Failure>,
}

/// Maps `items` with a `worker` on each thread, and hands the results to `sink` in order. Each is
/// handed on as soon as it can be, so that a slow stream is answered item by item.
pub(crate) fn map<T, R: Send, W: FnMut(T) -> R>(
    items: impl Iterator<Item = T> + Send,
    threads: usize,
    worker: impl Fn() -> W + Sync,
    sink: impl FnMut(R) -> Result<(), Failure> + Send,
) -> Result<(), Failure> {
    let items = Mutex::new(items.enumerate().fuse());
    let results =
        Mutex::new(Results { sink, delivered: 0, waiting: VecDeque::new(), failure: None });
    let has_room = Condvar::new();
    let work = || {
        let mut map = worker();
        loop {
            let Some((place, item)) = lock(&items).next() else { return };
            let result = map(item);
            let mut results = lock(&results);
            let was_full = results.waiting.len() >= WINDOW;
            results.accept(place, result);
            if was_full {
                has_room.notify_all();
            }
            let is_full = |results: &mut Results<R, _>| {
                results.waiting.len() >= WINDOW && results.failure.is_none()
            };
            if has_room
                .wait_while(results, is_full)
                .unwrap_or_else(PoisonError::into_inner)
                .failure
                .is_some()
            {
                return;
            }
        }
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        (1..threads).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, work)));
        work();
    });
    results.into_inner().unwrap_or_else(PoisonError::into_inner).failure.map_or(Ok(()), Err)
}

impl<R, S: FnMut(R) -> Result<(), Failure>> Results<R, S> {
    fn accept(&mut self, place: usize, result: R) {
        let place = place - self.delivered;
        self.waiting.resize_with(self.waiting.len().max(place + 1), || None);
        self.waiting[place] = Some(result);
        while self.failure.is_none()
            && let Some(result) = self.waiting.front_mut().and_then(Option::take)
        {
            self.waiting.pop_front();
            self.delivered += 1;
            self.failure = (self.sink)(result).err();
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
