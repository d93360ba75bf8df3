//! The answer of `check` for one report. The fields of [`Verdict`] are its JSON.

use super::all_cards::AllCardsVerdict;
use super::overcount::may_be_overcounted;
use super::planned::PlanVerdict;
use crate::analysis::host_plan::{HostPlan, PlanLine};
use crate::analysis::requirement::{Attribute, CheckSubject, PossibleTypos, Requirement};
use crate::format::json;
use crate::format::screen::{Screen, Tone};
use crate::model::plan::Plan;
use crate::model::report::{DeviceId, Problem, Report, count_cards};
use crate::model::text::{count, escape};
use serde::Serialize;
use std::io::{self, Write};

/// How many devices must meet the requirements.
#[derive(Clone, Copy)]
pub struct Quorum {
    /// `--min-devices`.
    pub devices: usize,
    /// `--min-cards`. A card that two platforms list counts once.
    pub cards: Option<usize>,
    /// `--all`.
    pub all: bool,
}

/// What is asked of each report.
pub struct Check<'a> {
    /// If there is none, only the cards or the plan are judged.
    pub requirements: &'a [Requirement],
    pub all_cards: bool,
    pub host_plan: Option<&'a HostPlan>,
    /// The lines of the plan that the hosts to be judged may be on.
    pub plan_lines: Vec<&'a PlanLine>,
    pub typos: PossibleTypos<'a>,
    /// The devices that `-d` names. If there is none, all are judged.
    pub devices: &'a [DeviceId],
    pub quorum: Quorum,
    /// The reports come from files, so advice about this machine would be wrong.
    pub is_saved: bool,
    /// Keep each value that fails a requirement, which only the JSON shows.
    pub with_values: bool,
}

/// Whether one report meets the requirements, and how each of its devices fares.
#[derive(Serialize)]
pub struct Verdict {
    pub met: bool,
    /// The number of devices that meet every requirement.
    matching: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    matching_cards: Option<usize>,
    requirements: Vec<String>,
    devices: Vec<DeviceVerdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    all_cards: Option<AllCardsVerdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plan: Option<PlanVerdict>,
    problems: Vec<Problem>,
    /// Why the devices do not meet the requirements.
    #[serde(skip)]
    shortfall: Option<String>,
    /// Two of the cards that were counted may be one.
    #[serde(skip)]
    pub may_be_overcounted: bool,
}

/// Whether one device meets the requirements, and which of them it does not.
#[derive(Serialize)]
struct DeviceVerdict {
    id: String,
    name: String,
    model: Option<String>,
    #[serde(skip)]
    title: String,
    platform_name: String,
    met: bool,
    unmet: Vec<Unmet>,
}

/// A requirement that a device does not meet.
#[derive(Serialize)]
struct Unmet {
    requirement: String,
    property: &'static str,
    /// As in the JSON report; null if the value is missing, failed or partial.
    actual: Option<serde_json::Value>,
    reason: String,
    /// The device may meet it, since the report leaves out what would tell.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    not_shown: bool,
}

impl DeviceVerdict {
    /// It fails only on requirements whose answer the report does not show.
    fn may_meet_them(&self) -> bool {
        !self.met && self.unmet.iter().all(|unmet| unmet.not_shown)
    }
}

impl Check<'_> {
    /// What a live run must ask the drivers.
    pub fn plan(&self) -> Plan {
        let mut plan = Plan::names();
        Attribute::Model.add_to(&mut plan);
        for attribute in self.requirements.iter().flat_map(Requirement::attributes) {
            attribute.add_to(&mut plan);
        }
        if self.all_cards || self.quorum.cards.is_some() {
            plan.add_card_inputs();
        }
        if self.host_plan.is_some() {
            HostPlan::add_to(self.plan_lines.iter().copied(), &mut plan);
        }
        plan.devices = self.devices.into();
        plan
    }

    pub fn judge(&self, host: Option<&str>, report: &Report) -> Verdict {
        let mut devices = Vec::new();
        let mut matching = Vec::new();
        for device in report.selected(self.devices) {
            let verdict = self.judge_device(CheckSubject::new(host, report, device));
            if verdict.met {
                matching.push(device);
            }
            devices.push(verdict);
        }
        let mut matching_cards = None;
        if self.quorum.cards.is_some() {
            matching_cards = Some(count_cards(&matching));
        }
        let mut shortfall = None;
        if self.needs_devices(host, report) {
            shortfall = self.shortfall(report, &devices, matching_cards.unwrap_or(0));
        }
        let all_cards = if self.all_cards { Some(AllCardsVerdict::of(report)) } else { None };
        let plan = self.host_plan.map(|plan| PlanVerdict::of(plan, host.unwrap_or(""), report));
        let met = shortfall.is_none()
            && all_cards.as_ref().is_none_or(|cards| cards.met)
            && plan.as_ref().is_none_or(|plan| plan.met);
        let needs_several_cards = self.quorum.cards.is_some_and(|least| least > 1);
        Verdict {
            met,
            matching: matching.len(),
            matching_cards,
            requirements: self.requirements.iter().map(Requirement::to_string).collect(),
            devices,
            all_cards,
            plan,
            problems: report.problems.clone(),
            shortfall,
            may_be_overcounted: met && needs_several_cards && may_be_overcounted(&matching),
        }
    }

    /// It is false for a host that is let off by its name, as by `type=gpu or host~login`, and
    /// meets all else by its name too. `host~gpu` alone offers no choice, and lets nobody off.
    fn needs_devices(&self, host: Option<&str>, report: &Report) -> bool {
        if self.requirements.is_empty() {
            return false;
        }
        let Some(host) = host else { return true };
        let is_let_off = self.requirements.iter().all(|it| it.is_met_by_host(host))
            && self.requirements.iter().any(|it| it.attributes().next().is_some());
        !is_let_off || (self.quorum.all && !report.problems.is_empty())
    }

    fn judge_device(&self, mut subject: CheckSubject) -> DeviceVerdict {
        self.typos.see(&mut subject);
        let mut unmet = Vec::new();
        for requirement in self.requirements {
            if requirement.test_subject(&mut subject) != Some(true) {
                unmet.push(self.explain(requirement, &mut subject));
            }
        }
        DeviceVerdict {
            id: subject.at.id.to_string(),
            name: subject.at.device.name().into(),
            model: subject.at.device.model().map(String::from),
            title: subject.at.device.title(),
            platform_name: subject.at.platform.name().into(),
            met: unmet.is_empty(),
            unmet,
        }
    }

    /// The JSON has room for one property, so of several alternatives it gives the first.
    fn explain(&self, requirement: &Requirement, subject: &mut CheckSubject) -> Unmet {
        let (property, actual) = match requirement.first_attribute() {
            Some(attribute) => (attribute.property().name, self.actual_value(attribute, subject)),
            None => ("host", subject.host.map(Into::into)),
        };
        Unmet {
            requirement: requirement.to_string(),
            property,
            actual,
            reason: requirement.why_unmet(subject),
            not_shown: requirement.is_not_shown(subject),
        }
    }

    /// The whole value, if the report has it and the output will show it.
    fn actual_value(
        &self,
        attribute: Attribute,
        subject: &CheckSubject,
    ) -> Option<serde_json::Value> {
        let entry = attribute.entry(subject.at)?;
        if !self.with_values || entry.gap.is_some() {
            return None;
        }
        Some(json::value(attribute.property(), entry.answer.as_ref().ok()?))
    }

    /// The sentence that says why the answer is no, or `None` if it is yes.
    fn shortfall(
        &self,
        report: &Report,
        devices: &[DeviceVerdict],
        cards: usize,
    ) -> Option<String> {
        // A text that is cut short does not matter if it has every device that `-d` names.
        let has_named_devices =
            !self.devices.is_empty() && self.devices.iter().all(|&id| report.has_device(id));
        let is_cut = report.may_lack_devices() && !has_named_devices;
        if devices.is_empty() {
            return Some(self.why_no_device(report, is_cut).into());
        }
        let more_may_match = is_cut || devices.iter().any(DeviceVerdict::may_meet_them);
        let matching = devices.iter().filter(|device| device.met).count();
        if matching == 0 {
            let meets = if more_may_match { "is shown to meet" } else { "meets" };
            return Some(format!("No device {meets} the requirements."));
        }

        let least_cards = self.quorum.cards.unwrap_or(0);
        let ending = if matching < self.quorum.devices {
            format!("and {} must meet them", self.quorum.devices)
        } else if cards < least_cards {
            format!("on {}, and {least_cards} cards must meet them", count(cards, "card"))
        } else if self.quorum.all && matching < devices.len() {
            "and all must meet them".into()
        } else if self.quorum.all && !report.problems.is_empty() {
            "but a driver failed, so there may be others".into()
        } else if self.quorum.all && is_cut {
            "but the text is cut short, so there may be others".into()
        } else {
            return None;
        };
        let are = if more_may_match { "are shown to be" } else { "are" };
        let total = count(devices.len(), "device");
        Some(format!("The requirements {are} met by {matching} of {total}, {ending}."))
    }

    fn why_no_device(&self, report: &Report, is_cut: bool) -> &'static str {
        if !self.is_saved {
            "No OpenCL device was found; `clinfo doctor` can say why."
        } else if report.devices().next().is_some() {
            "The report has no device that -d names."
        } else if is_cut {
            "The report shows no OpenCL device, but it is cut short."
        } else {
            "The report has no OpenCL device."
        }
    }
}

impl Verdict {
    /// Writes it as text, alone or below a heading that names its host. The first line of a no names
    /// a card that fails, if there is one, since a health check keeps only that line.
    pub fn write(&self, out: &mut dyn Write, has_heading: bool, screen: Screen) -> io::Result<()> {
        let margin = if has_heading { 2 } else { 0 };
        let mut sentences = Vec::new();
        if let Some(cards) = self.all_cards.as_ref().filter(|cards| cards.met == self.met) {
            sentences.extend(cards.sentences());
        }
        if let Some(plan) = self.plan.as_ref().filter(|plan| plan.met == self.met) {
            let host = if has_heading { String::new() } else { format!("{}: ", plan.host) };
            sentences.extend(plan.remarks().iter().map(|remark| format!("{host}{remark}")));
        }
        if self.met && !self.requirements.is_empty() {
            self.write_devices(out, margin, screen)?;
        }
        for sentence in sentences {
            screen.wrap(out, &" ".repeat(margin), margin + 2, &escape(&sentence))?;
        }
        if self.shortfall.is_some() {
            self.write_devices(out, margin, screen)?;
        }
        Ok(())
    }

    /// A yes lists only the matching devices, so that a script can take the first.
    fn write_devices(&self, out: &mut dyn Write, margin: usize, screen: Screen) -> io::Result<()> {
        let indent = " ".repeat(margin);
        let detail_indent = " ".repeat(margin + 5);
        let wrap_indent = margin + 7;
        for device in &self.devices {
            if self.met && !device.met {
                continue;
            }
            let names = format!("{} ({})", escape(&device.title), escape(&device.platform_name));
            screen.wrap(out, &format!("{indent}{}  ", device.id), wrap_indent, &names)?;
            if device.met && !self.met {
                let note = screen.paint(Tone::Good, "meets every requirement");
                writeln!(out, "{detail_indent}{note}")?;
            }
            for unmet in &device.unmet {
                let tone = if unmet.not_shown { Tone::Warning } else { Tone::Bad };
                let requirement = screen.paint(tone, &escape(&unmet.requirement));
                let line = format!("{requirement}: {}", escape(&unmet.reason));
                screen.wrap(out, &detail_indent, wrap_indent, &line)?;
            }
        }
        if let Some(shortfall) = &self.shortfall {
            screen.wrap(out, &indent, margin, shortfall)?;
        }
        Ok(())
    }
}
