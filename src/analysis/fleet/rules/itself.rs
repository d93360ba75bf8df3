//! The rules for what a host's own report shows, whatever its peers are.

use super::{FleetRule, Objection};
use crate::analysis::fleet::difference::{Difference, DifferenceType};
use crate::analysis::fleet::survey::{FleetHost, FleetSurvey};
use crate::analysis::fleet::vote::Grade;
use crate::analysis::hostlist::short_name;
use crate::model::catalog::key;
use std::collections::{BTreeMap, HashSet};

pub const REPORT: FleetRule =
    FleetRule::new("report", "The report is missing, damaged or incomplete.", report);

fn report<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    let mut objections = Vec::new();
    for host in survey.hosts {
        for fault in &host.snapshot.faults {
            objections.push(Objection::to_report(host, Grade::Odd, fault.clone()));
        }
    }
    objections
}

pub const UNAVAILABLE: FleetRule =
    FleetRule::new("unavailable", "A device says that it is not available.", unavailable);

fn unavailable<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    let mut objections = Vec::new();
    for host in survey.hosts {
        let differences = Difference::of_unavailable(host);
        if !differences.is_empty() {
            objections.push(Objection::new(host, Grade::Odd, differences));
        }
    }
    objections
}

pub const LOST_CARD: FleetRule =
    FleetRule::new("lost-card", "A card has neither a device nor an excuse.", lost_card);

fn lost_card<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    let mut objections = Vec::new();
    for host in survey.hosts {
        for message in &host.snapshot.lost_cards {
            let difference = Difference::new(DifferenceType::Card, message.clone());
            objections.push(Objection::new(host, Grade::Odd, vec![difference]));
        }
    }
    objections
}

pub const TOO_OLD: FleetRule =
    FleetRule::new("too-old", "The report is older than --max-age.", too_old)
        .asking("When was it made? --with-host records the host's time.");

fn too_old<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    let Some(max_age) = survey.terms.max_age else { return Vec::new() };
    let mut objections = Vec::new();
    for host in survey.hosts.iter().filter(|host| host.snapshot.faults.is_empty()) {
        let age = host.snapshot.time.map(|time| survey.terms.now - time);
        let (grade, message) = match age {
            Some(age) if age > max_age => (Grade::Odd, "the report is older than --max-age"),
            Some(age) if -age > max_age => (Grade::Undecided, "the report's time is in the future"),
            Some(_) => continue,
            None => (Grade::Undecided, "the report has no time"),
        };
        objections.push(Objection::to_report(host, grade, message.into()));
    }
    objections
}

pub const WRONG_NAME: FleetRule =
    FleetRule::new("wrong-name", "The report bears the name of another host.", wrong_name);

fn wrong_name<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    let short = |name: &str| short_name(name).to_lowercase();
    let names: HashSet<_> = survey.hosts.iter().map(|host| short(&host.name)).collect();
    let mut objections = Vec::new();
    for host in survey.hosts {
        let Some(borne) = &host.snapshot.own_name else { continue };
        if short(borne) != short(&host.name) && names.contains(&short(borne)) {
            let message = format!("the report is that of {borne}");
            objections.push(Objection::to_report(host, Grade::Odd, message));
        }
    }
    objections
}

pub const SHARED_UUID: FleetRule =
    FleetRule::new("shared-uuid", "Two hosts have a card with one NVIDIA UUID.", shared_uuid)
        .asking("Is one report a copy, or older than a move of the card? If not, --ignore uuid.");

fn shared_uuid<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    if !survey.terms.compared.compares(&key::CL_DEVICE_UUID_KHR) {
        return Vec::new();
    }
    let mut owners: BTreeMap<&str, Vec<&FleetHost>> = BTreeMap::new();
    for &host in &survey.standing {
        for uuid in &host.snapshot.uuids {
            owners.entry(uuid).or_default().push(host);
        }
    }
    let mut objections = Vec::new();
    let mut told = HashSet::new();
    for (uuid, hosts) in owners.into_iter().filter(|(_, hosts)| hosts.len() > 1) {
        // A copy shares every UUID, and one is enough to find the other host by.
        for host in hosts.into_iter().filter(|host| told.insert(host.position)) {
            let message = format!("another host has {uuid} too");
            objections.push(Objection::to_report(host, Grade::Undecided, message));
        }
    }
    objections
}

pub const NO_DEVICES: FleetRule =
    FleetRule::new("no-devices", "No host of the fleet has any device.", no_devices);

fn no_devices<'a>(survey: &FleetSurvey<'a>) -> Vec<Objection<'a>> {
    if survey.hosts.iter().any(|host| host.snapshot.may_have_device) {
        return Vec::new();
    }
    let mut objections = Vec::new();
    for host in survey.hosts.iter().filter(|host| host.snapshot.faults.is_empty()) {
        let difference = Difference::new(DifferenceType::Count, "no device".into());
        objections.push(Objection::new(host, Grade::Odd, vec![difference]));
    }
    objections
}
