//! What a report is made of: values, then the catalog of properties, then the report and the plan.

pub mod catalog;
mod error;
pub mod launch;
pub mod plan;
pub mod report;
pub mod sorting;
pub mod text;
pub mod value;

pub use error::{Error, ErrorKind, Result};
