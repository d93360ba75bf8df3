//! `clinfo package`.

use super::ci_options::CiArgs;
use super::options::ColorArgs;
use super::status::Status;
use crate::finding::junit_suite;
use crate::format::json;
use crate::package::{PackageFault, PackageReview};
use clap::ValueHint;
use std::io::Write;
use std::path::PathBuf;

const ABOUT: &str = "\
Check a driver's package without its GPU

package judges some trees as if they were installed together over --root. A tree is a DESTDIR, an \
unpacked .deb or .rpm, a conda or Nix prefix, or an image's root. It checks the .icd files, finds \
each driver and all its dependencies by the dynamic linker's rules, and looks for what the runtime \
opens later, such as its compiler.

It runs nothing from the trees. So it needs no GPU and no root, is safe on a package that you do \
not trust, and checks any architecture. Whatever keeps an ordinary user's program from getting the \
driver is an error. `clinfo explain ID` says what a finding means.";

const HELP: &str = "\
Examples:
  clinfo package debian/my-icd           Check a tree over this system
  clinfo package icd/ libs/ --root deps/ Check two trees over only those files
  clinfo package \"$CONDA_PREFIX\"         Check a conda prefix
  clinfo package image/ --root image/    Check an image by itself
  clinfo package libdriver.so            Check one library, or one .icd file
  clinfo package tree/ --strict --allow-file known.txt --junit package.xml

Exit status:
  0  no error, though there may be warnings and notes
  1  an error that is not allowed; with --strict also a warning, or an unused
     entry of an allow file
  2  bad usage, or a path that cannot be read";

/// Check a driver's package without its GPU
#[derive(clap::Args)]
#[command(long_about = ABOUT, after_help = HELP)]
pub struct Arguments {
    /// A tree, an .icd file or a driver's library; a later tree lies over an earlier one
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath, required = true)]
    paths: Vec<PathBuf>,

    /// The system to install over; nothing outside it and the trees counts
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, default_value = "/")]
    root: PathBuf,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Accept the findings with this ID; may be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    allow: Vec<PackageFault>,

    #[command(flatten)]
    ci: CiArgs,

    #[command(flatten)]
    color: ColorArgs,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> anyhow::Result<Status> {
    let allow_entries = arguments.ci.allow_entries::<PackageFault>(&arguments.paths)?;
    let mut ci = arguments.ci.start(&arguments.paths)?;
    let mut review =
        PackageReview::of(&arguments.paths, &arguments.root).map_err(anyhow::Error::msg)?;
    for finding in &mut review.findings {
        let mut allowed =
            arguments.allow.iter().chain(allow_entries.iter().map(|entry| &entry.value));
        finding.allowed = allowed.any(|fault| fault.id() == finding.id);
    }
    if arguments.json {
        json::write(out, &review)?;
    } else {
        review.write_text(out, arguments.color.screen())?;
    }
    // The warnings about the allow file follow the findings.
    out.flush()?;
    for entry in &allow_entries {
        if !review.findings.iter().any(|finding| finding.id == entry.value.id()) {
            ci.warn_of_unused(entry);
        }
    }
    let strict = arguments.ci.strict;
    let ids: Vec<_> = PackageFault::ALL.iter().map(|fault| fault.id()).collect();
    ci.add(|| vec![junit_suite(&ids, &review.findings, strict)]);
    let fails = review.findings.iter().any(|finding| finding.fails(strict));
    ci.finish("clinfo package", if fails { Status::No } else { Status::Done })
}
