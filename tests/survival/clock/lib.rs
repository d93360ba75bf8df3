//! A clock for tests of timeouts, which is preloaded into the supervisor. It stands still while a
//! worker works or waits for a processor, and runs only while a worker is stuck.
//!
//! So a healthy call never reaches a timeout, however busy the machine is, and a test can use a
//! timeout of a fraction of a second. The supervisor is the ordinary program, and the workers and
//! their drivers have the real clock.
//!
//! Each thread of the supervisor watches one worker at a time, which is that thread's child. So each
//! thread has a time of its own, and one worker's hang does not count against another.

#![allow(unsafe_code)]
#![cfg(target_os = "linux")]

use std::cell::Cell;
use std::fs::{read_dir, read_to_string, remove_file};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

/// When a file of this name appears in the current directory, the clock skips a day and removes it.
const SKIP_FILE: &str = "skip-a-day";
const DAY: Duration = Duration::from_secs(24 * 3600);
/// Looking at the workers is too slow to do at every reading.
const BETWEEN_LOOKS: Duration = Duration::from_millis(10);
/// After this long the clock runs in any case, so that a broken test fails and does not wait for ever.
const PATIENCE: Duration = Duration::from_secs(300);

/// The latest time of any thread, in microseconds.
static LATEST: AtomicU64 = AtomicU64::new(0);

/// The skipped day passes for all threads, whichever of them finds the file.
static HAS_SKIPPED: AtomicBool = AtomicBool::new(false);

/// What a thread found when it last looked at its workers.
#[derive(Clone, Copy)]
struct Look {
    real_time: Duration,
    time: Duration,
    stuck_state: Option<u64>,
}

thread_local! {
    static LAST_LOOK: Cell<Option<Look>> = const { Cell::new(None) };
}

/// If every thread of the process sleeps or waits for a lock, a hash of how often each has run.
/// Getting the same hash twice means that nothing in the process has run in between.
fn stuck_state(process: &str) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    for thread in read_dir(format!("/proc/{process}/task")).ok()? {
        let thread = thread.ok()?.path();
        let call = read_to_string(thread.join("syscall")).ok()?;
        let number = call.split(' ').next()?.parse().ok()?;
        if ![libc::SYS_clock_nanosleep, libc::SYS_nanosleep, libc::SYS_futex].contains(&number) {
            return None;
        }
        let status = read_to_string(thread.join("status")).ok()?;
        for line in status.lines().filter(|line| line.contains("ctxt_switches")) {
            line.hash(&mut hasher);
        }
    }
    Some(hasher.finish())
}

fn look(last: Option<Look>, real_time: Duration) -> Look {
    static FIRST_READING: OnceLock<Duration> = OnceLock::new();
    let is_overdue = real_time > *FIRST_READING.get_or_init(|| real_time) + PATIENCE;
    let children = read_to_string("/proc/thread-self/children").expect("/proc lists children");
    let stuck_state = children.split_whitespace().find_map(stuck_state);
    let time = match last {
        Some(last) if is_overdue || (stuck_state.is_some() && stuck_state == last.stuck_state) => {
            last.time + (real_time - last.real_time)
        }
        Some(last) if !children.is_empty() => last.time,
        // A thread that has no worker catches up with the others.
        _ => Duration::from_micros(LATEST.load(Ordering::SeqCst)),
    };
    if remove_file(SKIP_FILE).is_ok() {
        HAS_SKIPPED.store(true, Ordering::SeqCst);
    }
    LATEST.fetch_max(time.as_micros() as u64 + 1, Ordering::SeqCst);
    Look { real_time, time, stuck_state }
}

/// Takes the place of the C library's function.
///
/// # Safety
///
/// `out` must be valid for writing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clock_gettime(clock: libc::clockid_t, out: *mut libc::timespec) -> i32 {
    // SAFETY: the caller gives a valid `out`.
    let (status, out) = unsafe { (libc::syscall(libc::SYS_clock_gettime, clock, out), &mut *out) };
    if status != 0 || clock != libc::CLOCK_MONOTONIC {
        return status as i32;
    }
    let real_time = Duration::new(out.tv_sec as u64, out.tv_nsec as u32);
    let current = match LAST_LOOK.get() {
        Some(last) if real_time < last.real_time + BETWEEN_LOOKS => last,
        last => look(last, real_time),
    };
    LAST_LOOK.set(Some(current));
    let time = if HAS_SKIPPED.load(Ordering::SeqCst) { current.time + DAY } else { current.time };
    out.tv_sec = time.as_secs() as _;
    out.tv_nsec = time.subsec_nanos() as _;
    0
}

/// Keeps this library out of the workers. The supervisor would also take the variable for a tracer.
extern "C" fn on_load() {
    // SAFETY: the program has no other thread before `main`.
    unsafe { std::env::remove_var("LD_PRELOAD") };
}

#[used]
#[unsafe(link_section = ".init_array")]
static LOAD: extern "C" fn() = on_load;
