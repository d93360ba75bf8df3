//! Runs the tasks that need a context. Creating one takes up to 150 ms and releasing it half as
//! long again, so they are created side by side and released only after the last answer.

use super::Connection;
use crate::model::value::Failure;
use crate::probe::ffi::headers::{
    CL_DEVICE_NOT_FOUND, CL_INVALID_DEVICE_TYPE, CL_INVALID_PLATFORM, CL_INVALID_VALUE,
};
use crate::probe::ffi::{ClDevice, ClPlatform, Context};
use crate::probe::protocol::{Task, TaskOutcome};
use std::sync::Mutex;

/// The most contexts that are created at once.
const THREADS: usize = 32;
/// Compilers recurse deeply, and drivers are tested on a main thread's stack.
const STACK_SIZE: usize = 16 << 20;

/// How to create a context.
pub enum Recipe {
    /// On this device. The NULL platform leaves the platform unnamed.
    Device(ClPlatform, ClDevice),
    OfType(ClPlatform, u64),
}

/// Does a task with the context, or with the reason why there is none.
pub type Action<'a> =
    Box<dyn Fn(&Task, Result<&Context, Failure>) -> TaskOutcome + Send + Sync + 'a>;

/// Tasks that share one context.
pub struct ContextWork<'a> {
    pub recipe: Recipe,
    pub tasks: Vec<(Task, Action<'a>)>,
}

impl ContextWork<'_> {
    /// Creates the context. A fault in that is charged to the first task.
    fn create(&self, connection: &Connection) -> Result<Context, Failure> {
        let (first, _) = &self.tasks[0];
        match self.recipe {
            Recipe::Device(platform, device) => {
                connection.calling(first, "clCreateContext");
                platform.context_on(device)
            }
            Recipe::OfType(platform, device_type) => {
                connection.calling(first, "clCreateContextFromType");
                platform.context_of_type(device_type)
            }
        }
    }

    fn perform(&self, connection: &Connection, context: &Result<Context, Failure>) {
        for (task, action) in &self.tasks {
            connection.finished(task.clone(), action(task, context.as_ref().map_err(Clone::clone)));
            connection.flush();
        }
    }
}

/// Whether creating the context failed in a way that a busy device or a lack of memory may explain.
fn is_worth_retrying(context: &Result<Context, Failure>) -> bool {
    const FINAL: [i32; 4] =
        [CL_DEVICE_NOT_FOUND, CL_INVALID_VALUE, CL_INVALID_DEVICE_TYPE, CL_INVALID_PLATFORM];
    match context {
        Ok(_) => false,
        Err(Failure::Refused(code)) => !FINAL.contains(code),
        Err(_) => true,
    }
}

/// Does the tasks that have no outcome yet. Returns the contexts, for the caller to release.
pub fn run(connection: &Connection, mut all: Vec<ContextWork>) -> Vec<Context> {
    for work in &mut all {
        work.tasks.retain(|(task, _)| connection.earlier_outcome(task).is_none());
    }
    all.retain(|work| !work.tasks.is_empty());
    let (mut held, left) = if connection.job.serial || all.len() < 2 {
        (Vec::new(), all)
    } else {
        side_by_side(connection, all)
    };
    for work in left {
        let mut context = work.create(connection);
        // Our other contexts may be what stands in the way.
        if is_worth_retrying(&context) && !held.is_empty() {
            connection.calling(&work.tasks[0].0, "clReleaseContext");
            held.clear();
            context = work.create(connection);
        }
        work.perform(connection, &context);
        held.extend(context);
    }
    held
}

/// Does the work on several threads. Returns the contexts, and the work to try again alone.
fn side_by_side<'a>(
    connection: &Connection,
    all: Vec<ContextWork<'a>>,
) -> (Vec<Context>, Vec<ContextWork<'a>>) {
    let threads = all.len().min(THREADS);
    let queue = Mutex::new(all.into_iter());
    let held = Mutex::new(Vec::new());
    let again = Mutex::new(Vec::new());
    let next = || queue.lock().expect("no thread panics").next();
    let drain = || {
        while let Some(work) = next() {
            let context = work.create(connection);
            if is_worth_retrying(&context) {
                connection.postponed(&work.tasks[0].0);
                again.lock().expect("no thread panics").push(work);
            } else {
                work.perform(connection, &context);
                held.lock().expect("no thread panics").extend(context);
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If the system refuses a thread, the others do its share.
            let _ = std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, drain);
        }
        drain();
    });
    (held.into_inner().expect("no thread panics"), again.into_inner().expect("no thread panics"))
}
