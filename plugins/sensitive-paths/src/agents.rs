//! The files that wire hooks into agents, or can switch them off.

use crate::parts::{fits_any, fold, folders};
use crate::sieve::Sieve;

/// The settings that agents read in a project and in the home folder, relative to either.
pub const AGENT_SETTINGS: &[&str] = &[
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".claude.json",
    ".mcp.json",
    ".codex/config.toml",
    ".codex/hooks.json",
    ".gemini/settings.json",
    ".gemini/trustedfolders.json",
    ".cursor/hooks.json",
    ".cursor/cli.json",
    ".cursor/cli-config.json",
    ".copilot/config.json",
    ".copilot/settings.json",
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
];

/// Folders in which every file counts.
const SETTINGS_FOLDERS: &[&str] = &[
    ".tenter",
    ".claude/hooks",
    ".codex/hooks",
    ".codex/rules",
    ".gemini/hooks",
    ".gemini/policies",
    ".cursor/hooks",
    ".copilot/hooks",
    ".github/hooks",
    "etc/claude-code",
    "etc/codex",
    "etc/cursor",
    "etc/gemini-cli",
    "library/application support/claudecode",
    "library/application support/geminicli",
    "program files/claudecode",
    "programdata/claudecode",
    "programdata/gemini-cli",
];

const AGENT_FOLDERS: &[&str] = &[".claude", ".codex", ".gemini", ".cursor", ".copilot"];

static SIEVE: Sieve = {
    let mut sieve = Sieve::EMPTY;
    sieve.add(AGENT_SETTINGS);
    sieve.add(SETTINGS_FOLDERS);
    sieve
};

/// Whether a change at `path` could switch an agent's guards off: its settings, its hooks, and any
/// `.tenter` folder.
pub fn is_agent_settings(path: &str) -> bool {
    if !SIEVE.passes_any_part(path) {
        return false;
    }
    let path = fold(path);
    fits_any(&path, AGENT_SETTINGS)
        || fits_any(&path, SETTINGS_FOLDERS)
        || folders(&path).any(|folder| fits_any(folder, SETTINGS_FOLDERS))
}

/// Whether `path` is an agent's own folder, such as `.claude`. Much in it is harmless, but moving
/// or replacing the whole takes the settings along.
pub fn is_agent_folder(path: &str) -> bool {
    fits_any(&fold(path), AGENT_FOLDERS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_known_in_any_case_and_with_either_separator() {
        for path in [
            "/p/.claude/settings.local.json",
            r"C:\Users\me\.Claude\Settings.JSON",
            "/p/.tenter",
            "/p/sub/.tenter/plugins/a.wasm",
            "/etc/claude-code/managed-settings.json",
        ] {
            assert!(is_agent_settings(path), "{path}");
        }
    }

    #[test]
    fn an_agents_other_files_are_not_settings() {
        for path in [
            "/p/.claude/commands/review.md",
            "/p/.claude/worktrees/a/src/settings.json",
            "/p/.vscode/settings.json",
            "/p/src/hooks/use-thing.ts",
        ] {
            assert!(!is_agent_settings(path), "{path}");
        }
    }
}
