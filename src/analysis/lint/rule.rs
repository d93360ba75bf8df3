//! What a rule is made of, and the methods that build one.
//!
//! This rule has one clause: a standard device of OpenCL 3.0 or later that has pipes must have the
//! generic address space.
//!
//! ```text
//! error("pipes-need-generic-address-space", DEVICE_QUERIES).when(
//!     STANDARD.since(V3_0),
//!     [yes(&CL_DEVICE_PIPE_SUPPORT)],
//!     yes(&CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT),
//! )
//! ```

use super::applies_to::{ALL, AppliesTo};
use super::breach::Breach;
use super::fact::Fact;
use super::subject::LintSubject;
use serde::Serialize;

/// How bad a finding is. An error is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum RuleSeverity {
    /// Khronos's test suite lets it pass, or the report leaves room for doubt.
    Warning,
    /// The suite fails it too, or the driver takes back what it has claimed.
    Error,
}

/// Related requirements of the specification, under the id that findings and `--allow` use.
pub struct Rule {
    /// Scripts rely on it, so it is never renamed or given to another requirement.
    pub id: String,
    pub clauses: Vec<Clause>,
    /// The severity and the place of the clauses that are added next.
    next_severity: RuleSeverity,
    next_place: &'static str,
}

/// One requirement: a subject that it applies to, and of which the `given` facts are true, must
/// meet the demand.
pub struct Clause {
    pub applies_to: AppliesTo,
    pub given: Vec<Fact>,
    pub demand: Demand,
    pub severity: RuleSeverity,
    /// What the test suite accepts, where it asks less than the clause. A warning becomes an error
    /// if all of these are false.
    pub error_unless: Vec<Fact>,
    /// Its place in the specification.
    pub place: &'static str,
}

/// What a clause asks for.
pub enum Demand {
    /// This fact is true.
    Fact(Fact),
    /// No promised query fails in this way.
    Avoid(Breach),
}

/// Starts a rule whose clauses are errors, and cite this place in the specification.
pub fn error(id: impl Into<String>, place: &'static str) -> Rule {
    Rule {
        id: id.into(),
        clauses: Vec::new(),
        next_severity: RuleSeverity::Error,
        next_place: place,
    }
}

/// Starts a rule whose clauses are warnings.
pub fn warning(id: impl Into<String>, place: &'static str) -> Rule {
    error(id, place).warnings()
}

impl Rule {
    /// The rule counts as an error only if each of its clauses is one.
    pub fn severity(&self) -> RuleSeverity {
        self.clauses.iter().map(|clause| clause.severity).min().unwrap_or(self.next_severity)
    }

    /// Whether it needs the image formats, which a live run asks for only on request.
    pub fn reads_image_formats(&self) -> bool {
        self.clauses.iter().any(|clause| match &clause.demand {
            Demand::Fact(fact) => fact.property.is_image_formats(),
            Demand::Avoid(breach) => *breach == Breach::ImageFormats,
        })
    }

    /// The clauses after this come from another place.
    pub fn citing(self, next_place: &'static str) -> Rule {
        Rule { next_place, ..self }
    }

    /// The clauses after this are warnings.
    pub fn warnings(self) -> Rule {
        Rule { next_severity: RuleSeverity::Warning, ..self }
    }

    /// The clauses after this are errors.
    pub fn errors(self) -> Rule {
        Rule { next_severity: RuleSeverity::Error, ..self }
    }

    /// The test suite asks less than the last clause does: it passes a device of which one of these
    /// facts holds. Such a device gets a warning, and any other an error.
    pub fn suite_accepts(mut self, facts: impl Into<Vec<Fact>>) -> Rule {
        let clause = self.clauses.last_mut().expect("it follows a clause");
        clause.severity = RuleSeverity::Warning;
        clause.error_unless = facts.into();
        self
    }

    /// Adds a clause that has no condition.
    pub fn always(self, applies_to: AppliesTo, demand: Fact) -> Rule {
        self.when(applies_to, [], demand)
    }

    /// Adds a clause that applies when all the `given` facts are true.
    pub fn when(self, applies_to: AppliesTo, given: impl Into<Vec<Fact>>, demand: Fact) -> Rule {
        self.add_clause(applies_to, given.into(), Demand::Fact(demand))
    }

    /// Adds such a clause for each of the demands.
    pub fn each_when(
        mut self,
        applies_to: AppliesTo,
        given: &[Fact],
        demands: impl IntoIterator<Item = Fact>,
    ) -> Rule {
        for demand in demands {
            self = self.when(applies_to, given, demand);
        }
        self
    }

    /// Adds two clauses, which demand that both facts are true or neither is.
    pub fn together(self, applies_to: AppliesTo, one: Fact, other: Fact) -> Rule {
        self.when(applies_to, [one.clone()], other.clone()).when(applies_to, [other], one)
    }

    /// Adds a clause against a way in which queries fail.
    pub fn avoid(self, breach: Breach) -> Rule {
        self.add_clause(ALL, Vec::new(), Demand::Avoid(breach))
    }

    fn add_clause(mut self, applies_to: AppliesTo, given: Vec<Fact>, demand: Demand) -> Rule {
        self.clauses.push(Clause {
            applies_to,
            given,
            demand,
            severity: self.next_severity,
            error_unless: Vec::new(),
            place: self.next_place,
        });
        self
    }
}

impl Clause {
    /// A clause does not apply if the report leaves one of its conditions open.
    pub fn applies(&self, subject: LintSubject) -> bool {
        self.applies_to.covers(subject.properties)
            && self.given.iter().all(|fact| fact.holds(subject) == Some(true))
    }

    /// The severity of the finding for a subject that does not meet the demand.
    pub fn severity_for(&self, subject: LintSubject) -> RuleSeverity {
        let fails_the_suite = !self.error_unless.is_empty()
            && self.error_unless.iter().all(|fact| fact.holds(subject) == Some(false));
        if fails_the_suite { RuleSeverity::Error } else { self.severity }
    }

    /// `CL_DEVICE_IMAGE2D_MAX_WIDTH is at least 8192`, if the test suite has a lower bar.
    pub fn suite_condition(&self) -> Option<String> {
        let accepted: Vec<_> = self.error_unless.iter().map(Fact::as_condition).collect();
        if accepted.is_empty() { None } else { Some(accepted.join(" or ")) }
    }

    /// The property or the queries that the clause is about.
    pub fn topic(&self) -> &'static str {
        match &self.demand {
            Demand::Fact(fact) => fact.property.name,
            Demand::Avoid(breach) => breach.queries(),
        }
    }

    /// `must be at least 16 when CL_DEVICE_PIPE_SUPPORT is CL_TRUE`.
    pub fn requirement(&self) -> String {
        let demand = match &self.demand {
            Demand::Fact(fact) => fact.as_demand(),
            Demand::Avoid(breach) => breach.demand().into(),
        };
        format!("must {demand}{}", self.conditions())
    }

    /// ` when CL_DEVICE_PIPE_SUPPORT is CL_TRUE`, or nothing.
    pub fn conditions(&self) -> String {
        let given: Vec<_> = self.given.iter().map(Fact::as_condition).collect();
        if given.is_empty() { String::new() } else { format!(" when {}", given.join(" and ")) }
    }
}
