//! Turns options into a session that is ready to run.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::core::Limits;
use super::driver::Driver;
use super::resume::{self, Opened};
use super::{Core, Options};
use crate::agent::{Actor, Agent, AnswerTool, Bounds, Brief, Inbox, SYSTEM_PROMPT};
use crate::env::Env;
use crate::model::{Api, Catalog, Model};
use crate::permissions::{Behavior, Mode, Permissions, Place};
use crate::subagent::{self, Outfit};
use crate::tools::{self, Workspace};
use crate::{AgentDefinition, Event, StartError};

pub(super) async fn assemble(
    mut options: Options,
    events: mpsc::Sender<Event>,
) -> Result<Driver, StartError> {
    let folders = options.host.options().folders.clone();
    let cwd = options
        .cwd
        .canonicalize()
        .map_err(|error| StartError::file(&options.cwd, error))?;
    let env = Env::new(options.env.clone());
    let config_dir = env
        .get("CLAUDE_CONFIG_DIR")
        .map_or_else(|| folders.home.join(".claude"), PathBuf::from);

    let model = match options.script.take() {
        Some(script) => Model::Scripted(Mutex::new(script)),
        None => Model::Api(Api::from_env(&env, &options.betas)?),
    };
    let models_file = folders.user.join("models.toml");
    let catalog = Catalog::load(&models_file, &env)?;
    let mut agents = subagent::built_in_agents();
    agents.append(&mut options.agents);
    let role = match &options.agent {
        Some(name) => subagent::find(&agents, name)
            .map_err(StartError::Options)?
            .clone(),
        None => AgentDefinition {
            prompt: SYSTEM_PROMPT.to_owned(),
            ..AgentDefinition::default()
        },
    };
    let model_name = options
        .model
        .clone()
        .or(role.model.clone().filter(|name| name != "inherit"))
        .or_else(|| env.get("ANTHROPIC_MODEL"));
    let model_id = catalog.resolve(model_name.as_deref().unwrap_or("default"));
    let limits = Limits::new(options.max_budget_usd, &env)?;
    let answer = options
        .output_schema
        .take()
        .map(AnswerTool::new)
        .transpose()?
        .map(Arc::new);

    let Opened {
        id,
        transcript,
        restored,
    } = resume::open(&options, &config_dir, &cwd)?;
    let results = transcript.path().with_extension("").join("tool-results");
    let mut permissions = Permissions::new(cwd.clone(), folders.home.clone());
    permissions.add_rules(Behavior::Allow, &options.allow)?;
    permissions.add_rules(Behavior::Deny, &options.deny)?;
    permissions.allow_reading(&results);
    options
        .add_dirs
        .iter()
        .for_each(|folder| permissions.add_directory(folder));
    permissions.set_mode(options.permission_mode.unwrap_or(permissions.mode()));

    let resumed = restored.is_some();
    let restored = restored.unwrap_or_default();
    let inbox = Arc::new(Inbox::default());
    let mut core = Core {
        id,
        cwd: cwd.clone(),
        config_dir: Place::of(&cwd.join(config_dir)).real,
        env,
        sidechains: transcript.sidechains(),
        agents,
        host: options.host,
        handlers: options.hooks,
        approver: options.approver,
        events: events.downgrade(),
        stream_events: options.stream_events,
        inbox: Arc::clone(&inbox),
        model,
        fallback_model: options.fallback_model.map(|name| catalog.resolve(&name)),
        catalog,
        models_file,
        thinking: options.thinking,
        limits,
        tools: Vec::new(),
        built_in_tools: options.built_in_tools,
        allow_bypass: options.allow_bypass || permissions.mode() == Mode::BypassPermissions,
        permissions: Mutex::new(Arc::new(permissions)),
        costs: Mutex::new(restored.costs.clone()),
        denials: Mutex::default(),
        recent_prompts: Mutex::default(),
        tasks: Mutex::default(),
    };
    let built_in = tools::built_in()
        .into_iter()
        .filter(|tool| core.has_built_in(tool.name()));
    core.tools = built_in.chain(options.tools).collect();

    let Outfit {
        tools,
        bounds,
        notes,
    } = Outfit::new(
        &core,
        options.agent.as_deref().unwrap_or_default(),
        &role,
        &Bounds::default(),
    )
    .await
    .map_err(StartError::Options)?;
    if let Some(prompt) = role.initial_prompt.filter(|_| !resumed) {
        inbox.post_prompt(prompt.into());
    }
    let system = [
        options.system_prompt.or(Some(role.prompt)),
        options.append_system_prompt,
    ];
    let brief = Brief {
        system: system
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("\n\n"),
        tools,
        answer,
        max_turns: options.max_turns.or(role.max_turns),
        opening_notes: notes,
    };
    let actor = Actor {
        core: Arc::new(core),
        task: None,
        workspace: Arc::new(Workspace::new(cwd, folders.home, results, options.env)),
        inbox,
        model: Mutex::new(model_id),
        effort: options.effort.or(role.effort),
        bounds,
        lifetime: CancellationToken::new(),
        context_tokens: 0.into(),
    };
    let agent = Agent::new(Arc::new(actor), brief, transcript, restored);
    Ok(Driver {
        agent,
        _events: events,
        notices: Vec::new(),
        resumed,
    })
}
