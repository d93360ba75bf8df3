//! Notices what a driver has stopped listing since an earlier worker.

use super::incident::culprit;
use crate::model::catalog::key;
use crate::model::report::{DeviceId, Problem, ProblemKind};
use crate::model::text::count;
use crate::model::value::{Typed, Value};
use crate::probe::protocol::{Renumbering, TaskSubject, Transcript};

/// `after` is what ended the earlier worker, such as `crashed with SIGSEGV in clFinish`.
pub fn between(old: &Transcript, new: &Transcript, after: &str) -> Vec<Problem> {
    if new.platforms().is_none() {
        return Vec::new();
    }
    let renumbering = Renumbering::between(old, new);
    let platform_count =
        |known: &Transcript, library| known.libraries().iter().filter(|it| *it == library).count();
    let loss = |(index, library)| {
        let subject = TaskSubject::Platform(index);
        let what = match renumbering.platform(index) {
            Some(place) => lost_devices(&names(old, index)?, &names(new, place)?)?,
            None => match (platform_count(old, library), platform_count(new, library)) {
                (before, 1..) if before > 1 => {
                    format!("some of its {}", count(before, "platform"))
                }
                _ => "its platform".into(),
            },
        };
        let driver = old.library(subject);
        let name = driver.cloned().unwrap_or_else(|| culprit(subject, old));
        let message = format!("{name} no longer listed {what} after a worker had {after}");
        Some(Problem {
            drivers: driver.into_iter().cloned().collect(),
            ..Problem::new(ProblemKind::Other, message)
        })
    };
    old.libraries().iter().enumerate().filter_map(loss).collect()
}

fn names(known: &Transcript, platform: usize) -> Option<Vec<Option<Value>>> {
    let name = |device| {
        known.identifier(TaskSubject::Device(DeviceId { platform, device }), &key::CL_DEVICE_NAME)
    };
    Some((0..known.device_count(platform)?).map(name).collect())
}

/// Says which of the old devices are gone, by name if that is certain.
fn lost_devices(old: &[Option<Value>], new: &[Option<Value>]) -> Option<String> {
    let mut missing: Vec<_> = old.iter().flatten().collect();
    for name in new.iter().flatten() {
        if let Some(index) = missing.iter().position(|it| *it == name) {
            missing.remove(index);
        }
    }
    let fewer = old.len().saturating_sub(new.len());
    if new.iter().all(Option::is_some) && missing.len() >= fewer.max(1) {
        let names: Vec<_> = missing.into_iter().filter_map(str::within).collect();
        return Some(format!("\"{}\"", names.join("\", \"")));
    }
    (fewer > 0).then(|| format!("{fewer} of its {}", count(old.len(), "device")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lost(old: &str, new: &str) -> Option<String> {
        let names = |letters: &str| -> Vec<_> {
            letters.chars().map(|it| (it != '?').then(|| Value::Text(it.into()))).collect()
        };
        lost_devices(&names(old), &names(new))
    }

    #[test]
    fn a_loss_is_named_only_if_the_names_show_it() {
        assert_eq!(lost("a?", "b").unwrap(), "\"a\"");
        assert_eq!(lost("aab", "ab").unwrap(), "\"a\"");
        assert_eq!(lost("a", "b").unwrap(), "\"a\"");
        assert_eq!(lost("??", "b").unwrap(), "1 of its 2 devices");
        assert_eq!(lost("ab", "?").unwrap(), "1 of its 2 devices");
    }

    #[test]
    fn another_order_or_a_new_device_is_no_loss() {
        assert_eq!([lost("ab", "ba"), lost("a", "ba"), lost("ab", "a?")], [None, None, None]);
    }
}
