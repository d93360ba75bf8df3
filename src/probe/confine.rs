//! Makes a worker see only chosen drivers.

use super::protocol::Job;
use super::role::Role;
use super::{Probe, sys};
use crate::model::{Error, ErrorKind, Result};
use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};

/// The drivers that a worker sees.
pub enum Drivers {
    /// What every application sees.
    System,
    /// One library, which variables name to the loader.
    One(String),
    /// ocl-icd takes several drivers only as a directory of `.icd` files.
    Several { libraries: Vec<String>, directory: VendorsDirectory },
    /// The worker opens them itself.
    WithoutLoader(Vec<String>),
}

/// A temporary directory. A janitor process owns it, and removes it when its stdin closes, so that
/// no signal to us leaves the directory behind.
pub struct VendorsDirectory {
    path: String,
    janitor: Child,
}

impl Drivers {
    /// Only this library, through the loader where that can be confined.
    pub fn one(library: &str) -> Drivers {
        if sys::CAN_CONFINE_LOADER {
            Drivers::One(library.into())
        } else {
            Drivers::WithoutLoader(vec![library.into()])
        }
    }

    /// Only these libraries, in this order. It fails if no temporary directory can be made.
    pub fn only(libraries: &[String], probe: &Probe) -> Result<Drivers> {
        if let [library] = libraries {
            return Ok(Drivers::one(library));
        }
        if !sys::CAN_CONFINE_LOADER {
            return Ok(Drivers::WithoutLoader(libraries.into()));
        }
        let directory = VendorsDirectory::new(probe)?;
        // Loaders go by the directory's own order, so make the files first and then fill them.
        for index in 0..libraries.len() {
            std::fs::write(format!("{}/{index}.icd", directory.path), "")?;
        }
        for (file, library) in std::fs::read_dir(&directory.path)?.zip(libraries) {
            std::fs::write(file?.path(), format!("{library}\n"))?;
        }
        Ok(Drivers::Several { libraries: libraries.into(), directory })
    }

    /// `None` if it is for the loader to find them.
    pub fn libraries(&self) -> Option<&[String]> {
        match self {
            Drivers::System => None,
            Drivers::One(library) => Some(std::slice::from_ref(library)),
            Drivers::Several { libraries, .. } | Drivers::WithoutLoader(libraries) => {
                Some(libraries)
            }
        }
    }

    /// Sets a worker's variables and its job so that it sees these drivers.
    pub fn apply(&self, worker: &mut Command, job: &mut Job) {
        match self {
            Drivers::System => {}
            Drivers::One(library) => {
                worker.env("OCL_ICD_VENDORS", library).env("OCL_ICD_FILENAMES", library);
                worker.env_remove("OCL_ICD_DEFAULT_PLATFORM");
            }
            // NVIDIA's and ROCm's loaders need the final slash.
            Drivers::Several { directory, .. } => {
                worker.env("OCL_ICD_VENDORS", format!("{}/", directory.path));
                worker.env_remove("OCL_ICD_FILENAMES");
            }
            Drivers::WithoutLoader(libraries) => {
                job.without_loader = Some(libraries.clone());
                // It is the loader that gives the NULL platform a meaning.
                job.plan.null_platform = false;
                job.plan.null_behavior = false;
            }
        }
    }
}

impl VendorsDirectory {
    fn new(probe: &Probe) -> Result<VendorsDirectory> {
        let mut command = probe.command(Role::Janitor)?;
        sys::detach(&mut command);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut directory = VendorsDirectory { path: String::new(), janitor: command.spawn()? };
        let answer = directory.janitor.stdout.take().expect("it is piped");
        BufReader::new(answer).read_line(&mut directory.path)?;
        // The janitor prints the path and a newline, or nothing if it has failed.
        if directory.path.pop().is_none() {
            let place = probe.worker_variable("TMPDIR").map_or_else(std::env::temp_dir, Into::into);
            let message = format!("cannot make a temporary directory in {}", place.display());
            return Err(Error::new(ErrorKind::Io(io::ErrorKind::Other), message));
        }
        Ok(directory)
    }
}

impl Drop for VendorsDirectory {
    fn drop(&mut self) {
        drop(self.janitor.stdin.take());
        super::children::collect(&mut self.janitor);
    }
}
