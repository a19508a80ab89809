//! What all the agents of one session share.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use tenter_policy::ToolCall;
use tenter_runtime::{Handler, Host};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::agent::Inbox;
use crate::context::Context;
use crate::env::Env;
use crate::mcp::Servers;
use crate::model::{Catalog, Model, Thinking};
use crate::permissions::{Change, Mode, Permissions, Update};
use crate::tools::{Tool, current_name};
use crate::transcript::Sidechains;
use crate::{AgentDefinition, Approver, BypassNotEnabled, Costs, Event, StartError, lock};

pub(crate) struct Core {
    pub id: Uuid,
    /// Both are real paths.
    pub cwd: PathBuf,
    pub config_dir: PathBuf,
    pub env: Env,
    /// The main agent's.
    pub transcript: PathBuf,
    pub sidechains: Sidechains,
    pub host: Host,
    pub handlers: Vec<Arc<dyn Handler>>,
    pub approver: Option<Arc<dyn Approver>>,
    pub events: mpsc::WeakSender<Event>,
    pub stream_events: bool,
    /// The main agent's.
    pub inbox: Arc<Inbox>,

    pub model: Model,
    pub catalog: Catalog,
    /// Where the user can add to the catalog.
    pub models_file: PathBuf,
    pub fallback_model: Option<String>,
    pub thinking: Thinking,
    pub limits: Limits,

    /// The tools that any agent may be given.
    pub tools: Vec<Arc<dyn Tool>>,
    pub built_in_tools: Option<Vec<String>>,
    pub servers: Servers,
    pub context: Context,
    pub agents: BTreeMap<String, AgentDefinition>,
    /// Replaced as a whole, so that a running call keeps the rules that it started with.
    pub permissions: Arc<Mutex<Arc<Permissions>>>,
    pub allow_bypass: bool,

    pub costs: Mutex<Costs>,
    /// Since the last result.
    pub denials: Mutex<Vec<Arc<ToolCall>>>,
    /// The user's own words, oldest first.
    pub recent_prompts: Mutex<Vec<String>>,
    /// What stops each running subagent, by its id.
    pub tasks: Mutex<HashMap<String, CancellationToken>>,
}

pub(crate) struct Limits {
    pub max_budget_usd: Option<f64>,
    pub max_retries: u32,
    pub max_depth: u32,
    pub max_subagents: usize,
}

impl Limits {
    pub fn new(max_budget_usd: Option<f64>, env: &Env) -> Result<Self, StartError> {
        if max_budget_usd.is_some_and(|budget| !budget.is_finite() || budget <= 0.0) {
            return Err(StartError::Options(
                "--max-budget-usd must be a number of dollars above 0".into(),
            ));
        }
        Ok(Self {
            max_budget_usd,
            max_retries: env.number("CLAUDE_CODE_MAX_RETRIES")?.unwrap_or(10),
            max_depth: env
                .number("CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH")?
                .unwrap_or(3),
            max_subagents: env
                .number("CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS")?
                .unwrap_or(20),
        })
    }
}

impl Core {
    /// The budget, if it is spent.
    pub fn spent_budget(&self) -> Option<f64> {
        self.limits
            .max_budget_usd
            .filter(|budget| lock(&self.costs).total_usd >= *budget)
    }

    pub fn has_built_in(&self, tool: &str) -> bool {
        self.built_in_tools
            .as_ref()
            .is_none_or(|names| names.iter().any(|name| current_name(name) == tool))
    }

    pub fn set_mode(&self, mode: Mode) -> Result<(), BypassNotEnabled> {
        if mode == Mode::BypassPermissions && !self.allow_bypass {
            return Err(BypassNotEnabled);
        }
        Arc::make_mut(&mut lock(&self.permissions)).set_mode(mode);
        Ok(())
    }

    pub fn update_permissions(&self, update: &Update) -> Result<(), String> {
        match update.change {
            Change::SetMode { mode } => self.set_mode(mode).map_err(|error| error.to_string()),
            _ => Arc::make_mut(&mut lock(&self.permissions))
                .apply(update)
                .map_err(|error| error.to_string()),
        }
    }
}
