//! Requirements from their text to their result.

use super::*;
use crate::model::catalog::{Gap, Properties, Property, key};
use crate::model::report::Report;
use serde_json::{Value as Json, json};

/// Each member of `platforms` is a list of devices.
fn report(platforms: &[Json]) -> Report {
    let names: Vec<_> = platforms.iter().map(|_| json!({ "CL_PLATFORM_NAME": "P" })).collect();
    let devices: Vec<_> = platforms.iter().map(|online| json!({ "online": online })).collect();
    json!({ "platforms": names, "devices": devices }).to_string().parse().unwrap()
}

fn test(report: &Report, text: &str) -> Option<bool> {
    parse::one(text).unwrap().test(report.devices().next().unwrap())
}

/// What each requirement gives if only this much of the property is shown.
fn on_part<const N: usize>(
    property: &Property,
    (shown, gap): (Json, Gap),
    requirements: [&str; N],
) -> [Option<bool>; N] {
    let mut report = report(&[json!([{ property.name: shown }])]);
    let properties = &mut report.platforms[0].devices.as_mut().unwrap()[0].properties;
    properties.insert_partial(property, properties.value(property).unwrap().clone(), gap);
    requirements.map(|text| test(&report, text))
}

const YES: Option<bool> = Some(true);
const NO: Option<bool> = Some(false);

#[test]
fn what_a_part_of_a_value_shows_counts_and_the_rest_is_unknown() {
    let cut = |shown| (shown, Gap::Rest);
    let asked = ["cl_a_x", "extensions!=cl_a_x", "cl_a_y", "extensions!=cl_a_y", "extensions!~_y"];
    let results = on_part(&key::CL_DEVICE_EXTENSIONS, cut(json!("cl_a_x")), asked);
    assert_eq!(results, [YES, NO, None, None, None]);

    let asked = ["name~geforce", "name=geforce", "name=radeon", "name~3050"];
    assert_eq!(on_part(&key::CL_DEVICE_NAME, cut(json!("GeForce")), asked), [YES, None, NO, None]);
    assert_eq!(on_part(&key::CL_DRIVER_VERSION, cut(json!("58")), ["driver<100"]), [None]);

    let asked = [">=64x64", ">=64x64x1", ">=2048x1x1", ">=64", "=1024x1024"];
    let asked = asked.map(|rest| format!("max-work-item-sizes{rest}"));
    let (sizes, asked) = (cut(json!([1024, 1024])), asked.each_ref().map(String::as_str));
    let results = on_part(&key::CL_DEVICE_MAX_WORK_ITEM_SIZES, sizes, asked);
    assert_eq!(results, [YES, None, NO, None, None]);

    let asked = ["=denorm", "=inf-nan", "=fma", "!=fma", "=none"];
    let asked = asked.map(|rest| format!("single-fp-config{rest}"));
    let (flags, asked) = (json!({ "raw": 1 }), asked.each_ref().map(String::as_str));
    let results = on_part(&key::CL_DEVICE_SINGLE_FP_CONFIG, (flags, Gap::Bits(1 << 5)), asked);
    assert_eq!(results, [YES, NO, None, None, NO]);
}

#[test]
fn one_alternative_that_holds_is_enough_whatever_the_unknown_ones_are() {
    let report = report(&[json!([{ "CL_DEVICE_NAME": "H200" }])]);
    assert_eq!(test(&report, "memory>1GB or name~h100 OR name~h200"), YES);
    assert_eq!(test(&report, "'name~h100' or 'name!~h200'"), NO);
    assert_eq!(test(&report, "\"name~h100 or memory>1GB\""), None);
    assert_eq!(test(&report, "host=a"), None);
}

#[test]
fn a_name_may_have_the_word_or_in_it() {
    let named = |name| report(&[json!([{ "CL_DEVICE_NAME": name }])]);
    assert_eq!(test(&named("Black or White"), "name=black or white"), YES);
    assert_eq!(test(&named("Black"), "name=black or white"), NO);
    assert_eq!(test(&named("a or available"), "name=\"a or available\""), YES);
    assert_eq!(parse::one("name~h100 or h200").unwrap().warnings().len(), 1);
    assert!(parse::one("name~\"a or b\"").unwrap().warnings().is_empty());
}

#[test]
fn an_argument_or_joins_its_neighbours() {
    let texts = |words: &[&str]| {
        parse::arguments(words).map(|all| all.iter().map(ToString::to_string).collect::<Vec<_>>())
    };
    let joined = texts(&["available", "type=gpu", "or", "type=cpu", "cl_khr_fp64"]).unwrap();
    assert_eq!(joined, ["available", "type=gpu or type=cpu", "cl_khr_fp64"]);
    for words in [&["or"][..], &["available", "or"], &["available", "or", "or", "available"]] {
        assert!(texts(words).unwrap_err().to_string().contains("between two"), "{words:?}");
    }
}

#[test]
fn only_a_number_that_is_too_small_for_its_unit_is_warned_of() {
    let warns = |text| !parse::one(text).unwrap().warnings().is_empty();
    for text in ["memory>=40", "memory>=1", "local-mem-size>32", "measured-fp32-flops>50"] {
        assert!(warns(text), "{text}");
    }
    for text in ["memory>=40B", "memory>0", "memory>=8000000000", "max-parameter-size>=256"] {
        assert!(!warns(text), "{text}");
    }
}
