//! Reports that were saved or pasted as text.

mod dialects;
mod doubt;
mod limits;
mod pastes;
mod printed;

use crate::support::{Run, run_with_input, tools};

/// Runs a command on a text, which it gets as standard input.
fn on(text: &str, arguments: &[&str]) -> Run {
    let mut command = std::process::Command::new(tools::OURS);
    run_with_input(command.env_clear().args(arguments), text.as_bytes())
}

fn as_raw(text: &str) -> Run {
    on(text, &["--raw", "--show-unread", "--load", "-"]).expect_status(0)
}

fn list(text: &str) -> Run {
    on(text, &["--raw", "-l", "--load", "-"]).expect_status(0)
}

fn reference() -> String {
    crate::support::data_text("reference/every-extension.human.txt")
}
