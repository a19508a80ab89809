//! The `initialize` request: the part of the configuration that is not on the command line.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::sync::Arc;

use anyhow::{bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tenter_agent::permissions::Rule;
use tenter_agent::{AgentDefinition, Handle, Options};

use super::callbacks::{self, CanUseTool, SdkServer};
use super::hooks;
use super::messages::PROTOCOL_VERSION;
use super::peer::Peer;
use crate::session::Args;
use crate::ui;

/// Marks where a system prompt's cacheable part ends. It is no part of the prompt.
const PROMPT_BOUNDARY: &str = "__SYSTEM_PROMPT_DYNAMIC_BOUNDARY__";

/// Fields that restrict nothing: they describe the program, offer a short cut, or ask for trimmings.
const HINTS: [&str; 16] = [
    "subtype",
    "agentProgressSummaries",
    "agentSdkVersion",
    "askWhenAutoModeCannotCheck",
    "excludeDynamicSections",
    "forwardNestedSubagentToolCalls",
    "forwardSubagentText",
    "offersBypassSwitchBack",
    "perTaskStopAffordance",
    "promptSuggestions",
    "rapidFollowupPreempt",
    "sdkMcpServerManifests",
    "sdkMcpServerManifestsOrigin",
    "supportedDialogKinds",
    "systemPromptSnapshot",
    "title",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Initialize {
    hooks: Option<hooks::Table>,
    agents: BTreeMap<String, AgentDefinition>,
    system_prompt: Option<Vec<String>>,
    append_system_prompt: Option<String>,
    json_schema: Option<Value>,
    skills: Option<Vec<String>>,
    settings: Option<Value>,
    disallowed_tools: Vec<String>,
    additional_directories: Vec<String>,
    mcp_servers: Option<Value>,
    sdk_mcp_servers: BTreeSet<String>,
    sdk_mcp_server_configs: Map<String, Value>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

impl Initialize {
    /// The options of the flags, with this request laid over them.
    pub fn options(mut self, args: &Args, peer: &Arc<Peer>) -> anyhow::Result<Options> {
        args.protocol.check_supported()?;
        self.refuse_what_is_lacking()?;
        let mut options = args.options()?;
        options.stream_events = args.protocol.include_partial_messages;
        if args.protocol.asks_program() {
            options.approver = Some(Arc::new(CanUseTool(Arc::clone(peer))));
        }
        if args.protocol.session_mirror {
            let moved = env::var_os("CLAUDE_CONFIG_DIR").filter(|folder| !folder.is_empty());
            let usual = options.host.options().folders.home.join(".claude");
            let config_dir = moved.map_or(usual, |folder| options.cwd.join(folder));
            options.mirror = Some(callbacks::mirror(peer.output.clone(), config_dir));
        }
        self.add_servers(&mut options, peer)?;

        options.hooks = hooks::handlers(self.hooks.unwrap_or_default(), peer)?;
        options.agents.extend(self.agents);
        if let Some(mut parts) = self.system_prompt {
            parts.retain(|part| part != PROMPT_BOUNDARY);
            options.system_prompt = Some(parts.join("\n\n"));
        }
        options.append_system_prompt = self.append_system_prompt.or(options.append_system_prompt);
        options.output_schema = self.json_schema.or(options.output_schema);
        options.skills = self.skills;
        options
            .settings
            .extend(self.settings.as_ref().map(Value::to_string));
        options
            .deny
            .extend(Rule::parse_list(&self.disallowed_tools.join(","))?);
        options
            .add_dirs
            .extend(self.additional_directories.into_iter().map(Into::into));
        Ok(options)
    }

    fn refuse_what_is_lacking(&self) -> anyhow::Result<()> {
        let is_set =
            |value: &Value| ![Value::Null, json!(false), json!([]), json!({})].contains(value);
        let mut others = self.others.iter();
        if let Some((name, _)) =
            others.find(|(name, value)| is_set(value) && !HINTS.contains(&name.as_str()))
        {
            bail!("Tenter does not have the option {name}; leave it out");
        }
        // Better said now than when the program needs its files back.
        ensure!(
            !env::var("CLAUDE_CODE_ENABLE_SDK_FILE_CHECKPOINTING")
                .is_ok_and(|value| value == "true"),
            "Tenter keeps no checkpoints of files, so it could not rewind them; turn file checkpointing off"
        );
        Ok(())
    }

    /// TypeScript names its in-process servers here, and Python among the others in `--mcp-config`.
    fn add_servers(&mut self, options: &mut Options, peer: &Arc<Peer>) -> anyhow::Result<()> {
        let servers = self.mcp_servers.take();
        options
            .mcp_config
            .extend(servers.map(|servers| json!({"mcpServers": servers}).to_string()));
        // A value that is no JSON is a path, and the session reports what is wrong with it.
        let inline = options
            .mcp_config
            .iter()
            .filter_map(|text| serde_json::from_str(text).ok());
        let inline: Vec<Value> = inline.collect();
        let entries = inline
            .iter()
            .filter_map(|config| config["mcpServers"].as_object())
            .flatten();
        for (name, entry) in entries.chain(&self.sdk_mcp_server_configs) {
            ensure!(
                entry["tools"].as_array().is_none_or(Vec::is_empty),
                "Tenter has no per-tool policy for the MCP server {name}; use permission rules such as mcp__{name}__TOOL"
            );
            if !entry["timeout"].is_null() {
                ui::note(&format!(
                    "The timeout of the MCP server {name} is not used; MCP_TOOL_TIMEOUT sets one for all."
                ));
            }
            if entry["type"] == "sdk" {
                self.sdk_mcp_servers.insert(name.clone());
            }
        }
        for name in &self.sdk_mcp_servers {
            let server = SdkServer {
                name: name.clone(),
                peer: Arc::clone(peer),
            };
            options
                .in_process_servers
                .push((name.clone(), Arc::new(server)));
        }
        Ok(())
    }
}

/// The answer to the request.
pub fn receipt(session: &Handle) -> Value {
    let commands = session.commands().into_iter().map(
        |(name, description)| json!({"name": name, "description": description, "argumentHint": ""}),
    );
    let agents = session
        .agents()
        .iter()
        .map(|(name, agent)| json!({"name": name, "description": agent.description}));
    let models = session.model_aliases().iter().map(|(alias, id)| json!({"value": alias, "resolvedModel": id, "displayName": alias, "description": id}));
    json!({
        "commands": commands.collect::<Value>(),
        "agents": agents.collect::<Value>(),
        "models": models.collect::<Value>(),
        "account": {},
        "output_style": "default",
        "available_output_styles": ["default"],
        "pid": std::process::id(),
        "claude_code_version": PROTOCOL_VERSION,
        "current_permission_mode": session.permission_mode(),
        "hooks_applied": true,
        "hook_on_failure_supported": true,
        "settings_applied": true,
        "mcp_servers_applied": true,
    })
}
