//! The head of a diagnosis in a program's view: what the program gets, beside what clinfo gets.

use crate::doctor::contrast::{devices, gets_the_same, own_facts};
use crate::doctor::evidence::observed::device_names;
use crate::doctor::facts::{DeviceFacts, Opening, ProgramView, Viewer};
use crate::doctor::system::Case;
use crate::doctor::{causes, rank};
use crate::finding::Finding;
use crate::model::text::count;
use serde::Serialize;

/// Its JSON is this structure.
#[derive(Serialize)]
pub struct ProgramRow {
    kind: &'static str,
    name: String,
    launcher: Option<String>,
    ending: Option<String>,
    loader: Option<String>,
    /// The names of the working devices that it gets. `None` if that is not shown.
    devices: Option<Vec<String>>,
    clinfo_devices: Vec<String>,
    /// Whether the loader, the drivers and the GPUs of the diagnosis are as the program sees them.
    is_shown_view: bool,
    /// The same in sentences.
    pub summary: Vec<String>,
}

impl ProgramRow {
    pub fn of(case: &Case) -> Option<ProgramRow> {
        let view = case.facts.view.as_ref()?;
        let show = |text: &String| case.facts.privacy.show(text);
        let names =
            |devices: &[&DeviceFacts]| devices.iter().map(|device| show(&device.name)).collect();
        let ours: Vec<_> =
            own_facts(case).listing.devices().filter(|device| device.is_usable()).collect();
        let is_shown_view = case.own.is_some() && view.viewer != Viewer::Environment;
        let mut summary = vec![comparison(case, view, ours.len())];
        summary.extend(ending(view));
        if view.viewer == Viewer::Environment {
            summary.push("The sections below are for clinfo, and other programs from outside the environment.".into());
        } else if !is_shown_view {
            summary.push("The sections below are as clinfo sees them.".into());
        }
        Some(ProgramRow {
            kind: match view.viewer {
                Viewer::Program => "program",
                Viewer::Process => "process",
                Viewer::Environment => "environment",
            },
            name: show(&view.name),
            launcher: view.launcher.as_ref().map(show),
            ending: view.ending.as_ref().map(show),
            loader: view.loader.as_ref().map(show),
            devices: devices(case).map(|devices| names(&devices)),
            clinfo_devices: names(&ours),
            is_shown_view,
            summary: summary.iter().map(show).collect(),
        })
    }
}

fn comparison(case: &Case, view: &ProgramView, ours: usize) -> String {
    let name = &view.name;
    let opens = match (view.opening, &view.loader) {
        (Opening::NotShown, _) => format!("{name} was not seen to open OpenCL"),
        (Opening::Never, _) if view.viewer == Viewer::Process => {
            format!("{name} has no OpenCL loaded")
        }
        (Opening::Never, _) => format!("{name} never opened OpenCL"),
        (Opening::NotFound, _) => format!("{name} finds no loader"),
        (_, Some(loader)) => format!("{name} uses {loader}"),
        (_, None) => format!("{name} has a loader built in"),
    };
    let clinfo =
        if ours == 0 { "clinfo gets none.".into() } else { format!("clinfo gets {ours}.") };
    let Some(devices) = devices(case) else {
        let doubt = if view.opening == Opening::Opened {
            ", and which devices it gets is not shown"
        } else {
            ""
        };
        return format!("{opens}{doubt}. clinfo gets {}.", count(ours, "device"));
    };
    // Only a trial says so, where the program itself did not ask or was not tried as it is.
    let has_asked = view.drivers.is_some() || view.viewer == Viewer::Environment;
    let is_sure =
        devices.is_empty() && view.opening != Opening::Never || has_asked && view.gaps.is_empty();
    let gets = if is_sure { "gets" } else { "in a trial of its view gets" };
    let listed = device_names(devices.iter().copied());
    match devices.len() {
        0 if ours == 0 => format!("{opens}, and {gets} just what clinfo gets: no working device."),
        0 => format!("{opens}, and {gets} no device. {clinfo}"),
        _ if gets_the_same(case) => {
            let mut text = format!("{opens}, and {gets} just what clinfo gets: {listed}.");
            if is_sure && view.viewer != Viewer::Environment {
                text += " If it uses no device, the cause is in its own choice of a platform or a device.";
            }
            text
        }
        number => format!("{opens}, and {gets} {}: {listed}. {clinfo}", count(number, "device")),
    }
}

fn ending(view: &ProgramView) -> Option<String> {
    if view.viewer != Viewer::Program {
        return None;
    }
    let ending = view.ending.as_deref().unwrap_or("is still running");
    Some(match &view.launcher {
        Some(launcher) => format!("It was started by {launcher}, which {ending}."),
        None => format!("It {ending}."),
    })
}

/// The findings of a case, which in a program's view depend on clinfo's own.
pub fn findings(case: &Case) -> Vec<Finding> {
    let own = case.own.as_deref().map(causes::claims).unwrap_or_default();
    rank::findings(case, causes::claims(case), own)
}

/// The case whose loader, drivers and GPUs are shown. Plain `doctor` always shows clinfo's own.
pub fn shown_case(case: &Case) -> &Case {
    match (&case.facts.view, &case.own) {
        (Some(view), Some(own)) if view.viewer == Viewer::Environment => own,
        _ => case,
    }
}
