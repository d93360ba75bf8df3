//! The distribution, and what confines us.

use super::account::Account;
use super::sysroot::{Sysroot, field, variable};
use crate::knowledge::packages::{Distribution, release_of_codename};
use crate::knowledge::{ReleaseNumber, version};
use crate::probe::watch;

const JOB_VARIABLES: [&str; 7] = [
    "SLURM_JOB_ID",
    "SLURM_JOBID",
    "PBS_JOBID",
    "LSB_JOBID",
    "SGE_TASK_ID",
    "FLUX_JOB_ID",
    "_CONDOR_SLOT",
];
/// The services that start a person's session.
const LOGIN_SERVICES: [&str; 6] = ["ssh", "getty", "serial-getty", "cron", "xrdp", "tailscaled"];

/// Where we run, which decides what a fix may ask for.
#[derive(Default)]
pub struct HostPlace {
    pub confinement: Confinement,
    /// The Flatpak's id, or the name of the snap or the service.
    pub name: Option<String>,
    /// A batch scheduler started us.
    pub is_job: bool,
    pub is_root: bool,
    /// The system's files are mounted read-only, or come as an image.
    pub is_read_only: bool,
    /// The one that it is, or derives from.
    pub distribution: Distribution,
    pub release: Option<ReleaseNumber>,
}

/// What keeps a process from seeing all of its host.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Confinement {
    #[default]
    None,
    /// A service of systemd.
    Service,
    Flatpak,
    Snap,
    Apptainer,
    Docker,
    Podman,
    Kubernetes,
    Lxc,
    /// Any other container or sandbox.
    Container,
}

impl HostPlace {
    pub fn is_container(&self) -> bool {
        !matches!(self.confinement, Confinement::None | Confinement::Service)
    }

    /// An application's sandbox, which has its own libraries and takes no packages.
    pub fn is_sandbox(&self) -> bool {
        matches!(self.confinement, Confinement::Flatpak | Confinement::Snap)
    }

    /// Whether a command that is typed here can change the system's files, if need be with `sudo`.
    pub fn can_change_system(&self) -> bool {
        !self.is_read_only
            && match self.confinement {
                Confinement::Flatpak | Confinement::Snap | Confinement::Apptainer => false,
                Confinement::None | Confinement::Service => self.is_root || !self.is_job,
                Confinement::Lxc => true,
                _ => self.is_root,
            }
    }

    /// What goes before a command that needs root.
    pub fn sudo(&self) -> &'static str {
        if self.is_root { "" } else { "sudo " }
    }
}

pub fn read(root: &Sysroot, account: &Account) -> HostPlace {
    let release = os_release(root);
    let (distribution, version) = distribution(&release);
    let cgroups = root.text("/proc/self/cgroup");
    let is_job =
        JOB_VARIABLES.iter().any(|it| variable(it).is_some()) || cgroups.contains("/slurm");
    let (confinement, name) = if let Some(sandbox) = sandbox(root, &release) {
        sandbox
    } else if let Some(container) = container(root) {
        (container, None)
    } else if is_job {
        // The scheduler's own service is not ours to change.
        (Confinement::None, None)
    } else {
        service(&cgroups).unwrap_or_default()
    };
    // A service's own view may be read-only, but it is mended from outside.
    let is_read_only = confinement != Confinement::Service && is_mounted_read_only(root)
        || root.has("/run/ostree-booted")
        || distribution == Distribution::NIXOS
        || value(&release, "ID") == Some("steamos");
    let is_root = account.is_root();
    HostPlace { confinement, name, is_job, is_root, is_read_only, distribution, release: version }
}

/// Our AppArmor profile or SELinux context.
pub fn security_label(root: &Sysroot) -> Option<String> {
    for file in ["/proc/self/attr/apparmor/current", "/proc/self/attr/current"] {
        let text = root.text(file);
        let label = text.trim_end_matches(['\0', '\n']);
        if !label.is_empty() {
            return Some(label.into());
        }
    }
    None
}

pub fn system_name(root: &Sysroot) -> Option<String> {
    value(&os_release(root), "PRETTY_NAME").map(Into::into)
}

fn os_release(root: &Sysroot) -> String {
    root.text(if root.has("/etc/os-release") { "/etc/os-release" } else { "/usr/lib/os-release" })
}

fn value<'a>(release: &'a str, key: &str) -> Option<&'a str> {
    field(release, &format!("{key}=")).map(|value| value.trim_matches(['"', '\'']))
}

/// The distribution that the system is or derives from, and the release of that.
fn distribution(release: &str) -> (Distribution, Option<ReleaseNumber>) {
    let own = value(release, "ID").and_then(Distribution::of_id);
    let parent =
        value(release, "ID_LIKE").unwrap_or_default().split(' ').find_map(Distribution::of_id);
    let distribution = own.or(parent).unwrap_or_default();
    let has_own_numbers = own.is_none() && distribution.has_codenames();
    let number =
        if has_own_numbers { None } else { value(release, "VERSION_ID").and_then(version) };
    let keys = ["UBUNTU_CODENAME", "DEBIAN_CODENAME", "VERSION_CODENAME"];
    let by_codename = keys.into_iter().find_map(|key| release_of_codename(value(release, key)?));
    (distribution, number.or(by_codename))
}

/// The Flatpak or snap that confines us, with its name.
fn sandbox(root: &Sysroot, release: &str) -> Option<(Confinement, Option<String>)> {
    let is_flatpak =
        root.has("/.flatpak-info") || variable("container").as_deref() == Some("flatpak");
    if is_flatpak || variable("FLATPAK_ID").is_some() {
        let stated = field(&root.text("/.flatpak-info"), "name=").map(Into::into);
        return Some((Confinement::Flatpak, variable("FLATPAK_ID").or(stated)));
    }
    // A classic snap, such as an editor, passes its variables to its terminal but confines nothing.
    let label = security_label(root).unwrap_or_default();
    let enforced = label.strip_prefix("snap.").filter(|it| it.ends_with("(enforce)"));
    let name = variable("SNAP_NAME").or_else(|| enforced?.split('.').next().map(Into::into));
    let has_own_root = value(release, "ID") == Some("ubuntu-core") && variable("SNAP").is_some();
    if enforced.is_some() || has_own_root { Some((Confinement::Snap, name)) } else { None }
}

/// What shows that we run in a container of one kind.
struct ContainerSigns {
    kind: Confinement,
    files: &'static [&'static str],
    variables: &'static [&'static str],
    /// In the name of the container's manager, or in the cgroups of its first process.
    words: &'static [&'static str],
}

/// Apptainer's images often come from Docker, and a pod may run under any engine, so order counts.
const CONTAINERS: [ContainerSigns; 6] = [
    ContainerSigns {
        kind: Confinement::Apptainer,
        files: &["/.singularity.d"],
        variables: &["APPTAINER_CONTAINER", "SINGULARITY_CONTAINER"],
        words: &[],
    },
    ContainerSigns {
        kind: Confinement::Kubernetes,
        files: &["/run/secrets/kubernetes.io", "/var/run/secrets/kubernetes.io"],
        variables: &["KUBERNETES_SERVICE_HOST"],
        words: &["kubepods"],
    },
    ContainerSigns {
        kind: Confinement::Podman,
        files: &["/run/.containerenv"],
        variables: &[],
        words: &["podman", "libpod"],
    },
    ContainerSigns {
        kind: Confinement::Docker,
        files: &["/.dockerenv"],
        variables: &[],
        words: &["docker"],
    },
    ContainerSigns {
        kind: Confinement::Lxc,
        files: &["/dev/.lxc", "/dev/lxd", "/dev/incus"],
        variables: &[],
        words: &["lxc"],
    },
    ContainerSigns {
        kind: Confinement::Container,
        files: &["/run/systemd/container"],
        variables: &["container", "NVIDIA_VISIBLE_DEVICES"],
        words: &[],
    },
];

fn container(root: &Sysroot) -> Option<Confinement> {
    let manager = variable("container").unwrap_or_else(|| root.text("/run/systemd/container"));
    let hints = manager.clone() + &root.text("/proc/1/cgroup");
    let signs = CONTAINERS.iter().find(|signs| {
        signs.files.iter().any(|file| root.has(file))
            || signs.variables.iter().any(|name| variable(name).is_some())
            || signs.words.iter().any(|word| hints.contains(word))
    })?;
    // systemd counts WSL as a container.
    if signs.kind == Confinement::Container && manager == "wsl" { None } else { Some(signs.kind) }
}

/// The service of systemd that we are part of, with its name if the cgroups show that.
pub fn service(cgroups: &str) -> Option<(Confinement, Option<String>)> {
    let paths = cgroups.lines().filter(|line| line.contains("/system.slice/"));
    let unit = paths.flat_map(|path| path.split('/')).find(|part| part.ends_with(".service"));
    match unit {
        Some(unit) if LOGIN_SERVICES.iter().any(|login| unit.starts_with(login)) => None,
        None if !cgroups.is_empty() || variable("INVOCATION_ID").is_none() => None,
        unit => Some((Confinement::Service, unit.map(Into::into))),
    }
}

fn is_mounted_read_only(root: &Sysroot) -> bool {
    let tables =
        [("/proc/self/mountinfo", 4, 5), ("/proc/self/mounts", 1, 3), ("/proc/mounts", 1, 3)];
    for (file, point_column, options_column) in tables {
        // The last mount at a point hides those before it.
        for line in root.text(file).lines().rev() {
            let columns: Vec<_> = line.split(' ').collect();
            let Some(options) = columns.get(options_column) else { continue };
            if columns[point_column] == "/" {
                return options.split(',').any(|option| option == "ro");
            }
        }
    }
    watch::is_read_only(&root.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_derivative_has_its_parents_release_and_rocky_is_not_fedora() {
        let mint =
            "ID=linuxmint\nID_LIKE=\"ubuntu debian\"\nVERSION_ID=\"21.3\"\nUBUNTU_CODENAME=jammy";
        assert_eq!(distribution(mint), (Distribution::UBUNTU, Some((22, 4))));
        let rocky = "ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"\nVERSION_ID=\"9.4\"";
        assert_eq!(distribution(rocky), (Distribution::named("enterprise").unwrap(), Some((9, 4))));
    }

    #[test]
    fn a_login_is_no_service() {
        let unit = |cgroups| service(cgroups).and_then(|(_, name)| name);
        assert_eq!(unit("0::/system.slice/boinc-client.service").unwrap(), "boinc-client.service");
        assert_eq!(unit("0::/system.slice/ssh.service"), None);
        assert_eq!(unit("0::/user.slice/user@1000.service/app.slice/terminal.service"), None);
    }
}
