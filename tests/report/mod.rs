//! The report: its options, its text, and its agreement with the original clinfo.

mod added_properties;
mod bad_answers;
mod command_line;
mod comparison;
mod corrections;
mod differential;
mod image_formats;
mod loaders;
mod output_files;
mod real_programs;
mod recorded;
mod summary;
mod values;
