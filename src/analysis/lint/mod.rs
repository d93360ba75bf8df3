//! Checks what drivers say against what the OpenCL specification allows them to say.
//!
//! Read it in this order:
//!
//! - `rules/` has the rules, one file for each family. Their test cases are in `tests/data/lint/`.
//! - A `rule` is a list of clauses. A clause says which devices it `applies_to`, and demands a
//!   `fact`: that a property meets a `constraint`. Or it demands that no query is in `breach` of
//!   the specification's `promises`.
//! - `review` runs the rules on each `subject`, which is a platform or a device.
//! - `print`, `json` and `junit` write the findings, in the words of `wording` and `describe`.

mod allowance;
mod applies_to;
mod breach;
mod constraint;
mod describe;
mod fact;
pub mod json;
pub mod junit;
pub mod print;
mod promises;
mod review;
mod rule;
mod rules;
mod subject;
mod tally;
mod wording;

pub use allowance::Allowance;
pub use describe::{describe_rule, minimums, rule_ids};
pub use review::{Review, review};
pub use rules::FEATURES_OF_3_0;
pub use tally::LintTally;

use crate::model::catalog::{self, Owner, Property, ValueSource};

/// What a live run asks for. Only the image formats need a context, and nothing needs a kernel.
pub fn inputs(image_formats: bool) -> impl Iterator<Item = &'static Property> {
    catalog::all().filter(move |property| match property.source {
        ValueSource::Info(_) => property.owner != Owner::Loader,
        ValueSource::Formats(..) => image_formats,
        ValueSource::Kernel | ValueSource::Measured => false,
    })
}
