//! Rules against a promised query that fails, and against an answer of the wrong size.

use super::prelude::*;
use crate::analysis::lint::breach::Breach;

const INFO_FUNCTIONS: &str = "OpenCL API, Querying Platform Info and Querying Devices";

pub fn rules() -> Vec<Rule> {
    vec![
        error("query-refused", INFO_FUNCTIONS)
            .avoid(Breach::Refused)
            .warnings()
            .avoid(Breach::RefusedUntested),
        error("query-malformed", INFO_FUNCTIONS)
            .avoid(Breach::Malformed)
            .warnings()
            .avoid(Breach::Outdated),
        warning("query-refused-or-empty", INFO_FUNCTIONS).avoid(Breach::RefusedOrEmpty),
        // Vendors add queries to an extension without raising its version.
        warning("vendor-query-refused", REGISTRY).avoid(Breach::VendorRefused),
        warning("vendor-query-malformed", REGISTRY).avoid(Breach::VendorMalformed),
        warning(
            "image-format-query-failed",
            "OpenCL API, Querying List of Supported Image Formats",
        )
        .avoid(Breach::ImageFormats),
    ]
}
