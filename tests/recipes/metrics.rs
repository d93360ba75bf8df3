//! The metrics that the recipes write, and the answers that the page's PromQL gets from them.

use super::site::{Site, blocks, section};
use crate::support::{run, tools};
use serde_json::{Value, json};
use std::process::Command;

const COLLECTOR: &str = "state/prometheus/node-exporter";

/// The samples as Prometheus scrapes them from a host: the series, and the value.
fn scraped(metrics: &str, instance: &str) -> Vec<(String, String)> {
    let sample = |line: &str| {
        let (series, value) = line.rsplit_once(' ').unwrap();
        let (name, labels) = series.split_once('{').unwrap_or((series, "}"));
        (format!("{name}{{instance=\"{instance}\",{labels}"), value.to_string())
    };
    metrics.lines().filter(|line| !line.starts_with('#')).map(sample).collect()
}

#[test]
fn each_question_gets_its_answer() {
    let (site, [of_host, of_fleet]) = (Site::new(), blocks("Metrics"));
    site.collect("state/clinfo/reports");
    site.write("of-host", &of_host);
    let on_each =
        "for n in 1 3 4; do ssh node$n sh of-host && mv $d/clinfo.prom $d/node$n.prom; done";
    site.run(&format!("d={COLLECTOR}\n{on_each}\n{of_fleet}"), None).expect_status(0);

    let mut series = Vec::new();
    for instance in ["node1", "node3", "node4", "fleet"] {
        for (name, today) in scraped(&site.read(&format!("{COLLECTOR}/{instance}.prom")), instance)
        {
            let yesterday = if name.starts_with("clinfo_devices{") { "4" } else { &today };
            series.push(json!({ "series": name, "values": format!("{yesterday} {today}") }));
        }
    }
    let device = &site.nodes[0].run(&["inventory", "--json"]).json()[0];
    let (name, driver) = (&device["name"], &device["driver_version"]);
    let kind = format!("4 x {} ({})", name.as_str().unwrap(), driver.as_str().unwrap());
    let on =
        |metric: &str, node: u8, value: u8| (format!("{metric}{{instance=\"node{node}\"}}"), value);
    let odd =
        |node: u8| (format!("clinfo_fleet_host_odd{{instance=\"fleet\",host=\"node{node}\"}}"), 1);
    let answers = [
        vec![(format!("{{name={name},driver_version={driver}}}"), 7)],
        vec![on("clinfo_devices", 3, 3), on("clinfo_devices", 4, 0)],
        vec![on("clinfo_cards_without_device", 3, 1), on("clinfo_cards_without_device", 4, 4)],
        vec![on("clinfo_problems", 4, 1)],
        vec![odd(3), odd(4), odd(5)],
        vec![(format!("{{devices=\"{kind}\"}}"), 2)],
    ];

    let section = section("Metrics");
    let (_, table) = section.split_once("| Question |").unwrap();
    let queries: Vec<_> = table.split('`').skip(1).step_by(2).collect();
    assert_eq!(queries.len(), answers.len());
    let case = |(query, samples): (&&str, Vec<(String, u8)>)| -> Value {
        let samples =
            samples.into_iter().map(|(labels, value)| json!({ "labels": labels, "value": value }));
        json!({ "expr": query, "eval_time": "1d", "exp_samples": Vec::from_iter(samples) })
    };
    let cases: Vec<_> = queries.iter().zip(answers).map(case).collect();
    // YAML takes JSON.
    let test = json!({ "interval": "1d", "input_series": series, "promql_expr_test": cases });
    site.write("test.yml", &json!({ "evaluation_interval": "1d", "tests": [test] }).to_string());
    let mut promtool = Command::new(tools::promtool());
    run(promtool.args(["test", "rules"]).arg(site.path("test.yml")))
        .expect_status(0)
        .prints("SUCCESS");
}
