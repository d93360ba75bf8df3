//! A staging tree to build and to break.

use crate::support::{Run, clinfo, run, run_with_input, tools};
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;

pub const ICD: &str = "/etc/OpenCL/vendors/my.icd";
pub const DRIVER: &str = "/usr/lib/my/libmy.so.1";
pub const ENTRY_POINTS: &str = "int clIcdGetPlatformIDsKHR(void) { return 0; }
    int clGetPlatformInfo(void) { return 0; }
    void *clGetExtensionFunctionAddress(void) { return 0; }";

pub struct Tree(tempfile::TempDir);

/// Such as `/usr/lib/x86_64-linux-gnu`.
pub fn system_libraries() -> String {
    format!("/usr/lib/{}", run(Command::new("gcc").arg("-print-multiarch")).ok().trim())
}

/// The errors and warnings of a run with `--json`, such as `error build-path`.
pub fn faults(run: &Run) -> Vec<String> {
    let mut faults = Vec::new();
    for finding in run.json()["findings"].as_array().unwrap() {
        let [severity, id] = ["severity", "id"].map(|key| finding[key].as_str().unwrap());
        if severity != "note" {
            faults.push(format!("{severity} {id}"));
        }
    }
    let has_error = faults.iter().any(|fault| fault.starts_with("error"));
    assert_eq!(run.status, i32::from(has_error), "{}", run.stdout);
    faults
}

impl Tree {
    pub fn new() -> Tree {
        Tree(tempfile::tempdir().unwrap())
    }

    /// With a registered driver that has this code beside its entry points.
    pub fn with_driver(code: &str, flags: &[&str]) -> Tree {
        let tree = Tree::new();
        tree.driver(code, flags);
        tree
    }

    /// With the files of an installed Debian package.
    pub fn of_package(package: &str) -> Tree {
        let tree = Tree::new();
        let copy = "dpkg -L $1 | tar -c --no-recursion --ignore-failed-read -T - | tar -x -C $2";
        run(Command::new("sh").args(["-c", copy, "sh", package, tree.top()])).expect_status(0);
        assert!(tree.path("/usr").exists(), "install {package}, or run `make test`");
        tree
    }

    pub fn top(&self) -> &str {
        self.0.path().to_str().unwrap()
    }

    pub fn path(&self, inside: &str) -> PathBuf {
        format!("{}{inside}", self.top()).into()
    }

    /// Clears the way for a file. Modes are set outright, so that the umask does not matter.
    pub fn place(&self, inside: &str) -> PathBuf {
        let path = self.path(inside);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        for directory in path.ancestors().skip(1).take_while(|it| *it != self.0.path()) {
            fs::set_permissions(directory, fs::Permissions::from_mode(0o755)).unwrap();
        }
        let _ = fs::remove_file(&path);
        path
    }

    pub fn write(&self, inside: &str, content: impl AsRef<[u8]>) -> &Tree {
        fs::write(self.place(inside), content).unwrap();
        self.chmod(inside, 0o644)
    }

    pub fn link(&self, inside: &str, target: &str) -> &Tree {
        symlink(target, self.place(inside)).unwrap();
        self
    }

    pub fn remove(&self, inside: &str) -> &Tree {
        fs::remove_file(self.path(inside)).unwrap();
        self
    }

    pub fn chmod(&self, inside: &str, mode: u32) -> &Tree {
        fs::set_permissions(self.path(inside), fs::Permissions::from_mode(mode)).unwrap();
        self
    }

    /// Compiles a library whose SONAME is its name. `@` in a flag is the top of the tree.
    pub fn library(&self, inside: &str, code: &str, flags: &[&str]) -> &Tree {
        let mut gcc = Command::new(tools::installed("/usr/bin/gcc", "gcc"));
        gcc.args(["-shared", "-fPIC", "-Wl,--no-as-needed", "-xc", "-", "-xnone", "-o"]);
        gcc.arg(self.place(inside))
            .arg(format!("-Wl,-soname,{}", inside.rsplit('/').next().unwrap()));
        gcc.args(flags.iter().map(|flag| flag.replace('@', self.top())));
        run_with_input(&mut gcc, code.as_bytes()).expect_status(0);
        self.chmod(inside, 0o644)
    }

    pub fn driver(&self, code: &str, flags: &[&str]) -> &Tree {
        self.library(DRIVER, &format!("{ENTRY_POINTS}\n{code}"), flags)
            .write(ICD, format!("{DRIVER}\n"))
    }

    pub fn check(&self, arguments: &[&str]) -> Run {
        clinfo(&[&["package", self.top()], arguments].concat())
    }

    #[track_caller]
    pub fn passes(&self) {
        let run = self.check(&["--json"]);
        assert!(faults(&run).is_empty(), "{}", run.stdout);
    }

    /// Asserts that this is the only error or warning, and that the output has these words.
    #[track_caller]
    pub fn has(&self, fault: &str, words: &str) {
        let run = self.check(&["--json"]);
        assert_eq!(faults(&run), [fault], "{}", run.stdout);
        run.prints(words);
    }
}
