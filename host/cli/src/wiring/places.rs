//! Where each agent keeps its hooks and its MCP servers.

use std::env;
use std::path::{Path, PathBuf};

use tenter_dialects::Agent;

/// An agent whose settings Tenter can edit. Cursor and Copilot read Claude Code's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    #[value(alias = "claude")]
    ClaudeCode,
    Codex,
    #[value(alias = "gemini-cli")]
    Gemini,
}

/// Whose settings. A later scope overrides an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    User,
    Project,
    Managed,
}

/// One scope's files, which may be one and the same.
pub struct Places {
    pub hooks: PathBuf,
    pub servers: PathBuf,
}

impl Target {
    pub fn agent(self) -> Agent {
        match self {
            Target::ClaudeCode => Agent::ClaudeCode,
            Target::Codex => Agent::Codex,
            Target::Gemini => Agent::Gemini,
        }
    }

    /// The key of the table of MCP servers.
    pub fn servers_key(self) -> &'static str {
        match self {
            Target::Codex => "mcp_servers",
            Target::ClaudeCode | Target::Gemini => "mcpServers",
        }
    }

    pub fn places(self, scope: Scope, home: &Path, project: &Path) -> Places {
        let variable = |name| {
            env::var_os(name)
                .filter(|value| !value.is_empty())
                .map(PathBuf::from)
        };
        let one = |file: PathBuf| (file.clone(), file);
        let codex = |folder: PathBuf| (folder.join("hooks.json"), folder.join("config.toml"));
        let gemini = |base: &Path| one(base.join(".gemini").join("settings.json"));
        let (hooks, servers) = match (self, scope) {
            (Target::ClaudeCode, Scope::User) => match variable("CLAUDE_CONFIG_DIR") {
                Some(folder) => (folder.join("settings.json"), folder.join(".claude.json")),
                None => (
                    home.join(".claude").join("settings.json"),
                    home.join(".claude.json"),
                ),
            },
            (Target::ClaudeCode, Scope::Project) => (
                project.join(".claude").join("settings.json"),
                project.join(".mcp.json"),
            ),
            (Target::Codex, Scope::User) => {
                codex(variable("CODEX_HOME").unwrap_or(home.join(".codex")))
            }
            (Target::Codex, Scope::Project) => codex(project.join(".codex")),
            (Target::Gemini, Scope::User) => {
                gemini(variable("GEMINI_CLI_HOME").as_deref().unwrap_or(home))
            }
            (Target::Gemini, Scope::Project) => gemini(project),
            (Target::Gemini, Scope::Managed) => {
                one(variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
                    .unwrap_or_else(|| self.managed_file()))
            }
            (_, Scope::Managed) => one(self.managed_file()),
        };
        Places { hooks, servers }
    }

    fn managed_file(self) -> PathBuf {
        PathBuf::from(match (self, env::consts::OS) {
            (Target::ClaudeCode, "macos") => {
                "/Library/Application Support/ClaudeCode/managed-settings.json"
            }
            (Target::ClaudeCode, "windows") => r"C:\Program Files\ClaudeCode\managed-settings.json",
            (Target::ClaudeCode, _) => "/etc/claude-code/managed-settings.json",
            (Target::Codex, "windows") => r"C:\ProgramData\OpenAI\Codex\requirements.toml",
            (Target::Codex, _) => "/etc/codex/requirements.toml",
            (Target::Gemini, "macos") => "/Library/Application Support/GeminiCli/settings.json",
            (Target::Gemini, "windows") => r"C:\ProgramData\gemini-cli\settings.json",
            (Target::Gemini, _) => "/etc/gemini-cli/settings.json",
        })
    }
}
