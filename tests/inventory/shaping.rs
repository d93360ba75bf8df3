//! Choosing, ordering and laying out the rows.

use super::rows::assert_valid_metrics;
use crate::support::Host;
use crate::support::staged::{self, at_80_columns, with_files};
use serde_json::json;

fn fleet() -> Host {
    let report = |driver, memory: u64| {
        staged::real_with(
            json!({ "CL_DRIVER_VERSION": driver, "CL_DEVICE_GLOBAL_MEM_SIZE": memory << 20 }),
        )
    };
    with_files(&[
        ("r/n1.json", &report("535.10", 900)),
        ("r/n2.json", &report("535.9", 2048)),
        ("r/n10.json", &report("535.10", 4096)),
    ])
}

#[test]
fn an_extension_or_feature_is_a_column() {
    let host = with_files(&[("a.json", &staged::real())]);
    let run = |format| {
        host.run(&[
            "inventory",
            "a.json",
            "-c",
            "CL-NV-copy-opts,__opencl_c_images",
            "--format",
            format,
        ])
    };
    assert_eq!(
        run("csv").ok(),
        "host,cl_nv_copy_opts,__opencl_c_images\na,false,true\na,true,true\n"
    );
    run("table").prints("a     No               Yes\n");
    let metrics = run("prometheus");
    metrics.prints("clinfo_device_cl_nv_copy_opts{host=\"a\",id=\"0:0\"} 0\n");
    assert_valid_metrics(&host, &metrics.stdout);
    host.run(&["inventory", "-c", "fp64"]).expect_status(2).complains("did you mean cl_khr_fp64?");
}

#[test]
fn the_model_is_shown_to_people_last_for_programs_and_no_label() {
    let radeon = staged::real_with(json!({
        "CL_DEVICE_NAME": "gfx1150",
        "CL_DEVICE_BOARD_NAME_AMD": "AMD Radeon 890M",
        "CL_DEVICE_EXTENSIONS": "cl_amd_device_attribute_query",
    }));
    let host = with_files(&[("a.json", &radeon)]);
    let run = |more: &[&str]| host.run(&[&["inventory", "a.json", "-d", "1:0"], more].concat());
    run(&[]).prints("  AMD Radeon 890M [gfx1150]  ");
    run(&["--format=csv"]).prints(",gfx1150,").prints(",AMD Radeon 890M\n");
    run(&["--format=csv", "--group"]).prints(",hosts,model\n").prints(",a,AMD Radeon 890M\n");
    assert!(!run(&["--format=prometheus"]).ok().contains("Radeon"));
    run(&["--format=prometheus", "-c", "model"]).prints("model=\"AMD Radeon 890M\"");
}

#[test]
fn rows_sort_by_their_values_whether_shown_or_not() {
    let host = fleet();
    let run =
        |more: &[&str]| host.run(&[&["inventory", "r", "-d", "1:0", "--no-header"], more].concat());
    let hosts = |keys| run(&["-c", "host", "--sort", keys]).ok().replace('\n', " ");
    assert_eq!(hosts("-memory"), "n10 n2 n1 ");
    assert_eq!(hosts("driver,-host"), "n2 n10 n1 ");
    assert_eq!(
        run(&["-c", "driver", "--group", "--sort", "count"]).ok(),
        "1  535.9   n2\n2  535.10  n1, n10\n"
    );
    run(&["-c", "driver", "--group", "--sort", "memory"]).expect_status(2).complains("not among");
    run(&["--sort", "memroy"]).expect_status(2).complains("did you mean memory?");
}

#[test]
fn where_takes_hosts_and_alternatives() {
    let run = fleet().run(&[
        "inventory",
        "r",
        "-w",
        "host=n[2-10] or type=cpu",
        "-w",
        "name!~xeon",
        "--count",
    ]);
    assert_eq!(run.ok(), "2\n");
}

#[test]
fn markdown_is_a_table_in_which_a_name_stays_text() {
    let host =
        with_files(&[("a.json", &staged::real_with(json!({ "CL_DEVICE_NAME": "a|<b>\n" })))]);
    let run = host.run(&[
        "inventory",
        "a.json",
        "-d",
        "1:0",
        "-c",
        "name,memory",
        "--format",
        "markdown",
    ]);
    assert_eq!(
        run.ok(),
        "| HOST | NAME | MEMORY |\n|---|---|---|\n| a | a\\|\\<b\\> | 139.8GiB |\n"
    );
}

#[test]
fn an_empty_table_has_a_hint() {
    let host = fleet();
    host.run(&["inventory"]).expect_status(0).complains("clinfo doctor");
    host.run(&["inventory", "r", "-w", "name~radeon"]).expect_status(0).complains("0 of 6 devices");
    let saved = host.run(&["inventory", &host.save("none.json", &[])]).expect_status(0);
    assert_eq!(saved.stderr, "clinfo: no report has a device\n");
    host.run(&["inventory", "--json"]).ok();
}

#[test]
fn a_terminal_of_80_columns_holds_any_table() {
    let host = fleet();
    staged::write(&host, "r/a-host-with-a-long-name.example.org.json", staged::real());
    let wide = at_80_columns(&host, &["inventory", "r"]).expect_status(0);
    wide.prints("NVIDIA H200").prints("580.178.04").prints("also shows CUS");
    at_80_columns(&host, &["inventory", "r", "--group"]).prints("COUNT");
    let many = "name,vendor,version,extensions,max-mem-alloc-size,max-work-item-sizes,uuid";
    at_80_columns(&host, &["inventory", "r", "-c", many])
        .prints("cl_khr_external_memory_opaque_fd");
    at_80_columns(&host, &["inventory", "--help"]).expect_status(0);
}
