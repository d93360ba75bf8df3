//! Builds scripts for the test driver. `tests/scripted_driver/script.rs` has the format.

use super::data_text;

#[derive(Clone)]
pub struct Script(pub String);

impl Script {
    /// One of the drivers in `tests/data/reference`.
    pub fn reference(name: &str) -> Script {
        Script(data_text(&format!("reference/{name}.answers.tsv")))
    }

    /// An OpenCL 1.2 platform with one GPU.
    pub fn plain() -> Script {
        Script::reference("plain-1.2")
    }

    /// An OpenCL 3.0 GPU with every vendor's extensions.
    pub fn rich() -> Script {
        Script::reference("every-extension")
    }

    /// A plain driver whose platform, suffix and device carry this name.
    pub fn named(name: &str) -> Script {
        Script::plain().text("platform", 0x0902, name).text("platform", 0x0920, name).text("device", 0x102B, &format!("{name} GPU"))
    }

    pub fn line(mut self, fields: &[&str]) -> Script {
        self.0 += &(fields.join("\t") + "\n");
        self
    }

    /// `object` is `platform`, `device` or `device:N`.
    pub fn bytes(self, object: &str, id: u32, bytes: &[u8]) -> Script {
        let hex: Vec<_> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        self.line(&[object, &format!("{id:04x}"), "-", &hex.concat()])
    }

    pub fn text(self, object: &str, id: u32, text: &str) -> Script {
        self.bytes(object, id, format!("{text}\0").as_bytes())
    }

    pub fn uints(self, object: &str, id: u32, values: &[u32]) -> Script {
        self.bytes(object, id, &values.iter().flat_map(|value| value.to_ne_bytes()).collect::<Vec<_>>())
    }

    pub fn ulongs(self, object: &str, id: u32, values: &[u64]) -> Script {
        self.bytes(object, id, &values.iter().flat_map(|value| value.to_ne_bytes()).collect::<Vec<_>>())
    }

    /// A list of `cl_name_version`.
    pub fn versions(self, object: &str, id: u32, entries: &[(&str, [u32; 3])]) -> Script {
        let entry = |(name, [major, minor, patch]): &(&str, [u32; 3])| {
            let mut bytes = [&(major << 22 | minor << 12 | patch).to_ne_bytes(), name.as_bytes()].concat();
            bytes.resize(68, 0);
            bytes
        };
        self.bytes(object, id, &entries.iter().flat_map(entry).collect::<Vec<_>>())
    }

    /// Makes the query fail with -30.
    pub fn without(self, object: &str, id: u32) -> Script {
        self.line(&[object, &format!("{id:04x}"), "-", "-"])
    }

    pub fn extensions(self, list: &str) -> Script {
        self.text("device", 0x1030, list)
    }

    pub fn devices(self, count: usize) -> Script {
        self.line(&["devices", &count.to_string()])
    }

    /// `action` is such as `segfault`, `hang` or `error -5`.
    pub fn on(self, call: &str, action: &str) -> Script {
        let (action, argument) = action.split_once(' ').unwrap_or((action, ""));
        self.line(&["on", call, action, argument])
    }
}
