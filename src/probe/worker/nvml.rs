//! Asks NVIDIA's management library about each of its cards.

use super::Connection;
use crate::probe::NvmlCard;
use crate::probe::ffi::Nvml;
use crate::probe::protocol::{Reply, Step, TaskSubject};

/// Sends each card as one outcome, so that a fault costs only that card and those after it.
pub fn ask(connection: &Connection) {
    let task_of = |index| TaskSubject::Loader.task(Step::Nvml(index));
    let announce_start = |function: &str| connection.calling(&task_of(0), function);
    let Some(nvml) = Nvml::start(&announce_start) else { return };
    for index in 0..nvml.count(&announce_start).unwrap_or(0) {
        let announce = |function: &str| connection.calling(&task_of(index), function);
        let reply = match read_card(&nvml, index, &announce) {
            Some(card) => Reply::Nvml(Box::new(card)),
            None => Reply::Absent,
        };
        connection.finished(task_of(index), Ok(reply));
    }
}

fn read_card(nvml: &Nvml, index: u32, announce: &dyn Fn(&str)) -> Option<NvmlCard> {
    let card = nvml.card(index, announce)?;
    Some(NvmlCard {
        address: card.address(announce)?,
        name: card.name(announce),
        uuid: card.uuid(announce),
        vbios: card.vbios(announce),
        serial: card.serial(announce),
        minor: card.minor(announce),
        has_mig_on: card.has_mig_on(announce),
    })
}
