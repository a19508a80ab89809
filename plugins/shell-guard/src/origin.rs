//! Traces text back to the download or the decoder that it came from.

use std::cell::OnceCell;

use tenter_sdk::shell::{Analysis, Command, Input, Place};

use crate::rules::Rule;
use crate::wildcard::listed;

const DOWNLOADERS: &str = "curl wget wget2 fetch http https xh xhs curlie aria2c axel lynx w3m \
    links elinks lwp-request lwp-download GET ftp tftp scp nc ncat netcat socat telnet";

/// Programs that download or decode when one of these words is among their arguments.
const BY_ARGUMENT: &[(&str, &str, Rule)] = &[
    ("openssl", "s_client", Rule::Downloaded),
    ("gh glab", "api gist snippet", Rule::Downloaded),
    ("aws gsutil gcloud", "s3://* gs://*", Rule::Downloaded),
    ("dig nslookup host", "TXT txt *=txt *=TXT", Rule::Downloaded),
    (
        "python* node ruby perl php",
        "*urlopen(* *requests.get(* *fetch(* *Net::HTTP* *LWP::* *file_get_contents(?http*",
        Rule::Downloaded,
    ),
    (
        "python* node ruby perl php",
        "*64decode* *64_decode* *atob(*",
        Rule::Decoded,
    ),
    (
        "base64 base32 basenc gbase64",
        "-d* -?d -D --d*",
        Rule::Decoded,
    ),
    ("xxd", "-r* -?r", Rule::Decoded),
    ("openssl", "-d", Rule::Decoded),
    ("uudecode", "*", Rule::Decoded),
];

/// The rule that running a command's output would break, and the command at the root of it.
type Origin = Option<(Rule, u32)>;

pub struct Origins<'a> {
    analysis: &'a Analysis,
    /// One for each command. Most calls never need them.
    origins: OnceCell<Vec<Origin>>,
}

impl<'a> Origins<'a> {
    pub fn new(analysis: &'a Analysis) -> Origins<'a> {
        Origins {
            analysis,
            origins: OnceCell::new(),
        }
    }

    /// The rule that running these commands' output at `place` would break, and the text of its origin.
    pub fn of(&self, feeders: &[u32], place: &Place) -> Option<(Rule, &'a str)> {
        if feeders.is_empty() {
            return None;
        }
        let origins = self.origins.get_or_init(|| trace(self.analysis));
        let (rule, root) = inherited(self.analysis, origins, feeders, place)?;
        Some((rule, &self.analysis.command(root).source))
    }
}

/// The first origin among `feeders`. What another machine prints for this one is a download.
fn inherited<'a>(
    analysis: &Analysis,
    origins: &[Origin],
    feeders: impl IntoIterator<Item = &'a u32>,
    place: &Place,
) -> Origin {
    feeders.into_iter().find_map(|&feeder| {
        let is_abroad = *place == Place::Local && analysis.command(feeder).place != Place::Local;
        (*origins.get(feeder as usize)?).or(is_abroad.then_some((Rule::Downloaded, feeder)))
    })
}

/// One pass is enough, since a command comes after those that feed it.
fn trace(analysis: &Analysis) -> Vec<Origin> {
    let mut origins: Vec<Origin> = Vec::with_capacity(analysis.commands.len());
    for (command, index) in analysis.commands.iter().zip(0..) {
        let files = command.written_files.iter().map(|file| &file.content);
        let words = command.words.iter().chain(files);
        let feeders = words
            .flat_map(|word| &word.fed_by)
            .chain(input_feeders(command));
        let inherited = inherited(analysis, &origins, feeders, &command.place);
        origins.push(inherited.or_else(|| Some((own_rule(command)?, index))));
    }
    origins
}

/// The commands that write to this one's standard input.
pub fn input_feeders(command: &Command) -> &[u32] {
    match &command.stdin {
        Input::Inherited => &[],
        Input::Text(word) | Input::File(word) => &word.fed_by,
        Input::Pipe(writers) => writers,
    }
}

fn own_rule(command: &Command) -> Option<Rule> {
    let reads_socket = matches!(&command.stdin, Input::File(file) if is_socket(&file.text));
    if command.program == "rev" {
        return Some(Rule::Decoded);
    }
    if reads_socket || listed(DOWNLOADERS, &command.program) {
        return Some(Rule::Downloaded);
    }
    BY_ARGUMENT.iter().find_map(|&(programs, words, rule)| {
        let applies = listed(programs, &command.program)
            && command.args().iter().any(|word| listed(words, &word.text));
        applies.then_some(rule)
    })
}

/// Whether bash opens a connection for this path.
pub fn is_socket(path: &str) -> bool {
    path.starts_with("/dev/tcp/") || path.starts_with("/dev/udp/")
}
