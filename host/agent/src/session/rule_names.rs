//! Finds deny and ask rules that restrict nothing, because their tool's name is mistyped.

use super::Options;
use crate::StartError;
use crate::agent::reserved_tool_names;
use crate::permissions::{Permissions, Rule};

/// Claude Code's tools, which settings that are shared with it may name.
const CLAUDE_CODE_TOOLS: &str = "AskUserQuestion BashOutput CronCreate CronDelete CronList \
    EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree KillBash KillShell LS LSP \
    ListMcpResourcesTool Monitor MultiEdit NotebookEdit NotebookRead PowerShell \
    ReadMcpResourceTool SendMessage SlashCommand TaskCreate TaskGet TaskList TaskOutput \
    TaskUpdate TeamCreate TeamDelete TodoRead TodoWrite ToolSearch WebSearch";

/// Fails on a built-in's name in the wrong case, and returns a notice for each unknown name.
pub(super) fn check(
    permissions: &Permissions,
    options: &Options,
) -> Result<Vec<String>, StartError> {
    let built_in = reserved_tool_names();
    let is_known = |rule: &Rule| {
        let mut tools = (built_in.iter().map(String::as_str))
            .chain(CLAUDE_CODE_TOOLS.split_whitespace())
            .chain(options.tools.iter().map(|tool| tool.name()));
        rule.tool_name.starts_with("mcp__") || tools.any(|tool| rule.names(tool))
    };
    let mut notices = Vec::new();
    for rule in permissions.restrictions().filter(|rule| !is_known(rule)) {
        let name = &rule.tool_name;
        if let Some(meant) = built_in.iter().find(|tool| tool.eq_ignore_ascii_case(name)) {
            let mended = Rule {
                tool_name: meant.clone(),
                ..rule.clone()
            };
            return Err(StartError::Options(format!(
                "the permission rule `{rule}` has its tool's name in the wrong case; write `{mended}`"
            )));
        }
        notices.push(format!(
            "the permission rule `{rule}` names no known tool; unless a plugin adds {name}, it restricts nothing"
        ));
    }
    Ok(notices)
}
