//! The extensions, OpenCL C features and error codes that we know, each with what it means. They
//! are in the two text files of this folder, each of which opens with its format.

use crate::model::catalog::{self, Property};

/// An extension, or an optional feature of OpenCL C.
#[derive(Clone, Copy)]
pub struct ExtensionEntry {
    pub name: &'static str,
    pub meaning: &'static str,
    /// The names of the queries that the catalog does not tie to it, separated by spaces.
    more_queries: &'static str,
    /// The version of OpenCL that took it in, or an empty string.
    pub core_since: &'static str,
}

/// A code that OpenCL's functions return.
#[derive(Clone, Copy)]
pub struct ErrorEntry {
    pub name: &'static str,
    pub code: i32,
    pub meaning: &'static str,
}

/// The fields of each line that is neither blank nor a comment. One that is left out is empty.
fn records(file: &'static str) -> impl Iterator<Item = [&'static str; 4]> {
    let lines = file.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| {
        let mut fields = line.split('|').map(str::trim);
        std::array::from_fn(|_| fields.next().unwrap_or_default())
    })
}

pub fn extensions() -> impl Iterator<Item = ExtensionEntry> {
    records(include_str!("extensions.txt")).map(|[name, meaning, more_queries, core_since]| {
        ExtensionEntry { name, meaning, more_queries, core_since }
    })
}

pub fn errors() -> impl Iterator<Item = ErrorEntry> {
    records(include_str!("errors.txt")).map(|[name, code, meaning, _]| {
        let code = code.parse().expect("the unit tests read every code");
        ErrorEntry { name, code, meaning }
    })
}

impl ExtensionEntry {
    pub fn is_feature(self) -> bool {
        self.name.starts_with("__opencl_c_")
    }

    /// The queries that it brings or that tell more of it, in the order of the report.
    pub fn queries(self) -> Vec<&'static Property> {
        let named: Vec<_> = self.more_queries.split_whitespace().filter_map(find_query).collect();
        let belongs = |property: &&Property| {
            property.when.names_extension(self.name) || named.contains(property)
        };
        catalog::all().filter(belongs).collect()
    }
}

/// The loader's queries are found only by their keys.
fn find_query(name: &str) -> Option<&'static Property> {
    catalog::by_name(name).or_else(|| catalog::find(name).ok())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::value::error_codes::error_name;
    use std::collections::HashSet;

    #[test]
    fn each_name_is_there_once_with_a_sentence() {
        let of_extensions = extensions().map(|entry| (entry.name, entry.meaning));
        let of_errors = errors().map(|entry| (entry.name, entry.meaning));
        let mut seen = HashSet::new();
        for (name, meaning) in of_extensions.chain(of_errors) {
            assert!(seen.insert(name.to_lowercase()) && meaning.ends_with('.'), "{name}");
        }
    }

    #[test]
    fn each_query_that_is_named_exists() {
        for name in extensions().flat_map(|entry| entry.more_queries.split_whitespace()) {
            assert!(find_query(name).is_some(), "{name}");
        }
    }

    #[test]
    fn each_code_that_a_report_can_name_is_explained_under_that_name() {
        for code in (-3000..=0).filter(|&code| error_name(code) != error_name(1)) {
            let mut entries = errors().filter(|entry| entry.code == code);
            assert!(entries.any(|entry| entry.name == error_name(code)), "{code}");
        }
    }
}
