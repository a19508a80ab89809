//! Paths where a write makes code run later, or changes what the agent may do.

use std::ffi::OsStr;
use std::path::Path;

/// Folders and files, at any depth and in any letter case.
const PROTECTED: &[&str] = &[
    ".bash_login",
    ".bash_profile",
    ".bashrc",
    ".cargo",
    ".claude",
    ".claude.json",
    ".codex",
    ".devcontainer",
    ".envrc",
    ".gemini",
    ".git",
    ".gitconfig",
    ".gitmodules",
    ".husky",
    ".idea",
    ".mcp.json",
    ".npmrc",
    ".pre-commit-config.yaml",
    ".profile",
    ".ripgreprc",
    ".ssh",
    ".tenter",
    ".vscode",
    ".zprofile",
    ".zshenv",
    ".zshrc",
];

pub(crate) fn is_protected_name(name: &OsStr) -> bool {
    PROTECTED
        .iter()
        .any(|listed| name.eq_ignore_ascii_case(listed))
}

/// Whether `path` is protected. A project may itself lie in such a folder, as work trees do.
pub(crate) fn is_protected(path: &Path, project: &Path) -> bool {
    let below = path.strip_prefix(project).unwrap_or(path);
    // Removing or moving the project, or a folder above it, takes its `.git` along.
    below.iter().any(is_protected_name) || project.starts_with(path)
}
