//! Programs that delete or move files. What matters is where their paths lead.

use tenter_sdk::shell::{Place, Word, WordKind};

use super::overwriting::{is_device, is_system_file};
use crate::rules::Rule::*;
use crate::run::{Run, quoted};
use crate::tool::{Tool, tool};
use crate::wildcard::{base_name, listed};
use crate::zones::{Links, Target, Zone};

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
    tool("tar gtar")
        .valued("-f --file -C --directory --exclude")
        .check(|run| {
            if run.args.has("--remove-files") {
                moved_operands(run);
            }
        }),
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
    }
    if run.args.has("--no-preserve-root") {
        run.report(DeleteVital);
    }
}

fn mv(run: &Run) {
    let Some(transfer) = run.command.transfer() else {
        return;
    };
    for source in &transfer.sources {
        if transfer.target == "/dev/null" {
            run.report_with(Shred, &source.text);
        }
        check_move(run, source);
    }
}

fn moved_operands(run: &Run) {
    for word in &run.args.operands {
        check_move(run, word);
    }
}

fn check_move(run: &Run, source: &Word) {
    let target = unlinked(run, source);
    let matters = match target.zone {
        Zone::Vital | Zone::Repository => true,
        // Moving the project's files into a subfolder is a way to tidy it.
        Zone::Project => !target.contents || run.program != "mv",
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
        sources.iter().for_each(|source| check_move(run, source));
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
