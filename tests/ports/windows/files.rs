//! Files, arguments and the console.

use super::machine::*;
use crate::saved_reports;
use crate::support::*;

#[test]
fn loads_saved_reports() {
    let machine = Machine::new();
    saved_reports::load_as_they_do_here(|arguments| {
        run(machine.command(arguments).current_dir(data("")))
    });
}

#[test]
fn loads_what_windows_powershell_saves() {
    let machine = Machine::of([Script::rich()]);
    for mode in [&["--json"][..], &["--raw"], &[]] {
        let text = format!("\u{feff}{}", machine.run(mode).ok().replace('\n', "\r\n"));
        let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        machine.write("отчёт 1.txt", &bytes);
        let expected = machine.run(&["-l"]).ok();
        let by_name = machine.run(&["-l", "--load", &format!(r"{FOLDER}\отчёт 1.txt")]);
        assert_eq!(by_name.expect_status(0).stdout, expected);
        let piped = run_with_input(&mut machine.command(&["-l", "--load", "-"]), &bytes);
        assert_eq!(piped.expect_status(0).stdout, expected);
    }
}

#[test]
fn expands_wildcards() {
    let machine = Machine::new();
    for name in ["node1.json", "NODE2.JSON", "other.json"] {
        machine.write(&format!(r"hosts\{name}"), data_text("reference/plain-1.2.json"));
    }
    // Through cmd, as a user would type it.
    let typed = |line| run(machine.program("cmd").args(["/c", line]));
    assert_eq!(typed(r"clinfo inventory --count hosts\node*.json").ok(), "2\n");
    typed(r"clinfo diff hosts\node?.json").expect_status(0);
    assert_eq!(typed(r"clinfo inventory --count --load hosts\*.json").ok(), "3\n");
    typed(r"clinfo inventory hosts\none*.json").expect_status(2).complains("none*.json");
}

/// The folder's space makes the caller quote the argument, as PowerShell does.
#[test]
fn expands_wildcards_in_quotes_and_takes_brackets_as_they_are() {
    let machine = Machine::new();
    for name in [r"rack[1]\a.json", r"rack[1]\b.json", r"rack1\c.json"] {
        machine.write(name, data_text("reference/plain-1.2.json"));
    }
    let pattern = format!(r"{FOLDER}\rack[1]\*.json");
    assert_eq!(machine.run(&["inventory", "--count", &pattern]).ok(), "2\n");
}

#[test]
fn a_console_gets_letters_outside_ascii() {
    let machine = Machine::of([Script::named("Zoë™ Ж")]);
    let mut command = machine.program("clinfo.exe");
    run_on_terminal(command.arg("-l")).expect_status(0).prints("Zoë™").prints("Ж");
}

#[test]
fn colour_goes_only_to_a_console() {
    let machine = Machine::new();
    let has_red = |run: Run| run.expect_status(1).stdout.contains("31m");
    assert!(!has_red(machine.run(&["doctor"])));
    assert!(has_red(machine.run(&["doctor", "--color=always"])));
    assert!(has_red(run_on_terminal(machine.program("clinfo.exe").arg("doctor"))));
}
