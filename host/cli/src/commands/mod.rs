//! One module for each subcommand.

mod allow;
mod build;
mod check;
mod doctor;
mod hook;
mod install;
mod log;
mod mcp;
mod new;
pub mod plugin;
mod replay;
mod serve;
mod test;
mod trust;

use std::process::ExitCode;

/// What to do, other than run a session.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Show what the plugins would say to a command or a tool call, without running it
    Check(check::Args),
    /// Judge one event from another agent: its JSON in, its dialect out
    Hook(hook::Args),
    /// Wire Tenter into Claude Code, Codex or Gemini CLI
    Install(install::Args),
    /// Take Tenter out of an agent's settings
    Uninstall(install::Choice),
    /// Prove that the guards are live in each agent
    Doctor(doctor::Args),
    /// Serve plugins' tools to an MCP client, over standard input and output
    Mcp(mcp::Args),
    /// Serve hooks and MCP over HTTP, to agents on this machine
    Serve(serve::Args),
    /// List, inspect, install and configure plugins
    #[command(subcommand)]
    Plugin(plugin::Command),
    /// Filter, follow and sum up the decision log
    Log(log::Args),
    /// Let one refused call through, once
    Allow(allow::Args),
    /// Review a project's plugins and settings, and let them do more than tighten
    Trust(trust::Args),
    /// Start a plugin of your own
    New(new::Args),
    /// Build, test and install a plugin of your own
    Build(build::Args),
    /// Run case files against plugins, with nothing at risk
    Test(test::Args),
    /// Show what the plugins would have said to past sessions, without running anything
    Replay(replay::Args),
    /// The child process that compiles one plugin
    #[command(hide = true, name = crate::setup::COMPILE_COMMAND)]
    Compile,
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Check(args) => check::run(&args),
            Command::Hook(args) => hook::run(args),
            Command::Install(args) => install::install(&args),
            Command::Uninstall(choice) => install::uninstall(&choice),
            Command::Doctor(args) => doctor::run(&args),
            Command::Mcp(args) => mcp::run(&args),
            Command::Serve(args) => serve::run(&args),
            Command::Plugin(command) => command.run(),
            Command::Log(args) => log::run(&args),
            Command::Allow(args) => allow::run(&args),
            Command::Trust(args) => trust::run(&args),
            Command::Replay(args) => replay::run(&args),
            Command::New(args) => new::run(&args),
            Command::Build(args) => build::run(&args),
            Command::Test(args) => test::run(&args),
            Command::Compile => {
                Ok(tenter_runtime::serve_compile_job().map(|()| ExitCode::SUCCESS)?)
            }
        }
    }
}
