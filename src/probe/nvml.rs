//! What NVIDIA's management library, NVML, says of a card.

use serde::{Deserialize, Serialize};

/// What the library does not know of this card is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NvmlCard {
    /// Such as `00000000:3B:00.0`.
    pub address: String,
    pub name: Option<String>,
    pub uuid: Option<String>,
    pub vbios: Option<String>,
    pub serial: Option<String>,
    /// The number in the name of its node.
    pub minor: Option<u32>,
    /// `None` also for a card that cannot be partitioned.
    pub has_mig_on: Option<bool>,
}
