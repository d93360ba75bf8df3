//! Collects the processes that we start, so that none stays a zombie.

use super::protocol::TEARDOWN;
use std::process::Child;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Workers that were left to end by themselves. What is still here when we end passes to init.
static LEFT: Mutex<Vec<Child>> = Mutex::new(Vec::new());

/// Collects the child if it has ended.
fn is_running(child: &mut Child) -> bool {
    matches!(child.try_wait(), Ok(None))
}

/// How often we look whether a child has ended.
const INTERVAL: Duration = Duration::from_micros(250);

/// Waits for the child, and says whether it has ended. The wait has a limit, since a process inside
/// a wedged driver may be beyond killing.
pub fn collect(child: &mut Child) -> bool {
    let start = Instant::now();
    while is_running(child) {
        if start.elapsed() >= TEARDOWN {
            return false;
        }
        std::thread::sleep(INTERVAL);
    }
    true
}

/// Waits for the child, and leaves a thread to wait if it does not end soon. This is for a program
/// that goes on running.
pub fn collect_surely(mut child: Child) {
    if !collect(&mut child) {
        let _ = std::thread::Builder::new().spawn(move || child.wait());
    }
}

/// Leaves the child to end by itself. This is for a program that is about to end.
pub fn leave(child: Child) {
    let mut left = LEFT.lock().unwrap_or_else(PoisonError::into_inner);
    left.retain_mut(is_running);
    left.push(child);
}

/// Waits for the workers that were left, which count against a limit on processes.
pub fn collect_those_left() {
    let left = std::mem::take(&mut *LEFT.lock().unwrap_or_else(PoisonError::into_inner));
    for mut child in left {
        collect(&mut child);
    }
}
