//! The output of the real pdsh, clush, srun and Ansible, all of which run on this machine alone.

use super::listed;
use crate::recipes::site::Site;
use crate::support::staged::write;
use crate::support::{Host, Script, run, tools};

/// Run as `sh node NAME`. n3 has a device less, n4 has no clinfo, n5 says nothing, and the command
/// of n6 fails after its report.
const NODE: &str = r#"
case $1 in
n[12]) cat four ;;
n3) cat three ;;
n4) echo "sh: clinfo: not found" >&2; exit 127 ;;
n5) exit 255 ;;
n6) cat four; exit 139 ;;
esac
"#;

/// Runs the command with each format of report, and holds its output to the truth.
fn collect(command: &str, formats: &[&str]) {
    let host = Host::of([]);
    write(&host, "node", NODE);
    for &format in formats {
        let report = |devices| Host::of([Script::plain().devices(devices)]).run(&[format]).ok();
        write(&host, "four", report(4));
        write(&host, "three", report(3));
        let script = format!("{{ {command}; }} >stream 2>&1 </dev/null");
        run(host
            .program("sh")
            .args(["-c", &script])
            .env("HOME", host.path(""))
            .env("LC_ALL", "C.UTF-8"));
        let stream = std::fs::read_to_string(host.path("stream")).unwrap();

        let all = host.run(&["-l", "stream"]).expect_status(2);
        assert_eq!(listed(&all), "n1 n2 n3 !n4 !n5 n6", "{command}\n{stream}");
        all.complains("n4: no report: sh: clinfo: not found").complains("n6: the command failed");
        let odd = host.run(&["fleet", "stream", "--odd-hosts"]).expect_status(1);
        assert_eq!(odd.stdout, "n[3-6]\n", "{command}\n{stream}");
        let raw = host.run(&["--raw", "stream"]).stdout;
        let of_n3 = format!("==> n3 <==\n{}==> n4", host.run(&["--raw", "three"]).ok());
        assert!(raw.contains(&of_n3), "{command}\n{stream}");
    }
}

const FORMATS: [&str; 4] = ["--human", "--raw", "--json", "-l"];

#[test]
fn pdsh() {
    tools::installed("/usr/bin/pdsh", "pdsh");
    let pdsh = "pdsh -R exec -w 'n[1-6]' sh node %h";
    collect(pdsh, &FORMATS);
    collect(&format!("{pdsh} 2>&1 | dshbak -c"), &["--human"]);
}

#[test]
fn clush() {
    tools::installed("/usr/bin/clush", "clustershell");
    for options in ["", "-b", "-L", "-bL", "-B --color=always"] {
        collect(&format!("clush -R exec {options} -w 'n[1-6]' sh node %h"), &["--human", "--json"]);
    }
}

#[test]
fn ansible() {
    tools::installed("/usr/bin/ansible", "ansible-core");
    // A connection of ssh that has `false` for its program makes n5 unreachable.
    let hosts =
        "printf 'n[1:4]\\nn6\\nn5 ansible_connection=ssh ansible_ssh_executable=false\\n' >hosts";
    let ansible = "ansible all -i hosts -c local -e ansible_python_interpreter=/usr/bin/python3";
    let task = "-m command -a 'sh node {{inventory_hostname}}'";
    collect(&format!("{hosts}; {ansible} {task}"), &["--human"]);
    collect(&format!("{hosts}; {ansible} {task} --one-line"), &["--raw"]);
    let as_playbook = "ANSIBLE_LOAD_CALLBACK_PLUGINS=1 ANSIBLE_STDOUT_CALLBACK=default";
    collect(&format!("{hosts}; {as_playbook} {ansible} {task} -v"), &["--json"]);
}

#[test]
fn srun() {
    let site = Site::new();
    site.write("task", "[ $SLURM_PROCID != 2 ] || exit 127\nOCL_ICD_VENDORS=$PWD/node$((SLURM_PROCID + 2))/ clinfo $1");
    let srun = "srun --label -p all -w node1 --overcommit -n 3 sh task";
    let recipe = format!("{srun} --json >json 2>&1; {srun} --raw >raw 2>&1; true");
    site.run(&recipe, Some("node1")).expect_status(0);
    for format in ["json", "raw"] {
        let host = &site.nodes[1];
        let stream = site.path(format).display().to_string();
        let run = host.run(&["--raw", &stream]).expect_status(2);
        assert_eq!(listed(run.complains("exit code 127")), "0 1 !node1", "{}", site.read(format));
        write(host, "saved", host.run(&[&format!("--{format}")]).ok());
        let saved = host.run(&["saved", "--raw"]).ok();
        run.prints(&format!("==> 0 <==\n{saved}==> 1"));
    }
}
