//! The exit statuses, which are a promise to scripts.

/// How a command ended. Each number is the process's exit status.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Done = 0,
    /// The answer of a command is no, as when `diff` finds a difference.
    No = 1,
    /// Bad usage or an unreadable file. Every `Err` of a command ends so.
    Usage = 2,
    /// There is no loader, or a driver crashed, hung or failed to list its devices.
    Incomplete = 3,
}

impl Status {
    /// The status of a command that had both results: bad input comes first, then a failed driver.
    pub fn worst(self, other: Status) -> Status {
        let order = [Status::Usage, Status::Incomplete, Status::No];
        order.into_iter().find(|status| [self, other].contains(status)).unwrap_or(Status::Done)
    }
}
