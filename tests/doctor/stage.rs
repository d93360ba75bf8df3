//! Stages a host that a file in `tests/data/doctor/hosts` describes.
//!
//! A host starts at a line `[NAME]`. It is Debian 12 under ocl-icd, with a user who is not root and
//! has the group of the device nodes. `$ROOT` is its tree, and `\n` and `\0` are those characters.
//!
//! | Line | Meaning |
//! |---|---|
//! | `loader khronos` | Use NVIDIA's loader; it must be the first line |
//! | `os ID VERSION`, `kernel RELEASE`, `package NAME VERSION`, `nvidia VERSION` | What is installed |
//! | `user root`, `user outsider`, `user confined` | Root, without the group, with no_new_privs |
//! | `gpu BUS VENDOR:DEVICE DRIVER` | A GPU with its nodes; `-` for no kernel driver |
//! | `board DEVICE DRIVER` | A platform device |
//! | `kfd BUS TARGET` | KFD lists the GPU |
//! | `file PATH TEXT`, `link PATH TARGET`, `remove PATH`, `mode PATH OCTAL`, `env NAME=VALUE` | |
//! | `library PATH [C]` | A shared library |
//! | `linked PATH NAME [C]` | A shared library that is linked with NAME, which need not exist |
//! | `driver ICD PATH OFFER` | A scripted driver, registered unless ICD is `-`. It offers `cpu`, `gpu VENDOR BUS`, `no-device` or `no-platform` |
//! | `on CALL ACTION` | A fault or a need of the last driver |
//! | `beside LIBRARY`, `build-log TEXT` | Its faults come only beside that library; a line of its build log |
//! | `icd NAME TEXT` | An `.icd` file |
//! | `registration FILE TEXT` | A file of exactly this name beside the `.icd` files |
//! | `32-bit PATH` | A shared library for the other word size |
//! | `answer ID TEXT`, `answer-number ID N` | Its devices' answer to the query with this hexadecimal id |
//! | `platform NAME` | The name of its platform |
//! | `devices N` | The last driver has so many |
//! | `broken PATH` | Opening the node gives EIO |
//! | `errno PATH NAME` | The saved facts are changed to have that error, which takes root to stage |
//! | `first SEVERITY ID`, `quiet` | The first finding; or there are only notes |
//! | `tried`, `says TEXT` | Its first fix was tried; it has the text |
//! | `also TEXT`, `never TEXT` | Some finding has the text; none has |

use super::machine::{Machine, cpu_driver, gpu_driver, no_platform, set_mode};
use super::verdict::Verdict;
use crate::support::{Loader, Script, clinfo, run_on_terminal_of, tools};
use regex_lite::Regex;
use serde_json::{Value, json};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

pub struct Stage {
    pub machine: Machine,
    /// Where the `.icd` files really are.
    registrations: TempDir,
    last_driver: String,
    packages: String,
    /// The other side of a terminal that was never unlocked cannot be opened while this one is.
    terminals: Vec<File>,
    errors: Vec<(String, String)>,
}

fn hex(text: &str) -> u32 {
    u32::from_str_radix(text, 16).unwrap()
}

impl Stage {
    /// `lines` are those of one host, without its verdicts.
    pub fn of(lines: &[&str]) -> Stage {
        let is_khronos = lines.first() == Some(&"loader khronos");
        let mut stage = Stage::new(if is_khronos { Loader::Nvidia } else { Loader::OclIcd });
        let root = stage.machine.host.path("root").display().to_string();
        for line in lines {
            stage.apply(&line.replace("$ROOT", &root).replace("\\n", "\n").replace("\\0", "\0"));
        }
        stage.sort_registrations();
        stage
    }

    fn new(loader: Loader) -> Stage {
        let machine = Machine::new(loader);
        let stage = Stage {
            machine,
            registrations: tempfile::tempdir_in("/dev/shm").unwrap(),
            last_driver: String::new(),
            packages: String::new(),
            terminals: vec![],
            errors: vec![],
        };
        stage.machine.file("/etc/passwd", "alice:x:4242:4242::/home/alice:/bin/sh\n");
        stage.machine.file("/etc/group", &format!("render:x:{}:\n", stage.group()));
        stage.user("member");
        stage
    }

    fn group(&self) -> u32 {
        self.machine.path("/").metadata().unwrap().gid()
    }

    fn user(&self, kind: &str) {
        let id = if kind == "root" { 0 } else { 4242 };
        let groups = if kind == "outsider" { String::new() } else { self.group().to_string() };
        let confined = u8::from(kind == "confined");
        let status =
            format!("Uid:\t{id}\nGid:\t4242\nGroups:\t{groups}\nNoNewPrivs:\t{confined}\n");
        self.machine.file("/proc/self/status", &status);
    }

    fn link(&self, path: &str, target: &str) {
        std::fs::remove_file(self.machine.file(path, "")).unwrap();
        symlink(target, self.machine.path(path)).unwrap();
    }

    fn driver(&mut self, icd: &str, path: &str, offer: &[&str]) {
        let script = match *offer {
            ["cpu"] => cpu_driver(icd),
            ["gpu", vendor, bus] => gpu_driver(&format!("{vendor}-{bus}"), hex(vendor), hex(bus)),
            ["no-device"] => Script::named(icd).devices(0),
            ["no-platform"] => no_platform(),
            _ => panic!("bad offer {offer:?}"),
        };
        self.last_driver = self.machine.install(path, script);
        if icd != "-" {
            self.machine.host.register(icd, &self.last_driver);
        }
    }

    fn change_script(&self, change: impl Fn(Script) -> Script) {
        let file = format!("{}.script", self.last_driver);
        std::fs::write(&file, change(Script(std::fs::read_to_string(&file).unwrap())).0).unwrap();
    }

    fn apply(&mut self, line: &str) {
        let words: Vec<_> = line.split(' ').collect();
        let rest = |from: usize| words[from..].join(" ");
        let machine = &mut self.machine;
        match words[..] {
            ["loader", _] => {}
            ["os", id, version] => drop(
                machine.file("/etc/os-release", &format!("ID={id}\nVERSION_ID=\"{version}\"\n")),
            ),
            ["kernel", release] => drop(machine.file("/proc/sys/kernel/osrelease", release)),
            ["nvidia", ..] => drop(machine.file(
                "/proc/driver/nvidia/version",
                &format!("NVRM version: NVIDIA UNIX {}  Tue", rest(1)),
            )),
            ["package", name, version] => {
                self.packages += &format!(
                    "Package: {name}\nStatus: install ok installed\nVersion: {version}\n\n"
                );
                machine.file("/var/lib/dpkg/status", &self.packages);
            }
            ["user", kind] => self.user(kind),
            ["gpu", bus, ids, driver] => {
                let ids = (hex(&ids[..4]), hex(&ids[5..]));
                match driver {
                    "-" => machine.pci(&format!("0000:{bus}:00.0"), 0x030000, ids, None),
                    _ => machine.gpu(hex(bus), ids, driver),
                }
            }
            ["board", device, driver] => self.link(
                &format!("/sys/bus/platform/devices/{device}/driver"),
                &format!("../{driver}"),
            ),
            ["kfd", bus, target] => {
                let properties =
                    format!("location_id {}\ngfx_target_version {target}\n", hex(bus) << 8);
                machine.file(
                    &format!("/sys/class/kfd/kfd/topology/nodes/{}/properties", hex(bus)),
                    &properties,
                );
            }
            ["file", path, ..] => drop(machine.file(path, &rest(2))),
            ["link", path, target] => self.link(path, target),
            ["remove", path] => machine.remove(path),
            ["mode", path, mode] => {
                set_mode(&machine.path(path), u32::from_str_radix(mode, 8).unwrap())
            }
            ["env", ..] => {
                rest(1).split_once('=').map(|(name, value)| machine.set(name, value)).unwrap()
            }
            ["library", path, ..] => drop(machine.compile(path, &rest(2), &[])),
            ["driver", icd, path, ref offer @ ..] => self.driver(icd, path, offer),
            ["linked", path, name, ..] => {
                let stub = machine.compile("/stub", "", &[&format!("-Wl,-soname,{name}")]);
                machine.compile(path, &rest(3), &["-Wl,--no-as-needed", &stub]);
            }
            ["on", call, ..] => self.change_script(|script| script.on(call, &rest(2))),
            [key @ ("beside" | "build-log"), ..] => {
                self.change_script(|script| Script(format!("{}{key}\t{}\n", script.0, rest(1))))
            }
            ["icd", name, ..] => machine.host.register(name, &rest(2)),
            ["registration", file, ..] => {
                std::fs::write(machine.host.vendors().join(file), rest(2) + "\n").unwrap();
            }
            ["32-bit", path] => {
                let library = machine.compile(path, "int unrelated;", &[]);
                let mut bytes = std::fs::read(&library).unwrap();
                bytes[4] = 1; // ELFCLASS32
                std::fs::write(&library, bytes).unwrap();
            }
            ["platform", name] => {
                self.change_script(|script| script.text("platform", 0x0902, name))
            }
            ["answer", id, ..] => {
                self.change_script(|script| script.text("device", hex(id), &rest(2)))
            }
            ["answer-number", id, number] => self.change_script(|script| {
                script.uints("device", hex(id), &[number.parse().unwrap()])
            }),
            ["devices", count] => {
                self.change_script(|script| script.devices(count.parse().unwrap()))
            }
            ["broken", path] => {
                let terminal = File::options().read(true).write(true).open("/dev/ptmx").unwrap();
                let about =
                    std::fs::read_to_string(format!("/proc/self/fdinfo/{}", terminal.as_raw_fd()))
                        .unwrap();
                let index = about.lines().find_map(|line| line.strip_prefix("tty-index:")).unwrap();
                self.link(path, &format!("/dev/pts/{}", index.trim()));
                self.terminals.push(terminal);
            }
            ["errno", path, name] => self.errors.push((path.into(), name.into())),
            _ => panic!("bad line: {line}"),
        }
    }

    /// Makes the loader meet the `.icd` files in the order of their names. Most file systems list
    /// files in the order of a hash that differs from disk to disk, but tmpfs goes by their age.
    fn sort_registrations(&self) {
        let (vendors, sorted) = (self.machine.host.vendors(), self.registrations.path());
        let list = |directory: &Path| -> Vec<_> {
            std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().file_name()).collect()
        };
        let mut names = list(&vendors);
        names.sort();
        for name in &names {
            std::fs::copy(vendors.join(name), sorted.join(name)).unwrap();
        }
        // Some kernels list the newest first.
        if list(sorted) != names {
            for name in names.iter().rev() {
                std::fs::remove_file(sorted.join(name)).unwrap();
                std::fs::copy(vendors.join(name), sorted.join(name)).unwrap();
            }
        }
        assert_eq!(list(sorted), names, "mount a tmpfs on /dev/shm");
        std::fs::remove_dir_all(&vendors).unwrap();
        symlink(sorted, vendors).unwrap();
    }

    /// Runs doctor, and leaves its facts in `file`. The verdict comes from those, which must change
    /// nothing.
    pub fn diagnose(&self, file: &str, timeout: &str) -> Verdict {
        let live = Verdict::of(self.machine.run(&["--json", "--timeout", timeout, "--save", file]));
        let load = || Verdict::of(clinfo(&["doctor", "--json", "--load", file]));
        assert_eq!(live.0, load().0);
        if self.errors.is_empty() {
            return live;
        }
        let mut saved: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
        for (path, errno) in &self.errors {
            saved["case"]["system"]["host"]["nodes"][path]["error"] =
                json!({"errno": errno, "message": "Refused"});
        }
        std::fs::write(file, saved.to_string()).unwrap();
        load()
    }

    /// Replaces what differs from run to run, and from one machine that runs the tests to the next.
    pub fn anonymise(&self, text: &str) -> String {
        let own = self.machine.host.path("").display().to_string();
        let nvidia_loader = tools::nvidia_loader().canonicalize().unwrap();
        let mut text = text
            .replace(&format!("{own}root"), "$ROOT")
            .replace(&own, "$HOST/")
            .replace(nvidia_loader.to_str().unwrap(), "$NVIDIA")
            .replace(tools::nvidia_loader().to_str().unwrap(), "$NVIDIA")
            .replace(env!("CARGO_TARGET_TMPDIR"), "$TMP");
        let group = format!(r"(--group-add|Add|the group|group) {}\b", self.group());
        let patterns = [
            (r"^clinfo \S+ doctor\n\n", ""),
            (r"ocl-icd [\d.]+, OpenCL [\d.]+", "ocl-icd"),
            (
                r"([\s=:])(/usr)?/lib(64|/\w+-linux-gnu\w*)?/(libOpenCL|libc|libstdc\+\+)\.so[\d.]*",
                "$1$$SYSTEM/$4.so",
            ),
            (&group, "$1 $$GID"),
            // All tests set this, for the real Clover.
            (r"  LP_CL=1\n", ""),
            // Without OCL_ICD_VENDORS, the loader finds the real PoCL and Mesa.
            (r"it brings .*(pthread-|cpu-|llvmpipe).*", "it brings $$REAL_DEVICES"),
        ];
        for (pattern, replacement) in patterns {
            text = Regex::new(pattern).unwrap().replace_all(&text, replacement).into_owned();
        }
        text
    }
}

/// The diagnosis of saved facts at 80 columns, which only a single word of a command may exceed.
pub fn on_terminal(facts: &str) -> String {
    let mut command = Command::new(tools::OURS);
    let command = command.args(["doctor", "--load", facts]).env("NO_COLOR", "1");
    let text = run_on_terminal_of(80, command).stdout;
    let fits = |line: &str| line.len() <= 80 || !line.trim_end_matches(" \\").contains(' ');
    assert!(text.lines().all(fits), "{text}");
    text
}
