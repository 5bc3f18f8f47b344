//! Spreading independent jobs over the cores, and locking what threads share.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{Scope, ScopedJoinHandle};

/// A mod's nested calls may take `Limits::nesting` of it, which a flag can raise.
const STACK: usize = 256 << 20;

/// Locks a mutex even if a thread panicked while holding it.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The results, in the order of `jobs`. The largest jobs start first, so that no core is left alone with one at the end.
pub fn map_largest_first<T: Sync, R: Send>(
    jobs: &[T],
    size: impl Fn(&T) -> usize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let mut order: Vec<usize> = (0..jobs.len()).collect();
    order.sort_by_key(|index| Reverse(size(&jobs[*index])));
    let next = AtomicUsize::new(0);
    let take_jobs = || {
        let mine = std::iter::from_fn(|| order.get(next.fetch_add(1, Relaxed)));
        mine.map(|&index| (index, work(&jobs[index]))).collect::<Vec<_>>()
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(jobs.len());
    let mut results: Vec<(usize, R)> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map_while(|_| start(scope, take_jobs)).collect();
        if workers.is_empty() {
            return take_jobs();
        }
        workers.into_iter().flat_map(finish).collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Runs `other` on a thread of its own while `own` runs on this one.
pub fn beside<A, B: Send>(own: impl FnOnce() -> A, other: impl Fn() -> B + Sync) -> (A, B) {
    std::thread::scope(|scope| {
        let started = start(scope, &other);
        (own(), started.map_or_else(&other, finish))
    })
}

/// `None` if the system has no thread to spare.
fn start<'scope, R: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> R + Send + 'scope,
) -> Option<ScopedJoinHandle<'scope, R>> {
    std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work).ok()
}

/// Waits for a thread, and passes its panic on.
fn finish<R>(thread: ScopedJoinHandle<R>) -> R {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
