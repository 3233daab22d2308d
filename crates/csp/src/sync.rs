//! Locks and the clock.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Ignores poison. A thread's panic reaches the caller when that thread is joined, and until then the
/// others must be able to end their search.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

// The standard library has no clock in a browser.
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) use std::time::Instant;
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) use web_time::Instant;
