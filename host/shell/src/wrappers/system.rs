//! Wrappers that run a command on this machine: as another user, under a limit, again and again.

use super::Environment::{ResetBy, ResetUnless};
use super::{Runs, Wrapper, after_dashes, code_in, program, runs, tool};

#[rustfmt::skip]
pub(super) fn lookup(name: &str) -> Option<Wrapper> {
    Some(match name {
        // As another user.
        "sudo" | "sudo-rs" => Wrapper {
            chdir: "-D --chdir", assigns: true, shell_flags: "-s --shell -i --login",
            inert: "-l --list -e --edit -v --validate -V -K", environment: ResetUnless("-E --preserve-env"),
            ..program("-u --user -g --group -C --close-from -h --host -p --prompt -r --role -t --type \
                -T --command-timeout -U --other-user -R --chroot")
        },
        "doas" => Wrapper { shell_flags: "-s", inert: "-C -L", environment: ResetUnless(""), ..program("-u -a") },
        "run0" => Wrapper { chdir: "-D --chdir", env: "--setenv", opens_shell: true, ..program("-u --user -g --group --nice") },
        "pkexec" => Wrapper { environment: ResetUnless(""), ..program("-u --user") },
        "su" => Wrapper {
            opens_shell: true, environment: ResetBy("- -l --login"),
            ..code_in("-c --command --session-command", "-s --shell -g -G -w")
        },
        "runuser" => Wrapper { code: "-c --command", permutes: true, ..program("-u --user -g -G -s --shell -w") },
        "sg" => Wrapper { operands: 1, permutes: true, code: "-c", ..runs(Runs::Code, "") },
        "gosu" | "su-exec" | "setuidgid" | "s6-setuidgid" => Wrapper { operands: 1, ..program("") },
        "setpriv" => program("--reuid --regid --groups --inh-caps --bounding-set --ambient-caps"),
        "fakeroot" => program("-i -s -l --lib"),

        // In another environment.
        "env" | "genv" => Wrapper {
            chdir: "-C --chdir", prefix: "-S --split-string", assigns: true,
            environment: ResetBy("- -i --ignore-environment -u --unset"), ..program("-u --unset -P -a --argv0")
        },
        "exec" => program("-a"),
        "busybox" | "toybox" | "coreutils" | "noglob" | "nocorrect" | "nohup" | "setsid" | "chronic" | "unbuffer"
        | "eatmydata" | "torsocks" | "dumb-init" | "dbus-run-session" | "winpty" | "ifne" | "catchsegv" => program(""),
        "tini" => program("-p -e"),
        "envdir" | "setlock" => Wrapper { operands: 1, ..program("") },
        "faketime" => Wrapper { operands: 1, ..program("-p --date-prog") },
        "proxychains" | "proxychains4" => program("-f"),
        "sshpass" => program("-p -f -d -P"),
        "ssh-agent" => Wrapper { inert: "-s -c -k", ..program("-a -E -P -t") },
        "rlwrap" => program("-C -f -H -l -P -s -S"),
        "xvfb-run" => program("-n --server-num -s --server-args -e --error-file -f --auth-file -p -w"),
        "arch" => program(""),
        "xcrun" => Wrapper { inert: "-f --find", ..program("--sdk --toolchain") },
        "caffeinate" => program("-t -w"),
        "systemd-inhibit" => program("--what --who --why --mode"),
        "systemd-run" => Wrapper {
            chdir: "--working-directory", env: "-E --setenv",
            ..program("-u --unit -p --property --description --slice --uid --gid --nice --on-active --on-calendar -M -H")
        },

        // In a jail, whose paths may still be this machine's.
        "chroot" => Wrapper { operands: 1, opens_shell: true, ..program("--userspec --groups") },
        "unshare" => Wrapper { chdir: "-w --wd", opens_shell: true, ..program("-R --root -S --setuid -G --setgid --propagation") },
        "nsenter" => Wrapper { opens_shell: true, ..program("-t --target -S --setuid -G --setgid") },
        "firejail" => program(""),
        "proot" => Wrapper { chdir: "-w --cwd", ..program("-r -R -S -b -m -q -i -k") },
        "sandbox-exec" => program("-f -n -p -D"),
        "ip" => tool("ip", ""),
        "ip netns" => tool("ip netns", ""),
        "ip netns exec" => Wrapper { operands: 1, ..program("") },

        // Under a limit or a lock.
        "timeout" | "gtimeout" => Wrapper { operands: 1, ..program("-s --signal -k --kill-after") },
        "nice" | "gnice" => program("-n --adjustment"),
        "ionice" => Wrapper { inert: "-p -P -u", ..program("-c --class -n --classdata") },
        "chrt" => Wrapper { operands: 1, inert: "-p --pid -m", ..program("-T -P -D") },
        "taskset" => Wrapper { operands: 1, inert: "-p --pid", ..program("") },
        "numactl" => program("-N -C -m -i -p"),
        "prlimit" => program("-p --pid -o"),
        "cpulimit" => program("-l --limit -p --pid -e --exe"),
        "stdbuf" | "gstdbuf" => program("-i --input -o --output -e --error"),
        "flock" => Wrapper { operands: 1, permutes: true, code: "-c --command", ..program("-w --wait --timeout -E --conflict-exit-code") },

        // Measured or traced.
        "time" | "gtime" => program("-f --format -o --output"),
        "strace" | "ltrace" => program("-e -o -p -s -u -E -P -a -b -I -O -S -X"),
        "valgrind" | "heaptrack" => program(""),
        "gdb" => Wrapper { command_after: "--args", ..after_dashes("") },
        "lldb" => after_dashes(""),
        "perf" => tool("perf", ""),
        "perf stat" | "perf record" | "perf trace" => program("-e --event -o --output -F --freq -p -r --repeat -c -C --call-graph"),
        "hyperfine" => Wrapper {
            code: "-p --prepare -s --setup -c --cleanup -C --conclude",
            ..runs(Runs::Each, "-w --warmup -r --runs -m --min-runs -M --max-runs -n --command-name -S --shell \
                -u --style --export-json --export-csv --export-markdown")
        },
        "script" => Wrapper {
            operands: 1, permutes: true, code: "-c --command", ..program("-E -I -O -B -T -m -o")
        },

        // Later, or again and again.
        "at" | "batch" => Wrapper { opens_shell: true, inert: "-l -r -d -c -f", ..code_in("", "-q -t") },
        "watch" => Wrapper { program_flags: "-x --exec", ..runs(Runs::Code, "-n --interval -q --equexit") },
        "watchexec" => Wrapper {
            chdir: "--workdir", env: "-E --env", program_flags: "-n",
            ..runs(Runs::Code, "-w --watch -W -e --exts -f --filter -i --ignore -d --debounce -s --signal --shell")
        },
        "entr" => Wrapper { shell_flags: "-s", ..program("") },
        "nodemon" => code_in("-x --exec", "-w --watch -e --ext -i --ignore"),
        "concurrently" => runs(Runs::Each, "-n --names -c --prefix-colors -p --prefix -s --success -m"),

        // In a terminal multiplexer.
        "screen" => Wrapper { inert: "-X -r -x -l -Q", ..program("-S -c -e -h -p -s -t -T") },
        "tmux" => Wrapper { code: "-c", ..tool("tmux", "-L -S -f -T") },
        "tmux new-session" | "tmux new" | "tmux new-window" | "tmux neww" | "tmux split-window" | "tmux splitw"
        | "tmux respawn-pane" | "tmux respawnp" | "tmux respawn-window" | "tmux respawnw" | "tmux run-shell"
        | "tmux run" | "tmux pipe-pane" | "tmux pipep" => {
            Wrapper { chdir: "-c", env: "-e", ..runs(Runs::Either, "-s -t -n -x -y -F -f -l -p") }
        }
        "tmux send-keys" | "tmux send" => Wrapper { inert: "-X -H", ..runs(Runs::Keys, "-t -N -c") },

        // By git.
        "git" => Wrapper { chdir: "-C", ..tool("git", "-c --git-dir --work-tree --namespace --config-env") },
        "git submodule" => tool("git submodule", ""),
        "git submodule foreach" => runs(Runs::Either, ""),
        "git bisect" => tool("git bisect", ""),
        "git bisect run" => program(""),
        "git rebase" => code_in("-x --exec", "--onto -s --strategy -X --strategy-option"),
        "git difftool" => code_in("-x --extcmd", "-t --tool"),
        "git filter-branch" => code_in(
            "--setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter --commit-filter --tag-name-filter",
            "-d --subdirectory-filter --original",
        ),
        _ => return None,
    })
}
