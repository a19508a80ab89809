//! The flags that only a program that drives the session has a use for.

use anyhow::ensure;

use super::OutputFormat;
use crate::ui::Misuse;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Agent SDK protocol")]
pub struct ProtocolArgs {
    /// The form of standard input
    #[arg(long, value_enum, default_value = "text", value_name = "FORMAT")]
    pub input_format: InputFormat,
    /// Also write the API's own stream events
    #[arg(long)]
    pub include_partial_messages: bool,
    /// Also write every record of the transcript
    #[arg(long)]
    pub session_mirror: bool,
    /// Ask the program about the calls that need approval
    #[arg(long, value_name = "stdio", value_parser = ["stdio"], hide_possible_values = true)]
    permission_prompt_tool: Option<String>,
    #[arg(long, hide = true, value_parser = ["host", "none"])]
    permission_prompts: Option<String>,
    /// Some of the configuration is in `initialize`, so the session must not start without it.
    #[arg(long, hide = true)]
    pub await_initialize: bool,
    /// Names fields of `initialize`, where each one is either applied or refused anyway.
    #[arg(long, hide = true)]
    initialize_fields: Option<String>,
    #[command(flatten)]
    lacking: Lacking,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum InputFormat {
    /// One prompt
    Text,
    /// Prompts and control messages, one object a line, as the Agent SDKs write them
    StreamJson,
}

impl ProtocolArgs {
    /// Refuses flags that would have no effect.
    pub fn check(&self, output: OutputFormat) -> anyhow::Result<()> {
        let streams_in = self.input_format == InputFormat::StreamJson;
        ensure!(
            streams_in || !(self.asks_program() || self.await_initialize),
            Misuse(
                "--permission-prompt-tool and --await-initialize need --input-format stream-json"
                    .into()
            )
        );
        ensure!(
            output == OutputFormat::StreamJson
                || !(streams_in || self.include_partial_messages || self.session_mirror),
            Misuse("--input-format stream-json, --include-partial-messages and --session-mirror need --output-format stream-json".into())
        );
        Ok(())
    }

    /// Refuses a flag for a feature that Tenter lacks.
    pub fn check_supported(&self) -> Result<(), Misuse> {
        self.lacking.0.clone().map(Misuse).map_or(Ok(()), Err)
    }

    pub fn asks_program(&self) -> bool {
        self.permission_prompt_tool.is_some() && self.permission_prompts.as_deref() != Some("none")
    }
}

/// What the SDKs send for features that Tenter lacks. It holds why the first is refused.
#[derive(Debug)]
struct Lacking(Option<String>);

const NO_CLAUDE_PLUGINS: &str =
    "Tenter does not load Claude Code's plugin folders; --plugins takes WebAssembly plugins";
const NO_DEBUG_LOG: &str =
    "Tenter has no debug log; see standard error, the transcript and `tenter log`";
const NO_MANAGED_FLAG: &str =
    "Tenter takes managed settings only from the administrator's file; use the `settings` option";
const LACKING: [(&str, &str); 12] = [
    ("plugin-dir", NO_CLAUDE_PLUGINS),
    ("plugin-dir-no-mcp", NO_CLAUDE_PLUGINS),
    ("debug", NO_DEBUG_LOG),
    ("debug-file", NO_DEBUG_LOG),
    ("managed-settings", NO_MANAGED_FLAG),
    ("managed-settings-in-initialize", NO_MANAGED_FLAG),
    (
        "task-budget",
        "Tenter has no token budget; use --max-budget-usd or --max-turns",
    ),
    (
        "include-hook-events",
        "Tenter has no hook events; leave it out, and read the `findings` messages",
    ),
    (
        "thinking-display",
        "Tenter passes thinking on as the model gives it; leave it out",
    ),
    (
        "resume-drops-turn",
        "Tenter does not check what a resume drops; use --resume-session-at alone",
    ),
    (
        "project-config-root",
        "Tenter reads configuration from the project of its working directory; leave it out",
    ),
    ("channels", "Tenter has no channels; leave it out"),
];

impl clap::Args for Lacking {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(
            LACKING.map(|(name, _)| clap::Arg::new(name).long(name).hide(true).num_args(0..=1)),
        )
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Lacking {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let given = LACKING.iter().find(|(name, _)| matches.contains_id(name));
        Ok(Self(
            given.map(|(name, reason)| format!("--{name}: {reason}")),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
