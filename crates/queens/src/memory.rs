//! Refusing a count that would not fit in memory.

use sysinfo::System;

use crate::Error;

/// Asking the system is not worth its time for less.
const SURELY_FITS: u64 = 256 << 20;

pub(crate) fn check(bytes_per_thread: u64, threads: usize) -> Result<(), Error> {
    let needed = bytes_per_thread.saturating_mul(threads as u64);
    match (needed > SURELY_FITS).then(available).flatten() {
        Some(available) if needed > available => {
            Err(Error::OutOfMemory { bytes_per_thread, threads, available })
        }
        _ => Ok(()),
    }
}

/// The bytes that this process could still get, where the system says.
fn available() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    Some(system.available_memory().min(container)).filter(|&bytes| bytes > 0)
}
