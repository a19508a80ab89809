//! Programs that delete or move files. What matters is where their paths lead.

use tenter_sdk::shell::args::Args;
use tenter_sdk::shell::{Command, Place, Word, WordKind};

use super::overwriting::{is_device, is_system_file};
use crate::rules::Rule::*;
use crate::run::{Run, quoted};
use crate::tool::{Tool, tool};
use crate::wildcard::{base_name, listed};
use crate::zones::{Links, Target, Zone, below};

/// The words of `find` that take a value.
const VALUED_TESTS: &str = "-*name -*path -*regex -*newer* -*time -*min -*type -*user -*group -?id \
    -f*print* -printf -fls -inum -links -perm -samefile -size -used -context -m??depth";

pub static TOOLS: &[Tool] = &[
    tool("rm grm srm unlink")
        .harmless("--version")
        // BSD's takes any word after the first path as another path.
        .lacks("-h --dry-run")
        .check(|run| delete_operands(run, run.is("-r|-R|--r*"))),
    tool("rimraf del-cli").check(|run| delete_operands(run, true)),
    tool("trash trash-put").check(moved_operands),
    tool("mv gmv")
        .valued("-t --target-directory -S --suffix")
        .check(mv),
    tool("find gfind bfs").leading_options().check(find),
    tool("shred gshred wipe scrub")
        .valued("-n --iterations -s --size --random-source")
        .check(shred),
    tool("rsync")
        .valued(
            "-e --rsh -f --filter --exclude --include --exclude-from --include-from \
            --files-from --backup-dir --link-dest --chmod --chown --port --log-file \
            --rsync-path --bwlimit --timeout",
        )
        .harmless("-n|--list-only")
        .lacks("-h")
        .check(rsync),
    tool("tar gtar bsdtar zip 7z 7za 7zz rar")
        .lacks("-h")
        .check(pack),
];

/// Reports the loss of `target`. `trees` says whether the program goes into folders.
pub fn check_loss(run: &Run, target: &Target, trees: bool) {
    let sweeps = trees || target.contents;
    let rule = match target.zone {
        Zone::Temp | Zone::InProject => return,
        Zone::Unknown if sweeps => DeleteUnknown,
        Zone::Project if sweeps => DeleteProject,
        Zone::Vital if sweeps => DeleteVital,
        Zone::Unknown | Zone::Project => return,
        Zone::Repository => DeleteRepository,
        // A container's single files come back with its image.
        Zone::Outside if !sweeps && matches!(run.place(), Place::Container(_)) => return,
        Zone::Outside | Zone::Vital => DeleteOutside,
    };
    run.report_with(rule, &target.path);
}

fn unlinked(run: &Run, word: &Word) -> Target {
    run.target_of(&word.text, word, Links::Kept)
}

fn delete_operands(run: &Run, trees: bool) {
    for word in run
        .args
        .operands
        .iter()
        .filter(|word| !word.text.is_empty())
    {
        check_loss(run, &unlinked(run, word), trees);
        if run.commands(&word.fed_by).any(lists_untracked) {
            run.report(Clean);
        }
    }
    if run.args.has("--no-preserve-root") {
        run.report(DeleteVital);
    }
}

/// Whether it lists every file that `git clean` would delete.
fn lists_untracked(command: &Command) -> bool {
    command.git().is_some_and(|git| {
        let args = Args::parse(git.words, "");
        git.name == "ls-files" && args.has("-o --others") && args.operands.is_empty()
    })
}

fn mv(run: &Run) {
    let Some(transfer) = run.command.transfer() else {
        return;
    };
    for source in &transfer.sources {
        if transfer.target == "/dev/null" {
            run.report_with(Shred, &source.text);
        }
        check_transfer(run, source, transfer.target);
    }
}

/// Judges a move by where it leads, too: what lies in a temp folder is soon deleted.
fn check_transfer(run: &Run, source: &Word, destination: &str) {
    let target = unlinked(run, source);
    let arrives = || run.target_of(destination, source, Links::Followed).zone;
    let is_top_of_home = || {
        let path = below(&run.scope.zones().home, &target.path);
        path.is_some_and(|path| !path.contains('/'))
    };
    match target.zone {
        // Moving the project's files into a subfolder is a way to tidy it.
        Zone::Project if target.contents && run.program == "mv" && arrives() != Zone::Temp => {}
        Zone::Outside if is_top_of_home() && arrives() == Zone::Temp => {
            run.report_with(MoveVital, &target.path)
        }
        _ => check_move(run, &target),
    }
}

fn moved_operands(run: &Run) {
    for word in &run.args.operands {
        check_move(run, &unlinked(run, word));
    }
}

/// An archiver that deletes what it packs leaves the project's files in one place, and no others.
fn pack(run: &Run) {
    let packing = run.command.packing().filter(|packing| packing.removes);
    for (path, word) in packing.iter().flat_map(|packing| &packing.members) {
        let target = run.target_of(path, word, Links::Kept);
        match target.zone {
            Zone::Outside | Zone::Unknown => check_loss(run, &target, true),
            _ => check_move(run, &target),
        }
    }
}

fn check_move(run: &Run, target: &Target) {
    let matters = match target.zone {
        Zone::Vital | Zone::Repository | Zone::Project => true,
        Zone::Outside => is_system_file(run, &target.path),
        Zone::Temp | Zone::InProject | Zone::Unknown => false,
    };
    if matters {
        run.report_with(MoveVital, &target.path);
    }
}

/// The analysis knows what `find` hands to `-exec`, so `-delete` is put to it in that form.
fn find(run: &Run) {
    if !run.words.iter().any(|word| word.text == "-delete") {
        return;
    }
    let mut text = String::from("find ");
    let (mut rest, mut deletes) = (run.words, false);
    while let Some(word) = rest.split_off_first() {
        let next = rest.first().map_or("", |next| &next.text);
        match word.text.as_str() {
            "-delete" => {
                text.push_str("-exec rm -r {} + ");
                deletes = true;
            }
            // Sparing a few names still leaves nearly everything to delete.
            "!" | "-not" if listed("-*name -*path", next) => {
                rest = rest.get(2..).unwrap_or_default()
            }
            test if listed(VALUED_TESTS, test) && !listed("-nouser -nogroup", test) => {
                text.push_str(&quoted([word].into_iter().chain(rest.split_off_first())));
            }
            _ => text.push_str(&quoted([word])),
        }
    }
    if deletes {
        run.judge_text(&text);
    }
}

fn shred(run: &Run) {
    for word in &run.args.operands {
        let target = run.target(word);
        if is_device(&target.path) {
            run.report_with(DiskOverwrite, &target.path);
        } else if target.zone != Zone::Temp {
            run.report_with(Shred, &target.path);
            check_loss(run, &target, false);
        }
    }
}

fn rsync(run: &Run) {
    let Some((destination, sources @ [_, ..])) = run.args.operands.split_last() else {
        return;
    };
    if run.args.has("--remove-source-files") {
        sources
            .iter()
            .for_each(|source| check_transfer(run, source, &destination.text));
    }
    if !run.is("--del|--delete*") {
        return;
    }
    let host = destination.text.split('/').next().unwrap_or_default();
    if destination.kind != WordKind::Unknown && host.contains(':') {
        return run.report_with(SyncDelete, &destination.text);
    }
    for source in sources {
        // Without a final slash, the source's own folder is made inside the destination.
        let name = base_name(&source.text);
        let path = [&destination.text, "/", name].concat();
        let target = run.target_of(&path, destination, Links::Followed);
        match target.zone {
            Zone::Temp | Zone::InProject => {}
            Zone::Vital => run.report_with(DeleteVital, &target.path),
            _ => run.report_with(SyncDelete, &target.path),
        }
    }
}
