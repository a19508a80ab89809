//! Programs that print the content of files.

use tenter_sdk::search::{Search, Shows};
use tenter_sdk::shell::args::Args;
use tenter_sdk::shell::{Command, Word};

use crate::finding::{Origin, Rule};
use crate::naming::{Namer, Reach};
use crate::transfers;

/// Programs that print every file among their operands.
#[rustfmt::skip]
const VIEWERS: &[&str] = &[
    "cat", "tac", "nl", "head", "tail", "less", "more", "most", "pg", "bat", "batcat", "ccat", "lolcat", "glow",
    "pygmentize", "highlight", "view", "vi", "vim", "nvim", "vimdiff", "nano", "pico", "micro", "emacs", "ed", "ex",
    "strings", "xxd", "od", "hexdump", "hd", "hexyl", "base64", "base32", "basenc", "uuencode", "sort", "uniq",
    "shuf", "cut", "paste", "join", "comm", "column", "fold", "fmt", "pr", "rev", "expand", "unexpand", "look",
    "iconv", "pv", "m4", "diff", "sdiff", "diff3", "colordiff", "delta", "difft", "zcat", "gzcat", "bzcat", "xzcat",
    "zstdcat", "zless", "gron", "jless", "fx", "json_pp", "xmllint", "plutil", "sqlite3", "gcat", "ghead", "gtail",
    "Get-Content",
];

/// Programs that print only their input.
#[rustfmt::skip]
const FILTERS: &[&str] = &[
    "", "exec", "read", "mapfile", "readarray", "tr", "tee", "xargs", "envsubst", "col", "dd", "openssl", "gzip", "bzip2", "xz", "zstd", "tar",
    "perl", "ruby",
];

/// Programs whose first operand is a script.
const EDITORS: &[&str] = &[
    "sed", "gsed", "awk", "gawk", "mawk", "nawk", "jq", "gojq", "jaq", "yq", "tomlq",
];

pub(crate) fn is_reader(command: &Command) -> bool {
    let program = command.program.as_str();
    VIEWERS.contains(&program) || EDITORS.contains(&program) || command.search().is_some()
}

/// Whether what comes in on standard input goes out again, in some form.
pub(crate) fn passes_input_on(command: &Command) -> bool {
    let program = command.program.as_str();
    let has = |text: &str| command.args().iter().any(|word| word.text == text);
    match program {
        "openssl" => openssl_shows(&Args::parse_whole(command.args(), "")),
        _ => {
            is_reader(command)
                || FILTERS.contains(&program)
                || has("json.tool")
                || command.script().is_some()
        }
    }
}

/// The secret file that a command prints. `indirect` knows words that another command supplies.
pub(crate) fn shown(
    command: &Command,
    namer: &Namer,
    indirect: &dyn Fn(&Word) -> Option<Origin>,
) -> Option<Origin> {
    let (program, words) = (command.program.as_str(), command.args());
    let among = |files: &[&Word], reach| {
        files
            .iter()
            .find_map(|file| namer.word(command, file, reach).or_else(|| indirect(file)))
    };
    let named = |text: &str| namer.text(command, text, false, Reach::File);
    if VIEWERS.contains(&program) {
        let reach = if program.contains("diff") {
            Reach::Tree
        } else {
            Reach::File
        };
        let args = Args::parse(
            words,
            if program == "diff" {
                "-x --exclude"
            } else {
                "-o --output"
            },
        );
        return among(&args.operands, reach);
    }
    if let Some(Search { args, filters, .. }) = command.search() {
        let origin = among(&args.operands, Reach::Tree)
            .or_else(|| named(args.value("-f --file")?))
            .or_else(|| filters.iter().find_map(|filter| filtered(filter, namer)))
            .or_else(|| {
                args.operands
                    .is_empty()
                    .then(|| namer.text(command, ".", false, Reach::Tree))?
            })?;
        return Some(Origin {
            rule: Rule::Search,
            ..origin
        });
    }
    if EDITORS.contains(&program) {
        return among(&edited(program, words), Reach::File).or_else(|| {
            words.iter().find_map(|script| {
                // `r FILE` in sed, and `getline < "FILE"` in awk.
                let text = script.text.as_str();
                let appended = text
                    .rsplit_once("r ")
                    .filter(|_| program.ends_with("sed") && !text.starts_with('s'));
                let mut strings = text.split('"').skip(1).step_by(2);
                appended
                    .and_then(|(_, file)| named(file))
                    .or_else(|| text.contains("getline").then(|| strings.find_map(named))?)
            })
        });
    }
    match program {
        "xargs" => {
            let (args, _) = Args::leading(words, "-a --arg-file -n -I -d -P");
            named(args.value("-a --arg-file")?)
        }
        "dd" => named(
            words
                .iter()
                .find_map(|word| word.text.strip_prefix("if="))?,
        ),
        "openssl" => {
            let args = Args::parse_whole(words, "-in");
            named(args.value("-in")?).filter(|_| openssl_shows(&args))
        }
        "gzip" | "gunzip" | "bzip2" | "xz" | "zstd" => {
            let args = Args::parse(words, "");
            among(&args.operands, Reach::File).filter(|_| args.has("-c --stdout"))
        }
        "curl" => named(
            words
                .iter()
                .find_map(|word| word.text.strip_prefix("file://"))?,
        ),
        _ => transfers::archived_to_output(command, namer),
    }
}

/// The secret that a search tool's filter of file names picks out.
pub(crate) fn filtered(filter: &str, namer: &Namer) -> Option<Origin> {
    if filter.starts_with('!') {
        return None;
    }
    // `*.{pem,key}`: each choice is a pattern of its own.
    let (before, rest) = filter.split_once('{').unwrap_or(("", filter));
    let (choices, after) = rest.split_once('}').unwrap_or((rest, ""));
    let file = choices.split(',').take(64).find_map(|choice| {
        let pattern = [&namer.session().cwd, "/", before, choice, after].concat();
        namer.pattern(&pattern, Reach::File)
    })?;
    Some(Origin::new(filter, Some(file), Rule::Search))
}

/// The files that `sed`, `awk`, `jq` or one of their kin prints from.
fn edited<'a>(program: &str, words: &'a [Word]) -> Vec<&'a Word> {
    let (valued, scripts, in_place) = if program.ends_with("sed") {
        (
            "-e --expression -f --file",
            "-e --expression -f --file",
            "-i --in-place",
        )
    } else if program.ends_with("awk") {
        ("-F -v -f -e -i", "-f -e", "-i")
    } else {
        (
            "--arg --argjson --indent -f --from-file -o -p",
            "-f --from-file",
            "-i --inplace",
        )
    };
    let args = Args::parse(words, valued);
    if args.has(in_place) {
        return Vec::new();
    }
    let has_verb = program == "yq" && matches!(args.operand(0), "e" | "eval" | "ea" | "eval-all");
    let is_only_file =
        program == "yq" && args.operands.len() == 1 && !args.operand(0).starts_with('.');
    // `--arg` takes two words, and the second is left among the operands.
    let skipped = usize::from(!args.has(scripts) && !is_only_file)
        + usize::from(has_verb)
        + args.named("--arg --argjson").count();
    args.operands.into_iter().skip(skipped).collect()
}

fn openssl_shows(args: &Args) -> bool {
    let prints_keys = matches!(
        args.operand(0),
        "rsa" | "dsa" | "ec" | "pkey" | "pkcs8" | "pkcs12" | "asn1parse"
    );
    matches!(args.operand(0), "base64" | "enc")
        || prints_keys
            && (args.has("-text") && !args.has("-pubin")
                || !args.has("-pubout -pubin -noout -nokeys -out"))
}

/// Whether a command tells something about a secret, but not the secret: a count, or only names.
pub(crate) fn hides_content(command: &Command, origin: &Origin) -> bool {
    let (program, words) = (command.program.as_str(), command.args());
    if let Some(Search {
        args,
        pattern,
        shows,
        ..
    }) = command.search()
    {
        let stops_at_the_sign = !pattern
            .trim_end_matches('=')
            .replace("[^=]", "")
            .contains(['=', '.']);
        let takes_names =
            args.has("-o --only-matching") && pattern.starts_with('^') && stops_at_the_sign;
        return shows == Shows::NoText || takes_names && origin.is_env_file();
    }
    let has = |fits: &dyn Fn(&str) -> bool| words.iter().any(|word| fits(&word.text));
    match program {
        "diff" => Args::parse(words, "").has("-q --brief"),
        "jq" | "yq" => has(&|word| matches!(word, "keys" | "length" | "type" | "empty")),
        _ if !origin.is_env_file() => false,
        "cut" => {
            let args = Args::parse(words, "-d --delimiter -f --fields");
            args.value("-d --delimiter") == Some("=") && args.value("-f --fields") == Some("1")
        }
        "sed" | "gsed" => has(&|word| {
            let rest = word.strip_prefix('s').and_then(|rest| rest.get(1..));
            // In a basic expression `+` is a plain character, and the file is printed whole.
            let is_extended = || Args::parse(words, "").has("-E -r --regexp-extended");
            let rest = rest.and_then(|rest| {
                ["=.*", "=.+", "=..*"]
                    .iter()
                    .filter(|all| !all.ends_with('+') || is_extended())
                    .find_map(|all| rest.strip_prefix(all))
            });
            rest.is_some_and(|rest| {
                rest.starts_with(['$', char::from(word.as_bytes()[1])])
                    && !rest.contains(['&', '\\', ';'])
            })
        }),
        "awk" | "gawk" => {
            let args = Args::parse(words, "-F -v");
            args.value("-F") == Some("=") && args.operand(0).replace(' ', "").ends_with("{print$1}")
        }
        _ => false,
    }
}
