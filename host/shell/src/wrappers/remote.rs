//! Wrappers that run a command on another host or in a container.

use super::{Runs, Site, Wrapper, after_dashes, code_in, program, runs, tool};

const SSH: &str = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w";
const KUBECTL: &str = "-n --namespace --context --cluster --kubeconfig -s --server --token --user --as --request-timeout \
    -c --container -f --filename --image --restart --env --labels --overrides --port --target --profile --pod-running-timeout";
const COMPOSE: &str = "-f --file -p --project-name --profile --env-file --project-directory --progress --ansi --parallel";
const CONTAINER_RUN: &str = "-a --attach -c --cpu-shares -h --hostname -l --label -m --memory -p --publish -u --user -v --volume \
    --add-host --annotation --cap-add --cap-drop --cgroup-parent --cgroupns --cidfile --cpus --cpuset-cpus --detach-keys \
    --device --dns --dns-search --domainname --env-file --expose --gpus --group-add --health-cmd --health-interval \
    --health-retries --health-start-period --health-timeout --index --ip --ip6 --ipc --isolation --label-file --link \
    --log-driver --log-opt --mac-address --memory-reservation --memory-swap --mount --name --net --network --network-alias \
    --pid --pids-limit --platform --pod --pull --restart --runtime --secret --security-opt --shm-size --stop-signal \
    --stop-timeout --storage-opt --sysctl --tmpfs --ulimit --userns --uts --volume-driver --volumes-from";

/// `wrapper`, whose one operand names a container.
fn in_container(wrapper: Wrapper) -> Wrapper {
    Wrapper {
        site: Site::Container,
        operands: wrapper.operands.max(1),
        ..wrapper
    }
}

/// `wrapper`, on the host that one of `site_options` or its last operand names.
fn on_host(site_options: &'static str, wrapper: Wrapper) -> Wrapper {
    Wrapper {
        site: Site::Remote,
        site_options,
        ..wrapper
    }
}

#[rustfmt::skip]
pub(super) fn lookup(name: &str) -> Option<Wrapper> {
    Some(match name {
        // Other hosts.
        "ssh" | "autossh" | "rsh" | "tailscale ssh" | "tsh ssh" => on_host("", Wrapper {
            operands: 1, permutes: true, opens_shell: true, inert: "-N -G -V -O -Q -W", ..runs(Runs::Code, SSH)
        }),
        "tailscale" => tool("tailscale", ""),
        "tsh" => tool("tsh", "--proxy --user"),
        "mosh" => on_host("", Wrapper { operands: 1, permutes: true, ..program("-p --port --ssh --server") }),
        "pssh" | "parallel-ssh" => on_host("-h --hosts -H --host", runs(Runs::Code, "-l -p -o -e -t -O -x -X")),
        "pdsh" | "clush" => on_host("-w -g", runs(Runs::Code, "-l -x -f -t -u -R")),
        "vagrant" => tool("vagrant", ""),
        "vagrant ssh" => on_host("", code_in("-c --command", "")),
        "gcloud" => tool("gcloud", "--project --account --configuration"),
        "gcloud compute" => tool("gcloud compute", ""),
        "gcloud compute ssh" => on_host("", Wrapper { runs: Runs::Code, ..code_in("--command", "--zone --project --ssh-flag") }),
        "fly" | "flyctl" => tool("fly", ""),
        "fly ssh" => tool("fly ssh", ""),
        "fly ssh console" => on_host("-a --app", code_in("-C --command", "-u --user -r --region")),
        "heroku" => tool("heroku", ""),
        "heroku run" => on_host("-a --app", runs(Runs::Code, "-r --remote -s --size -e --env")),

        // Containers.
        "docker" | "podman" | "nerdctl" | "finch" | "docker container" => {
            tool("docker", "-H --host -c --context --config -l --log-level --tlscacert --tlscert --tlskey -n --namespace --connection")
        }
        "docker compose" | "docker-compose" | "podman-compose" => tool("docker", COMPOSE),
        "docker exec" | "docker run" | "docker create" => in_container(Wrapper {
            chdir: "-w --workdir", env: "-e --env", prefix: "--entrypoint", ..program(CONTAINER_RUN)
        }),
        "kubectl" | "oc" | "microk8s.kubectl" => tool("kubectl", KUBECTL),
        "kubectl exec" | "kubectl rsh" => in_container(Wrapper { permutes: true, ..program(KUBECTL) }),
        "kubectl run" | "kubectl debug" => in_container(after_dashes(KUBECTL)),
        "crictl" | "lxc" | "incus" | "multipass" | "singularity" | "apptainer" => tool("instance", ""),
        "instance exec" => in_container(Wrapper {
            permutes: true, chdir: "--cwd --pwd -d", env: "--env", ..program("--user --group --project -B --bind")
        }),
        "distrobox" => tool("distrobox", ""),
        "distrobox enter" => after_dashes("-n --name"),
        "toolbox" => tool("toolbox", ""),
        "toolbox run" => program("-c --container -d --distro -r --release"),
        "devcontainer" => tool("devcontainer", ""),
        "devcontainer exec" => Wrapper {
            site: Site::Container, site_options: "--workspace-folder --container-id", env: "--remote-env", ..program("--config")
        },
        "wsl" => Wrapper {
            chdir: "--cd", program_flags: "-e --exec", inert: "-l --list --install --unregister --import --export -t --terminate",
            ..runs(Runs::Code, "-d --distribution -u --user")
        },
        _ => return None,
    })
}
