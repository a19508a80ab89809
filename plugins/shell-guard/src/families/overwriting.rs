//! Writes that destroy what was there: to devices, to system files, or of nothing at all.

use std::ptr;

use tenter_sdk::shell::changes::Effect;
use tenter_sdk::shell::{Output, Place};

use super::deletion::check_loss;
use crate::rules::Rule::*;
use crate::run::Run;
use crate::tool::{Tool, tool};
use crate::wildcard::listed;
use crate::zones::{Links, Target, Zone, below};

const DEVICES: &str = "sd?* hd?* vd?* xvd?* nvme* mmcblk* disk* rdisk* md* dm-* mapper/* loop?* \
    nbd* rbd* zd?* zvol/* mtd* sr? da? da?? ada?* dasd* root mem kmem port vg*/* *-vg/* $*";
/// Files in which one wrong line can lock everyone out or stop the machine from starting.
const CRITICAL: &str = "/etc/passwd /etc/shadow /etc/group /etc/gshadow /etc/sudoers* /etc/fstab \
    /etc/crypttab /etc/pam.d/* /etc/ssh/sshd_config* /etc/ld.so.preload /etc/crontab /boot/* \
    /var/spool/cron/* /bin/* /sbin/* /lib*/*.so* /usr/bin/* /usr/sbin/* /System/*";
/// Settings that installers add to, but that nothing should replace.
const SYSTEM_SETTINGS: &str = "/etc/hosts /etc/hostname /etc/resolv.conf /etc/profile \
    /etc/environment /etc/nsswitch.conf /etc/sysctl.conf /etc/bash.bashrc /etc/ssh/*";
const USER_SETTINGS: &str = ".bashrc .bash_profile .profile .zshrc .zprofile .zshenv .gitconfig \
    .config/fish/config.fish .ssh .ssh/* .gnupg .gnupg/* .aws/credentials .kube/config";

pub static TOOLS: &[Tool] = &[
    tool("truncate gtruncate")
        .valued("-s --size -r --reference")
        .check(|run| {
            if !run.is("-s=+*|--size=+*") {
                for word in &run.args.operands {
                    check_loss(run, &run.target(word), false);
                }
            }
        }),
    tool("dd gdd dcfldd dc3dd").check(dd),
    tool("cp").check(|run| {
        if let [source, destination] = run.args.operands[..]
            && is_filler(&source.text)
        {
            check_loss(run, &run.target(destination), false);
        }
    }),
];

pub fn is_device(path: &str) -> bool {
    path.strip_prefix("/dev/")
        .is_some_and(|name| listed(DEVICES, name))
}

/// Whether the system or the user's account depends on this file.
pub fn is_system_file(run: &Run, path: &str) -> bool {
    let in_home = below(&run.scope.zones().home, path);
    listed(CRITICAL, path)
        || listed(SYSTEM_SETTINGS, path)
        || in_home.is_some_and(|path| listed(USER_SETTINGS, path))
}

/// Judges the files that any command writes, by redirection or as a common file tool.
pub fn check_writes(run: &Run) {
    let changes = run.command.changes();
    if changes.is_empty() {
        return;
    }
    let only_empties = prints_nothing(run);
    let mut overwrites = run.command.overwrites().into_iter().peekable();
    // The changes that redirections make come first, in their order.
    let mut redirects = run.command.redirects.iter();
    for change in changes {
        let redirect = redirects.find(|redirect| ptr::eq(&redirect.target, change.word));
        let keeps_content = matches!(change.effect, Effect::Remove | Effect::Permissions)
            || matches!(run.program, "touch" | "mkdir" | "git");
        if redirect.is_none() && keeps_content {
            continue;
        }
        let replaces = overwrites
            .next_if(|it| ptr::eq(it.word, change.word) && it.path == change.path)
            .is_some();
        let target = run.target_of(&change.path, change.word, Links::Followed);
        check_write(run, &target, replaces);
        let is_output = replaces && redirect.is_some_and(|redirect| redirect.fd == 1);
        let is_outside = target.zone == Zone::Outside && !target.path.starts_with("/dev/");
        if only_empties && is_output && (is_outside || target.contents) {
            check_loss(run, &target, false);
        }
    }
}

fn check_write(run: &Run, target: &Target, replaces: bool) {
    let path = target.path.as_str();
    let rule = match target.zone {
        Zone::Repository if replaces || !path.ends_with("/config") => DeleteRepository,
        Zone::Outside if is_device(path) => DiskOverwrite,
        Zone::Outside if path == "/proc/sysrq-trigger" => Power,
        Zone::Outside if matches!(run.place(), Place::Container(_)) => return,
        Zone::Outside if listed(CRITICAL, path) || path.ends_with("/.ssh/authorized_keys") => {
            OverwriteConfig
        }
        Zone::Outside if replaces && is_system_file(run, path) => OverwriteConfig,
        _ => return,
    };
    run.report_with(rule, path);
}

/// Whether redirecting its output only empties the file.
fn prints_nothing(run: &Run) -> bool {
    let command = run.command;
    let mut args = command.args().iter().map(|word| word.text.as_str());
    match command.program.as_str() {
        // The redirections of a group or a loop are listed the same way, in front of its commands.
        "" if command.words.is_empty() => run.next_command().is_none_or(|next| {
            let has_own = next.redirects.iter().any(|redirect| redirect.fd == 1);
            next.stdout == Output::Inherited || has_own
        }),
        ":" | "true" => true,
        "echo" | "printf" => args.all(|text| matches!(text, "" | "-n")),
        "cat" => args.len() > 0 && args.all(is_filler),
        _ => false,
    }
}

fn is_filler(path: &str) -> bool {
    listed("/dev/null /dev/zero /dev/random /dev/urandom", path)
}

fn dd(run: &Run) {
    let setting = |name: &str| {
        let mut words = run.args.operands.iter().rev();
        words.find_map(|word| Some((word.text.strip_prefix(name)?, *word)))
    };
    let Some((path, word)) = setting("of=") else {
        return;
    };
    let target = run.target_of(path, word, Links::Followed);
    let is_sink = listed(
        "/dev/null /dev/zero /dev/std* /dev/fd/* /dev/tty*",
        &target.path,
    );
    if target.path.starts_with("/dev/") && target.zone != Zone::Temp {
        if !is_sink {
            run.report_with(DiskOverwrite, &target.path);
        }
    } else if setting("if=").is_some_and(|(source, _)| is_filler(source)) {
        // An unknown destination may well be a disk.
        check_loss(run, &target, target.zone == Zone::Unknown);
    }
}
