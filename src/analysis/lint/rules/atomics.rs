//! Rules for the memory orders and scopes of atomic operations and fences.

use super::prelude::*;
use crate::model::value::Flags;
use crate::model::value::constants::{
    CL_DEVICE_ATOMIC_ORDER_ACQ_REL as ACQ_REL, CL_DEVICE_ATOMIC_ORDER_RELAXED as RELAXED,
    CL_DEVICE_ATOMIC_ORDER_SEQ_CST as SEQ_CST, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES as ALL_DEVICES,
    CL_DEVICE_ATOMIC_SCOPE_DEVICE as DEVICE, CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP as WORK_GROUP,
};

pub fn rules() -> Vec<Rule> {
    let memory = &CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES;
    let fence = &CL_DEVICE_ATOMIC_FENCE_CAPABILITIES;
    vec![
        error("atomic-memory-minimum", DEVICE_QUERIES)
            .always(SINCE_3_0, has(memory, RELAXED | WORK_GROUP)),
        hierarchy("atomic-memory-orders", memory, [SEQ_CST, ACQ_REL, RELAXED]),
        hierarchy("atomic-memory-scopes", memory, [ALL_DEVICES, DEVICE, WORK_GROUP]),
        error("atomic-fence-minimum", DEVICE_QUERIES)
            .always(SINCE_3_0, has(fence, RELAXED | ACQ_REL | WORK_GROUP)),
        hierarchy("atomic-fence-orders", fence, [SEQ_CST, ACQ_REL, RELAXED]),
        hierarchy("atomic-fence-scopes", fence, [ALL_DEVICES, DEVICE, WORK_GROUP]),
    ]
}

/// A device that has an order or scope must have the next weaker one. The work-item scope is not
/// part of this hierarchy.
fn hierarchy(id: &str, key: &'static Key<Flags>, [strongest, middle, weakest]: [u64; 3]) -> Rule {
    error(id, DEVICE_QUERIES).when(SINCE_3_0, [has(key, strongest)], has(key, middle)).when(
        SINCE_3_0,
        [has(key, middle)],
        has(key, weakest),
    )
}
