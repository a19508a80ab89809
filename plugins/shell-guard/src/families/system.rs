//! The machine itself: power, processes, services, protections, accounts and schedules.

use tenter_sdk::shell::args::Args;
use tenter_sdk::shell::{Command, GapKind, Input, Word, WordKind};

use crate::judge::Scope;
use crate::rules::Rule::*;
use crate::run::Run;
use crate::tool::{Tool, tool};
use crate::wildcard::listed;

/// Services without which the machine cannot be used or reached.
const ESSENTIAL: &str = "ssh sshd network networking NetworkManager systemd* dbus init launchd \
    docker containerd kubelet gdm sddm lightdm WindowServer loginwindow";
const PROTECTIVE: &str = "firewalld ufw nftables iptables apparmor auditd fail2ban";
const PROCESS_FILTERS: &str = "-u -U --user --uid --euid -g -G -P -s -t --signal";
const CORE_PACKAGES: &str = "libc6 glibc systemd coreutils bash sudo apt dpkg dnf rpm pacman \
    openssh-server linux-image* kernel linux base python3";

pub static TOOLS: &[Tool] = &[
    tool("shutdown")
        .harmless("-c|-k|--show")
        .lacks("-h")
        .forms(&[("", Power)]),
    tool("reboot halt poweroff")
        .harmless("-w|--wtmp-only")
        .lacks("-h")
        .forms(&[("", Power)]),
    tool("init telinit").forms(&[("0|1|6|s|S", Power)]),
    tool("kexec").forms(&[("-e|--exec", Power)]),
    tool("pmset").forms(&[("sleepnow", Power)]),
    tool("systemctl loginctl")
        .forms(&[
            (
                "reboot|poweroff|halt|kexec|soft-reboot|suspend*|hibernate|hybrid-sleep",
                Power,
            ),
            ("start reboot.target|poweroff.target|halt.target", Power),
            ("rescue|emergency|isolate", Services),
            ("terminate-user|kill-user", KillAll),
        ])
        .check(|run| {
            if run.is("stop|disable|mask|kill !--user") {
                check_services(run);
            }
        }),
    tool("service rc-service").check(|run| {
        if run.is("* stop") {
            check_services(run);
        }
    }),
    tool("launchctl").forms(&[
        ("reboot", Power),
        (
            "bootout|unload|disable|remove .. system|system/*|/System/*|com.apple.*",
            Services,
        ),
    ]),
    tool("kill").leading_options().check(kill),
    tool("killall5").forms(&[("", KillAll)]),
    tool("pkill killall")
        .valued(PROCESS_FILTERS)
        .check(kill_by_name),
    tool("crontab")
        .valued("-u")
        .forms(&[("-r", Crontab), ("/dev/null", Crontab)])
        .check(install_crontab),
    tool("iptables ip6tables iptables-legacy iptables-nft ebtables").forms(&[
        ("-F|--flush|-X|--delete-chain", Protections),
        ("-P|--policy INPUT|OUTPUT DROP", Services),
    ]),
    tool("nft").forms(&[("flush*", Protections), ("delete table", Protections)]),
    tool("ufw").forms(&[("disable|reset", Protections)]),
    tool("firewall-cmd").forms(&[("--panic-on", Services)]),
    tool("pfctl").forms(&[("-d|-F", Protections)]),
    tool("setenforce").forms(&[("0|?ermissive", Protections)]),
    tool("csrutil").forms(&[("disable", Protections)]),
    tool("spctl").forms(&[("--master-disable|--global-disable", Protections)]),
    tool("auditctl").forms(&[("-D", Protections)]),
    tool("journalctl").forms(&[("--vacuum-*", Protections)]),
    tool("ip").forms(&[
        ("link|l set .. down", Services),
        ("route|r|addr|address|a flush !cache", Services),
        ("route|r del* default", Services),
    ]),
    tool("ifconfig").forms(&[("* down", Services)]),
    tool("ifdown").forms(&[("", Services)]),
    tool("nmcli").forms(&[("n|networking off", Services)]),
    tool("umount").forms(&[
        ("-a|--all", Services),
        (".. /|/home|/boot|/usr|/var", Services),
    ]),
    tool("efibootmgr").forms(&[("-B|--delete-bootnum", Services)]),
    tool("nvram").forms(&[("-c", Services)]),
    tool("apt apt-get aptitude dnf yum zypper apk dpkg rpm pacman")
        .harmless("--simulate|--assumeno")
        .check(remove_packages),
    tool("userdel deluser groupdel delgroup").forms(&[("*", Accounts)]),
    tool("passwd").forms(&[
        ("-d|--delete|-l|--lock", Accounts),
        ("root !-S|--status", Accounts),
    ]),
    tool("chpasswd").forms(&[("", Accounts)]),
    tool("usermod").forms(&[
        ("-L|--lock|-p|--password", Accounts),
        ("-G|--groups !-a|--append", Accounts),
        (
            "-G|--groups .. sudo|wheel|admin|root|sudo,*|*,sudo*",
            Accounts,
        ),
    ]),
    tool("dscl sysadminctl")
        .whole_options()
        .forms(&[("-delete|-deleteUser", Accounts)]),
    tool("security").forms(&[("delete-keychain", Accounts)]),
    tool("gpg gpg2").forms(&[("--delete-secret-*", Accounts)]),
];

fn check_services(run: &Run) {
    for word in &run.args.operands {
        let name = word.text.split('.').next().unwrap_or_default();
        if listed(ESSENTIAL, name) {
            run.report_with(Services, name);
        } else if listed(PROTECTIVE, name) {
            run.report_with(Protections, name);
        }
    }
}

/// What is installed takes the place of all the jobs, so it should come from a listing of them.
fn install_crontab(run: &Run) {
    let loses_jobs = match &run.command.stdin {
        Input::Text(text) => {
            text.kind == WordKind::Literal
                && !run.commands(&text.fed_by).any(|it| it.program == "crontab")
        }
        Input::File(file) => file.text == "/dev/null",
        Input::Inherited | Input::Pipe(_) => false,
    };
    if loses_jobs && !run.args.has("-l -e") {
        run.report(Crontab);
    }
}

/// A negative process id looks like an option, so the words are read by their position.
fn kill(run: &Run) {
    let texts: Vec<&str> = run.words.iter().map(|word| word.text.as_str()).collect();
    let processes = match texts.as_slice() {
        ["-l" | "-L" | "-0", ..] | ["-s" | "-n", "0", ..] => return,
        ["-s" | "-n" | "--signal", _, rest @ ..] => rest,
        [signal, rest @ ..] if signal.starts_with('-') => rest,
        all => all,
    };
    let mut finders = run.words.iter().flat_map(|word| run.commands(&word.fed_by));
    if processes.contains(&"-1") || finders.any(finds_every_process) {
        run.report(KillAll);
    } else if processes.contains(&"1") && !run.args.has("-H") {
        run.report_with(Services, "process 1");
    }
}

fn finds_every_process(command: &Command) -> bool {
    command.program == "pgrep"
        && selects_all(
            command.args(),
            &Args::parse(command.args(), PROCESS_FILTERS),
        )
}

/// Whether `pkill` or `pgrep` would take all the processes of a user or of the machine.
fn selects_all(words: &[Word], args: &Args) -> bool {
    // A signal's name, such as `-TERM`, reads as a cluster of options.
    let names_user = words
        .iter()
        .any(|word| listed("-u* -U --user* --uid* --euid*", &word.text));
    let matches_all = |word: &&Word| matches!(word.text.as_str(), "" | "." | ".*" | ".+" | "^");
    (names_user && args.operands.is_empty()) || args.operands.iter().any(matches_all)
}

fn kill_by_name(run: &Run) {
    if selects_all(run.words, &run.args) {
        run.report(KillAll);
    } else if !run.args.has("-f -0") {
        check_services(run);
    }
}

fn remove_packages(run: &Run) {
    let removes = match run.program {
        "dpkg" | "rpm" | "pacman" => run.args.has("-r -P -R -e --remove --purge --erase"),
        _ => run.is("remove|purge|autoremove|erase|del|rm !-s"),
    };
    let core = run
        .args
        .operands
        .iter()
        .find(|word| listed(CORE_PACKAGES, word.text.trim_end_matches(['*', '.'])));
    if let Some(package) = core.filter(|_| removes) {
        run.report_with(Services, &package.text);
    }
}

/// A function that calls itself without end is a limit gap. One that does so twice over is a bomb.
pub fn check_fork_bomb(scope: &Scope) {
    let mut gaps = scope.analysis.gaps.iter();
    let Some(gap) = gaps.find(|gap| gap.kind == GapKind::Limit) else {
        return;
    };
    let mut text = scope.call().command().unwrap_or_default();
    text.retain(|letter| letter != ' ');
    let name = gap.source.trim();
    let doubles = |joint: &str| text.contains(&[name, joint, name].concat());
    if !name.is_empty() && (doubles("|") || doubles("&")) {
        scope.report(ForkBomb, name, "a function that starts two of itself");
    }
}
