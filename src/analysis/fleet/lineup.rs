//! Hosts as sets of devices, and the comparison of two such sets.

use super::jitter::{self, Medians};
use super::mismatch::{self, Mismatch};
use super::model::{self, Model};
use super::snapshot::{CardProfile, KeptDevice, Snapshot};
use crate::analysis::diff::Rules;
use crate::model::catalog::DeviceProperties;
use crate::model::report::matching::Pairing;
use crate::model::sorting::StableSort;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

/// What some devices say, with their jitter smoothed.
pub struct State {
    /// Its position among all states.
    pub number: usize,
    pub profile: CardProfile,
    pub model: Model,
    /// The model, for people.
    pub label: String,
    pub is_cpu: bool,
    /// How its card is divided, if it is.
    partition: Option<String>,
}

/// The devices of a host, in no order. Hosts whose reports say the same share one.
pub struct Lineup {
    /// Its position among all lineups.
    pub number: usize,
    pub states: Vec<Rc<State>>,
    /// The host may have more devices.
    pub is_selection: bool,
    /// The ways in which its cards are divided. It is empty if all are whole.
    pub partitioning: String,
}

impl State {
    /// `whole_units` has the most compute units that a GPU of each model has in the fleet.
    fn new(number: usize, profile: CardProfile, whole_units: &HashMap<Model, u64>) -> State {
        let at = profile.device();
        let (mut model, is_cpu) = (Model::of(at), model::is_cpu(at) == Some(true));
        let units = at.properties().max_compute_units.value().zip(whole_units.get(&model));
        // NVIDIA names an instance for its size. AMD's partitions have the name of their card.
        let part = match units {
            Some((&units, &whole)) if units <= whole / 2 => Some(format!("{units} compute units")),
            _ => None,
        };
        model.is_part = part.is_some();
        let instance = at.device.name().split_once(" MIG ").map(|(_, size)| format!("MIG {size}"));
        let partition = instance.or(profile.card.partition.clone()).or(part.clone());
        let mut label = model::label(at);
        if let Some(part) = part {
            label += &format!(" ({part})");
        }
        State { number, model, label, is_cpu, partition, profile }
    }

    pub fn properties(&self) -> &DeviceProperties {
        self.profile.device().properties()
    }

    pub fn compute_units(&self) -> Option<u64> {
        self.properties().max_compute_units.value().copied()
    }

    /// It is 0 if the report does not show it.
    pub fn memory(&self) -> u64 {
        self.properties().global_mem_size.value().copied().unwrap_or(0)
    }

    pub fn driver(&self) -> Option<&str> {
        self.properties().driver_version.value().map(str::trim)
    }

    /// Whether the two may be cards of one model. AMD's drivers give several boards one name, and a
    /// new driver may rename a board, so only two names from one driver tell boards apart.
    pub fn may_be(&self, other: &State) -> bool {
        if !self.model.may_be(&other.model) {
            return false;
        }
        let boards =
            self.profile.device().device.board().zip(other.profile.device().device.board());
        boards.is_none_or(|(own, theirs)| own == theirs || self.driver() != other.driver())
    }
}

impl Lineup {
    /// Every device is shown, with its model.
    pub fn is_known(&self) -> bool {
        !self.is_selection && self.states.iter().all(|state| state.model.is_known())
    }

    /// Any device but a CPU counts.
    pub fn gpus(&self) -> impl Iterator<Item = &Rc<State>> {
        self.states.iter().filter(|state| !state.is_cpu)
    }

    pub fn has_gpu(&self) -> bool {
        self.gpus().next().is_some()
    }

    /// The model of its CPU, if a platform shows that.
    pub fn processor(&self) -> Option<&str> {
        let cpus = self.states.iter().filter(|state| state.is_cpu);
        cpus.filter_map(|state| state.model.name.as_deref()).min()
    }

    pub fn positions_like<'a>(&'a self, state: &'a State) -> impl Iterator<Item = usize> + 'a {
        (0..self.states.len()).filter(|&position| self.states[position].may_be(state))
    }

    /// Whether they may have a model of GPU in common, or neither has a GPU.
    pub fn is_related(&self, other: &Lineup) -> bool {
        if !self.has_gpu() && !other.has_gpu() {
            return true;
        }
        self.gpus().any(|own| other.gpus().any(|theirs| own.may_be(theirs)))
    }

    /// Whether a device of this model has a value for the key.
    pub fn shows(&self, model: &State, key: &str) -> bool {
        self.positions_like(model).any(|position| self.states[position].profile.shows(key))
    }
}

/// The lineup of each snapshot. It puts each snapshot's devices in the order of their states.
pub fn of_all(snapshots: &mut [Snapshot]) -> Vec<Rc<Lineup>> {
    let mut devices_of: HashMap<_, Vec<&KeptDevice>> = HashMap::new();
    for device in snapshots.iter().flat_map(|snapshot| &snapshot.devices) {
        devices_of.entry(Arc::as_ptr(&device.profile)).or_default().push(device);
    }
    let whole_units = whole_units(devices_of.values().map(|devices| &*devices[0].profile));
    let medians: HashMap<_, _> =
        devices_of.into_iter().map(|(profile, devices)| (profile, medians(&devices))).collect();

    let mut all_states = HashMap::new();
    let mut state_of = |device: &KeptDevice| -> Rc<State> {
        let (profile, number) = (Arc::as_ptr(&device.profile), all_states.len());
        let medians: &[Medians; jitter::COUNT] = &medians[&profile];
        let smooth = std::array::from_fn(|i| device.numbers[i].map(|n| medians[i].nearest(n)));
        let new = || Rc::new(State::new(number, device.profile.with(&smooth), &whole_units));
        all_states.entry((profile, smooth)).or_insert_with(new).clone()
    };
    let mut all_lineups = HashMap::new();
    let mut lineups = Vec::new();
    for snapshot in snapshots {
        snapshot.devices.stable_sort_by_key(|device| state_of(device).number);
        let states: Vec<_> = snapshot.devices.iter().map(&mut state_of).collect();
        let (number, is_selection) = (all_lineups.len(), snapshot.is_selection);
        let key = (Vec::from_iter(states.iter().map(|state| state.number)), is_selection);
        let lineup = all_lineups.entry(key).or_insert_with(|| {
            let partitioning = partitioning(&states);
            Rc::new(Lineup { number, states, is_selection, partitioning })
        });
        lineups.push(Rc::clone(lineup));
    }
    lineups
}

/// The ways in which the cards are divided, each once.
fn partitioning(states: &[Rc<State>]) -> String {
    let mut ways: Vec<&str> =
        states.iter().filter_map(|state| state.partition.as_deref()).collect();
    ways.sort_unstable();
    ways.dedup();
    ways.join(", ")
}

/// The most compute units that a card of each model has.
fn whole_units<'a>(profiles: impl Iterator<Item = &'a CardProfile>) -> HashMap<Model, u64> {
    let mut most = HashMap::new();
    for at in profiles.map(CardProfile::device) {
        let Some(&units) = at.properties().max_compute_units.value() else { continue };
        let model = Model::of(at);
        if at.device.may_be_card() && model.is_known() {
            let known = most.entry(model).or_insert(units);
            *known = units.max(*known);
        }
    }
    most
}

/// The devices are those of one profile.
fn medians(devices: &[&KeptDevice]) -> [Medians; jitter::COUNT] {
    std::array::from_fn(|i| {
        let tolerance = jitter::tolerance(jitter::PROPERTIES[i], devices[0].profile.device());
        Medians::of(devices.iter().filter_map(|device| device.numbers[i]).collect(), tolerance)
    })
}

/// How one lineup differs from that of a peer.
#[derive(Default)]
pub struct LineupComparison {
    /// Devices that only the peer has.
    pub lacking: Vec<Rc<State>>,
    pub surplus: Vec<Rc<State>>,
    pub changed: Vec<ChangedDevice>,
}

type Mismatches = Rc<[Mismatch]>;

/// A device that differs from its partner.
pub struct ChangedDevice {
    /// In its own lineup.
    pub position: usize,
    pub state: Rc<State>,
    pub mismatches: Mismatches,
}

impl LineupComparison {
    pub fn has_same_devices(&self) -> bool {
        self.lacking.is_empty() && self.surplus.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.has_same_devices() && self.changed.is_empty()
    }

    pub fn mismatches(&self) -> impl Iterator<Item = (&Rc<State>, &Mismatch)> {
        self.changed.iter().flat_map(|it| it.mismatches.iter().map(move |one| (&it.state, one)))
    }

    /// Only the CPUs, or only the GPUs, that one side lacks.
    pub fn of_class(&self, is_cpu: bool) -> LineupComparison {
        let only =
            |all: &[Rc<State>]| all.iter().filter(|it| it.is_cpu == is_cpu).cloned().collect();
        let (lacking, surplus) = (only(&self.lacking), only(&self.surplus));
        LineupComparison { lacking, surplus, changed: Vec::new() }
    }

    pub fn of_gpus(&self) -> LineupComparison {
        self.of_class(false)
    }

    /// The smaller, the more alike.
    pub fn distance(&self) -> (usize, usize, usize) {
        (self.lacking.len() + self.surplus.len(), self.changed.len(), self.mismatches().count())
    }
}

/// It remembers the mismatches of each two states.
pub struct Comparer<'a> {
    compared: &'a Rules,
    known: RefCell<HashMap<(usize, usize), Mismatches>>,
}

impl Comparer<'_> {
    pub fn new(compared: &Rules) -> Comparer<'_> {
        Comparer { compared, known: RefCell::default() }
    }

    fn mismatches(&self, own: &State, peer: &State) -> Mismatches {
        let find = || mismatch::between(&own.profile, &peer.profile, self.compared).into();
        self.known.borrow_mut().entry((own.number, peer.number)).or_insert_with(find).clone()
    }

    /// UUIDs and addresses mean nothing between hosts, so devices are paired by what they say.
    pub fn compare(&self, own: &Lineup, peer: &Lineup) -> LineupComparison {
        let mut pairing = Pairing::new(own.states.len(), peer.states.len());
        // A device whose report shows little must not take the partner of one that shows more.
        pairing.join_where(&|i, j| own.states[i].number == peer.states[j].number);
        pairing.join_where(&|i, j| {
            let (own, peer) = (&own.states[i], &peer.states[j]);
            own.may_be(peer) && self.mismatches(own, peer).is_empty()
        });
        let mut free = Vec::from_iter(pairing.unpaired_new().iter().map(|&j| &peer.states[j]));
        let mut comparison = LineupComparison::default();
        for position in pairing.unpaired_old() {
            let state = Rc::clone(&own.states[position]);
            let candidates = free.iter().enumerate().filter(|(_, other)| state.may_be(other));
            let nearest = candidates
                .map(|(at, other)| (at, self.mismatches(&state, other)))
                .min_by_key(|(_, mismatches)| mismatches.len());
            match nearest {
                Some((at, mismatches)) => {
                    free.remove(at);
                    comparison.changed.push(ChangedDevice { position, state, mismatches });
                }
                None if peer.is_selection => {}
                None => comparison.surplus.push(state),
            }
        }
        if !own.is_selection {
            comparison.lacking = free.into_iter().cloned().collect();
        }
        comparison
    }
}
