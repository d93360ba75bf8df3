//! Times copies between the host and a device.

use super::sampler::{Prepared, Sampler};
use super::{CopyWork, Direction, Evidence, Size, Timed, Timing, TimingOutcome};
use crate::model::launch::TrialFailure;
use crate::probe::calls::Calls;
use crate::probe::ffi::timing::{Route, copy};
use crate::probe::ffi::{Context, Queue};
use crate::probe::pcie::Link;
use std::time::{Duration, Instant};

/// Copies of one size, with a route for each queue.
struct Copier<'a> {
    calls: Calls<'a>,
    direction: Direction,
    routes: Vec<Route<'a>>,
}

/// Times the copies, and then counts the bytes that arrived intact.
pub fn run(
    timing: &Timing,
    work: &CopyWork,
    context: &Context,
    queues: &[Queue],
    calls: Calls,
) -> TimingOutcome {
    let CopyWork { direction, ref pattern, ref address } = *work;
    let mut sampler =
        Sampler::warm_up(timing, |size| Copier::new(size, direction, context, queues, calls))?;

    // Both ends hold zeros so far. From here on only the timed copies can bring the pattern over.
    for piece in sampler.work.host_pieces(pattern.len()) {
        piece.copy_from_slice(&pattern[..piece.len()]);
    }
    if direction == Direction::FromDevice {
        sampler.work.copy(Direction::ToDevice, 1)?;
        sampler.work.clear_host();
    }
    let samples = sampler.sample()?;
    let copier = &mut sampler.work;
    let link = match address {
        Some(address) => copier.link_under_load(address)?,
        None => None,
    };
    if direction == Direction::ToDevice {
        copier.clear_host();
        copier.copy(Direction::FromDevice, 1)?;
    }
    let mut bytes_like_pattern = 0;
    for piece in copier.host_pieces(pattern.len()) {
        if pattern.starts_with(piece) {
            bytes_like_pattern += piece.len();
        }
    }
    (calls.calling)("the clean-up after a copy");
    Ok(Timed { samples, evidence: Evidence::Copy { bytes_like_pattern, link } })
}

impl<'a> Copier<'a> {
    /// Shares the size among the queues, and fills both ends with zeros.
    fn new(
        size: Size,
        direction: Direction,
        context: &Context,
        queues: &'a [Queue],
        calls: Calls<'a>,
    ) -> Result<Copier<'a>, TrialFailure> {
        let bytes = size.bytes / queues.len();
        let mut routes = Vec::new();
        for queue in queues {
            let device = calls.call("clCreateBuffer", || context.buffer(bytes))?;
            let pinned = calls.call("clCreateBuffer", || context.host_buffer(bytes))?;
            let host = calls.call("clEnqueueMapBuffer", || queue.map(pinned, bytes))?;
            routes.push(Route { host, device });
        }
        let mut copier = Copier { calls, direction, routes };
        copier.clear_host();
        copier.copy(Direction::ToDevice, 1)?;
        Ok(copier)
    }

    /// The host's memory of every route, in pieces of at most `size` bytes.
    fn host_pieces(&mut self, size: usize) -> impl Iterator<Item = &mut [u8]> {
        self.routes.iter_mut().flat_map(move |route| route.host.bytes().chunks_mut(size))
    }

    fn clear_host(&mut self) {
        for route in &mut self.routes {
            route.host.bytes().fill(0);
        }
    }

    /// Copies everything `runs` times, and gives the time that took.
    fn copy(&mut self, direction: Direction, runs: u32) -> Result<Duration, TrialFailure> {
        let is_to_device = direction == Direction::ToDevice;
        let function = if is_to_device { "clEnqueueWriteBuffer" } else { "clEnqueueReadBuffer" };
        self.calls.call(function, || {
            let start = Instant::now();
            for _ in 0..runs {
                copy(&mut self.routes, is_to_device)?;
            }
            Ok(start.elapsed())
        })
    }

    /// An idle card slows its link down, so the copies go on while the link is read.
    fn link_under_load(&mut self, address: &str) -> Result<Option<Link>, TrialFailure> {
        std::thread::scope(|scope| {
            let reader = scope.spawn(|| Link::of(address));
            while !reader.is_finished() {
                self.time(1)?;
            }
            Ok(reader.join().expect("reading a link does not panic"))
        })
    }
}

impl Prepared for Copier<'_> {
    fn time(&mut self, runs: u32) -> Result<Duration, TrialFailure> {
        self.copy(self.direction, runs)
    }
}
