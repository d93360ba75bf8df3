//! Notices what a driver has stopped listing since an earlier worker.

use super::incident::culprit;
use crate::model::catalog::key;
use crate::model::report::{DeviceId, Problem, ProblemKind};
use crate::model::text::count;
use crate::model::value::{Typed, Value};
use crate::probe::protocol::{Renumbering, TaskSubject, Transcript};

/// A problem for each platform that is gone or has lost devices. `after` is what ended the earlier
/// worker, such as `crashed with SIGSEGV in clFinish`.
pub fn between(old: &Transcript, new: &Transcript, after: &str) -> Vec<Problem> {
    if new.platforms().is_none() {
        return Vec::new();
    }
    let renumbering = Renumbering::between(old, new);
    let mut problems = Vec::new();
    for (index, library) in old.libraries().iter().enumerate() {
        let lost = match renumbering.platform(index) {
            Some(place) => match (names(old, index), names(new, place)) {
                (Some(old_names), Some(new_names)) => lost_devices(&old_names, &new_names),
                _ => None,
            },
            None => Some(lost_platform(old, new, library)),
        };
        let Some(lost) = lost else { continue };
        let name = library.clone().unwrap_or_else(|| culprit(TaskSubject::Platform(index), old));
        let message = format!("{name} no longer listed {lost} after a worker had {after}");
        problems.push(Problem {
            drivers: library.iter().cloned().collect(),
            ..Problem::new(ProblemKind::Other, message)
        });
    }
    problems
}

/// The words for a platform of this driver that is gone.
fn lost_platform(old: &Transcript, new: &Transcript, library: &Option<String>) -> String {
    let platform_count =
        |known: &Transcript| known.libraries().iter().filter(|other| *other == library).count();
    let before = platform_count(old);
    if before > 1 && platform_count(new) > 0 {
        format!("some of its {}", count(before, "platform"))
    } else {
        "its platform".into()
    }
}

/// The name of each device of a platform, where it is known. `None` until they are listed.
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
        if let Some(index) = missing.iter().position(|old_name| *old_name == name) {
            missing.remove(index);
        }
    }
    let fewer = old.len().saturating_sub(new.len());
    if new.iter().all(Option::is_some) && missing.len() >= fewer.max(1) {
        let names: Vec<_> = missing.into_iter().filter_map(str::within).collect();
        return Some(format!("\"{}\"", names.join("\", \"")));
    }
    if fewer == 0 {
        return None;
    }
    Some(format!("{fewer} of its {}", count(old.len(), "device")))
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
