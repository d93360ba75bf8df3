//! Says what a driver's words mean, where a claim would otherwise only quote them.

use crate::doctor::claim::Claim;
use crate::doctor::evidence::observed;
use crate::doctor::evidence::observed::mentions;
use crate::doctor::facts::DriverTrial;
use crate::finding::Fix;
use crate::knowledge::messages::{KNOWN, KnownMessage};

/// What the driver printed, and what the dynamic linker said to it.
pub fn words_of(trial: &DriverTrial) -> Vec<&String> {
    let mut words = observed::quotable_output(trial);
    words.extend(observed::failed_loads(trial).map(|load| &load.error));
    words
}

/// The first message that we know and that one of the lines has.
pub fn find(lines: &[&String]) -> Option<&'static KnownMessage> {
    KNOWN.iter().find(|message| lines.iter().any(|line| mentions(line, &message.words)))
}

/// If we know one of the lines, adds its meaning, and its advice as the first fix.
pub fn explain(claim: &mut Claim, lines: &[&String]) {
    if let Some(message) = find(lines) {
        claim.add_evidence(message.meaning);
        claim.fixes.insert(0, Fix::advice(message.advice));
    }
}
