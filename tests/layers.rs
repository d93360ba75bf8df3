//! Holds the source to the layers of `docs/architecture.md`.

use regex_lite::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const LAYERS: [&[&str]; 7] = [
    &["model"],
    &["format"],
    &["analysis", "knowledge", "finding"],
    &["probe"],
    &["host"],
    &["doctor", "package", "selftest", "bench"],
    &["cli"],
];

type Module = Vec<String>;

struct Source {
    module: Module,
    /// Without its comments and its unit tests.
    code: String,
}

fn files(directory: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |path: PathBuf| {
        let name = path.strip_prefix(&root).unwrap().to_str()?.strip_suffix(".rs")?;
        let module: Module =
            name.split('/').filter(|part| *part != "mod").map(Into::into).collect();
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.split("#[cfg(test)]\nmod tests {").next()?.lines();
        let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        let is_root = ["lib", "main"].contains(&name);
        (!is_root && !name.ends_with("tests")).then(|| Source { module, code: code.join("\n") })
    };
    files(&root).into_iter().filter_map(read).collect()
}

/// `a::{b, c::{d}}` as `a::b` and `a::c::d`.
fn flatten(tree: &str) -> Vec<String> {
    let (mut paths, mut prefixes, mut path) = (Vec::new(), Vec::new(), String::new());
    for c in tree.chars().chain([',']) {
        match c {
            '{' => prefixes.push(std::mem::take(&mut path)),
            ',' | '}' => {
                let name = std::mem::take(&mut path);
                paths.extend(name.split_whitespace().next().map(|name| {
                    prefixes.iter().map(|prefix| prefix.trim()).collect::<String>() + name
                }));
                if c == '}' {
                    prefixes.pop();
                }
            }
            _ => path.push(c),
        }
    }
    paths
}

/// The paths within the crate that a file names, from the crate's root.
fn imports(source: &Source) -> Vec<Module> {
    let uses = Regex::new(r"\buse ((?:crate|super)::[^;]*);").unwrap();
    let inline = Regex::new(r"\b(?:crate|super)(?:::\w+)+").unwrap();
    let mut paths: Vec<_> =
        uses.captures_iter(&source.code).flat_map(|found| flatten(&found[1])).collect();
    paths.extend(inline.find_iter(&source.code).map(|found| found.as_str().to_string()));
    let resolve = |path: &String| {
        let mut module = source.module.clone();
        for part in path.split("::") {
            match part {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                _ => module.push(part.into()),
            }
        }
        module
    };
    paths.iter().map(resolve).collect()
}

fn layer(name: &str) -> usize {
    let found = LAYERS.iter().position(|layer| layer.contains(&name));
    found.unwrap_or_else(|| panic!("{name} is in no layer"))
}

#[test]
fn imports_point_down() {
    for source in sources() {
        let from = &source.module[0];
        for to in imports(&source).iter().filter_map(|path| path.first()) {
            assert!(to == from || layer(to) < layer(from), "{:?} imports {to}", source.module);
        }
    }
}

/// Among the files and folders of each folder, such as `model::value` and `model::catalog`.
#[test]
fn there_are_no_circles() {
    let sources = sources();
    let modules: BTreeSet<_> = sources.iter().map(|source| &source.module[..]).collect();
    let mut edges: BTreeMap<Module, BTreeSet<Module>> = BTreeMap::new();
    for source in &sources {
        for import in imports(source) {
            let shared = source.module.iter().zip(&import).take_while(|(a, b)| a == b).count();
            let (Some(from), Some(to)) = (source.module.get(..=shared), import.get(..=shared))
            else {
                continue;
            };
            if modules.contains(to) {
                edges.entry(from.to_vec()).or_default().insert(to.to_vec());
            }
        }
    }
    // What imports nothing, or is imported by nothing, is in no circle.
    loop {
        let before = edges.clone();
        let is_imported = |module: &Module| before.values().any(|imports| imports.contains(module));
        edges.values_mut().for_each(|imports| imports.retain(|to| before.contains_key(to)));
        edges.retain(|module, imports| !imports.is_empty() && is_imported(module));
        if edges == before {
            break;
        }
    }
    assert!(edges.is_empty(), "these import each other: {edges:?}");
}

#[test]
fn a_type_name_has_one_meaning() {
    let definition =
        Regex::new(r"(?m)^(?:pub(?:\(.*\))? )?(?:struct|enum|trait|type) (\w+)").unwrap();
    let mut places: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for source in sources() {
        for found in definition.captures_iter(&source.code) {
            places.entry(found[1].into()).or_default().push(source.module.join("::"));
        }
    }
    // Each subcommand has its `Arguments`, and each system its own version of what `sys` offers.
    places.remove("Arguments");
    places.retain(|_, modules| !modules.iter().all(|module| module.starts_with("probe::sys::")));
    places.retain(|_, modules| modules.len() > 1);
    assert!(places.is_empty(), "these names mean several things: {places:#?}");
}

fn assert_only_in(pattern: &str, allowed: &[&str]) {
    let pattern = Regex::new(pattern).unwrap();
    let (inside, outside): (Vec<_>, Vec<_>) = sources()
        .into_iter()
        .filter(|source| pattern.is_match(&source.code))
        .map(|source| source.module.join("::"))
        .partition(|name| allowed.iter().any(|prefix| name.starts_with(prefix)));
    assert!(!inside.is_empty() && outside.is_empty(), "{pattern} is in {outside:?}");
}

#[test]
fn unsafe_code_stays_in_ffi_and_sys() {
    assert_only_in(r"\bunsafe(_code|\s+(\{|fn|impl|extern))", &["probe::ffi", "probe::sys"]);
}

#[test]
fn the_operating_system_stays_in_sys() {
    let condition =
        r"cfg(_attr|!)?\([^\]]*\b(unix|windows|target_os|target_family|target_vendor)\b";
    // One file of ffi chooses the crate that has OpenCL's constants.
    assert_only_in(condition, &["probe::sys", "probe::ffi"]);
    assert_only_in(r"\b(std::os|libc|rustix|windows_sys|windows_registry)::", &["probe::sys"]);
}

#[test]
fn the_command_line_stays_in_cli() {
    assert_only_in(r"\b(clap|anyhow|indicatif)::", &["cli"]);
}
