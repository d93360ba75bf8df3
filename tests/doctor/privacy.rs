//! What doctor prints and saves holds no private value and no user's name.

use super::machine::{Machine, cpu_driver};
use super::verdict::Verdict;
use crate::support::{Loader, Script, clinfo, data_text, run, run_with_input, tools};
use serde_json::{Value, json};
use std::process::Command;

const OUTPUTS: [&[&str]; 4] = [&[], &["--json"], &["--markdown"], &["--save", "-"]];

fn all_outputs(machine: &Machine) -> Vec<String> {
    OUTPUTS.iter().map(|options| machine.run(options)).map(|it| it.stdout + &it.stderr).collect()
}

#[track_caller]
fn assert_absent(outputs: &[String], secrets: &[&str]) {
    for output in outputs {
        for secret in secrets {
            assert!(!output.to_lowercase().contains(&secret.to_lowercase()), "{secret}: {output}");
        }
    }
}

#[test]
fn only_known_variables_are_shown_on_a_healthy_or_a_broken_host() {
    let mut machine = Machine::working(Loader::OclIcd);
    machine.set("NEO4J_AUTH", "neo4j/hunter2");
    machine.set("CL_DATABASE_URL", "postgres://db.example.org");
    machine.set("POCL_REMOTE0_PARAMETERS", "10.1.2.3:7777/0");
    machine.set("DISPLAY", "desk.example.org:0");
    machine.set("CONDA_PREFIX", "/opt/skunkworks");
    machine.set("HSA_OVERRIDE_GFX_VERSION", "10.3.0");
    let private = ["NEO4J", "hunter2", "example.org", "10.1.2.3", "\"DISPLAY", "skunkworks"];
    let healthy = all_outputs(&machine);
    machine.driver("bad", Script::plain().on("load", "abort"));
    for outputs in [healthy, all_outputs(&machine)] {
        assert_absent(&outputs, &private);
        assert!(outputs.iter().all(|output| output.contains("10.3.0")));
    }
}

#[test]
fn a_private_variable_that_breaks_a_driver_is_named_without_its_value() {
    for name in ["GPU_FARM_LOGIN", "DISPLAY", "ACME_LOGIN"] {
        let mut machine = Machine::new(Loader::OclIcd);
        let script = cpu_driver("Acme")
            .on("load", "debug ACME_LOGIN cannot use ACME_LOGIN=bob:hunter2")
            .on("clGetDeviceIDs", &format!("without -1 {name}=hunter2"));
        machine.driver("acme", script);
        machine.set(name, "bob:hunter2");
        assert_absent(&all_outputs(&machine), &["hunter2", "bob"]);
        let verdict = machine.doctor();
        verdict.says("variable-breaks-driver", &format!("unset {name}"));
        machine.after_fix(&verdict, "variable-breaks-driver", 0).finds(&[]);
    }
}

#[test]
fn a_value_that_a_driver_echoes_is_hidden() {
    let mut machine = Machine::new(Loader::OclIcd);
    let crasher = Script::plain().on("load", "stderr fatal: s3cr3t-t0ken refused, PIN 77");
    machine.driver("crasher", crasher.on("load", "abort"));
    let logger = Script::named("Logger")
        .devices(0)
        .on("load", "debug AMD_LOG_LEVEL failed to log in with opensesame")
        .on("load", "dlopen 0 /srv/skunkworks.so")
        .on("load", "dlopen 0 libs3cr3t-t0ken.so");
    machine.driver("logger", logger);
    let compiler = cpu_driver("Compiler").on("clBuildProgram", "error -11");
    machine.driver("compiler", Script(compiler.0 + "build-log\tbad option -DKEY=s3cr3t-t0ken\n"));
    machine.set("API_TOKEN", "s3cr3t-t0ken");
    machine.set("PIN", "77");
    machine.set("AMD_LICENCE", "bob/opensesame");
    machine.set("PLUGIN", "/srv/skunkworks.so");
    let outputs = all_outputs(&machine);
    assert_absent(&outputs, &["s3cr3t", "PIN 77", "opensesame", "skunkworks"]);
    for echo in ["$API_TOKEN refused", "log in with $AMD_LICENCE", "-DKEY=$API_TOKEN", "$PLUGIN"] {
        assert!(outputs[3].contains(echo), "{echo}: {}", outputs[3]);
    }
}

#[test]
fn private_values_in_facts_of_the_first_release_are_hidden() {
    let text = data_text("doctor/saved/format-1-troubled.json")
        .replace("last words", "hunter2 is wrong, and so is ACME_TOKEN=opensesame");
    let mut saved: Value = serde_json::from_str(&text).unwrap();
    let facts = &mut saved["case"]["facts"];
    facts["variables"]["NEO4J_AUTH"] = json!("neo4j/hunter2");
    facts["variables"]["DISPLAY"] = json!("desk.example.org:0");
    let mut echo = facts["experiments"][0].clone();
    echo["change"]["variables"] = json!({"NEO4J_AUTH": "neo4j/hunter2"});
    facts["experiments"].as_array_mut().unwrap().push(echo);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, saved.to_string()).unwrap();
    let load = ["doctor", "--load", file.path().to_str().unwrap()];
    let outputs = OUTPUTS.map(|options| clinfo(&[&load, options].concat()).expect_status(1).stdout);
    assert_absent(&outputs, &["hunter2", "opensesame", "example.org"]);
    assert!(outputs.iter().all(|output| output.contains("GPU_MAX_HEAP_SIZE")));
}

#[test]
fn whoever_saved_facts_with_the_first_release_gets_them_cleaned() {
    let text = data_text("doctor/saved/format-1-troubled.json")
        .replace("last words", "no licence at https://bob:hunter2@example.org")
        .replace("/opt/intel", "/mnt/c/Users/Alice");
    for options in OUTPUTS {
        let mut command = Command::new(tools::OURS);
        command.env_clear().args(["doctor", "--load", "-"]).args(options);
        command.env("USER", "alice").env("LICENCE", "https://bob:hunter2@example.org");
        let run = run_with_input(&mut command, text.as_bytes()).expect_status(1);
        run.prints("/mnt/c/Users/${USER:Aa}/lib");
        assert_absent(&[run.stdout], &["alice", "hunter2"]);
    }
}

#[test]
fn a_users_name_is_hidden_in_any_case_and_the_fix_names_the_right_file() {
    for directory in ["Alice", "ALICE", "aLiCe-2", "alice2", "AliceSmith", "myalicedev"] {
        let mut machine = Machine::new(Loader::OclIcd);
        let crasher = Script::plain().on("load", "abort");
        let library = machine.install(&format!("/data/{directory}/{directory}.so"), crasher);
        let file = machine.file(&format!("/data/{directory}/own.icd"), &library);
        machine.set("OCL_ICD_VENDORS", file.parent().unwrap());
        machine.set("USER", "alice");
        let outputs = all_outputs(&machine);
        assert_absent(&outputs, &["alice"]);

        let facts = machine.file("/facts.json", &outputs[3]);
        let loaded = Verdict::of(clinfo(&["doctor", "--json", "--load", facts.to_str().unwrap()]));
        assert_eq!(loaded.0, machine.doctor().0);
        let fixes = loaded.finding("driver-crash")["fixes"].as_array().unwrap();
        let command = fixes[0]["commands"][0].as_str().unwrap();
        run(Command::new("sh").args(["-ec", command]).env("USER", "alice")).ok();
        assert!(file.with_extension("icd.disabled").exists(), "{command}");
    }
}
