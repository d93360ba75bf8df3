//! Weighs one deficit of a host against the numbers of its peers.

use super::circle::{AlikeHosts, Bond, Circle};
use super::mismatch::Deficit;
use super::survey::FleetHost;

/// More hosts than this may be a batch that was bought or set up that way.
pub const MAX_FEW: usize = 5;

/// The verdict on a host that is not fine.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Grade {
    Undecided,
    Odd,
}

/// Faults strike single hosts, so they are few: under a quarter, or one against a majority.
/// `all` also counts the hosts that are on neither side, such as those with another model.
pub fn are_few(hosts: usize, others: usize, all: usize) -> bool {
    let is_single = hosts == 1 && others * 2 > all;
    is_single || (hosts <= MAX_FEW && hosts * 3 < others)
}

/// How the hosts of a circle stand to one group of them, in one respect.
pub struct Tally<'a> {
    /// The groups that have what this one lacks, the largest first.
    pub ahead: Vec<&'a AlikeHosts<'a>>,
    /// The hosts that are like the group in this respect, with its own.
    pub level: usize,
    /// The hosts that have still less.
    pub behind: usize,
}

impl Tally<'_> {
    pub fn of(group: &AlikeHosts) -> Self {
        Tally { ahead: Vec::new(), level: group.hosts.len(), behind: 0 }
    }

    fn hosts_ahead(&self) -> usize {
        self.ahead.iter().map(|group| group.hosts.len()).sum()
    }

    pub fn is_tie(&self) -> bool {
        self.hosts_ahead() == self.level
    }

    /// The verdict on one host of the group, or `None` if the deficit is no cause for doubt.
    pub fn weigh(&self, deficit: Deficit, circle: &Circle, host: &FleetHost) -> Option<Grade> {
        if self.is_odd(deficit, circle, host) {
            Some(Grade::Odd)
        } else if self.is_doubtful(deficit, circle, host) {
            Some(Grade::Undecided)
        } else {
            None
        }
    }

    fn is_odd(&self, deficit: Deficit, circle: &Circle, host: &FleetHost) -> bool {
        let ahead = self.hosts_ahead();
        // Hosts with still less may be of another design, which does not excuse 3 of 4 cards.
        let lacking = if deficit == Deficit::Fault { self.level } else { self.level + self.behind };
        let is_few = are_few(lacking, ahead, circle.hosts.len());
        let is_built_alike = match circle.bond {
            Bond::Line => true,
            Bond::Series => self.ahead.iter().any(|group| group.are_built_like(host)),
            Bond::Loners => false,
            Bond::Fleet => return false,
        };
        match deficit {
            Deficit::Fault => is_few || (is_built_alike && ahead >= self.level),
            Deficit::OlderDriver => is_few,
            Deficit::Loss | Deficit::Lag => is_few && is_built_alike,
            Deficit::Unlike => false,
        }
    }

    fn is_doubtful(&self, deficit: Deficit, circle: &Circle, host: &FleetHost) -> bool {
        let (ahead, lacking) = (self.hosts_ahead(), self.level + self.behind);
        let is_outnumbered = ahead > lacking;
        match (circle.bond, deficit) {
            (_, Deficit::Fault) => true,
            // One host with more is an exception, and casts no doubt on many.
            (Bond::Line | Bond::Series, Deficit::Loss) => ahead > 1 || self.level <= MAX_FEW,
            (Bond::Line | Bond::Series, _) => is_outnumbered || lacking == 1,
            (_, Deficit::OlderDriver) => is_outnumbered,
            // A series that is all alike has shown its design. A single host has not.
            (_, _) => is_outnumbered && host.naming.is_loner,
        }
    }
}
