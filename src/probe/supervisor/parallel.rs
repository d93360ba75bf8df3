//! Runs workers side by side, so that their hangs overlap.

use crate::model::Result;
use std::panic::resume_unwind;

/// Runs `work` on all items at once. If the system refuses a thread, or any item fails, all are
/// done again one by one: under a limit on processes or descriptors, the others may have been
/// starved too.
pub fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    if items.len() > 1 {
        if let Some(results) = all_at_once(items, &work) {
            return Ok(results);
        }
    }
    items.iter().map(work).collect()
}

/// Gives each item a thread. `None` if any thread cannot start or any item fails.
fn all_at_once<T: Sync, R: Send>(
    items: &[T],
    work: &(dyn Fn(&T) -> Result<R> + Sync),
) -> Option<Vec<R>> {
    std::thread::scope(|scope| {
        let mut threads = Vec::new();
        for item in items {
            threads.push(std::thread::Builder::new().spawn_scoped(scope, move || work(item)));
        }
        // All are joined even after a failure, so that none still counts against a limit.
        let mut results = Vec::new();
        for thread in threads.into_iter().flatten() {
            match thread.join() {
                Ok(result) => results.extend(result.ok()),
                Err(panic) => resume_unwind(panic),
            }
        }
        if results.len() == items.len() { Some(results) } else { None }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Barrier;

    #[test]
    fn the_items_run_at_once_and_keep_their_order() {
        let barrier = Barrier::new(3);
        let results = in_parallel(&[1, 2, 3], |item| {
            barrier.wait();
            Ok(item * 2)
        });
        assert_eq!(results, Ok(vec![2, 4, 6]));
    }

    #[test]
    fn what_fails_in_company_is_done_alone() {
        let caller = std::thread::current().id();
        let results = in_parallel(&[1, 2], |&item| match std::thread::current().id() == caller {
            true => Ok(item),
            false => Err(std::io::Error::other("too many").into()),
        });
        assert_eq!(results, Ok(vec![1, 2]));
    }
}
