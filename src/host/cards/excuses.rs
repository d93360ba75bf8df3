//! Why a card rightly has no device. Each excuse needs evidence about that very card.

use super::found::FoundCard;
use crate::host::account::Account;
use crate::host::gpus::NVIDIA_CONTROL_NODE;
use crate::host::place;
use crate::host::sysroot::{Sysroot, file_name};
use crate::knowledge::runtime::Runtime;
use crate::knowledge::vendor::Vendor;
use crate::model::report::{Excuse, Loader};
use crate::probe::{Probe, watch};

/// Excuses the cards that the system shows to be out of use. `visibility` has the variables.
pub fn excuse(cards: &mut [FoundCard], root: &Sysroot, probe: &Probe, loader: &Loader) {
    let lacks_device = |found: &FoundCard| found.card.devices.is_empty() && !found.may_be_display;
    if !cards.iter().any(lacks_device) {
        return;
    }
    let place = place::read(root, &Account::read(root));
    let has_discrete_card = cards.iter().any(|found| !found.is_integrated && !found.may_be_display);
    let has_spare_nvidia_node = has_spare_nvidia_node(cards, root);
    let libraries = probe.registered_libraries(loader);
    let runtimes = libraries.iter().filter_map(|library| Runtime::of_library(library));
    let makers_with_runtime: Vec<Vendor> = runtimes.filter_map(Runtime::vendor).collect();

    for index in 0..cards.len() {
        let found = &cards[index];
        if !lacks_device(found) {
            continue;
        }
        let siblings = Siblings::of(found, cards, root);
        // A job may have a `/dev` of its own, with only the nodes that it was given.
        let is_left_out = siblings.have_a_node && has_node(found, root) == Some(false);
        // A driver that works with none of its nodes reaches the cards in another way.
        let needs_node = siblings.have_a_node || !siblings.have_a_device;
        // A host's only GPU is meant to work if somebody has installed its maker's runtime.
        let is_meant_to_work = !has_discrete_card
            && !found.is_other_accelerator
            && makers_with_runtime.contains(&found.gpu.vendor);
        cards[index].card.excuse = if found.gpu.is_reserved() || found.serves_guests {
            Some(Excuse::Reserved)
        } else if place.is_job && (is_left_out || is_fenced_off(found, root)) {
            Some(Excuse::NotInJob)
        } else if place.is_container()
            && needs_node
            && lacks_its_node(found, root, has_spare_nvidia_node)
        {
            Some(Excuse::NotInContainer)
        } else if found.is_integrated && !is_meant_to_work {
            Some(Excuse::IdleIntegrated)
        } else {
            None
        };
    }
}

/// What shows of the cards on one kernel driver, as far as the system names their nodes.
#[derive(Default)]
struct Siblings {
    have_a_node: bool,
    have_a_device: bool,
}

impl Siblings {
    fn of(found: &FoundCard, cards: &[FoundCard], root: &Sysroot) -> Siblings {
        let mut siblings = Siblings::default();
        for other in cards.iter().filter(|it| it.gpu.kernel_driver == found.gpu.kernel_driver) {
            let Some(is_there) = has_node(other, root) else { continue };
            siblings.have_a_node |= is_there;
            siblings.have_a_device |= !other.card.devices.is_empty();
        }
        siblings
    }
}

/// Whether a device cgroup keeps this process from the card's node. That fails with `EPERM`, and a
/// lack of the node's group with `EACCES`.
fn is_fenced_off(found: &FoundCard, root: &Sysroot) -> bool {
    let is_refused = |node: &str| {
        watch::access(&root.path(node)).err().and_then(watch::error_name) == Some("EPERM")
    };
    // A container that may not even open the control node has lost a permission that it had.
    if found.gpu.is_on_nvidia_driver() && is_refused(NVIDIA_CONTROL_NODE) {
        return false;
    }
    found.card.node.as_deref().is_some_and(is_refused)
}

/// sysfs shows all of the host's cards, whichever of them a container was given.
fn lacks_its_node(found: &FoundCard, root: &Sysroot, has_spare_nvidia_node: bool) -> bool {
    match has_node(found, root) {
        Some(is_there) => !is_there || is_fenced_off(found, root),
        // NVIDIA's container runtime hides the files that name the nodes. A card without a kernel
        // driver has no node for the host to give.
        None => found.gpu.is_on_nvidia_driver() && !has_spare_nvidia_node,
    }
}

/// Whether `/dev` has the card's node, or `None` if the system does not name that.
fn has_node(found: &FoundCard, root: &Sysroot) -> Option<bool> {
    Some(root.has(found.card.node.as_ref()?))
}

/// Whether there is a `/dev/nvidiaN` that no card is shown to have.
fn has_spare_nvidia_node(cards: &[FoundCard], root: &Sysroot) -> bool {
    let mut nodes = root.list("/dev");
    nodes.retain(|node| {
        file_name(node).strip_prefix("nvidia").is_some_and(|minor| minor.parse::<u32>().is_ok())
    });
    let takes_a_node =
        |found: &&FoundCard| has_node(found, root).unwrap_or(!found.card.devices.is_empty());
    let on_driver = cards.iter().filter(|found| found.gpu.is_on_nvidia_driver());
    nodes.len() > on_driver.filter(takes_a_node).count()
}
