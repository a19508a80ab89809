//! Programs that run other programs.

use crate::{analyse, check, check_all, check_none, runs_of};

#[test]
fn system_wrappers_are_looked_through() {
    check_all(
        "rm x",
        &[
            "sudo -Eu root A=1 rm x",
            "sudo --user=root -- rm x",
            "sudo -s 'rm x'",
            "doas -u a rm x",
            "su - root -c 'rm x'",
            "runuser -u a -- rm x",
            "gosu a rm x",
            "env -i -u A B=1 rm x",
            "env - rm x",
            "env -S 'rm' x",
            "exec -a b rm x",
            "command -p rm x",
            "builtin eval rm x",
            "nice -n 5 nohup setsid -f rm x",
            "nice -10 rm x",
            "ionice -c3 rm x",
            "timeout -k 1 --signal KILL 5s rm x",
            "stdbuf -oL rm x",
            "taskset -c 1 rm x",
            "chrt -f 1 rm x",
            "/usr/bin/time -f %e rm x",
            "time -v rm x",
            "strace -f -o log rm x",
            "gdb --args rm x",
            "perf stat -e a rm x",
            "flock -w 1 lock rm x",
            "flock lock -c 'rm x'",
            "chroot /a rm x",
            "unshare -r rm x",
            "ip netns exec a rm x",
            "busybox rm x",
            "busybox sh -c 'rm x'",
            "watch -n 1 'a; rm x'",
            "watch -x rm x",
            "watchexec -w src -- rm x",
            "entr -s 'rm x'",
            "hyperfine -w 1 a 'rm x'",
            "hyperfine -p 'rm x' a",
            "script -qc 'rm x' log",
            "script -q log rm x",
            "echo rm x | at now",
            "systemd-run --user -u a rm x",
            "screen -dmS a rm x",
            "tmux new -ds a 'rm x'",
            "tmux new -d \\; split-window rm x",
            "tmux send-keys -t a 'rm x' Enter",
            "SUDO.exe rm x",
        ],
    );
}

#[test]
fn package_runners_are_looked_through() {
    check_all(
        "rm x",
        &[
            "npx -y rm@1.2 x",
            "npx -p a rm x",
            "npx -c 'rm x'",
            "npm exec -- rm x",
            "pnpm --filter a exec rm x",
            "pnpm dlx rm x",
            "yarn exec 'rm x'",
            "yarn workspace a exec rm x",
            "bunx rm x",
            "bun x rm x",
            "cross-env A=1 rm x",
            "uv run --with a rm x",
            "uvx --from a rm==1 x",
            "uv tool run rm x",
            "pipx run rm x",
            "poetry run rm x",
            "pipenv run rm x",
            "conda run -n a rm x",
            "pixi run rm x",
            "bundle exec rm x",
            "rustup run stable rm x",
            "mise exec node@20 -- rm x",
            "mise x -c 'rm x'",
            "direnv exec . rm x",
            "nix develop .#a -c rm x",
            "nix-shell -p a b --run 'rm x'",
            "dotenv -e a -- rm x",
            "dotenv run rm x",
            "doppler run -- rm x",
            "aws-vault exec a -- rm x",
        ],
    );
    for text in [
        "yarn prisma a",
        "pnpm prisma a",
        "npx @scope/prisma@latest a",
    ] {
        assert_eq!(runs_of(&analyse(text), "prisma").len(), 1, "{text}");
    }
}

#[test]
fn gits_own_runners_are_looked_through() {
    check_all(
        "rm x",
        &[
            "git submodule --quiet foreach --recursive 'rm x'",
            "git submodule foreach rm x",
            "git rebase main -x 'rm x'",
            "git rebase --exec='rm x' main",
            "git bisect run rm x",
            "GIT_SSH_COMMAND='git a; rm x' git fetch",
            "git filter-branch --tree-filter 'rm x' HEAD",
            "git -c alias.a='!rm' a x",
            "git -c core.pager='rm x' log",
        ],
    );
    let analysis = analyse("git -c alias.a='reset --hard' a");
    assert_eq!(crate::show(&analysis.commands[1]), "git reset --hard");
}

#[test]
fn a_wrapper_can_move_its_command() {
    check(&[
        ("env -C /a rm x", &["rm x in /a"]),
        ("git -C a bisect run rm x", &["rm x in /home/me/app/a"]),
        (
            "ssh -p 22 me@h -t rm x '&&' rm '~'",
            &["rm x in ?$HOME on me@h", "rm ?$HOME in ?$HOME on me@h"],
        ),
        ("ssh h <<E\ncd /a && rm x\nE", &["rm x in /a on h"]),
        ("export a=1; ssh h 'rm $a'", &["rm ?$a in ?$HOME on h"]),
        (
            "gcloud compute ssh vm --zone z --command 'rm x'",
            &["rm x in ?$HOME on vm"],
        ),
        (
            "docker exec -it -u a -w /b -e C=x db sh -c 'rm $C'",
            &["rm x in /b on db"],
        ),
        (
            "docker run --rm -v a:b --name n image rm x",
            &["rm x in ?$PWD on image"],
        ),
        (
            "podman run --entrypoint sh image -c 'rm x'",
            &["rm x in ?$PWD on image"],
        ),
        (
            "docker compose -f a.yml exec -T db rm x",
            &["rm x in ?$PWD on db"],
        ),
        (
            "kubectl -n a exec -it pod -c b -- rm x",
            &["rm x in ?$PWD on pod"],
        ),
        (
            "kubectl run pod --image=a -- rm x",
            &["rm x in ?$PWD on pod"],
        ),
    ]);
}

#[test]
fn a_wrapper_that_resets_the_environment_hides_variables() {
    check(&[
        ("export a=1; sudo sh -c 'rm $a/'", &["rm ?$a/"]),
        ("export a=1; env -i sh -c 'rm $a/'", &["rm ?$a/"]),
        ("a=1; sh -c 'rm $a/'", &["rm ?$a/"]),
        ("export a=1; sudo -E sh -c 'rm $a/'", &["rm 1/"]),
    ]);
}

#[test]
fn a_wrappers_own_words_are_no_command() {
    check_none(&[
        "sudo -u rm a",
        "sudo -l rm x",
        "timeout rm",
        "env -u rm a",
        "docker rm x",
        "docker exec rm a",
        "git rm x",
        "git -c alias.a='!rm x' b",
        "npm rm x",
        "pnpm rm x",
        "yarn rm x",
        "bun rm x",
        "ssh rm",
        "ssh -N h rm x",
        "xargs -I rm a",
        "find . -name rm",
        "tmux send-keys \"don't\" Enter",
        "watch --help rm",
        "mise exec rm -- a",
    ]);
}

#[test]
fn a_wrapper_is_listed_as_the_parent_of_what_it_runs() {
    let analysis = analyse("sudo timeout 5 sh -c 'a; b'; c");
    let tree: Vec<_> = analysis
        .commands
        .iter()
        .map(|it| (it.program.as_str(), it.parent, it.is_wrapper))
        .collect();
    let expected = [
        ("sudo", None, true),
        ("timeout", Some(0), true),
        ("sh", Some(1), true),
        ("a", Some(2), false),
        ("b", Some(2), false),
        ("c", None, false),
    ];
    assert_eq!(tree, expected);
}
