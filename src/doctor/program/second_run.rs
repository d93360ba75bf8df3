//! Starts clinfo again in a program's surroundings, and takes back the facts that it gathers there.

use crate::doctor::facts::{Change, Privacy};
use crate::doctor::system::{Case, System};
use crate::doctor::{gather, saved};
use crate::host::names::restored;
use crate::host::process::Variables;
use crate::host::sysroot::{Sysroot, variable};
use crate::model::{Error, ErrorKind, Result};
use crate::probe::follow::{Credentials, os_string};
use crate::probe::{Probe, SecondRun};
use serde_json::{Value, json};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

/// Has the JSON that tells the second run what to do.
const REQUEST: &str = "CLINFO_INTERNAL_VIEW";
/// Comes before the facts, since a preloaded library may print too.
const MARK: &str = "\u{1e}clinfo-facts\n";
/// A diagnosis may wait for a hung driver several times, but not this often.
const MOST_WAITS: u32 = 60;

/// All of a program that can be given to our own processes.
#[derive(Clone, Default)]
pub struct Surroundings {
    pub variables: Variables,
    /// `None` for the one that the dynamic linker finds.
    pub loader: Option<String>,
    pub libraries: Vec<String>,
    /// The paths among those that stand for a deleted file, each with the file's own.
    pub stand_ins: Vec<(String, String)>,
    pub limits: Vec<(String, u64)>,
    pub directory: Option<PathBuf>,
    /// `None` for our own.
    pub credentials: Option<Credentials>,
}

/// How far a second run goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// It lists the devices.
    Listing,
    /// It also runs a kernel on each.
    Kernel,
    Diagnosis,
}

fn os_text(text: &str) -> OsString {
    os_string(&restored(text))
}

impl Surroundings {
    pub fn apply(&mut self, change: &Change) {
        for (name, value) in &change.variables {
            match value {
                Some(value) => self.variables.insert(name.clone(), value.clone()),
                None => self.variables.remove(name),
            };
        }
    }

    /// Puts the paths that the program used back into the JSON of facts.
    fn with_own_paths(&self, facts: &str) -> String {
        let mut facts = facts.to_owned();
        for (stand_in, path) in &self.stand_ins {
            let quoted = json!(path).to_string();
            // What follows tells descriptor 6 from 60.
            for end in ['"', ':', ' ', ')'] {
                let own = format!("{}{end}", &quoted[1..quoted.len() - 1]);
                facts = facts.replace(&format!("{stand_in}{end}"), &own);
            }
        }
        facts
    }

    /// What a second run finds here, with nothing hidden in it yet.
    pub fn case(&self, root: &Sysroot, probe: &Probe, depth: Depth) -> Result<Case> {
        let request = json!({
            "diagnoses": depth == Depth::Diagnosis,
            "runs_kernel": depth == Depth::Kernel,
            "loader": self.loader,
            "libraries": self.libraries,
            "limits": self.limits,
        });
        let mut variables: Vec<_> =
            self.variables.iter().map(|(name, value)| (os_text(name), os_text(value))).collect();
        variables.push((REQUEST.into(), request.to_string().into()));
        let timeout = format!("--timeout={}", probe.time_limit().as_secs_f64());
        let arguments = ["doctor", "--json", &timeout, "--sysroot"].map(OsString::from);
        let run = SecondRun {
            arguments: arguments.into_iter().chain([root.0.clone().into()]).collect(),
            variables,
            credentials: self.credentials.as_ref(),
            directory: self.directory.as_deref(),
            time_limit: probe.time_limit().max(Probe::new().time_limit()) * MOST_WAITS,
        };
        let output = run.output()?;
        // What it printed instead may be the words of a library of the program's, and stays unshown.
        match String::from_utf8_lossy(&output).rsplit_once(MARK) {
            Some((_, facts)) => saved::load_from_second_run(self.with_own_paths(facts).as_bytes()),
            None => Err(Error::new(ErrorKind::NoWorker, "it ends without an answer")),
        }
    }
}

/// In a second run, gathers the facts and writes them to stderr. It says whether this is one.
pub fn answer_if_second_run(root: &Sysroot, probe: &Probe) -> Result<bool> {
    let Some(request) = variable(REQUEST) else { return Ok(false) };
    let request: Value = serde_json::from_str(&request).map_err(io::Error::from)?;
    let items = |key: &str| request[key].as_array().into_iter().flatten();
    let libraries: Vec<_> = items("libraries").filter_map(Value::as_str).map(os_text).collect();
    let limits: Vec<_> = items("limits")
        .filter_map(|limit| Some((limit[0].as_str()?.into(), limit[1].as_u64()?)))
        .collect();
    let loader = request["loader"].as_str().map(os_text);
    let probe = probe.clone().imitating(loader, &libraries, &limits);
    let mut case = if request["diagnoses"] == false {
        let facts = gather::listing_alone(&probe, request["runs_kernel"] == true)?;
        Case { facts, system: System::Other(String::new()), own: None }
    } else {
        Case::gather(root, &probe, &|_| {})?
    };
    // The first run hides the names of its own user, for whom the commands are.
    case.facts.privacy = Privacy::default();
    io::stderr().write_all(format!("{MARK}{}", saved::save(&case)).as_bytes())?;
    Ok(true)
}
