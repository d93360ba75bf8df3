//! All that is known of one machine. Its operating system is a value, so that facts saved on one
//! can be diagnosed on another.

use super::facts::Facts;
use super::windows;
use crate::host::Host;

/// All that is known of one machine.
pub struct Case {
    pub facts: Facts,
    pub system: System,
    /// clinfo's own case, if this one was gathered in the view of another program.
    pub own: Option<Box<Case>>,
}

/// The facts that only one kind of system has.
pub enum System {
    Linux(Box<Host>),
    Windows(windows::WindowsHost),
    /// Any other, by Rust's name for it. We see only its loader and its drivers.
    Other(String),
}

impl Case {
    /// `None` on other systems.
    pub fn linux(&self) -> Option<&Host> {
        match &self.system {
            System::Linux(host) => Some(host),
            _ => None,
        }
    }

    pub fn description(&self) -> String {
        match &self.system {
            System::Linux(host) => host.description(&self.facts.place),
            System::Windows(host) => host.description(),
            System::Other(name) => name.clone(),
        }
    }
}
