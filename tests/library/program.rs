//! A program that uses the library in the way that its first argument names.

#![allow(unsafe_code, clippy::print_stdout)]

use clinfo::{Error, Observer, Probe, Report};
use std::io::Write;
use std::sync::{Arc, Mutex};
use std::time::Duration;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // A worker does not have the arguments, so this goes by a variable.
    if std::env::var_os("NO_HOOK").is_none() {
        clinfo::run_worker_if_requested();
    }
    let log = std::fs::File::options().append(true).create(true).open("main-ran");
    log.unwrap().write_all(b".").unwrap();
    // As in a program that wants to end when its reader does.
    // SAFETY: the default action needs no handler.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };

    let before = state();
    let probe = Probe::new().timeout(Duration::from_secs(1000));
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["twice"] => (0..2).for_each(|_| show(probe.run())),
        ["threads"] => {
            let threads =
                [(); 4].map(|()| probe.clone()).map(|it| std::thread::spawn(move || it.run()));
            threads.into_iter().for_each(|thread| show(thread.join().unwrap()));
            show(probe.run());
        }
        ["cheap"] => show(probe.without_kernel_build().run()),
        ["worker", program] => show(probe.worker_program(program).run()),
        ["observed"] => {
            let lines = Arc::new(Lines::default());
            show(probe.observer(lines.clone()).run());
            println!("{:?}", lines.0.lock().unwrap());
        }
        _ => show(probe.run()),
    }
    assert_eq!(state(), before);
}

#[derive(Default)]
struct Lines(Mutex<Vec<String>>);

impl Observer for Lines {
    fn driver_output(&self, line: &str) {
        self.0.lock().unwrap().push(line.into());
    }
}

fn show(result: Result<Report, Error>) {
    match result {
        Ok(report) => {
            let saved = serde_json::to_string(&report).unwrap();
            assert_eq!(serde_json::from_str::<Report>(&saved).unwrap(), report);
            let devices = report.platforms().flat_map(|platform| platform.devices());
            let names: Vec<_> =
                devices.filter_map(|device| device.properties().name.value()).collect();
            let kinds: Vec<_> = report.problems().iter().map(|problem| problem.kind).collect();
            println!("{names:?} {kinds:?}");
        }
        Err(error) => println!("{:?}: {error}", error.kind()),
    }
}

/// All that a probe must leave as it was.
fn state() -> impl PartialEq + std::fmt::Debug {
    let read = |file| std::fs::read_to_string(format!("/proc/self/{file}")).unwrap();
    // The C library takes two signals of its own with the first thread.
    let handlers: Vec<_> = (1..32)
        .map(|signal| {
            // SAFETY: with no new action, this only reads the old one.
            unsafe {
                let mut action: libc::sigaction = std::mem::zeroed();
                libc::sigaction(signal, std::ptr::null(), &mut action);
                action.sa_sigaction
            }
        })
        .collect();
    let mask = read("status").lines().find(|line| line.starts_with("SigBlk")).map(String::from);
    let descriptors = std::fs::read_dir("/proc/self/fd").unwrap().count();
    let has_opencl = ["libOpenCL", "driver0.so"].iter().any(|name| read("maps").contains(name));
    // SAFETY: the status may be null. This fails only if there is no child, living or dead.
    let has_child = unsafe { libc::waitpid(-1, std::ptr::null_mut(), libc::WNOHANG) } != -1;
    (handlers, mask, descriptors, has_opencl, has_child, std::env::vars_os().collect::<Vec<_>>())
}
