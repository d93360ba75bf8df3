//! A program looks for the loader by a name or a path that is not there.

use super::common::program;
use super::{Cause, Detector, program_architecture};
use crate::doctor::claim::Claim;
use crate::doctor::facts::{Aspect, Opening};
use crate::doctor::remedies::Shell;
use crate::doctor::system::Case;
use crate::finding::Fix;
use crate::knowledge::packages::Package;

pub const CAUSE: Cause = Cause {
    id: "program-misses-loader",
    explanation: "The program looks for the loader by a name or at a path that is not there, such \
        as `libOpenCL.so`, which only the development package has.",
    detectors: &[Detector::Machine(find)],
};

/// Where a user can keep a link for the program.
const LINKS: &str = "\"$HOME\"/.local/lib/opencl";

fn find(case: &Case) -> Option<Claim> {
    let view = program::losing_view(case)?;
    let (first, ours) = (view.sought.first()?, case.facts.loader.path.as_ref()?);
    if view.opening != Opening::NotFound {
        return None;
    }
    let summary = format!("{} looks for {}, and finds none", view.name, view.sought.join(" or "));
    let mut claim = program::claim(case, summary);
    claim.yields_to = &[program_architecture::CAUSE.id];
    claim.add_evidence(format!("clinfo's loader is {ours}"));
    let shell = Shell::new(&case.facts);
    let Some(name) = view.sought.iter().find(|name| !name.contains('/')) else {
        let advice = "Link that path to the system's loader";
        claim.fixes.extend(program::link_to_our_loader(case, view, first, advice));
        return Some(claim);
    };
    let link = Fix::new(
        "Give the loader that name, in a directory on the library path",
        [
            format!("mkdir -p {LINKS}"),
            format!("ln -s {} {LINKS}/{}", shell.quote(ours), shell.quote(name)),
            format!("export LD_LIBRARY_PATH={LINKS}${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}"),
        ],
    );
    claim.add_fix(program::proved(case, view, Aspect::Loader, link));
    if view.sought.iter().any(|name| name == "libOpenCL.so") {
        claim.add_fix(shell.install(Package::LoaderLink));
    }
    Some(claim)
}
