//! One line of a plan, without its hosts: `2 x type=gpu name~v100`.

use crate::analysis::requirement::{Attribute, CheckSubject, Requirement, parse};
use crate::model::report::{Report, count_cards};
use serde::Serialize;

const FORM: &str = "expected hosts, a count, x and requirements, as in: gpu[01-16] 4 x type=gpu";

/// How many cards must meet the requirements: no fewer, and no more.
pub struct PlanLine {
    /// Its place in the file, from 1.
    pub number: usize,
    pub count: usize,
    pub requirements: Vec<Requirement>,
    /// The requirements as they were typed.
    texts: Vec<String>,
}

/// A line that a report does not meet.
#[derive(Clone, Serialize)]
pub struct PlanBreach {
    pub line: usize,
    pub expected: usize,
    /// The cards that are shown to meet the line's requirements.
    pub actual: usize,
    /// The host may meet the line, since its report leaves out what would tell.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub not_shown: bool,
    /// Such as `0 x type=gpu driver>=580, not 2 (line 3 of the plan); driver>=580: is 535.104.05`.
    pub message: String,
}

impl PlanLine {
    /// Takes the words that follow the hosts.
    pub(super) fn parse(number: usize, words: &[String]) -> Result<PlanLine, String> {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (count, rest) = match &words[..] {
            [count, "x" | "X" | "×", rest @ ..] => (*count, rest),
            [] | ["x", ..] => return Err(FORM.into()),
            [count, rest @ ..] => (count.strip_suffix('x').ok_or(FORM)?, rest),
        };
        let count = count.parse().map_err(|_| format!("'{count}' is no count; {FORM}"))?;
        if rest.is_empty() {
            return Err(FORM.into());
        }
        let requirements = parse::arguments(rest).map_err(|error| error.to_string())?;
        let texts = requirements.iter().map(Requirement::to_string).collect();
        Ok(PlanLine { number, count, requirements, texts })
    }

    /// What its requirements read of a device.
    pub fn attributes(&self) -> impl Iterator<Item = Attribute> {
        self.requirements.iter().flat_map(Requirement::attributes)
    }

    /// Whether `other` asks for more cards than this line allows, all of which would count here.
    pub(super) fn rules_out(&self, other: &PlanLine) -> bool {
        other.count > self.count && self.texts.iter().all(|text| other.texts.contains(text))
    }

    /// A card that two platforms list counts once, and one that is unavailable does not count.
    pub(super) fn hold(&self, host: &str, report: &Report) -> Option<PlanBreach> {
        let (mut matching, mut perhaps_matching) = (Vec::new(), Vec::new());
        // The device that meets the most leading requirements is likeliest to be the one meant.
        let mut nearest_miss: Option<(usize, CheckSubject)> = None;
        let mut unavailable = Vec::new();
        for device in report.devices() {
            if device.properties().available.value() == Some(&false) {
                unavailable.push(device.id.to_string());
                continue;
            }
            let mut subject = CheckSubject::new(Some(host), report, device);
            let mut unmet = Vec::new();
            for (position, requirement) in self.requirements.iter().enumerate() {
                if requirement.test_subject(&mut subject) != Some(true) {
                    unmet.push(position);
                }
            }
            if unmet.iter().all(|&position| self.requirements[position].is_not_shown(&mut subject))
            {
                perhaps_matching.push(device);
            }
            match unmet.first() {
                None => matching.push(device),
                Some(&first) if first > nearest_miss.as_ref().map_or(0, |miss| miss.0) => {
                    nearest_miss = Some((first, subject));
                }
                Some(_) => {}
            }
        }
        let actual = count_cards(&matching);
        let most =
            if report.lists_all_devices() { count_cards(&perhaps_matching) } else { usize::MAX };
        if actual == self.count && most == self.count {
            return None;
        }

        let (line, expected, wanted) = (self.number, self.count, self.texts.join(" "));
        let not_shown = (actual..=most).contains(&expected);
        let mut message = if not_shown {
            format!("the report does not show {expected} x {wanted} (line {line} of the plan)")
        } else {
            format!("{actual} x {wanted}, not {expected} (line {line} of the plan)")
        };
        if actual < expected {
            if let Some((position, mut subject)) = nearest_miss {
                let requirement = &self.requirements[position];
                message += &format!("; {requirement}: {}", requirement.why_unmet(&mut subject));
            }
            if !unavailable.is_empty() {
                message += &format!("; not available: {}", unavailable.join(", "));
            }
        }
        Some(PlanBreach { line, expected, actual, not_shown, message })
    }
}
