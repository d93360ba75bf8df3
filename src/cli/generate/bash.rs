//! The completions for bash. clap's own script offers options where a path belongs, and splits
//! paths at their spaces.

use super::argument::{flags, is_path, words};
use clap::{Arg, Command};

const START: &str = r#"_clinfo() {
    local current=$2 previous=$3 command= options= words= paths=
    # bash splits --load=FILE into three words.
    [[ $current == = ]] && current=
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}
    case $command in
"#;

const END: &str = r#"    [[ $current == -* ]] && words=$options paths=
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    if [[ $paths ]]; then
        compopt -o filenames 2>/dev/null
        mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$current")
    fi
}
complete -F _clinfo clinfo
"#;

pub fn script(top: &Command) -> String {
    let names: Vec<_> = top.get_subcommands().map(Command::get_name).collect();
    let names = names.join(" ");
    let mut script = START.to_string();
    for command in top.get_subcommands() {
        script += &branch(command.get_name(), command);
    }
    script += &format!("    help) words='{names}' ;;\n");
    script += &branch("*", top);
    script += &format!("    esac\n    ((COMP_CWORD == 1)) && words='{names} help'\n");
    script + END
}

/// The statement that offers the values of an argument.
fn offer(argument: &Arg) -> String {
    if is_path(argument) { "paths=yes".into() } else { format!("words='{}'", words(argument)) }
}

/// The script's branch for one command. It sets `options`, and the `words` and `paths` that may
/// follow the previous word.
fn branch(pattern: &str, command: &Command) -> String {
    let options: Vec<_> = command.get_arguments().flat_map(flags).collect();
    let mut branch = format!(
        "    {pattern})\n        options='{}'\n        case $previous in\n",
        options.join(" ")
    );
    for option in command.get_opts() {
        branch += &format!("        {}) {} ;;\n", flags(option).join(" | "), offer(option));
    }
    let otherwise = command.get_positionals().next().map_or("words=$options".into(), offer);
    branch + &format!("        *) {otherwise} ;;\n        esac ;;\n")
}
