//! Types into real interactive shells, under tmux.

use crate::support::*;
use std::time::{Duration, Instant};

/// What is typed before the tab, and what the line must then begin with.
const CASES: [(&str, &str); 15] = [
    ("clinfo inv", "clinfo inventory"),
    ("clinfo --summ", "clinfo --summary"),
    ("clinfo sav", "clinfo saved.json"),
    ("clinfo --load sav", "clinfo --load saved.json"),
    ("clinfo --load wi", "clinfo --load with\\ space.txt"),
    ("clinfo --prop CL_DEVICE_VENDOR_I", "clinfo --prop CL_DEVICE_VENDOR_ID"),
    ("clinfo -d ", "clinfo -d #"),
    ("clinfo check -d ", "clinfo check -d #"),
    ("clinfo check global-mem-si", "clinfo check global-mem-size"),
    ("clinfo inventory rep", "clinfo inventory reports/"),
    ("clinfo inventory --columns vbi", "clinfo inventory --columns vbios"),
    ("clinfo inventory --format prom", "clinfo inventory --format prometheus"),
    ("clinfo diff saved.json reports/", "clinfo diff saved.json reports/node1.json"),
    ("clinfo lint --load=sav", "clinfo lint --load=saved.json"),
    ("clinfo explain driver-not-reg", "clinfo explain driver-not-registered"),
];

struct Terminal(Host);

impl Terminal {
    fn tmux(&self, arguments: &[&str]) -> Run {
        let mut tmux = self.0.program(tools::installed("/usr/bin/tmux", "tmux"));
        tmux.env("HOME", self.0.path("")).env("LANG", "C.UTF-8").current_dir(self.0.path("work"));
        run(tmux.args(["-f", "/dev/null", "-S"]).arg(self.0.path("socket")).args(arguments))
    }

    /// Types the keys, and gives the screen once it shows the mark.
    fn type_until(&self, keys: &[&str], mark: &str) -> String {
        self.tmux(&[&["send-keys", "--"], keys].concat()).ok();
        let start = Instant::now();
        loop {
            let screen = self.tmux(&["capture-pane", "-p"]).ok();
            if screen.contains(mark) {
                return screen;
            }
            assert!(start.elapsed() < Duration::from_secs(120), "no {mark} in:\n{screen}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

fn drive(shell: &str, options: &str, setup: &str) {
    let terminal = Terminal(Host::of([]));
    let host = &terminal.0;
    host.run(&["generate", "completions", "scripts"]).ok();
    std::fs::create_dir_all(host.path("work/reports")).unwrap();
    for file in ["saved.json", "with space.txt", "reports/node1.json"] {
        std::fs::write(host.path("work").join(file), "").unwrap();
    }
    let program = tools::installed(&format!("/usr/bin/{shell}"), shell);
    let start = format!("{} {options}", program.display());
    terminal.tmux(&["new-session", "-d", "-x", "200", "-y", "50", &start]).ok();
    terminal.type_until(&[&format!("{setup}; clear; echo rea''dy"), "Enter"], "ready");
    for (number, (typed, completed)) in CASES.into_iter().enumerate() {
        let mark = format!("#{number}#");
        let screen = terminal.type_until(&["C-u", "C-l", typed, "Tab", &mark], &mark);
        assert!(screen.contains(completed), "{shell}, {typed:?}:\n{screen}");
        assert_eq!(screen.trim().lines().count(), 1, "{shell}, {typed:?}:\n{screen}");
    }
}

#[test]
fn bash() {
    drive("bash", "--norc", "source ../scripts/clinfo.bash");
}

#[test]
fn zsh() {
    drive("zsh", "-f", "fpath=($PWD/../scripts $fpath); autoload compinit; compinit -u");
}

#[test]
fn fish() {
    let setup =
        "set fish_autosuggestion_enabled 0; complete -e clinfo; source ../scripts/clinfo.fish";
    drive("fish", "--no-config", setup);
}
