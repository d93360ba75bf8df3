//! Damage that could make a text say what is not so.

use super::{as_raw, list, on};
use crate::support::data_text;

fn h200() -> String {
    data_text("reports/h200-and-pocl.human.txt")
}

fn small(name: &str) -> String {
    data_text(&format!("text/small/{name}.txt"))
}

fn clipped(text: &str, width: usize) -> String {
    text.lines().flat_map(|line| [&line[..width.min(line.len())], "\n"]).collect()
}

fn check(text: &str, arguments: &[&str]) -> (i32, String) {
    let run = on(text, &[&["check", "--load", "-"], arguments].concat());
    (run.status, run.stdout + &run.stderr)
}

#[test]
fn a_number_at_the_end_of_a_cut_text_is_unknown() {
    let text = h200();
    let start = &text[..text.find("150109880320").unwrap() + 9];
    for after in ["", "\n", "\n```\n", "\n[...]\n"] {
        let run = as_raw(&format!("{start}{after}"));
        assert_eq!(run.values("CL_DEVICE_GLOBAL_MEM_SIZE"), ["132980916224"], "{after:?}");
    }
}

#[test]
fn a_cut_before_the_value_leaves_no_empty_string() {
    let run = as_raw("[A/0]    CL_DEVICE_NAME    One\n[A/1]    CL_DEVICE_NAME  \n");
    assert_eq!(run.values("CL_DEVICE_NAME"), ["One"]);
}

#[test]
fn a_cut_before_prose_and_another_run_leaves_a_part() {
    let text = h200();
    let cut = &text[..text.find("NVIDIA H200").unwrap() + "NVIDIA H20".len()];
    let again = &text[text.find("  Platform Name").unwrap()..];
    list(&format!("{cut}\n\nOnce more\n{again}")).prints("NVIDIA H20 ...");
}

#[test]
fn a_number_that_disagrees_with_its_gloss_is_not_read() {
    let run = as_raw(&h200().replace("150109880320", "150109880"));
    assert_eq!(run.values("CL_DEVICE_GLOBAL_MEM_SIZE"), ["132980916224"]);
    run.complains("1 line not understood");
}

#[test]
fn a_clipped_list_lacks_nothing_for_sure() {
    let json = crate::support::data("reports/h200-and-pocl.json");
    for width in [86, 200] {
        let changes = on(&clipped(&h200(), width), &["diff", "-", json.to_str().unwrap()]);
        assert_eq!(changes.expect_status(0).stdout, "", "at {width}");
    }
    let (status, words) = check(&small("clipped"), &["cl_khr_fp64"]);
    assert!(status != 0 && words.contains("not shown"), "{words}");
}

#[test]
fn a_wrapped_list_of_kernels_is_whole() {
    assert_eq!(check(&small("wrapped-kernels"), &["built-in-kernels~example_kernel_20"]).0, 0);
}

#[test]
fn an_elision_does_not_join_two_devices() {
    let text = h200();
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    for mark in ["[...]\n", "--- 8< ---\n", "and so on\n"] {
        let across = [&lines[..89], &[mark], &lines[320..]].concat().concat();
        assert_ne!(check(&across, &["type=cpu", "memory>=130GiB"]).0, 0, "{mark}");
        assert_eq!(check(&across, &["memory>=130GiB"]).0, 0, "{mark}");
    }
    let within = [&lines[..89], &["[...]\n"], &lines[100..]].concat().concat();
    assert_eq!(check(&within, &["type=cpu", "memory>=120GiB"]).0, 0);
}

#[test]
fn prose_that_stands_for_lines_leaves_a_part_of_the_one_before() {
    let text = h200();
    let cut = &text[..text.find("NVIDIA H200").unwrap() + "NVIDIA H20".len()];
    let rest = &text[text.rfind("  Max compute units").unwrap()..];
    list(&format!("{cut}\nand so on\n{rest}")).prints("NVIDIA H20 ...");
}

#[test]
fn a_cut_list_shows_that_lines_as_wide_were_clipped() {
    let text = format!(
        "{:50}Example\n{:50}OpenCL 3.0 Example, with\n{:50}cl_khr_icd cl_khr_int64_b\n{:50}EX\n",
        "  Platform Name",
        "  Platform Version",
        "  Platform Extensions",
        "  Platform Extensions function suffix"
    );
    assert_eq!(as_raw(&text).value("CL_PLATFORM_VERSION"), "OpenCL 3.0 Example, with ...");
}

#[test]
fn what_stands_beside_or_below_a_name_is_not_taken_for_it() {
    let below = format!("\n{:50}NVL", "");
    for (after, name) in [
        ("   # this one", "NVIDIA H200"),
        ("      │ load average: 0.5", "NVIDIA H200"),
        ("\t  Device Name    Another", "NVIDIA H200 ..."),
        (&below, "NVIDIA H200 ..."),
    ] {
        let run = as_raw(&h200().replace("NVIDIA H200", &format!("NVIDIA H200{after}")));
        assert_eq!(run.values("CL_DEVICE_NAME")[1], name, "{after:?}");
    }
}

#[test]
fn a_card_that_is_pasted_twice_counts_once() {
    let text = h200();
    let end = text.find("NULL platform").unwrap();
    for first_line in ["  Platform Name", "  Device Name"] {
        let card = &text[text[..end].rfind(first_line).unwrap()..end];
        assert_ne!(check(&card.repeat(2), &["--min-devices", "2"]).0, 0, "{first_line}");
        list(&card.repeat(2)).complains("second run");
    }
}

#[test]
fn filtered_lines_keep_to_their_devices() {
    let greps = as_raw(&small("two-greps"));
    assert_eq!(greps.values("CL_DEVICE_NAME").len(), 2);
    assert!(greps.values("CL_DRIVER_VERSION").is_empty());
    let props = as_raw(&small("two-props"));
    assert_eq!(props.values("CL_DEVICE_NAME").len(), 2);
    assert_eq!(props.values("CL_DEVICE_GLOBAL_MEM_SIZE"), ["132980916224", "150109880320"]);
    let boards = as_raw(&small("grep-boards"));
    assert_eq!(boards.values("CL_DEVICE_BOARD_NAME_AMD"), ["Board A", "Board B", "Board B"]);
}

#[test]
fn like_lines_are_several_cards_unless_they_may_be_one_grep_twice() {
    let line = format!("{:50}Board A\n", "  Device Board Name (AMD)");
    let count = |text: &str| on(text, &["inventory", "--count", "-"]).stdout;
    assert_ne!(check(&line.repeat(2), &["--min-devices", "2"]).0, 0);
    assert_eq!(count(&format!("20:{line}120:{line}")), "2\n");
    assert_eq!(count(&line.repeat(8)), "8\n");
    assert_eq!(count(&small("grep-boards").repeat(2)), "3\n");
}

#[test]
fn a_second_grep_adds_no_device() {
    let grep = |text: &str, word: &str| -> String {
        text.split_inclusive('\n').filter(|line| line.contains(word)).collect()
    };
    let numbered = |text: &str, word: &str| -> String {
        let found = text.lines().zip(1..).filter(|(line, _)| line.contains(word));
        found.map(|(line, number)| format!("{number}:{line}\n")).collect::<Vec<_>>().concat()
    };
    let (human, raw) = (h200(), data_text("reports/h200-and-pocl.raw.txt"));
    for twice in [
        grep(&human, "Version") + &grep(&human, "Device Name"),
        grep(&raw, "DRIVER_VERSION") + &grep(&raw, "DRIVER_"),
        grep(&raw, "DEVICE_EXTENSIONS") + &grep(&raw, "DEVICE"),
        grep(&raw, "DEVICE").repeat(2),
        grep(&human, "compute units").repeat(2),
        numbered(&human, "Global memory size").repeat(2),
        numbered(&human, "Global memory size") + &grep(&human, "Global memory size"),
        grep(&human, "Max clock").replacen('\n', "\n--\n", 1) + &grep(&human, "Device Name"),
    ] {
        assert_eq!(on(&twice, &["inventory", "--count", "-"]).stdout, "2\n", "{twice}");
    }
}

#[test]
fn a_second_run_is_seen_where_it_fits_on_to_the_first() {
    let text = h200();
    let lines_with = |words: &[&str]| -> String {
        let is_match = |line: &&str| words.iter().any(|word| line.contains(word));
        text.split_inclusive('\n').filter(is_match).collect()
    };
    let vendors_then_names = lines_with(&["Platform Vendor"]) + &lines_with(&["Name", "NAME"]);
    assert!(!list(&vendors_then_names).stdout.contains("Platform #2"));

    let count = text.find("Number of devices").unwrap();
    let start = &text[..text.find("  Max compute units").unwrap()];
    let from_count = as_raw(&format!("{start}{}", &text[count..]));
    assert_eq!(from_count.values("CL_DEVICE_NAME").len(), 1);

    let units = format!("{:50}16\n", "  Max compute units");
    let group = format!("{units}{:50}2100MHz\n", "  Max clock frequency");
    let repeated = format!("{group}--\n{group}{units}");
    assert_eq!(as_raw(&repeated).values("CL_DEVICE_MAX_COMPUTE_UNITS").len(), 2);
}

#[test]
fn a_message_inside_a_line_is_no_part_of_its_value() {
    let text = h200();
    let name = text.find("NVIDIA H200").unwrap();
    let spliced = |text: &str, at: usize, message: &str| {
        as_raw(&format!("{}{message}\n{}", &text[..at], &text[at..]))
    };
    for at in [name - 5, name + 9, name + 11] {
        let run = spliced(&text, at, "MESA: warning: not ready");
        assert!(!run.stdout.contains("MESA"), "{at}");
        assert_eq!(run.values("CL_DEVICE_GLOBAL_MEM_SIZE").len(), 2);
    }
    spliced(&text, name + 12, "MESA: warning: not ready").prints("NVIDIA H200\n");

    // With no colon in it, only its place between two blocks of a pipe shows a message.
    let shift = 4096 - (name + 9) % 4096;
    let shifted = text.replacen("pocl project", &format!("pocl project{}", "s".repeat(shift)), 1);
    assert!(!spliced(&shifted, name + 9 + shift, "Not ready.").stdout.contains("Not ready"));
}

#[test]
fn an_error_that_was_taken_for_a_tag_is_no_empty_list() {
    let text = h200();
    let start = text.find("<printDeviceInfo").unwrap();
    let end = start + text[start..].find('\n').unwrap();
    let eaten = as_raw(&format!("{}{}", &text[..start], &text[end..]));
    assert!(!eaten.stdout.contains("CL_DEVICE_SEMAPHORE_TYPES_KHR"));
    eaten.prints("CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR");
}

#[test]
fn words_that_were_wrapped_near_the_column_keep_their_spaces() {
    let text = "Number of platforms                               1
  Platform Name
Example Computing Language
  Platform Vendor                                 The
example project
  Platform Version
OpenCL 3.0 Example 3.1, Linux, without assertions,
with a compiler
  Platform Profile
FULL_PROFILE
  Platform Extensions
cl_khr_icd
";
    let run = as_raw(text);
    assert_eq!(run.values("CL_PLATFORM_VENDOR"), ["The example project"]);
    assert!(run.values("CL_PLATFORM_VERSION")[0].ends_with("assertions, with a compiler"));
}

#[test]
fn only_a_run_that_contradicts_the_first_differs() {
    assert!(!list(&small("excerpt-after")).stderr.contains("second run"));
    let text = h200();
    assert!(!list(&text.repeat(2)).complains("second run").stderr.contains("differs"));
    list(&(text.clone() + &text.replace("580.178", "570.1"))).complains("second run that differs");
}

#[test]
fn lines_that_were_run_together_are_refused() {
    let text = "Number of platforms                               1
  Platform Name                                   Example Platform
  Vendor                                 Example Maker Platform
  Version                                OpenCL 1.2 Example Platform
  Profile                                FULL_PROFILE Platform Extensions
  cl_khr_icd
";
    on(text, &["--load", "-"]).expect_status(2).complains("run together");
}
