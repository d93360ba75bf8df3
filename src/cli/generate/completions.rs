//! The shells' completions.

use super::{argument, bash, powershell};
use crate::analysis::inventory::own_column_names;
use crate::cli::explain::ExplainTopic;
use crate::model::catalog::{self, Owner};
use clap::builder::PossibleValuesParser;
use clap::{Arg, Command, ValueHint};
use clap_complete::Shell;

/// The words that an argument takes, by the name of its value.
fn words(value_name: &str) -> Option<Vec<String>> {
    let of_devices = catalog::all().filter(|property| property.owner != Owner::Loader);
    Some(match value_name {
        "NAME" => catalog::all().map(|property| property.name.into()).collect(),
        "REQUIREMENT" | "PROPERTY" => of_devices.map(catalog::short_name).collect(),
        "COLUMN" => {
            let names = of_devices.map(catalog::short_name).chain(own_column_names(true));
            let mut names = Vec::from_iter(names);
            names.sort_unstable();
            names.dedup();
            names
        }
        "TOPIC" => ExplainTopic::all().map(ExplainTopic::short_name).collect(),
        _ => return None,
    })
}

/// Gives an argument its words. One that has none, and is no path, is completed with nothing.
fn with_words(argument: Arg) -> Arg {
    if !argument.get_action().takes_values() {
        return argument;
    }
    let name = argument.get_value_names().and_then(|names| names.first());
    let name = name.map_or(argument.get_id().to_string(), ToString::to_string);
    let argument = if argument::is_path(&argument) {
        argument
    } else if let Some(words) = words(&name) {
        argument.value_parser(PossibleValuesParser::new(words))
    } else {
        argument.value_hint(ValueHint::Other)
    };
    // zsh takes a colon, as in `P:D`, for the end of the name.
    argument.value_name(name.replace(':', "_"))
}

/// The file name and the text of each shell's script.
pub fn scripts(command: Command) -> Vec<(String, String)> {
    let mut command = command.mut_args(with_words).mut_subcommands(|sub| sub.mut_args(with_words));
    command.build();

    // clap's scripts would take a subcommand for the file that may stand in its place.
    let options = command.get_arguments().filter(|argument| !argument.is_positional());
    let mut without_file = Command::new("clinfo")
        .disable_help_flag(true)
        .disable_help_subcommand(true)
        .args(options.cloned())
        .subcommands(command.get_subcommands().cloned());
    let mut script = |shell: Shell| {
        let mut bytes = Vec::new();
        clap_complete::generate(shell, &mut without_file, "clinfo", &mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    };
    let zsh =
        script(Shell::Zsh).replacen(":: :_clinfo_commands", ":: :{_clinfo_commands; _files}", 1);
    vec![
        ("clinfo.bash".into(), bash::script(&command)),
        ("_clinfo.ps1".into(), powershell::script(&command)),
        ("_clinfo".into(), zsh),
        ("clinfo.fish".into(), script(Shell::Fish) + &more_for_fish(&command)),
    ]
}

/// clap's script for fish completes no positional argument, and no value of a top-level option.
fn more_for_fish(command: &Command) -> String {
    let mut script = String::new();
    let mut flags_with_values = Vec::new();
    for option in command.get_opts() {
        let flags = argument::flags(option);
        script += &fish_line(&format!("__fish_prev_arg_in {}", flags.join(" ")), option);
        flags_with_values.extend(flags);
    }
    let is_first = format!(
        "__fish_clinfo_needs_command; and not __fish_prev_arg_in {}",
        flags_with_values.join(" ")
    );
    for file in command.get_positionals() {
        script += &fish_line(&is_first, file);
    }
    for subcommand in command.get_subcommands() {
        if let Some(first) = subcommand.get_positionals().next() {
            let condition = format!("__fish_seen_subcommand_from {}", subcommand.get_name());
            script += &fish_line(&condition, first);
        }
    }
    script
}

/// Offers the values of an argument where the condition holds.
fn fish_line(condition: &str, argument: &Arg) -> String {
    if argument::is_path(argument) {
        format!("complete -c clinfo -n '{condition}' -F\n")
    } else {
        format!("complete -c clinfo -n '{condition}' -f -a '{}'\n", argument::words(argument))
    }
}
