//! `--image-formats`.

use crate::support::*;
use serde_json::json;

/// RGBA/FLOAT, R/UNORM_INT8 and one that has no name.
fn scripted() -> Host {
    Host::of([
        Script::plain().line(&["formats", "b5100000de100000b0100000d2100000ff990000de100000"])
    ])
}

#[test]
fn each_format_shows_them_sorted() {
    let (host, names) = (scripted(), ["CL_R/CL_UNORM_INT8", "CL_RGBA/CL_FLOAT", "0x99ff/CL_FLOAT"]);
    assert_eq!(
        host.run(&["--raw", "--image-formats"]).value("CL_IMAGE3D_FORMATS_WRITE_ONLY"),
        names.join(" ")
    );
    assert_eq!(
        host.run(&["--json", "--image-formats"]).json()["devices"][0]["online"][0]["CL_IMAGE2D_FORMATS_READ_ONLY"],
        json!(names)
    );
    let human = host.run(&["--image-formats"]);
    assert_eq!(human.value("Channel order/type"), "1D     1Dbuf  1Darr  2D     2Darr  3D");
    assert_eq!(human.value("RGBA/FLOAT"), "rwb    rwb    rwb    rwb    rwb    rwb");
}

#[test]
fn the_default_report_does_not_ask() {
    let host = scripted();
    for options in [&["--raw"][..], &["--raw", "-A"], &["--prop", "image"]] {
        assert!(!host.run(options).ok().contains("_FORMATS_"));
    }
    assert!(!host.take_calls().contains(&"clGetSupportedImageFormats".into()));
    host.run(&["--prop", "image2d-formats"]).prints("CL_RGBA/CL_FLOAT");
}

#[test]
fn a_device_without_images_has_none() {
    let host = Host::of([Script::plain().uints("device", 0x1016, &[0])]);
    assert_eq!(host.run(&["--image-formats"]).ok(), host.run(&[]).ok());
}

#[test]
fn a_refusal_is_shown_in_place() {
    let host = Host::of([Script::plain().on("clGetSupportedImageFormats", "error -5")]);
    assert_eq!(host.run(&["--image-formats"]).value("2D r"), "<CL_OUT_OF_RESOURCES: error -5>");
}

#[test]
fn real_drivers_have_the_commonest_format() {
    for driver in Real::ALL {
        let run = Host::real(&[driver]).run(&["--raw", "--image-formats"]);
        assert!(
            run.value("CL_IMAGE2D_FORMATS_READ_ONLY").contains("CL_RGBA/CL_UNORM_INT8"),
            "{driver:?}"
        );
    }
}
