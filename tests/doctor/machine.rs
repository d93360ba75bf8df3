//! A host with its own `/sys`, `/dev`, `/proc` and `/etc`.

use super::verdict::Verdict;
use crate::support::{Host, Loader, Run, Script, run, tools};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

pub const AMD: u32 = 0x1002;
pub const INTEL: u32 = 0x8086;
pub const NVIDIA: u32 = 0x10de;

pub struct Machine {
    pub host: Host,
    variables: Vec<(String, String)>,
}

/// A driver with one GPU of this vendor, at `0000:BUS:00.0`.
pub fn gpu_driver(name: &str, vendor: u32, bus: u32) -> Script {
    let script = Script::named(name).uints("device", 0x1001, &[vendor]);
    script.extensions("cl_khr_pci_bus_info").uints("device", 0x410F, &[0, bus, 0, 0])
}

pub fn cpu_driver(name: &str) -> Script {
    let script = Script::named(name).text("device", 0x102B, &format!("{name} CPU"));
    script.ulongs("device", 0x1000, &[2])
}

/// What a GPU runtime is without its GPU.
pub fn no_platform() -> Script {
    Script::plain().on("clGetPlatformIDs", "error -1001")
}

pub fn set_mode(path: &Path, mode: u32) {
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(mode)).unwrap();
}

impl Machine {
    /// Debian 12, with no GPU and no driver. Its user is root, so that fixes come without `sudo`.
    pub fn new(loader: Loader) -> Machine {
        let machine = Machine { host: Host::new(loader), variables: Vec::new() };
        machine.file("/etc/os-release", "ID=debian\nVERSION_ID=12\n");
        machine.file("/proc/self/status", "Uid:\t0\t0\t0\t0\n");
        machine
    }

    pub fn both() -> [Machine; 2] {
        Loader::BOTH.map(Machine::new)
    }

    /// With one driver that works.
    pub fn working(loader: Loader) -> Machine {
        let machine = Machine::new(loader);
        machine.driver("healthy", cpu_driver("Healthy"));
        machine
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.host.path(&format!("root{path}"))
    }

    pub fn file(&self, path: &str, text: &str) -> PathBuf {
        let path = self.path(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        path
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<Path>) {
        self.variables.push((name.into(), value.as_ref().display().to_string()));
    }

    pub fn driver(&self, name: &str, script: Script) -> String {
        let library = self.host.library(name, script);
        self.host.register(name, &library);
        library
    }

    /// Puts a driver at exactly this path of the staged tree.
    pub fn install(&self, path: &str, script: Script) -> String {
        self.file(&format!("{path}.script"), &script.0);
        std::fs::copy(tools::example("libscripted_driver.so"), self.path(path)).unwrap();
        self.path(path).display().to_string()
    }

    /// Builds a shared library at this path of the staged tree.
    pub fn compile(&self, path: &str, source: &str, options: &[&str]) -> String {
        let mut gcc = Command::new(tools::installed("/usr/bin/gcc", "gcc"));
        gcc.args(["-shared", "-fPIC", "-o"]).arg(self.path(path));
        run(gcc.arg(self.file(&format!("{path}.c"), source)).args(options)).ok();
        self.path(path).display().to_string()
    }

    pub fn pci(&self, address: &str, class: u32, ids: (u32, u32), kernel_driver: Option<&str>) {
        let directory = format!("/sys/bus/pci/devices/{address}");
        for (name, value) in [("class", class), ("vendor", ids.0), ("device", ids.1)] {
            self.file(&format!("{directory}/{name}"), &format!("{value:#06x}\n"));
        }
        if let Some(name) = kernel_driver {
            symlink(format!("../drivers/{name}"), self.path(&directory).join("driver")).unwrap();
        }
    }

    /// A GPU at `0000:BUS:00.0`, with the nodes that its kernel driver makes.
    pub fn gpu(&self, bus: u32, ids: (u32, u32), kernel_driver: &str) {
        let address = format!("0000:{bus:02x}:00.0");
        self.pci(&address, 0x030000, ids, Some(kernel_driver));
        if kernel_driver == "nvidia" {
            let information = format!("/proc/driver/nvidia/gpus/{address}/information");
            self.file(&information, &format!("Model: \t\t NVIDIA H100\nDevice Minor: \t {bus}\n"));
            for node in [&bus.to_string(), "ctl", "-uvm"] {
                self.file(&format!("/dev/nvidia{node}"), "");
            }
        } else {
            self.file(&format!("/sys/bus/pci/devices/{address}/drm/renderD{}/dev", 128 + bus), "");
            self.file(&format!("/dev/dri/renderD{}", 128 + bus), "");
        }
        if kernel_driver == "amdgpu" {
            self.file("/dev/kfd", "");
        }
    }

    pub fn remove(&self, path: &str) {
        std::fs::remove_file(self.path(path)).unwrap();
    }

    fn program(&self, program: &str) -> Command {
        // Without these capabilities, file modes bind root as they do everyone.
        let mut command = if self.path("/").metadata().unwrap().uid() == 0 {
            let mut setpriv = self.host.program(tools::installed("/usr/bin/setpriv", "util-linux"));
            let dropped = "-dac_override,-dac_read_search";
            setpriv.args(["--bounding-set", dropped, "--inh-caps", dropped, program]);
            setpriv
        } else {
            self.host.program(program)
        };
        command.env_remove("RUSTICL_ENABLE").envs(self.variables.iter().cloned());
        command
    }

    pub fn run(&self, options: &[&str]) -> Run {
        let mut command = self.program(tools::OURS);
        run(command.args(["doctor", "--sysroot"]).arg(self.path("/")).args(options))
    }

    /// The timeout is long, since a real driver compiles, and the machine may be under load.
    pub fn doctor(&self) -> Verdict {
        Verdict::of(self.run(&["--json", "--timeout", "200"]))
    }

    /// Runs the lines in a shell in which `clinfo` is ours. The staged tree is ours too, so `sudo`
    /// has nothing to do.
    pub fn shell(&self, lines: &str) -> Run {
        let directory = Path::new(tools::OURS).parent().unwrap();
        let script = format!("sudo() {{ \"$@\"; }}\nPATH=\"$0:$PATH\"\n{lines}");
        run(self.program("bash").args(["--norc", "-ec", &script]).arg(directory))
    }

    /// Pastes one of a finding's fixes into a shell, and runs doctor there.
    pub fn after_fix(&self, verdict: &Verdict, id: &str, index: usize) -> Verdict {
        let commands = verdict.finding(id)["fixes"][index]["commands"].as_array().unwrap();
        let commands: Vec<_> = commands.iter().map(|command| command.as_str().unwrap()).collect();
        let script = format!(
            "{{\n{}\n}} >/dev/null\n\"$0\" doctor --json --timeout 200 --sysroot \"$1\"",
            commands.join("\n")
        );
        let mut shell = self.program("bash");
        Verdict::of(run(shell.args(["--norc", "-ec", &script, tools::OURS]).arg(self.path("/"))))
    }
}
