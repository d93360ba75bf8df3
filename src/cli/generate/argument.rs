//! What the completions need to know of an argument.

use clap::{Arg, ValueHint};

pub fn is_path(argument: &Arg) -> bool {
    matches!(
        argument.get_value_hint(),
        ValueHint::AnyPath | ValueHint::FilePath | ValueHint::DirPath
    )
}

/// The values that it takes, separated by spaces.
pub fn words(argument: &Arg) -> String {
    let values = argument.get_possible_values();
    values.iter().map(|value| value.get_name()).collect::<Vec<_>>().join(" ")
}

/// The ways to write an option, such as `-d` and `--device`.
pub fn flags(option: &Arg) -> Vec<String> {
    let short = option.get_short().map(|short| format!("-{short}"));
    short.into_iter().chain(option.get_long().map(|long| format!("--{long}"))).collect()
}
