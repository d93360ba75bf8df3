//! The page, and the cluster that `./cluster` makes of a directory.

use crate::support::cards::NVIDIA;
use crate::support::{Host, Run, Script, clinfo, run, tools};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The text under a heading of the page.
pub fn section(heading: &str) -> String {
    let page = std::fs::read_to_string(Path::new(ROOT).join("docs/recipes.md")).unwrap();
    page.split("\n## ").find(|section| section.starts_with(heading)).expect(heading).into()
}

/// The blocks of code under a heading.
pub fn blocks<const N: usize>(heading: &str) -> [String; N] {
    let section = section(heading);
    let fenced = section.split("```").skip(1).step_by(2);
    let blocks: Vec<String> =
        fenced.map(|block| block.split_once('\n').unwrap().1.into()).collect();
    blocks.try_into().expect("the test must run every block")
}

/// node1 and node2 are good, node3's fourth card has no device, node4's driver crashes, and node5 is down.
pub struct Site {
    pub nodes: [Host; 4],
    home: tempfile::TempDir,
}

/// Each node has buses of its own, so that no two cards have one UUID.
pub fn buses(node: u32) -> [u32; 4] {
    [1, 2, 3, 4].map(|card| node * 0x10 + card)
}

fn node(number: u32) -> Host {
    let buses = buses(number);
    let script = match number {
        3 => Script::cards(NVIDIA, &buses[..3]),
        4 => Script::cards(NVIDIA, &buses).on("clGetDeviceIDs", "segfault"),
        _ => Script::cards(NVIDIA, &buses),
    };
    let host = Host::of([script]).named(&format!("node{number}"));
    for (bus, minor) in buses.into_iter().zip(0..) {
        host.nvidia_card(bus, minor);
    }
    host
}

impl Site {
    pub fn new() -> Site {
        let site = Site { nodes: [1, 2, 3, 4].map(node), home: tempfile::tempdir().unwrap() };
        for (node, number) in site.nodes.iter().zip(1..) {
            symlink(node.vendors(), site.path(&format!("node{number}"))).unwrap();
            symlink(node.system_path("/"), site.path(&format!("node{number}.root"))).unwrap();
        }
        site
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.home.path().join(file)
    }

    /// `state` is `/var/lib` in the cluster, and `sbin` is `/usr/local/sbin`.
    pub fn write(&self, file: &str, text: &str) {
        let path = self.path(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(file)).unwrap()
    }

    /// Saves the report of each node in a directory, and an empty file for node5.
    pub fn collect(&self, directory: &str) {
        for (node, number) in self.nodes.iter().zip(1..) {
            let report = node.run(&["--json", "--with-host"]).stdout;
            self.write(&format!("{directory}/node{number}.json"), &report);
        }
        self.write(&format!("{directory}/node5.json"), "");
    }

    /// Keeps the plan that `--write-plan` makes of today's reports where the recipes look for it.
    pub fn write_plan(&self) {
        self.collect("reports");
        let reports = self.path("reports").display().to_string();
        let plan = clinfo(&["fleet", &reports, "--write-plan"]).expect_status(0).stdout;
        self.write("state/clinfo/plan", &plan);
    }

    /// With `node`, Slurm runs too, and this machine is that node.
    pub fn run(&self, recipe: &str, node: Option<&str>) -> Run {
        let unpacked = Path::new(ROOT).join("target/cluster-tools");
        assert!(unpacked.exists(), "sshd and Slurm are missing: run `make test-tools`");
        tools::installed("/usr/bin/ssh", "openssh-client");
        tools::installed("/usr/bin/jq", "jq");
        tools::installed("/bin/ip", "iproute2");
        self.write("recipe", recipe);
        let mut command = Command::new(Path::new(ROOT).join("tests/recipes/cluster"));
        command.env_clear().env("PATH", "/usr/bin:/bin").current_dir(self.home.path());
        run(command.arg(tools::OURS).arg(unpacked).args(node))
    }
}
