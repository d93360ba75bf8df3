//! Hosts from the field, each restaged from a public report or a loader's source.

use super::stage::check;

#[test]
fn one_host_of_each_kind() {
    check(include_str!("../data/doctor/kinds.hosts"), 20);
}

#[test]
fn first_set_of_reports() {
    check(include_str!("../data/doctor/reports-1.hosts"), 18);
}

#[test]
fn second_set_of_reports() {
    check(include_str!("../data/doctor/reports-2.hosts"), 16);
}

#[test]
fn third_set_of_reports() {
    check(include_str!("../data/doctor/reports-3.hosts"), 16);
}

#[test]
fn fourth_set_of_reports() {
    check(include_str!("../data/doctor/reports-4.hosts"), 18);
}

#[test]
fn fifth_set_of_reports() {
    check(include_str!("../data/doctor/reports-5.hosts"), 18);
}

#[test]
fn sixth_set_of_reports() {
    check(include_str!("../data/doctor/reports-6.hosts"), 16);
}

#[test]
fn each_place_gpu_and_release_gets_its_own_words() {
    check(include_str!("../data/doctor/places.hosts"), 45);
}
