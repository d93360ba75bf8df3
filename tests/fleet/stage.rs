//! Makes the reports of a fleet.

use crate::support::{Run, clinfo, data_text};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::LazyLock;
use tempfile::TempDir;

pub const ECC: &str = "CL_DEVICE_ERROR_CORRECTION_SUPPORT";
pub const MEMORY: &str = "CL_DEVICE_GLOBAL_MEM_SIZE";
pub const H200: &str = "4 x NVIDIA H200 (580.178.04), 1 x Intel Xeon Processor (PoCL 5.0+debian)";

/// A host's platforms, each with its devices. The CPU's is the first, and the GPUs' the last.
#[derive(Clone)]
pub struct Node(pub Vec<(Value, Vec<Value>)>);

/// A Xeon and so many H200s.
pub fn node(gpus: usize) -> Node {
    static REPORT: LazyLock<Value> =
        LazyLock::new(|| serde_json::from_str(&data_text("reports/h200-and-pocl.json")).unwrap());
    let platform = |p: usize, count| {
        (REPORT["platforms"][p].clone(), vec![REPORT["devices"][p]["online"][0].clone(); count])
    };
    Node(
        [(0, 1), (1, gpus)]
            .into_iter()
            .filter(|&(_, n)| n > 0)
            .map(|(p, n)| platform(p, n))
            .collect(),
    )
}

impl Node {
    pub fn cpu(mut self, key: &str, value: impl Into<Value>) -> Node {
        self.0[0].1[0][key] = value.into();
        self
    }

    pub fn gpu(mut self, index: usize, key: &str, value: impl Into<Value>) -> Node {
        self.0.last_mut().unwrap().1[index][key] = value.into();
        self
    }

    pub fn gpus(mut self, key: &str, value: impl Into<Value> + Clone) -> Node {
        self.0.last_mut().unwrap().1.iter_mut().for_each(|gpu| gpu[key] = value.clone().into());
        self
    }

    pub fn named(self, name: &str) -> Node {
        self.gpus("CL_DEVICE_NAME", name)
    }

    pub fn old_driver(mut self) -> Node {
        self.0.last_mut().unwrap().0["CL_PLATFORM_VERSION"] = "OpenCL 3.0 CUDA 12.2.148".into();
        self.gpus("CL_DRIVER_VERSION", "535.104.05")
    }

    /// With its own UUIDs and addresses, and a few pages of memory less.
    pub fn report(&self, random: &mut fastrand::Rng) -> Value {
        let mut device = |device: &Value| {
            let mut device = device.clone();
            device[MEMORY] = (device[MEMORY].as_u64().unwrap() - 4096 * random.u64(..500)).into();
            if device.get("CL_DEVICE_UUID_KHR").is_some() {
                let uuid = format!("{:08x}-4455-6677-8899-aabbccddeeff", random.u32(..));
                let bus = random.u8(..);
                device["CL_DEVICE_UUID_KHR"] = uuid.clone().into();
                device["CL_DRIVER_UUID_KHR"] = uuid.into();
                device["CL_DEVICE_PCI_BUS_ID_NV"] = bus.into();
                device["CL_DEVICE_PCI_BUS_INFO_KHR"] = format!("PCI-E, 0000:{bus:02x}:06.0").into();
            }
            device
        };
        let lists = self
            .0
            .iter()
            .map(|(_, all)| json!({ "online": Vec::from_iter(all.iter().map(&mut device)) }));
        json!({ "platforms": Vec::from_iter(self.0.iter().map(|(platform, _)| platform)), "devices": Vec::from_iter(lists) })
    }
}

pub struct Cluster {
    pub directory: TempDir,
    random: fastrand::Rng,
}

/// Each part is a prefix, the numbers that follow it, and what those hosts are. Later parts win.
pub fn cluster(parts: &[(&str, std::ops::RangeInclusive<usize>, &Node)]) -> Cluster {
    let mut cluster =
        Cluster { directory: TempDir::new().unwrap(), random: fastrand::Rng::with_seed(7) };
    for (prefix, numbers, node) in parts {
        numbers.clone().for_each(|number| cluster.add(&format!("{prefix}{number}"), node));
    }
    cluster
}

impl Cluster {
    pub fn path(&self, file: &str) -> String {
        self.directory.path().join(file).to_str().unwrap().into()
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        let path = PathBuf::from(self.path(file));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn add(&mut self, host: &str, node: &Node) {
        let report = node.report(&mut self.random);
        self.write(&format!("{host}.json"), report.to_string());
    }

    /// Replaces a host's report with what `clinfo` prints of it with these options.
    pub fn convert(&self, host: &str, options: &[&str]) {
        let path = self.path(&format!("{host}.json"));
        let text = clinfo(&[&["--load", &path], options].concat()).ok();
        std::fs::remove_file(path).unwrap();
        self.write(host, text);
    }

    pub fn fleet(&self, options: &[&str]) -> Run {
        clinfo(&[&["fleet", &self.path("")], options].concat())
    }

    /// The hosts of each kind, and each line on hosts that are odd, and then undecided, without its
    /// count and padding. The question of an undecided host is cut down to its mark.
    #[track_caller]
    pub fn expect(&self, kinds: &[&str], flagged: &[&str]) -> Run {
        let run = self.fleet(&[]).expect_status((!flagged.is_empty()).into());
        let (mut found_kinds, mut found_flagged) = (Vec::new(), Vec::new());
        let mut heading = "";
        for line in run.stdout.lines() {
            let words = Vec::from_iter(line.split_whitespace().skip(1)).join(" ");
            if !line.starts_with(' ') {
                heading = line;
            } else if heading.ends_with("odd:") {
                found_flagged.push(words);
            } else if heading.ends_with("undecided:") {
                found_flagged.push(format!("{}]?", words.rsplit_once("] ").unwrap().0));
            } else if !heading.contains("--plan") {
                found_kinds.push(words.split(' ').next().unwrap().to_string());
            }
        }
        assert_eq!(found_kinds, kinds, "\n{}", run.stdout);
        assert_eq!(found_flagged, flagged, "\n{}", run.stdout);
        run
    }
}
