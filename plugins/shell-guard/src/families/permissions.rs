//! Owners, modes and access lists.

use tenter_sdk::shell::Word;

use super::overwriting::is_system_file;
use crate::rules::Rule::*;
use crate::run::Run;
use crate::tool::{Tool, tool};
use crate::zones::{Zone, below};

pub static TOOLS: &[Tool] = &[
    tool("chmod gchmod")
        .valued("--reference")
        .lacks("-h --dry-run")
        .check(chmod),
    tool("chown chgrp gchown chflags")
        .valued("--reference --from")
        .lacks("-h --dry-run")
        .check(|run| {
            let owner = usize::from(!run.args.has("--reference"));
            check_reach(run, run.args.operands.get(owner..).unwrap_or_default());
        }),
    tool("chattr").check(|run| check_reach(run, &run.args.operands)),
    tool("setfacl")
        .valued("-m --modify -x --remove -M -X --set --set-file")
        .harmless("--test")
        .check(|run| {
            if run.is("-m=o*:*w*|--modify=o*:*w*") {
                run.report(WorldWritable);
            }
            check_reach(run, &run.args.operands);
        }),
];

/// What a mode does that is of concern.
#[derive(Default)]
struct Mode {
    world_writable: bool,
    setuid: bool,
    /// The owner can no longer read.
    locks_out: bool,
}

impl Mode {
    fn parse(text: &str) -> Mode {
        if let Ok(bits) = u32::from_str_radix(text.trim_start_matches('='), 8) {
            return Mode {
                world_writable: bits & 0o002 != 0,
                setuid: bits & 0o4000 != 0,
                locks_out: bits & 0o400 == 0,
            };
        }
        let mut mode = Mode::default();
        for clause in text.split(',') {
            let who = clause.split(['+', '-', '=']).next().unwrap_or_default();
            // With nobody named, the umask keeps others from writing.
            let (others, owner) = (
                who.contains(['o', 'a']),
                who.is_empty() || who.contains(['u', 'a']),
            );
            let mut adds = true;
            for letter in clause[who.len()..].chars() {
                match letter {
                    '+' | '-' => adds = letter == '+',
                    '=' => (adds, mode.locks_out) = (true, mode.locks_out || owner),
                    'w' if others => mode.world_writable = adds,
                    's' if owner => mode.setuid = adds,
                    'r' if owner => mode.locks_out = !adds,
                    _ => {}
                }
            }
        }
        mode
    }
}

fn chmod(run: &Run) {
    // A mode such as `-x` reads as an option.
    let has_mode = !run.args.has("--reference -r -w -x");
    let (mode, paths) = match run.args.operands.split_first() {
        Some((mode, paths)) if has_mode => (Mode::parse(&mode.text), paths),
        _ => (Mode::default(), run.args.operands.as_slice()),
    };
    for word in paths {
        let target = run.target(word);
        if mode.setuid {
            run.report_with(Setuid, &target.path);
        }
        if mode.world_writable && target.zone != Zone::Temp {
            run.report_with(WorldWritable, &target.path);
        }
        if mode.locks_out && target.zone >= Zone::Repository {
            run.report_with(PermissionsSweeping, &target.path);
        }
    }
    check_reach(run, paths);
}

/// Reports a change that reaches a whole tree outside the project, or something of the system's.
fn check_reach(run: &Run, paths: &[&Word]) {
    let recursive = run.is("-R|--rec*");
    for word in paths {
        let target = run.target(word);
        let zones = run.scope.zones();
        let sweeps = recursive || (target.contents && target.path.contains("**"));
        let in_home = below(&zones.home, &target.path).is_some();
        let rule = match target.zone {
            Zone::Vital if sweeps => PermissionsVital,
            Zone::Vital if !in_home => PermissionsSweeping,
            Zone::Outside | Zone::Unknown if sweeps => PermissionsSweeping,
            Zone::Outside if !in_home && is_system_file(run, &target.path) => PermissionsSweeping,
            Zone::Project if sweeps && below(&zones.project, &target.path).is_none() => {
                PermissionsSweeping
            }
            _ => continue,
        };
        run.report_with(rule, &target.path);
    }
}
