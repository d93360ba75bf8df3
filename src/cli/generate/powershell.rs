//! The completions for PowerShell. clap's own script knows no values, offers options where a path
//! belongs, and loses the subcommand after its first argument.

use super::argument::{flags, is_path, words};
use clap::{Arg, Command};

/// PowerShell also finds this for `clinfo.exe`, and for a path that ends in either name.
const START: &str = r#"Register-ArgumentCompleter -Native -CommandName clinfo -ScriptBlock {
    param($current, $line, $cursor)
    $before = @($line.CommandElements.Extent | Where-Object EndOffset -lt $cursor | ForEach-Object Text)
    $command = if ($before.Count -gt 1) { $before[1] } else { '' }
    $previous, $prefix, $options, $words, $paths = $before[-1], '', '', '', $false
    if ($current -match '^(--[^=]+)=(.*)') {
        $previous, $prefix, $current = $Matches[1], "$($Matches[1])=", $Matches[2]
    }
    switch -CaseSensitive ($command) {
"#;

const END: &str = r#"    if ($current -like '-*') { $words, $paths = $options, $false }
    foreach ($word in -split $words) {
        if ($word -and $word.StartsWith($current, 'OrdinalIgnoreCase')) { "$prefix$word" }
    }
    if ($paths) {
        foreach ($file in [Management.Automation.CompletionCompleters]::CompleteFilename($current)) {
            [Management.Automation.CompletionResult]::new(
                $prefix + $file.CompletionText, $file.ListItemText, $file.ResultType, $file.ToolTip)
        }
    }
}
"#;

pub fn script(top: &Command) -> String {
    let names: Vec<_> = top.get_subcommands().map(Command::get_name).collect();
    let names = names.join(" ");
    let mut script = START.to_string();
    for command in top.get_subcommands() {
        script += &branch(command.get_name(), command);
    }
    script += &format!("        help {{ $words = '{names}' }}\n");
    script += &branch("default", top);
    script += "    }\n";
    script += &format!("    if (-not $command -and -not $prefix) {{ $words = '{names} help' }}\n");
    script + END
}

/// The statement that offers the values of an argument.
fn offer(argument: &Arg) -> String {
    if is_path(argument) {
        "$paths = $true".into()
    } else {
        format!("$words = '{}'", words(argument))
    }
}

/// The script's branch for one command. It sets `options`, and the `words` and `paths` that may
/// follow the previous word.
fn branch(pattern: &str, command: &Command) -> String {
    let options: Vec<_> = command.get_arguments().flat_map(flags).collect();
    let mut branch =
        format!("        {pattern} {{\n            $options = '{}'\n", options.join(" "));
    branch += "            switch ($previous) {\n";
    for option in command.get_opts() {
        let list = flags(option).join("', '");
        branch += &format!("                {{ $_ -cin '{list}' }} {{ {} }}\n", offer(option));
    }
    let otherwise = command.get_positionals().next().map_or("$words = $options".into(), offer);
    branch + &format!("                default {{ {otherwise} }}\n            }}\n        }}\n")
}
