//! A device's tasks that need a context: some properties, and the kernels that it is given.

use super::contexts::{Action, ContextWork, Recipe};
use super::queries::Interest;
use super::trial;
use super::{Connection, ListedDevice};
use crate::model::catalog::{Properties, Property, ValueSource};
use crate::model::launch::TrialFailure;
use crate::model::value::Failure;
use crate::probe::calls::Calls;
use crate::probe::ffi::{ClDevice, Context};
use crate::probe::protocol::{Reply, Step, Task, TaskOutcome};

/// The kernel that is compiled to learn the work-group size multiple. It says `__kernel`, since a
/// compiler is known to reject `kernel`.
const KERNEL: &str = "__kernel void probe(__global float *sum, __global const float *term) \
                      { size_t i = get_global_id(0); sum[i] += term[i]; }";

/// The device's tasks, given what it has answered so far. `None` if it needs no context.
pub fn work<'a>(
    connection: &'a Connection,
    ListedDevice { subject, platform, handle: device }: ListedDevice,
    wanted: &[&'static Property],
    properties: &dyn Properties,
) -> Option<ContextWork<'a>> {
    let mut tasks = Vec::new();
    for &property in wanted {
        if !matches!(property.source, ValueSource::Kernel | ValueSource::Formats(..)) {
            continue;
        }
        let interest = Interest::of(property, properties, connection.job.plan.scope);
        if interest == Interest::None {
            continue;
        }
        let action: Action = Box::new(move |task, context| {
            let outcome = context.and_then(|context| match property.source {
                ValueSource::Formats(image_type, flags) => {
                    connection.calling(task, "clGetSupportedImageFormats");
                    context.image_formats(image_type, flags).map(Reply::Bytes)
                }
                _ => work_group_multiple(connection, task, context, device),
            });
            interest.filter(property, outcome)
        });
        tasks.push((subject.task(Step::Query(property.name.into())), action));
    }
    for launch in connection.launches(subject) {
        let task = subject.task(Step::Trial(launch.name.clone()));
        let action: Action = Box::new(move |task, context| {
            let calls = Calls { calling: &|function| connection.calling(task, function), device };
            let context =
                context.map_err(|failure| TrialFailure::in_call("clCreateContext", &failure));
            Ok(Reply::Trial(context.and_then(|context| trial::run(&launch, context, calls))))
        });
        tasks.push((task, action));
    }
    if tasks.is_empty() {
        return None;
    }
    Some(ContextWork { recipe: Recipe::Device(platform, device), tasks })
}

/// Compiles a kernel, and asks for its preferred work-group size multiple.
fn work_group_multiple(
    connection: &Connection,
    task: &Task,
    context: &Context,
    device: ClDevice,
) -> TaskOutcome {
    let calls = Calls { calling: &|function| connection.calling(task, function), device };
    connection.calling(task, "clCreateProgramWithSource");
    let program = context.program(KERNEL)?;
    connection.calling(task, "clBuildProgram");
    if let Err(Failure::Refused(code)) = program.build(device, c"") {
        return Ok(Reply::BuildFailed { code, log: calls.build_log(&program) });
    }
    connection.calling(task, "clCreateKernel");
    let kernel = program.kernel(c"probe")?;
    let multiple = calls.group_multiple(&kernel);
    // The kernel and the program are released on return, and not left to the teardown: without a
    // kernel cache, that is when PoCL removes its temporary files.
    connection.calling(task, "clReleaseProgram");
    multiple.map(Reply::Bytes)
}
