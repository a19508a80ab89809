//! The flags of a session, under Claude Code's names.

mod protocol;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Context;
use tenter_agent::model::{Effort, Script, Thinking};
use tenter_agent::permissions::{Mode, Rule};
use tenter_agent::{AgentDefinition, Options, Resume, Uuid};
use tenter_runtime::{Host, Lifetime};

pub use self::protocol::InputFormat;
use self::protocol::ProtocolArgs;
use crate::setup::{self, PluginArgs};

type Agents = BTreeMap<String, AgentDefinition>;

/// What was typed.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Session")]
pub struct Args {
    /// What to ask; it needs -p. Text piped in is added to it
    pub prompt: Option<String>,
    /// Answer the prompt and exit: the account on standard error, the answer on standard output
    #[arg(short, long)]
    pub print: bool,
    /// The form of standard output
    #[arg(long, value_enum, default_value = "text", value_name = "FORMAT")]
    pub output_format: OutputFormat,
    /// A JSON Schema that the answer must fit
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<serde_json::Value>(text))]
    json_schema: Option<serde_json::Value>,
    /// Use this system prompt in place of Tenter's
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    system_prompt: Option<String>,
    /// The same, from a file
    #[arg(long, value_name = "FILE", conflicts_with = "system_prompt")]
    system_prompt_file: Option<PathBuf>,
    /// Add this to the system prompt
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    append_system_prompt: Option<String>,
    /// The same, from a file
    #[arg(long, value_name = "FILE", conflicts_with = "append_system_prompt")]
    append_system_prompt_file: Option<PathBuf>,
    /// Types of subagent: {"NAME": {"description": "...", "prompt": "..."}}
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<Agents>(text))]
    agents: Option<Agents>,
    /// Run this type of agent as the main one
    #[arg(long, value_name = "NAME")]
    pub agent: Option<String>,
    /// Changes nothing: every call is shown anyway
    #[arg(long, hide = true)]
    verbose: bool,
    #[command(flatten)]
    plugins: PluginArgs,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    permissions: PermissionArgs,
    #[command(flatten)]
    history: HistoryArgs,
    #[command(flatten)]
    settings: SettingsArgs,
    #[command(flatten)]
    pub protocol: ProtocolArgs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    /// The answer alone
    Text,
    /// One object with the answer, the cost and the denials
    Json,
    /// Every message as it happens, one object a line, as the Agent SDKs read them
    StreamJson,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Model")]
struct ModelArgs {
    /// A model's id, or opus, sonnet, haiku or fable
    #[arg(long)]
    model: Option<String>,
    /// The model that takes a request while the first is overloaded
    #[arg(long, value_name = "MODEL")]
    fallback_model: Option<String>,
    /// Play the model from this script; needs no key
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// low, medium, high, xhigh or max
    #[arg(long, value_name = "LEVEL")]
    effort: Option<Effort>,
    /// Whether the model thinks, where it has the choice
    #[arg(long, value_parser = ["adaptive", "enabled", "disabled"])]
    thinking: Option<String>,
    /// The budget for thinking, on models that take one
    #[arg(long, value_name = "N")]
    max_thinking_tokens: Option<u32>,
    /// Values for the anthropic-beta header
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    betas: Vec<String>,
    /// Stop after this many requests for one prompt
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_turns: Option<u32>,
    /// Stop once the session has cost this much
    #[arg(long, value_name = "DOLLARS")]
    max_budget_usd: Option<f64>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Permissions")]
struct PermissionArgs {
    /// Calls that run unasked, such as "Edit,Bash(cargo test *)"
    #[arg(long = "allowedTools", alias = "allowed-tools", value_name = "RULES", num_args = 1..)]
    allowed_tools: Vec<String>,
    /// Calls that never run
    #[arg(long = "disallowedTools", alias = "disallowed-tools", value_name = "RULES", num_args = 1..)]
    disallowed_tools: Vec<String>,
    /// The only built-in tools that exist: "Read,Grep", "" for none, or "default"
    #[arg(long, value_name = "NAMES", num_args = 1..)]
    tools: Option<Vec<String>>,
    /// default, dontAsk, acceptEdits, plan, auto or bypassPermissions
    #[arg(long, value_name = "MODE")]
    permission_mode: Option<Mode>,
    /// The same as --permission-mode bypassPermissions. Guards and deny rules still hold
    #[arg(long, conflicts_with = "permission_mode")]
    dangerously_skip_permissions: bool,
    /// Let the mode be changed to bypassPermissions later
    #[arg(long)]
    allow_dangerously_skip_permissions: bool,
    /// Count this folder as inside the project
    #[arg(long, value_name = "FOLDER", num_args = 1..)]
    add_dir: Vec<PathBuf>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "History")]
struct HistoryArgs {
    /// Go on with this folder's latest session
    #[arg(short, long = "continue", conflicts_with = "resume")]
    continue_latest: bool,
    /// Go on with this session
    #[arg(short, long, value_name = "ID", value_parser = session_id)]
    resume: Option<Uuid>,
    /// Go on from this message of the session, and not from its last
    #[arg(long, value_name = "UUID")]
    resume_session_at: Option<Uuid>,
    /// Go on in a copy of the session, under a new id
    #[arg(long)]
    fork_session: bool,
    /// The id of the new session
    #[arg(long, value_name = "UUID")]
    session_id: Option<Uuid>,
    /// Write no transcript
    #[arg(long)]
    no_session_persistence: bool,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Settings")]
struct SettingsArgs {
    /// More settings, over those of the user and the project
    #[arg(long, value_name = "JSON|FILE")]
    settings: Vec<String>,
    /// The settings and context files to read: any of user,project,local, or "" for none
    #[arg(long, value_name = "SOURCES")]
    setting_sources: Option<String>,
    /// More MCP servers
    #[arg(long, value_name = "JSON|FILE", num_args = 1..)]
    mcp_config: Vec<String>,
    /// Use only the servers of --mcp-config
    #[arg(long)]
    strict_mcp_config: bool,
}

impl Args {
    /// Whether a program reads the session's messages. A prompt on the command line still needs -p.
    pub fn speaks_protocol(&self) -> bool {
        self.output_format == OutputFormat::StreamJson && (self.print || self.prompt.is_none())
    }

    /// Loads the plugins, and resolves the flags.
    pub fn options(&self) -> anyhow::Result<Options> {
        let mut host_options = self.plugins.options(Lifetime::Resident)?;
        host_options.reserved_tools = tenter_agent::reserved_tool_names();
        host_options.live = true;
        let mut options = Options::new(Host::open(host_options)?);
        options.cwd = setup::cwd()?;
        options.output_schema.clone_from(&self.json_schema);
        options.system_prompt = text_or_file(&self.system_prompt, &self.system_prompt_file)?;
        options.append_system_prompt =
            text_or_file(&self.append_system_prompt, &self.append_system_prompt_file)?;
        options.agents = self.agents.clone().unwrap_or_default();
        options.agent.clone_from(&self.agent);
        self.model.apply(&mut options)?;
        self.permissions.apply(&mut options)?;
        self.history.apply(&mut options);
        self.settings.apply(&mut options)?;
        Ok(options)
    }
}

impl ModelArgs {
    fn apply(&self, options: &mut Options) -> anyhow::Result<()> {
        options.model.clone_from(&self.model);
        options.fallback_model.clone_from(&self.fallback_model);
        options.script = self.script.as_deref().map(Script::load).transpose()?;
        options.effort = self.effort;
        options.thinking = match (self.thinking.as_deref(), self.max_thinking_tokens) {
            (Some("disabled"), _) | (_, Some(0)) => Thinking::Disabled,
            (_, Some(tokens)) => Thinking::Budget(tokens),
            (_, None) => Thinking::Adaptive,
        };
        options.betas = words(&self.betas);
        options.max_turns = self.max_turns;
        options.max_budget_usd = self.max_budget_usd;
        Ok(())
    }
}

impl PermissionArgs {
    fn apply(&self, options: &mut Options) -> anyhow::Result<()> {
        options.allow = Rule::parse_list(&self.allowed_tools.join(","))?;
        options.deny = Rule::parse_list(&self.disallowed_tools.join(","))?;
        options.built_in_tools = self
            .tools
            .as_deref()
            .map(words)
            .filter(|names| *names != ["default"]);
        options.permission_mode = self
            .dangerously_skip_permissions
            .then_some(Mode::BypassPermissions)
            .or(self.permission_mode);
        options.allow_bypass = self.allow_dangerously_skip_permissions;
        options.add_dirs.clone_from(&self.add_dir);
        Ok(())
    }
}

impl HistoryArgs {
    fn apply(&self, options: &mut Options) {
        options.resume = match self.resume {
            Some(id) => Resume::Session(id),
            None if self.continue_latest => Resume::Latest,
            None => Resume::No,
        };
        options.resume_at = self.resume_session_at;
        options.fork = self.fork_session;
        options.session_id = self.session_id;
        options.persist = !self.no_session_persistence;
    }
}

impl SettingsArgs {
    fn apply(&self, options: &mut Options) -> anyhow::Result<()> {
        if self.setting_sources.is_some() {
            let sources = words(self.setting_sources.as_slice())
                .into_iter()
                .map(|name| name.parse());
            options.setting_sources = sources
                .collect::<Result<_, String>>()
                .map_err(anyhow::Error::msg)?;
        }
        options.settings.clone_from(&self.settings);
        options.mcp_config.clone_from(&self.mcp_config);
        options.strict_mcp_config = self.strict_mcp_config;
        Ok(())
    }
}

fn session_id(text: &str) -> Result<Uuid, &'static str> {
    let mend = "give the whole id that the session printed at its end; --continue needs none";
    text.parse().map_err(|_| mend)
}

/// Names that are separated by commas or spaces.
fn words(lists: &[String]) -> Vec<String> {
    lists
        .iter()
        .flat_map(|list| list.split([',', ' ']))
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn text_or_file(text: &Option<String>, file: &Option<PathBuf>) -> anyhow::Result<Option<String>> {
    let Some(file) = file else {
        return Ok(text.clone());
    };
    let text =
        std::fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    Ok(Some(text.trim_start_matches('\u{feff}').to_owned()))
}
