//! Copying, archiving and uploading.

use tenter_sdk::shell::args::Args;
use tenter_sdk::shell::changes::Transfer;
use tenter_sdk::shell::{Command, Word, WordKind};

use crate::finding::{Findings, Origin, Rule};
use crate::naming::{Namer, Reach};

/// Programs that send their input off the machine, or to where other programs can take it.
#[rustfmt::skip]
const SENDERS: &[&str] = &[
    "curl", "wget", "http", "https", "xh", "nc", "ncat", "netcat", "socat", "telnet", "ssh", "ftp", "mail", "mailx",
    "mutt", "sendmail", "pbcopy", "xclip", "xsel", "wl-copy", "clip", "clip.exe", "pastebinit", "gist", "dig",
    "nslookup",
];

/// Tools that copy to or from somewhere else: the program, and the words in front of the paths.
#[rustfmt::skip]
const REMOTE_COPIERS: &[(&str, &[&str])] = &[
    ("aws", &["s3", "cp"]), ("aws", &["s3", "mv"]), ("aws", &["s3", "sync"]),
    ("gsutil", &["cp"]), ("gsutil", &["mv"]), ("gsutil", &["rsync"]),
    ("gcloud", &["storage", "cp"]), ("gcloud", &["storage", "rsync"]), ("gcloud", &["compute", "scp"]),
    ("rclone", &["copy"]), ("rclone", &["copyto"]), ("rclone", &["move"]), ("rclone", &["sync"]),
    ("s3cmd", &["put"]), ("azcopy", &["copy"]), ("mc", &["cp"]),
    ("docker", &["cp"]), ("podman", &["cp"]), ("kubectl", &["cp"]),
];

const CURL_BODIES: &str = "-d --data --data-binary --data-ascii --data-urlencode --data-raw --json -F --form --url-query -H --header";
const UPLOADS: &str = "-T --upload-file --post-file --body-file";

pub(crate) fn is_sender(command: &Command) -> bool {
    let verb = || command.args().first().map_or("", |word| &word.text);
    SENDERS.contains(&command.program.as_str()) || command.program == "gh" && verb() == "gist"
}

/// A sender's words, but for those that log it in.
pub(crate) fn body(command: &Command) -> Vec<&Word> {
    let logs_in = |option: &Word| {
        matches!(
            option.text.as_str(),
            "-H" | "--header" | "-u" | "--user" | "-i"
        )
    };
    let pairs = command.words.windows(2);
    pairs
        .filter(|pair| !logs_in(&pair[0]))
        .map(|pair| &pair[1])
        .collect()
}

/// Judges a command that takes files somewhere else.
pub(crate) fn judge(command: &Command, namer: &Namer, findings: &mut Findings) {
    let mut add = |rule, origin: Option<Origin>| {
        if let Some(origin) = origin {
            findings.add(rule, &command.source, &origin);
        }
    };
    if let Some(transfer) = command.transfer().or_else(|| remote_copy(command)) {
        let rule = if is_remote(transfer.target) {
            Rule::Send
        } else {
            Rule::Copy
        };
        add(
            rule,
            transfer
                .sources
                .iter()
                .find_map(|source| copied(command, &transfer, source, namer)),
        );
    } else if let Some((origin, false)) = archived(command, namer) {
        add(Rule::Copy, Some(origin));
    } else {
        add(Rule::Send, uploaded(command, namer));
    }
}

/// Whether a secret that is put at `target` is still known as one, and is no easier to come by.
pub(crate) fn stays_guarded(command: &Command, target: &str, namer: &Namer) -> bool {
    command
        .path_of(target)
        .is_some_and(|path| namer.path(&path, Reach::Tree).is_some() && !namer.is_temporary(&path))
}

/// The secret that a command packs onto its standard output.
pub(crate) fn archived_to_output(command: &Command, namer: &Namer) -> Option<Origin> {
    let (origin, to_output) = archived(command, namer)?;
    to_output.then_some(origin)
}

fn is_remote(path: &str) -> bool {
    // One letter is a Windows drive.
    path.split_once(':')
        .is_some_and(|(host, _)| host.len() > 1 && !host.contains('/'))
}

fn remote_copy(command: &Command) -> Option<Transfer<'_>> {
    let mut rows = REMOTE_COPIERS
        .iter()
        .filter(|row| row.0 == command.program)
        .peekable();
    rows.peek()?;
    let valued = "--profile --region --exclude --include --acl --endpoint-url --zone --project -n --namespace -c -x";
    let operands = Args::parse(command.args(), valued).operands;
    let (_, verbs) = rows.find(|(_, verbs)| {
        verbs.len() < operands.len()
            && verbs
                .iter()
                .zip(&operands)
                .all(|(verb, word)| word.text == *verb)
    })?;
    Transfer::of(operands[verbs.len()..].to_vec())
}

fn copied(command: &Command, transfer: &Transfer, source: &Word, namer: &Namer) -> Option<Origin> {
    let origin = match source.text.split_once(':') {
        Some((_, path)) if is_remote(&source.text) => {
            namer.text(command, path, path.contains('*'), Reach::Tree)
        }
        _ => whole(command, &source.text, source, namer),
    }?;
    if is_remote(transfer.target) {
        return Some(origin);
    }
    let parent = |text: &str| Some(command.path_of(text)?.rsplit_once('/')?.0.to_owned());
    // A name with a dot inside is a file's, whatever else could be meant.
    let is_file = transfer
        .target
        .rsplit('/')
        .next()
        .is_some_and(|name| name.trim_matches('.').contains('.'));
    let mut destinations: Vec<String> = transfer.destinations(source).collect();
    if is_file || !transfer.target.contains('/') {
        destinations.drain(..destinations.len() - 1);
    }
    // A project's own files go from one checkout to the next; a person's keys stay where they are.
    let is_safe = destinations.last().is_some_and(|place| {
        let is_projects = origin.is_env_file()
            || command
                .path_of(&source.text)
                .is_some_and(|path| namer.is_in_project(&path));
        stays_guarded(command, place, namer)
            && (is_projects || parent(place) == parent(&source.text))
    });
    (!is_safe).then_some(origin)
}

/// The secret in the file or the whole folder at `text`, which comes from `word`. The home folder
/// holds them all.
fn whole(command: &Command, text: &str, word: &Word, namer: &Namer) -> Option<Origin> {
    namer
        .text(command, text, word.kind == WordKind::Glob, Reach::Tree)
        .or_else(|| {
            let home = &namer.session().home;
            let keys = || namer.text(command, &format!("{home}/.ssh"), false, Reach::Tree);
            (command.path_of(text)? == *home).then(keys)?
        })
}

/// The secret that a command packs or cuts up, and whether that goes to its standard output.
fn archived(command: &Command, namer: &Namer) -> Option<(Origin, bool)> {
    if matches!(command.program.as_str(), "split" | "csplit") {
        let files = Args::parse(command.args(), "").operands;
        return Some((namer.any(command, &files, Reach::File)?, false));
    }
    let packing = command.packing()?;
    let mut members = packing.members.iter();
    let origin = members.find_map(|(path, word)| whole(command, path, word, namer))?;
    Some((origin, packing.to_output))
}

/// The secret file that a command sends as a request's body or as an attachment.
fn uploaded(command: &Command, namer: &Namer) -> Option<Origin> {
    let words = command.args();
    let named = |path: &str| namer.text(command, path, path.contains('*'), Reach::Tree);
    // `@FILE`, `field=@FILE;type=...` and `field=<FILE`.
    let marked = |text: &str| named(text.split_once(['@', '<'])?.1.split(';').next()?);
    let values = |options: &str, find: &dyn Fn(&str) -> Option<Origin>| {
        let args = Args::parse(words, options);
        args.named(options).find_map(|flag| find(flag.value?))
    };
    let operands_after = |verbs: &[&str]| {
        let args = Args::parse(words, "-d --desc");
        let fits = verbs
            .iter()
            .enumerate()
            .all(|(index, verb)| args.operand(index) == *verb);
        fits.then(|| namer.any(command, &args.operands[verbs.len()..], Reach::Tree))?
    };
    match command.program.as_str() {
        "curl" | "wget" => values(CURL_BODIES, &marked).or_else(|| values(UPLOADS, &named)),
        "http" | "https" | "xh" => words.iter().find_map(|word| marked(&word.text)),
        "mail" | "mailx" | "mutt" => values("-a -A --attach", &named),
        "socat" => words.iter().find_map(|word| {
            let (kind, address) = word.text.split_once(':')?;
            named(address.split(',').next()?)
                .filter(|_| matches!(kind, "FILE" | "file" | "OPEN" | "open"))
        }),
        "gh" | "glab" => operands_after(&["gist", "create"])
            .or_else(|| operands_after(&["release", "upload"]))
            .or_else(|| operands_after(&["snippet", "create"]))
            .or_else(|| {
                values("-F --body-file --field --input", &|value| {
                    marked(value).or_else(|| named(value))
                })
            }),
        "az" if words.iter().any(|word| word.text.starts_with("upload")) => {
            values("-f --file -s --source", &named)
        }
        "aws" => values("--body", &named),
        "croc" | "wormhole" => operands_after(&["send"]),
        "gist" | "pastebinit" | "xclip" => operands_after(&[]),
        _ => None,
    }
}
