//! What we write for PowerShell, run by its Linux build. That has no registry.

use super::machine::*;
use crate::prepared;
use crate::support::*;

/// Runs the script in the machine's folder. Any error fails the test.
fn powershell(machine: &Machine, script: &str) -> String {
    let strict = "Set-StrictMode -Version Latest; $ErrorActionPreference = 'Stop'";
    machine.write("test.ps1", format!("{strict}\n{script}\nexit $Error.Count"));
    let host = Host::of([]);
    let mut command = host.program(prepared("pwsh").canonicalize().unwrap());
    command.env("POWERSHELL_TELEMETRY_OPTOUT", "1").env("POWERSHELL_UPDATECHECK", "Off");
    command.env("HOME", host.path("")).env("LANG", "C.UTF-8").current_dir(machine.path(""));
    run(command.args(["-NoProfile", "-File", "test.ps1"])).ok()
}

/// What is typed before the tab, and the first word that is then offered.
const CASES: [(&str, &str); 15] = [
    ("clinfo inv", "inventory"),
    ("./clinfo.exe --summ", "--summary"),
    ("clinfo sav", "./saved.json"),
    ("clinfo --load ", "./a b.txt"),
    ("clinfo --load ''a ", "./a b.txt"),
    ("clinfo lint --load=sav", "--load=./saved.json"),
    ("clinfo --color ", "auto"),
    ("clinfo --color=n", "--color=never"),
    ("clinfo --prop cl_device_vendor_i", "CL_DEVICE_VENDOR_ID"),
    ("clinfo check global-mem-si", "global-mem-size"),
    ("clinfo check type=gpu --js", "--json"),
    ("clinfo diff ", "./a b.txt"),
    ("clinfo inventory saved.json --format prom", "prometheus"),
    ("clinfo explain driver-not-reg", "driver-not-registered"),
    ("clinfo help doc", "doctor"),
];

#[test]
fn completes_commands_options_values_and_paths() {
    let machine = Machine::new();
    machine.run(&["generate", "completions", "made"]).ok();
    let made = std::fs::read(machine.path(r"made\_clinfo.ps1")).unwrap();
    assert_eq!(made, std::fs::read(prepared("bin/windows/_clinfo.ps1")).unwrap(), "the zip's");
    // Windows PowerShell reads a script without a byte order mark in the system's code page.
    assert!(made.is_ascii());
    for file in [r"work\saved.json", r"work\a b.txt"] {
        machine.write(file, "");
    }
    let lines = CASES.map(|(typed, _)| format!("'{typed}'")).join(",");
    let script = format!(
        ". ./made/_clinfo.ps1; Set-Location work
        foreach ($line in {lines}) {{
            (TabExpansion2 $line $line.Length).CompletionMatches[0].CompletionText.Trim(\"'\")
        }}"
    );
    let offered = powershell(&machine, &script);
    assert_eq!(offered.lines().collect::<Vec<_>>(), CASES.map(|(_, word)| word));
}

#[test]
fn a_fix_names_the_value_and_runs_nothing_else() {
    let file = "‘a’ $(exit 9); `t [1] $HOME.dll";
    let name = &*format!(r"{FOLDER}\{file}");
    let stand_ins = "
        function New-ItemProperty($Path, $Name, $PropertyType, $Value, [switch]$Force) { $Name }
        function Remove-ItemProperty($Path, $Name) {
            if ([WildcardPattern]::new($Name).IsMatch($env:NAME)) { $env:NAME }
        }
        $env:NAME = Get-Content -Raw name.txt";
    let machine = Machine::new();
    machine.write("name.txt", name);
    let first_fix = || {
        let findings = machine.run(&["doctor", "--json"]).expect_status(1).json();
        let command = findings["findings"][0]["fixes"][0]["commands"][0].as_str().unwrap();
        powershell(&machine, &format!("{stand_ins}\n{command}"))
    };
    machine.register(name);
    assert_eq!(first_fix().trim_end(), name);
    machine.library(file, Script::plain());
    machine.set(VENDORS, &[(name, "dword:00000001")]);
    assert_eq!(first_fix().trim_end(), name);
}
