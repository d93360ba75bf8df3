//! Whole fleets, named and mixed as sites have them, from the files in `tests/data/fleets/`.
//!
//! A line that starts with `=` opens a fleet. Each further line has hosts, what they have, a colon,
//! the truth about them, and the verdict that they must get. A later line overrides an earlier one.

use super::stage::{Cluster, cluster};
use crate::support::data_text;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The word for a GPU, its name, its compute units and its GiB.
const MODELS: [(&str, &str, u64, u64); 16] = [
    ("t400", "NVIDIA T400", 6, 2),
    ("t4", "Tesla T4", 40, 15),
    ("l4", "NVIDIA L4", 58, 22),
    ("a10", "NVIDIA A10G", 80, 22),
    ("a40", "NVIDIA A40", 84, 45),
    ("l40", "NVIDIA L40S", 142, 45),
    ("v100", "Tesla V100-SXM2-32GB", 80, 32),
    ("a100-40", "NVIDIA A100-SXM4-40GB", 108, 40),
    ("a100", "NVIDIA A100-SXM4-80GB", 108, 80),
    ("slice", "NVIDIA A100-SXM4-80GB MIG 1g.10gb", 14, 10),
    ("h100", "NVIDIA H100 80GB HBM3", 132, 80),
    ("3090", "NVIDIA GeForce RTX 3090", 82, 24),
    ("4090", "NVIDIA GeForce RTX 4090", 128, 24),
    ("mi250", "gfx90a:sramecc+:xnack-", 110, 64),
    ("mi300", "gfx942:sramecc+:xnack-", 304, 192),
    ("cpx", "gfx942:sramecc+:xnack-", 38, 24),
];

/// What a line says that its hosts have: `4xa100 cpu=Xeon ram=256 driver=535 facts`.
struct Build<'a>(Vec<&'a str>);

impl Build<'_> {
    fn has(&self, word: &str) -> bool {
        self.0.contains(&word)
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.0.iter().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    }

    fn number(&self, key: &str, default: u64) -> u64 {
        self.text(key).map_or(default, |text| text.parse().unwrap())
    }

    fn gpus(&self, serial: usize) -> Vec<Value> {
        let mut gpus = Vec::new();
        for (count, word) in self.0.iter().filter_map(|word| word.split_once('x')) {
            let Ok(count) = count.parse::<usize>() else { continue };
            let (_, name, units, gib) = *MODELS.iter().find(|model| model.0 == word).unwrap();
            let driver = self.number("driver", 570);
            for _ in 0..count {
                let index = gpus.len() as u64;
                gpus.push(json!({
                    "CL_DEVICE_NAME": name,
                    "CL_DEVICE_TYPE": { "raw": 4 },
                    "CL_DEVICE_VENDOR_ID": if name.starts_with("gfx") { 0x1002 } else { 0x10de },
                    "CL_DEVICE_EXTENSIONS": "cl_khr_device_uuid",
                    "CL_DEVICE_UUID_KHR": format!("{serial:08x}-0000-0000-0001-{index:012x}"),
                    "CL_DRIVER_VERSION": format!("{driver}.86.10"),
                    "CL_DEVICE_AVAILABLE": !self.has("unavailable"),
                    "CL_DEVICE_MAX_COMPUTE_UNITS": units,
                    "CL_DEVICE_MAX_CLOCK_FREQUENCY": self.number("clock", 1410),
                    // These two change with the driver, as real ones do.
                    "CL_DEVICE_GLOBAL_MEM_SIZE": (gib << 30) - (driver << 20),
                    "CL_DEVICE_MAX_PARAMETER_SIZE": if driver < 570 { 4352 } else { 32764 },
                    "CL_DEVICE_ERROR_CORRECTION_SUPPORT": index >= self.number("no-ecc", 0),
                }));
            }
        }
        gpus
    }

    /// A card for each GPU, and then those that are `lost` or `reserved`.
    fn cards(&self, gpus: usize) -> Vec<Value> {
        let (lost, reserved) = (self.number("lost", 0), self.number("reserved", 0));
        let mut cards = Vec::new();
        for index in 0..gpus as u64 + lost + reserved {
            let mut card = json!({
                "pci_address": format!("0000:{:02x}:00.0", index + 1),
                "devices": [],
                "vbios": format!("92.00.{}.00.01", self.number("vbios", 45)),
                "link_width": if index < self.number("narrow", 0) { 8 } else { 16 },
            });
            if index < gpus as u64 {
                card["devices"] = json!([format!("0:{index}")]);
            } else if index >= gpus as u64 + lost {
                card["excuse"] = "reserved".into();
            }
            if let Some(mode) = self.text("mode") {
                card["partition"] = mode.into();
            }
            cards.push(card);
        }
        cards
    }

    /// It has only the properties that matter here, so that thousands are read quickly.
    fn report(&self, host: &str, serial: usize) -> String {
        if self.has("empty") {
            return String::new();
        }
        let gpus = self.gpus(serial);
        let mut report = json!({});
        if self.has("facts") {
            report["host"] = json!({ "name": host, "cards": self.cards(gpus.len()) });
            if let Some(machine) = self.text("machine") {
                report["host"]["machine"] = machine.into();
            }
        }
        let (mut platforms, mut devices) = (Vec::new(), Vec::new());
        if !gpus.is_empty() {
            platforms.push(json!({ "CL_PLATFORM_NAME": "GPUs" }));
            devices.push(json!({ "online": gpus }));
        }
        if let Some(model) = self.text("cpu") {
            platforms.push(json!({ "CL_PLATFORM_NAME": "Portable Computing Language" }));
            devices.push(json!({ "online": [{
                "CL_DEVICE_NAME": format!("cpu-generic-{model}"),
                "CL_DEVICE_TYPE": { "raw": 2 },
                "CL_DRIVER_VERSION": "5.0",
                "CL_DEVICE_AVAILABLE": true,
                "CL_DEVICE_MAX_COMPUTE_UNITS": self.number("cores", 64),
                "CL_DEVICE_GLOBAL_MEM_SIZE": (self.number("ram", 512) << 30) - 4096 * serial as u64,
            }] }));
        }
        report["platforms"] = platforms.into();
        report["devices"] = devices.into();
        report.to_string()
    }
}

/// The names of a list such as `r[1-2]n[01-04,07],login1`.
fn expand(list: &str) -> Vec<String> {
    let Some((before, rest)) = list.split_once('[') else {
        return list.split(',').map(String::from).collect();
    };
    if let Some((plain, before)) = before.rsplit_once(',') {
        return [expand(plain), expand(&format!("{before}[{rest}"))].concat();
    }
    let (ranges, after) = rest.split_once(']').unwrap();
    let mut names = Vec::new();
    for range in ranges.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        for number in first.parse::<u32>().unwrap()..=last.parse().unwrap() {
            names.extend(expand(&format!("{before}{number:0width$}{after}", width = first.len())));
        }
    }
    names
}

/// A staged fleet, with the truth and the wanted verdict of each host.
pub struct Site {
    pub cluster: Cluster,
    hosts: BTreeMap<String, (String, String)>,
}

impl Site {
    pub fn of(text: &str) -> Site {
        let mut builds = BTreeMap::new();
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            let (left, right) = line.split_once(" : ").unwrap_or((line, "healthy fine"));
            let (hosts, build) = left.trim().split_once(' ').unwrap_or((left.trim(), ""));
            builds.extend(expand(hosts).into_iter().map(|host| (host, (build, right))));
        }
        let mut site = Site { cluster: cluster(&[]), hosts: BTreeMap::new() };
        for (serial, (host, (build, right))) in builds.into_iter().enumerate() {
            let report = Build(build.split_whitespace().collect()).report(&host, serial);
            site.cluster.write(&format!("{host}.json"), report);
            let (truth, verdict) = right.trim().split_once(' ').unwrap();
            site.hosts.insert(host, (truth.into(), verdict.trim().into()));
        }
        site
    }

    /// The verdict on each host that is not fine.
    pub fn verdicts(&self, options: &[&str]) -> BTreeMap<String, &'static str> {
        let run = self.cluster.fleet(&[options, &["--json"]].concat());
        let (found, mut verdicts) = (run.json(), BTreeMap::new());
        for verdict in ["odd", "undecided"] {
            for entry in found[verdict].as_array().unwrap() {
                verdicts.insert(entry["host"].as_str().unwrap().into(), verdict);
            }
        }
        run.expect_status((!verdicts.is_empty()).into());
        verdicts
    }

    /// Only the odd hosts may fail the plan that `--write-plan` prints.
    fn check_written_plan(&self, verdicts: &BTreeMap<String, &str>, title: &str) {
        let plan = self.cluster.fleet(&["--write-plan"]).expect_status(0).stdout;
        self.cluster.write(".plan", &plan);
        let mut odd = verdicts.clone();
        odd.retain(|_, verdict| *verdict == "odd");
        if odd.len() < self.hosts.len() {
            let planned = self.verdicts(&["--plan", &self.cluster.path(".plan")]);
            assert!(planned.keys().eq(odd.keys()), "{title}: {planned:?}\n{plan}");
        }
    }
}

/// Judges each fleet of a file. A failure has the wrong verdicts, and the score of the whole file.
fn judge_all(file: &str) {
    let text = data_text(&format!("fleets/{file}"));
    let (mut score, mut wrong) = (BTreeMap::new(), String::new());
    for fleet in text.split("\n= ").skip(1) {
        let (title, lines) = fleet.split_once('\n').unwrap();
        let site = Site::of(lines);
        let verdicts = site.verdicts(&[]);
        let mut surprises: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (host, (truth, wanted)) in &site.hosts {
            assert!(
                ![("faulty", "fine"), ("healthy", "odd")].contains(&(truth, wanted)),
                "{title}"
            );
            let verdict = verdicts.get(host).copied().unwrap_or("fine");
            *score.entry(format!("{truth} {verdict}")).or_insert(0) += 1;
            if verdict != wanted {
                let surprise = format!("{truth}, {verdict} and not {wanted}");
                surprises.entry(surprise).or_default().push(host);
            }
        }
        for (surprise, hosts) in surprises {
            wrong += &format!("{title}: {} {surprise}, as {}\n", hosts.len(), hosts[0]);
        }
        site.check_written_plan(&verdicts, title);
    }
    assert!(wrong.is_empty() && !score.is_empty(), "\n{wrong}{score:?}");
}

#[test]
fn fleets_that_a_vote_by_majority_gets_wrong() {
    judge_all("majority.txt");
}

#[test]
fn fleets_of_clusters_clouds_and_labs() {
    judge_all("sites.txt");
}

#[test]
fn further_fleets_of_clusters_clouds_and_labs() {
    judge_all("further-sites.txt");
}
