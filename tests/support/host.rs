//! A directory of drivers, and the environment in which a real loader finds just those.

use super::{Run, Script, run, tools};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loader {
    OclIcd,
    Nvidia,
}

impl Loader {
    pub const BOTH: [Loader; 2] = [Loader::OclIcd, Loader::Nvidia];
}

/// The real drivers that run without a GPU.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Real {
    Pocl,
    Rusticl,
    Clover,
    Oclgrind,
}

impl Real {
    pub const ALL: [Real; 4] = [Real::Pocl, Real::Rusticl, Real::Clover, Real::Oclgrind];

    pub fn library(self) -> String {
        let (name, package) = match self {
            Real::Pocl => ("pocl", "pocl-opencl-icd"),
            Real::Rusticl => ("rusticl", "mesa-opencl-icd"),
            Real::Clover => ("mesa", "mesa-opencl-icd"),
            Real::Oclgrind => {
                return tools::installed("/usr/lib/oclgrind/liboclgrind-rt-icd.so", "oclgrind")
                    .display()
                    .to_string();
            }
        };
        let file = tools::installed(&format!("/etc/OpenCL/vendors/{name}.icd"), package);
        std::fs::read_to_string(file).unwrap().trim().into()
    }
}

pub struct Host {
    root: tempfile::TempDir,
    pub loader: Loader,
}

impl Host {
    /// With no driver yet.
    pub fn new(loader: Loader) -> Host {
        let host = Host { root: tempfile::tempdir().unwrap(), loader };
        std::fs::create_dir(host.vendors()).unwrap();
        std::fs::create_dir(host.path("tmp")).unwrap();
        host
    }

    /// Under ocl-icd, with these drivers as `driver0.so` and so on.
    pub fn of(scripts: impl IntoIterator<Item = Script>) -> Host {
        Host::new(Loader::OclIcd).with(scripts)
    }

    /// Registers the drivers so that the loader meets them in this order.
    pub fn with(self, scripts: impl IntoIterator<Item = Script>) -> Host {
        let libraries: Vec<_> = scripts
            .into_iter()
            .enumerate()
            .map(|(index, script)| self.library(&format!("driver{index}"), script))
            .collect();
        for index in 0..libraries.len() {
            self.register(&index.to_string(), "");
        }
        let files = std::fs::read_dir(self.vendors()).unwrap().map(|entry| entry.unwrap().path());
        let empty: Vec<_> = files.filter(|file| std::fs::read(file).unwrap() == b"\n").collect();
        for (file, library) in empty.iter().zip(libraries) {
            std::fs::write(file, library + "\n").unwrap();
        }
        self
    }

    pub fn with_real(self, drivers: &[Real]) -> Host {
        for driver in drivers {
            self.register(&format!("{driver:?}"), &driver.library());
        }
        self
    }

    pub fn real(drivers: &[Real]) -> Host {
        Host::new(Loader::OclIcd).with_real(drivers)
    }

    /// Makes, or rescripts, the driver `NAME.so` without registering it, and returns its path.
    pub fn library(&self, name: &str, script: Script) -> String {
        let library = self.path(&format!("{name}.so"));
        if !library.exists() {
            std::fs::copy(tools::example("libscripted_driver.so"), &library).unwrap();
        }
        let script = script.line(&["log", self.path("calls").to_str().unwrap()]);
        std::fs::write(self.path(&format!("{name}.so.script")), script.0).unwrap();
        library.display().to_string()
    }

    pub fn register(&self, name: &str, library: &str) {
        std::fs::write(self.vendors().join(format!("{name}.icd")), format!("{library}\n")).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn vendors(&self) -> PathBuf {
        self.path("vendors")
    }

    /// The calls that the scripted drivers have had since this was last asked.
    pub fn take_calls(&self) -> Vec<String> {
        let log = std::fs::read_to_string(self.path("calls")).unwrap_or_default();
        std::fs::write(self.path("calls"), "").unwrap();
        // A worker releases its contexts and unloads its drivers after the program has ended, so
        // these lines may be those of an earlier run.
        let is_teardown = |call: &str| ["clReleaseContext", "unload"].contains(&call);
        log.lines().filter(|call| !is_teardown(call)).map(Into::into).collect()
    }

    /// Any program, in this host's environment.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", "/usr/bin:/bin").env("TERM", "xterm").env("TZ", "UTC");
        command.env("OCL_ICD_VENDORS", self.path("vendors/")).env("TMPDIR", self.path("tmp"));
        // One kernel cache for all tests keeps the real drivers quick.
        command.env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.env("RUSTICL_ENABLE", "llvmpipe").env("LP_CL", "1").current_dir(self.root.path());
        if self.system_path("/proc/sys/kernel/hostname").exists() {
            command.env("CLINFO_SYSROOT", self.system_path("/"));
        }
        if self.loader == Loader::Nvidia {
            command.env("LD_LIBRARY_PATH", tools::nvidia_loader());
        }
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(tools::OURS);
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        run(&mut self.command(arguments))
    }

    /// Saves the JSON report under this name, and returns its path.
    pub fn save(&self, name: &str, options: &[&str]) -> String {
        std::fs::write(self.path(name), self.run(&[&["--json"], options].concat()).stdout).unwrap();
        self.path(name).display().to_string()
    }
}
