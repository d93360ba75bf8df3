//! Every form of output carries the view, and none has more of the program than its name.

use super::site::Site;

#[test]
fn saved_facts_give_the_same_diagnosis_and_hold_nothing_private() {
    let site = Site::new();
    site.launcher(
        "echo printed-secret\nexport TOKEN=value-secret POCL_DEVICES=none\nexec ./linked \"$@\"",
    );
    let live = site.shell("$doctor --save facts.json -- ./launch argument-secret").expect_status(1);
    let load = |option: &str| {
        let line = format!("{} doctor --load facts.json {option}", crate::support::tools::OURS);
        site.shell(&line).expect_status(1).stdout
    };
    assert_eq!(load(""), live.stdout);
    let saved = std::fs::read_to_string(site.path("facts.json")).unwrap();
    assert!(saved.contains("\"clinfo_doctor_facts\": 1"));
    for text in [saved, live.stdout, load("--json"), load("--markdown")] {
        assert!(text.contains("linked") && text.contains("POCL_DEVICES"), "{text}");
        for private in ["-secret", "TOKEN", "the program has", "shared/home"] {
            assert!(!text.contains(private), "{private} is in {text}");
        }
    }
}
