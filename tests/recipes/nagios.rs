//! The plugin, as a real Nagios understands it.

use super::site::{Site, blocks};

/// Nagios passes each result to the `ocsp_command`, which writes it down.
const SETTINGS: &str = "cfg_file=objects.cfg\nlog_file=nagios.log\nlock_file=nagios.lock
status_file=status\nobject_cache_file=cache\ntemp_file=temporary\ntemp_path=.\ncheck_result_path=.
query_socket=nagios.socket\nnagios_user=admin\nnagios_group=admin\nuse_syslog=0\ncheck_for_updates=0
interval_length=1\ncheck_workers=1\nobsess_over_services=1\nocsp_command=record\n";

fn define(kind: &str, settings: &[&str]) -> String {
    format!("define {kind} {{\n{}\n}}\n", settings.join("\n"))
}

#[test]
fn nagios_gets_the_right_state_of_each_node() {
    let (site, [plugin]) = (Site::new(), blocks("A Nagios check"));
    site.write_plan();
    site.write("plugin", &plugin);
    site.write("without-plan", &plugin.replace("clinfo/plan", "clinfo/none"));
    let home = site.path("").display().to_string();
    let ask = format!("command_line /usr/bin/ssh -n $ARG1$ {home}$ARG2$");
    let record = format!(
        "command_line /bin/echo '$SERVICEDESC$ $SERVICESTATE$ $SERVICEOUTPUT$' >> {home}results"
    );
    let mut objects = define("command", &["command_name ask", &ask]);
    objects += &define("command", &["command_name record", &record]);
    objects += &define("host", &["host_name cluster", "max_check_attempts 1"]);
    let commands = "host_notification_commands record\nservice_notification_commands record";
    objects += &define("contact", &["contact_name admin", commands]);
    for service in ["node1!plugin", "node3!plugin", "node4!plugin", "node2!without-plan"] {
        let name = format!("service_description {}", &service[..5]);
        let command = format!("check_command ask!{service}");
        let times = "max_check_attempts 1\ncheck_interval 1\nretry_interval 1";
        objects += &define("service", &["host_name cluster", &name, &command, times]);
    }
    site.write("objects.cfg", &objects);
    site.write("nagios.cfg", SETTINGS);
    // The limit only keeps a broken test from hanging.
    let recipe = r#"
        : > results
        nagios4 -v "$PWD/nagios.cfg" >&2 || exit
        nagios4 "$PWD/nagios.cfg" >&2 &
        timeout 120 sh -c 'until [ $(cut -c1-5 results | sort -u | wc -l) = 4 ]; do sleep 0.1; done' && sort -u results
    "#;
    let run = site.run(recipe, None).expect_status(0);
    run.prints("node1 OK OPENCL OK: ").prints("node2 UNKNOWN OPENCL UNKNOWN: ");
    run.prints("node3 CRITICAL OPENCL CRITICAL: Card 0000:34:00.0 in slot 4 ");
    run.prints("node4 CRITICAL OPENCL CRITICAL: ");
}
