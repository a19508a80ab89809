//! Containers, their volumes, and virtual machines.

use crate::rules::Rule::*;
use crate::run::Run;
use crate::tool::{Tool, tool};
use crate::wildcard::listed;

/// Folders through which a container can take over the machine.
const WHOLE_MACHINE: &str = "/ /etc /root /boot /usr /home";

pub static TOOLS: &[Tool] = &[
    tool("docker podman nerdctl finch")
        .leading_options()
        .valued(
            "-H --host -c --context --config -l --log-level --tlscacert --tlscert --tlskey -n \
            --namespace --connection --url",
        )
        .check(subcommand),
    tool("docker-volume").forms(&[("rm|remove|prune", Volumes)]),
    tool("docker-system").forms(&[
        ("prune|reset", Prune),
        ("prune --volumes", Volumes),
        ("reset", Volumes),
    ]),
    tool("docker-container docker-pod")
        .leading_options()
        .forms(&[("prune", Prune)])
        .check(subcommand),
    // Without `--all`, only images that have lost their name go.
    tool("docker-image")
        .forms(&[("prune -a|--all", Prune)])
        .check(|run| {
            if run.is("rm|remove") {
                removal(run);
            }
        }),
    tool("docker-network").forms(&[("prune", Prune)]),
    tool("docker-rm docker-rmi docker-remove docker-kill").check(removal),
    tool("docker-run docker-create")
        .valued("-v --volume --mount")
        .check(mounts),
    tool("docker-compose podman-compose")
        .valued("-p --project-name --profile --env-file --rmi")
        .forms(&[("down|rm -v|--volumes", Volumes), ("down --rmi=all", Prune)]),
    tool("docker-stack docker-service docker-secret docker-node")
        .forms(&[("rm|remove|down", ClusterDelete)]),
    tool("docker-swarm").forms(&[("leave -f|--force", ClusterDelete)]),
    tool("docker-machine").forms(&[("rm|reset", DeleteMachine)]),
    tool("buildah crictl").forms(&[("rm|rmi|rmp -a|--all|--prune", Prune)]),
    tool("vagrant").forms(&[("destroy", DeleteMachine)]),
    tool("virsh").forms(&[(
        "destroy|undefine|vol-delete|vol-wipe|pool-delete|snapshot-delete",
        DeleteMachine,
    )]),
    tool("vboxmanage").forms(&[("unregistervm|closemedium --delete*", DeleteMachine)]),
    tool("lxc incus multipass limactl colima orb orbctl tart")
        .forms(&[("delete|rm|purge|factory-reset", DeleteMachine)]),
    tool("qm pct").forms(&[("destroy", DeleteMachine)]),
    tool("wsl").forms(&[("--unregister", DeleteMachine)]),
];

fn subcommand(run: &Run) {
    if let Some((name, words)) = run.rest().split_first() {
        run.judge_as(&["docker-", &name.text].concat(), words);
    }
}

/// Removing what is named is everyday work. Removing whatever an unfiltered listing gives is not.
fn removal(run: &Run) {
    let mut feeders = run
        .args
        .operands
        .iter()
        .flat_map(|word| run.commands(&word.fed_by));
    let lists_all = feeders.any(|lister| {
        let has = |words: &str| {
            lister
                .args()
                .iter()
                .take(16)
                .any(|word| listed(words, &word.text))
        };
        listed("docker podman nerdctl finch", &lister.program)
            && has("ps ls list images")
            && !has("-f* -?f -??f --filter* compose")
    });
    if lists_all || run.args.has("-a --all") {
        run.report(Prune);
    }
}

fn mounts(run: &Run) {
    for flag in run.args.named("-v --volume --mount") {
        let mount = flag.value.unwrap_or_default();
        let mut parts = mount.split([':', ',']);
        let source = match flag.name {
            "mount" => {
                parts.find_map(|part| part.strip_prefix("source=").or(part.strip_prefix("src=")))
            }
            _ => parts.next().filter(|_| mount.contains(':')),
        };
        let read_only = mount
            .split([':', ','])
            .any(|part| listed("ro readonly readonly=true", part));
        if let Some(source) = source.filter(|source| listed(WHOLE_MACHINE, source) && !read_only) {
            run.report_with(HostAccess, source);
        }
    }
}
