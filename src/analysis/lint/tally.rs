//! Counts the findings of one report, and of all the reports of a run.

use super::allowance::Allowance;
use super::review::{Coverage, LintFinding, Review};
use super::rule::{Rule, RuleSeverity};
use crate::model::catalog::Property;
use std::collections::BTreeMap;

/// The number of findings of each sort. An allowed finding counts only as allowed.
#[derive(Clone, Copy, Default)]
pub struct FindingCounts {
    pub errors: usize,
    pub warnings: usize,
    pub allowed: usize,
}

impl FindingCounts {
    pub fn of(review: &Review) -> FindingCounts {
        let mut counts = FindingCounts::default();
        counts.add(review);
        counts
    }

    fn add(&mut self, review: &Review) {
        for finding in review.findings() {
            match finding.severity {
                _ if finding.allowed => self.allowed += 1,
                RuleSeverity::Error => self.errors += 1,
                RuleSeverity::Warning => self.warnings += 1,
            }
        }
    }
}

/// The totals of a run.
#[derive(Default)]
pub struct LintTally {
    pub counts: FindingCounts,
    pub reports: usize,
    /// The reports that could not be checked in full.
    pub partial: usize,
    /// Some report had image formats, so the rules about them had a chance to fire.
    has_image_formats: bool,
    /// Each rule that fired, once with each property.
    fired: BTreeMap<(&'static str, &'static str), (&'static Rule, &'static Property)>,
}

impl LintTally {
    pub fn add(&mut self, review: &Review) {
        self.counts.add(review);
        self.reports += 1;
        if review.coverage != Coverage::Whole || !review.problems.is_empty() {
            self.partial += 1;
        }
        let mut applied = review.subjects.iter().flat_map(|reviewed| &reviewed.rules);
        self.has_image_formats |= applied.any(|rule| rule.reads_image_formats());
        for &LintFinding { rule, property, .. } in review.findings() {
            self.fired.insert((&rule.id, property.name), (rule, property));
        }
    }

    pub fn add_unreadable(&mut self) {
        self.reports += 1;
        self.partial += 1;
    }

    /// Whether the allowance accepted no finding, in a run that checked enough to have found one.
    pub fn is_unused(&self, allowance: &Allowance) -> bool {
        let lacks_formats = allowance.rule.reads_image_formats() && !self.has_image_formats;
        if self.reports == 0 || self.partial > 0 || lacks_formats {
            return false;
        }
        !self.fired.values().any(|(rule, property)| allowance.accepts(rule, property))
    }
}
