//! Matches one device with another: whether two devices are the same card, and which member of one
//! list goes with which member of another.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

/// What tells a card from the other cards of its machine. A name does not, since a machine may
/// have two cards of one model.
///
/// It is generic because a report and doctor's saved facts hold these values in different forms.
#[derive(Clone, Copy)]
pub struct CardId<Address, Uuid> {
    pub address: Option<Address>,
    pub uuid: Option<Uuid>,
}

impl<Address: PartialEq, Uuid: PartialEq> CardId<Address, Uuid> {
    /// Whether two devices of one machine are the same card, or `None` if that is not shown.
    ///
    /// Two PCI addresses decide. UUIDs count only if an address is missing, since some drivers give
    /// the same UUID to every card of a model.
    pub fn is_same(&self, other: &Self) -> Option<bool> {
        if let (Some(address), Some(other_address)) = (&self.address, &other.address) {
            return Some(address == other_address);
        }
        Some(self.uuid.as_ref()? == other.uuid.as_ref()?)
    }
}

/// Pairs the members of an old list with those of a new one. Members are named by their positions.
///
/// The caller makes one pass for each kind of evidence, the surest first. A pass never undoes a
/// pair, and members that it cannot tell apart are paired in their order.
pub struct Pairing {
    /// For each old member, the position of its partner in the new list.
    partners: Vec<Option<usize>>,
    /// For each new member, whether it has a partner.
    is_taken: Vec<bool>,
}

impl Pairing {
    /// Starts with two lists of these lengths, and no pair.
    pub fn new(old_count: usize, new_count: usize) -> Pairing {
        Pairing { partners: vec![None; old_count], is_taken: vec![false; new_count] }
    }

    /// Pairs two members, unless either has a partner already.
    pub fn join(&mut self, old: usize, new: usize) {
        if self.partners[old].is_none() && !self.is_taken[new] {
            self.partners[old] = Some(new);
            self.is_taken[new] = true;
        }
    }

    /// Pairs members whose keys are equal, in linear time. A member without a key is passed over.
    pub fn join_by_key<Key: Hash + Eq>(
        &mut self,
        old_key: &dyn Fn(usize) -> Option<Key>,
        new_key: &dyn Fn(usize) -> Option<Key>,
    ) {
        let mut waiting: HashMap<Key, VecDeque<usize>> = HashMap::new();
        for new in self.unpaired_new() {
            if let Some(key) = new_key(new) {
                waiting.entry(key).or_default().push_back(new);
            }
        }
        for old in self.unpaired_old() {
            let Some(key) = old_key(old) else { continue };
            if let Some(new) = waiting.get_mut(&key).and_then(VecDeque::pop_front) {
                self.join(old, new);
            }
        }
    }

    /// Pairs each old member with the first new one that `fits(old, new)` accepts. It may try every
    /// pair, so a test that can be put as a key belongs in `join_by_key`.
    pub fn join_where(&mut self, fits: &dyn Fn(usize, usize) -> bool) {
        let mut free = self.unpaired_new();
        for old in self.unpaired_old() {
            if let Some(found) = free.iter().position(|&new| fits(old, new)) {
                self.join(old, free.remove(found));
            }
        }
    }

    /// The old members that have no partner, in their order.
    pub fn unpaired_old(&self) -> Vec<usize> {
        (0..self.partners.len()).filter(|&old| self.partners[old].is_none()).collect()
    }

    /// The new members that have no partner, in their order.
    pub fn unpaired_new(&self) -> Vec<usize> {
        (0..self.is_taken.len()).filter(|&new| !self.is_taken[new]).collect()
    }

    /// For each old member, the position of its partner in the new list.
    pub fn partners(&self) -> &[Option<usize>] {
        &self.partners
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_decide_before_uuids() {
        let card = |address: Option<u8>, uuid: Option<u8>| CardId { address, uuid };
        let known = card(Some(1), Some(7));
        assert_eq!(known.is_same(&card(Some(2), Some(7))), Some(false));
        assert_eq!(known.is_same(&card(Some(1), Some(8))), Some(true));
        assert_eq!(known.is_same(&card(None, Some(7))), Some(true));
        assert_eq!(card(Some(1), None).is_same(&card(None, Some(7))), None);
        assert_eq!(card(None, None).is_same(&card(None, None)), None);
    }

    #[test]
    fn equals_keep_their_order_and_a_later_pass_takes_only_what_is_left() {
        let (old, new) = (b"aabc", b"xbaay");
        let mut pairing = Pairing::new(old.len(), new.len());
        pairing.join_by_key(&|position| Some(old[position]), &|position| Some(new[position]));
        assert_eq!(pairing.unpaired_old(), [3]);
        pairing.join(0, 4);
        pairing.join_where(&|_, _| true);
        assert_eq!(pairing.partners(), [Some(2), Some(3), Some(1), Some(0)]);
        assert_eq!(pairing.unpaired_new(), [4]);
    }
}
