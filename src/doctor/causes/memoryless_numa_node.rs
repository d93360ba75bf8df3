//! Old releases of ROCm give up on a machine that has a NUMA node without memory.

use super::{Cause, Detector, InquiryStep};
use crate::doctor::claim::{Claim, Cost};
use crate::doctor::evidence::absence::Absence;
use crate::doctor::evidence::{observed, releases};
use crate::doctor::remedies::Shell;
use crate::knowledge::generations::ROCM_WITH_ANY_NUMA;
use crate::knowledge::runtime::Runtime;

pub const CAUSE: Cause = Cause {
    id: "memoryless-numa-node",
    explanation: "A NUMA node has processors but no memory, which stops ROCm 3. Put memory on \
        every node, or update ROCm.",
    detectors: &[Detector::Absence(InquiryStep::KnownFault, find)],
};

fn find(absence: &Absence) -> Option<Claim> {
    let release = releases::rocm_version(absence, absence.driver(Runtime::Rocm)?);
    let nodes: Vec<_> = absence.host.kernel.memoryless_nodes.iter().map(u32::to_string).collect();
    let may_be_old = match release {
        Some(release) => release < ROCM_WITH_ANY_NUMA,
        // A guess must not hide anything that is seen to be wrong.
        None => !absence.trials().any(observed::has_failure),
    };
    if nodes.is_empty() || absence.has_working_sibling() || !may_be_old {
        return None;
    }
    let summary = "A NUMA node has processors but no memory, and ROCm 3 gives up on such a machine";
    let mut claim = Claim::new(Cost::Obstacle, summary);
    claim.guess = release.is_none();
    claim.add_evidence(format!("NUMA nodes without memory: {}", nodes.join(", ")));
    claim.extend_evidence(release.map(releases::describe_rocm));
    claim.extend_evidence(absence.printed());
    claim.add_advice("Put memory on every node, or have the firmware show fewer NUMA nodes");
    claim.add_fix(Shell::new(absence.facts).in_system("Install a current release of ROCm"));
    Some(claim)
}
