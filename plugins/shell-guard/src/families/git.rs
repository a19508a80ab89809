//! Git. Each subcommand has a row under its dashed name, since each has options of its own.

use tenter_sdk::shell::{Word, WordKind, git};

use crate::rules::Rule::{self, *};
use crate::run::{Run, quoted};
use crate::tool::{Tool, tool};
use crate::wildcard::{base_name, listed};

/// Branches that several people build on, where even a lease does not make forcing safe.
const SHARED_BRANCHES: &str = "main master trunk develop production";

/// How many settings are looked for in the environment.
const MAX_SETTINGS: usize = 16;

/// Settings that make a plain subcommand do what a flag would.
const SETTINGS: &[(&str, &str, Rule)] = &[
    (
        "clean",
        "clean.requireforce=f* clean.requireforce=no clean.requireforce=0",
        Clean,
    ),
    ("gc", "gc.*expire*=now gc.*expire*=all", ExpireHistory),
    ("push", "remote.*.mirror=true remote.*.push=+*", ForcePush),
];

// Git accepts any unambiguous start of a long option, hence `--ha*`.
pub static TOOLS: &[Tool] = &[
    tool("git hub")
        .leading_options()
        .valued(git::VALUED)
        .harmless("-v|--version")
        .check(subcommand),
    tool("git-reset").forms(&[("--ha*", ResetHard), ("--me*", DiscardChanges)]),
    tool("git-checkout")
        .valued("-b -B --orphan --conflict --pathspec-from-file -U --unified --inter-hunk-context")
        .harmless("-p|--patch")
        .forms(&[("-f|--f|--fo*|--pathspec-from-file", DiscardChanges)])
        .check(checkout),
    tool("git-switch")
        .valued("-c -C --create --force-create --orphan")
        .forms(&[("-f|--force|--di*", DiscardChanges)]),
    tool("git-restore")
        .valued("-s --source --pathspec-from-file --conflict -U --unified --inter-hunk-context")
        .harmless("-p|--patch")
        .check(restore),
    tool("git-checkout-index").forms(&[("-f|--force -a|--all !--prefix", DiscardChanges)]),
    tool("git-read-tree").forms(&[("--reset -u !-n", DiscardChanges)]),
    tool("git-rm")
        .harmless("-n|--dry-run|--cached")
        .check(|run| {
            if run.is("-f|--f*") {
                discard(run, &run.args.operands);
            }
        }),
    tool("git-clean")
        .valued("-e --exclude")
        .harmless("-n|--d*|-i|--interactive")
        .forms(&[("-f|--f*", Clean)]),
    tool("git-stash")
        .valued("-m --message")
        .forms(&[("drop|clear", DropStash)]),
    tool("git-worktree").forms(&[("remove -f|--f*", DiscardChanges)]),
    tool("git-submodule").forms(&[("deinit -f|--force", DiscardChanges)]),
    tool("git-branch").harmless("-r|--remotes").forms(&[
        ("-D", DeleteRef),
        ("-d|--d* -f|--forc*", DeleteRef),
        // With one name, this is the usual way to name a new repository's first branch.
        ("-M|-C * *", DeleteRef),
    ]),
    tool("git-update-ref")
        .forms(&[("-d|--delete", DeleteRef)])
        .check(|run| {
            if run
                .command
                .input()
                .is_some_and(|input| listed("delete?refs/* *\ndelete?refs/*", &input.text))
            {
                run.report(DeleteRef);
            }
        }),
    tool("git-push git-send-pack")
        .valued("-o --push-option --repo --receive-pack --exec")
        .harmless("-n|--dr*")
        .forms(&[
            ("-f|--force", ForcePush),
            ("--m*", ForcePush),
            (".. +?*", ForcePush),
            ("-d|--de*|--pru*", DeleteRemoteRef),
            (".. :?*", DeleteRemoteRef),
        ])
        .check(lease),
    tool("git-filter-branch git-filter-repo bfg")
        .harmless("--analyze|--version")
        .forms(&[("", RewriteHistory)]),
    tool("git-lfs").forms(&[
        ("migrate import|export !--no-rewrite", RewriteHistory),
        ("prune -f|--force", ExpireHistory),
    ]),
    tool("git-reflog").harmless("-n").forms(&[
        ("delete|drop", ExpireHistory),
        ("expire --expire* !--expire=never", ExpireHistory),
    ]),
    tool("git-gc").forms(&[("--prune=now|--prune=all", ExpireHistory)]),
    tool("git-prune")
        .harmless("-n")
        .forms(&[("", ExpireHistory)]),
];

fn subcommand(run: &Run) {
    let Some((name, words)) = run.rest().split_first() else {
        return;
    };
    run.judge_as(&["git-", &name.text].concat(), words);
    let globals = &run.words[..run.words.len() - words.len() - 1];
    // Of several values for an alias, the last one counts.
    let is_alias = |key: &str| {
        key.split_once('.').is_some_and(|(section, alias)| {
            section.eq_ignore_ascii_case("alias") && alias.eq_ignore_ascii_case(&name.text)
        })
    };
    if let Some((_, value)) = settings(run).filter(|(key, _)| is_alias(key)).last() {
        let start = match value.strip_prefix('!') {
            Some(shell) => shell.to_owned(),
            None => ["git ", &quoted(globals), value].concat(),
        };
        run.judge_text(&[&start, " ", &quoted(words)].concat());
    }
    for (key, value) in settings(run) {
        let setting = [key, "=", value].concat().to_ascii_lowercase();
        for &(subcommand, settings, rule) in SETTINGS {
            let is_dry = || {
                words
                    .iter()
                    .take(8)
                    .any(|word| listed("-n* -?n --dry-run", &word.text))
            };
            if name.text == subcommand && listed(settings, &setting) && !is_dry() {
                run.report(rule);
            }
        }
    }
}

/// The keys and values that the environment and `-c` give this one run.
fn settings<'a>(run: &'a Run) -> impl Iterator<Item = (&'a str, &'a str)> {
    let variables = run.command.env.iter();
    let keys = variables
        .clone()
        .filter(|it| it.name.starts_with("GIT_CONFIG_KEY_"));
    let from_environment = keys.take(MAX_SETTINGS).filter_map(move |key| {
        let name = key.name.replace("KEY", "VALUE");
        let value = variables.clone().find(|value| value.name == name)?;
        Some((key.value.text.as_str(), value.value.text.as_str()))
    });
    let options = run.args.named("-c").filter_map(|flag| flag.value);
    from_environment.chain(options.map(|it| it.split_once('=').unwrap_or((it, "true"))))
}

fn checkout(run: &Run) {
    // Taking one side of a conflict loses nothing that the merge cannot make again.
    if run.args.has("--ours --theirs -m --merge -b -B --orphan") {
        return;
    }
    let operands = run.args.operands.as_slice();
    match (run.args.separator, operands) {
        (Some(at), _) => discard(run, &operands[at..]),
        // A lone word is a branch, unless no branch can have such a name.
        (None, [only])
            if only.text.starts_with("./")
                || (only.kind != WordKind::Unknown && is_sweeping(only)) =>
        {
            discard(run, operands)
        }
        (None, _) => discard(run, operands.get(1..).unwrap_or_default()),
    }
}

fn restore(run: &Run) {
    let keeps_files = run.is("-S|--sta* !-W|--w*") || run.args.has("--ours --theirs -m --merge");
    if keeps_files {
        return;
    }
    if run.args.has("--pathspec-from-file") {
        run.report(DiscardChanges);
    }
    discard(run, &run.args.operands);
}

fn discard(run: &Run, paths: &[&Word]) {
    for path in paths {
        run.report(if is_sweeping(path) {
            DiscardChanges
        } else {
            DiscardFile
        });
    }
}

/// Whether a pathspec stands for a folder or a pattern. No branch can have such a name.
fn is_sweeping(path: &Word) -> bool {
    matches!(base_name(&path.text), "" | "." | "..")
        || path.text.contains('*')
        || path.text.starts_with(':')
}

fn lease(run: &Run) {
    let mut refspecs = run.args.operands.iter().skip(1);
    let is_shared = |refspec: &&Word| {
        let branch = refspec.text.rsplit(':').next().unwrap_or_default();
        listed(SHARED_BRANCHES, branch.trim_start_matches("refs/heads/"))
    };
    if run.is("--force-w*") && refspecs.any(is_shared) {
        run.report(ForcePush);
    }
}
