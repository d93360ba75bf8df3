//! Makes calls into kernel drivers that may never return.

use std::sync::mpsc;
use std::time::{Duration, Instant};

/// Does the work on each item in a thread of its own, and gives the results that are there within
/// the limit, in no order. A thread that is stuck is left behind.
pub fn results_within<Item: Send + 'static, Output: Send + 'static>(
    limit: Duration,
    items: Vec<Item>,
    work: fn(Item) -> Output,
) -> Vec<Output> {
    let deadline = Instant::now() + limit;
    let (sender, receiver) = mpsc::channel();
    for item in items {
        let sender = sender.clone();
        // If the system gives us no thread, this item has no result either.
        let _ = std::thread::Builder::new().spawn(move || sender.send(work(item)));
    }
    drop(sender);
    let mut results = Vec::new();
    while let Ok(result) = receiver.recv_timeout(deadline - Instant::now()) {
        results.push(result);
    }
    results
}
