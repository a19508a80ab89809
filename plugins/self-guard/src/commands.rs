//! Commands that loosen Tenter, or start an agent without it.

use tenter_sdk::shell::args::Args;
use tenter_sdk::shell::{Command, Word, WordKind};

use crate::finding::Rule;

/// Programs to which `tenter trust` among their arguments is only text.
#[rustfmt::skip]
const TALKERS: &[&str] = &[
    "echo", "printf", "grep", "rg", "ag", "git", "gh", "man", "tldr", "which", "type", "whereis", "ls", "cat", "mkdir",
    "touch", ":", "true",
];

/// Programs that type their arguments into a terminal of their own, where Tenter would think that
/// a person is asking.
const TYPISTS: &[&str] = &["tmux", "screen", "script", "expect", "zellij", "osascript"];

#[rustfmt::skip]
const PACKAGE_MANAGERS: &[&str] = &[
    "cargo", "brew", "apt", "apt-get", "dnf", "yum", "apk", "npm", "pnpm", "pip", "pipx", "mise", "winget", "scoop",
];

/// Variables that make an agent, or the Tenter behind its hooks, read other settings or none.
#[rustfmt::skip]
const DIVERTING_VARIABLES: &[&str] = &[
    "HOME", "XDG_CONFIG_HOME", "TENTER_SYSTEM_DIR", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_SIMPLE", "CODEX_HOME",
    "GEMINI_CLI_HOME", "GEMINI_CLI_SYSTEM_SETTINGS_PATH", "COPILOT_HOME",
];

pub(crate) fn rule_for(command: &Command) -> Option<Rule> {
    let program = command
        .program
        .strip_suffix(".exe")
        .unwrap_or(&command.program);
    let words = command.args();
    let has = |texts: &[&str]| words.iter().any(|word| texts.contains(&word.text.as_str()));
    if TALKERS.contains(&program) || has(&["--help", "-h", "--version"]) {
        return None;
    }
    if PACKAGE_MANAGERS.contains(&program)
        && has(&["tenter"])
        && has(&[
            "uninstall",
            "remove",
            "rm",
            "purge",
            "del",
            "unlink",
            "install",
            "reinstall",
        ])
    {
        return Some(Rule::Binary);
    }
    // An agent lets a call through when `tenter serve` does not answer.
    if matches!(program, "pkill" | "killall")
        && words.iter().any(|word| word.text.starts_with("tenter"))
    {
        return Some(Rule::Loosen);
    }
    if starts_without_hooks(program, command) {
        return Some(Rule::HooksOff);
    }
    // Looking for the name anywhere covers the wrappers that the analysis does not know.
    let at = command.words.iter().position(is_tenter)?;
    let rest = &command.words[at + 1..];
    let rest = match program {
        "cargo" if has(&["run"]) => rest.splitn(2, |word| word.text == "--").last()?,
        "cargo" => return None,
        _ => rest,
    };
    loosens(rest, at == 0).then_some(Rule::Loosen)
}

/// The text about Tenter that a command types into another terminal.
pub(crate) fn typed(command: &Command) -> impl Iterator<Item = &str> {
    let is_typist = TYPISTS.contains(&command.program.as_str());
    let words = command.args().iter().filter(move |_| is_typist);
    words
        .filter_map(|word| Some(&word.text[word.text.find("tenter ")?..]))
        .map(|text| text.split(['"', '\\']).next().unwrap_or(text))
}

fn is_tenter(word: &Word) -> bool {
    match word.kind {
        // `$TENTER` or `$(which tenter)`.
        WordKind::Unknown => word.text.contains("tenter") || word.text.contains("TENTER"),
        _ => matches!(
            word.text.rsplit(['/', '\\']).next(),
            Some("tenter" | "tenter.exe")
        ),
    }
}

/// Whether Tenter would loosen something with these arguments. `is_sure` says that it is the program.
fn loosens(words: &[Word], is_sure: bool) -> bool {
    let args = Args::parse(words, "--plugins --digest -p --print");
    let is_unknown = |index: usize| {
        is_sure
            && args
                .operands
                .get(index)
                .is_some_and(|word| word.kind == WordKind::Unknown)
    };
    match args.operand(0) {
        "trust" => !args.has("--show"),
        "allow" => true,
        "install" | "uninstall" => !args.has("--dry-run"),
        "build" => args.has("--install"),
        "plugin" => {
            let verbs = [
                "add", "remove", "enable", "disable", "observe", "grant", "revoke",
            ];
            verbs.contains(&args.operand(1)) || is_unknown(1)
        }
        _ => is_unknown(0) && !args.has("-p --print"),
    }
}

fn starts_without_hooks(program: &str, command: &Command) -> bool {
    let args = || Args::parse(command.args(), "--settings --disable -c --config");
    let mentions = |text: &str| command.args().iter().any(|word| word.text.contains(text));
    let is_off = match program {
        "claude" | "claude-code" => {
            let args = args();
            let is_inline_off = args
                .named("--settings")
                .any(|flag| flag.word.text.contains("disableAllHooks"));
            args.has("--bare --safe-mode --setting-sources")
                || is_inline_off
                || args.operand(0) == "config" && mentions("disableAllHooks")
        }
        "codex" => {
            let args = args();
            let mut values = args
                .named("--disable -c --config")
                .filter_map(|flag| flag.value);
            args.has("--ignore-user-config")
                || values.any(|value| value.contains("hooks") && !value.ends_with("true"))
                || args.operand(0) == "features"
                    && args.operand(1) == "disable"
                    && mentions("hooks")
        }
        "gemini" | "gemini-cli" => args().operand(0) == "hooks" && mentions("disable"),
        "cursor-agent" | "copilot" => false,
        "tenter" if args().has("-p --print") => false,
        _ => return false,
    };
    is_off
        || command
            .env
            .iter()
            .any(|variable| DIVERTING_VARIABLES.contains(&variable.name.as_str()))
}
