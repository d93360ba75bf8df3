//! Hosts as sets of devices, and the comparison of two such sets.

use super::jitter::{self, Medians};
use super::mismatch::{self, Mismatch};
use super::model::{self, Model};
use super::snapshot::{Card, CardProfile, Snapshot};
use crate::model::report::matching::Pairing;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;

/// What some devices say, with their jitter smoothed.
pub struct State {
    /// Its position among all states.
    pub number: usize,
    pub profile: CardProfile,
    pub model: Model,
    pub is_cpu: bool,
}

/// The devices of a host, in no order. Hosts whose reports say the same share one.
pub struct Lineup {
    /// Its position among all lineups.
    pub number: usize,
    pub states: Vec<Rc<State>>,
    /// The host may have more devices.
    pub is_selection: bool,
}

/// A host whose report is complete.
pub struct FleetMember {
    /// Its position among all hosts.
    pub host: usize,
    pub lineup: Rc<Lineup>,
    /// In the order of the lineup's states.
    pub cards: Vec<Card>,
}

impl Lineup {
    /// Every device is shown, with its model.
    pub fn is_known(&self) -> bool {
        !self.is_selection && self.states.iter().all(|state| state.model.is_known())
    }

    pub fn counts(&self) -> BTreeMap<&Model, usize> {
        let mut counts = BTreeMap::new();
        self.states.iter().for_each(|state| *counts.entry(&state.model).or_default() += 1);
        counts
    }
}

pub fn members(snapshots: Vec<(usize, Snapshot)>) -> Vec<FleetMember> {
    let mut cards_of: HashMap<_, Vec<&Card>> = HashMap::new();
    for card in snapshots.iter().flat_map(|(_, snapshot)| &snapshot.cards) {
        cards_of.entry(Arc::as_ptr(&card.profile)).or_default().push(card);
    }
    let medians: HashMap<_, _> =
        cards_of.into_iter().map(|(profile, cards)| (profile, medians(&cards))).collect();

    let (mut states, mut lineups) = (HashMap::new(), HashMap::new());
    let mut state_of = |card: &Card| -> Rc<State> {
        let (profile, number) = (Arc::as_ptr(&card.profile), states.len());
        let medians: &[Medians; jitter::COUNT] = &medians[&profile];
        let smooth = std::array::from_fn(|i| card.numbers[i].map(|n| medians[i].nearest(n)));
        let new = || {
            let at = card.profile.device();
            let (model, is_cpu) = (Model::of(at), model::is_cpu(at) == Some(true));
            Rc::new(State { number, profile: card.profile.with(&smooth), model, is_cpu })
        };
        states.entry((profile, smooth)).or_insert_with(new).clone()
    };
    let member = |(host, Snapshot { cards, is_selection, .. })| {
        let mut cards: Vec<_> = cards.into_iter().map(|card| (state_of(&card), card)).collect();
        cards.sort_by_key(|(state, _)| state.number);
        let (states, cards): (Vec<_>, Vec<_>) = cards.into_iter().unzip();
        let key: (Vec<_>, _) = (states.iter().map(|state| state.number).collect(), is_selection);
        let number = lineups.len();
        let lineup =
            lineups.entry(key).or_insert_with(|| Rc::new(Lineup { number, states, is_selection }));
        FleetMember { host, lineup: lineup.clone(), cards }
    };
    snapshots.into_iter().map(member).collect()
}

/// The cards are those of one profile.
fn medians(cards: &[&Card]) -> [Medians; jitter::COUNT] {
    std::array::from_fn(|i| {
        let tolerance = jitter::tolerance(jitter::PROPERTIES[i], cards[0].profile.device());
        Medians::of(cards.iter().filter_map(|card| card.numbers[i]).collect(), tolerance)
    })
}

/// How one lineup differs from that of its peers. Devices are named by their positions.
#[derive(Default)]
pub struct LineupComparison {
    /// Devices that only the peers have.
    pub lacking: Vec<usize>,
    pub surplus: Vec<usize>,
    /// Each device that differs from its partner, and how.
    pub changed: Vec<(usize, Rc<[Rc<Mismatch>]>)>,
    /// How many devices have a partner that says the same.
    pub alike: usize,
}

impl LineupComparison {
    pub fn has_same_devices(&self) -> bool {
        self.lacking.is_empty() && self.surplus.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.has_same_devices() && self.changed.is_empty()
    }

    pub fn mismatches(&self) -> impl Iterator<Item = &Rc<Mismatch>> {
        self.changed.iter().flat_map(|(_, mismatches)| mismatches.iter())
    }

    /// The smaller, the more alike.
    pub fn distance(&self) -> (usize, usize, usize) {
        (self.lacking.len() + self.surplus.len(), self.changed.len(), self.mismatches().count())
    }
}

type Mismatches = Rc<[Rc<Mismatch>]>;

/// It remembers the mismatches of each two states.
#[derive(Default)]
pub struct Comparer(RefCell<HashMap<(usize, usize), Mismatches>>);

impl Comparer {
    fn mismatches(&self, own: &State, peer: &State) -> Mismatches {
        let find =
            || mismatch::between(&own.profile, &peer.profile).into_iter().map(Rc::new).collect();
        self.0.borrow_mut().entry((own.number, peer.number)).or_insert_with(find).clone()
    }

    pub fn agree(&self, own: &State, peer: &State) -> bool {
        own.number == peer.number
            || own.model.may_be(&peer.model)
                && !mismatch::is_plain_to_see(&own.profile, &peer.profile)
                && self.mismatches(own, peer).is_empty()
    }

    /// Whether they have the same devices, as far as both show. It is quicker than `compare`.
    pub fn are_alike(&self, own: &Lineup, peer: &Lineup) -> bool {
        let (rest, free) = self.pair_equals(own, peer);
        (rest.is_empty() || peer.is_selection)
            && (free.is_empty() || own.is_selection)
            && self.compare(own, peer).is_empty()
    }

    /// The devices of each that are left when those that agree are paired.
    fn pair_equals(&self, own: &Lineup, peer: &Lineup) -> (Vec<usize>, Vec<usize>) {
        let mut pairing = Pairing::new(own.states.len(), peer.states.len());
        // A device whose report shows little must not take the partner of one that shows more.
        pairing.join_where(&|i, j| own.states[i].number == peer.states[j].number);
        pairing.join_where(&|i, j| self.agree(&own.states[i], &peer.states[j]));
        (pairing.unpaired_old(), pairing.unpaired_new())
    }

    /// UUIDs and addresses mean nothing between hosts, so devices are paired by what they say.
    pub fn compare(&self, own: &Lineup, peer: &Lineup) -> LineupComparison {
        let (rest, mut free) = self.pair_equals(own, peer);
        let mut comparison = LineupComparison {
            alike: own.states.len() - rest.len(),
            ..LineupComparison::default()
        };
        for i in rest {
            let state = &own.states[i];
            let candidates = free.iter().map(|&j| &peer.states[j]).enumerate();
            let nearest = candidates
                .filter(|(_, other)| state.model.may_be(&other.model))
                .map(|(at, other)| (at, self.mismatches(state, other)))
                .min_by_key(|(_, mismatches)| mismatches.len());
            match nearest {
                Some((at, mismatches)) => {
                    free.remove(at);
                    comparison.changed.push((i, mismatches));
                }
                None if peer.is_selection => {}
                None => comparison.surplus.push(i),
            }
        }
        comparison.lacking = if own.is_selection { Vec::new() } else { free };
        comparison
    }
}
