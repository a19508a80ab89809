//! The tools of one agent, and what its model has been told of them.
//!
//! The `tools` of a request are fixed for the whole conversation. A tool that arrives or changes
//! later is announced in a message, and called through a gateway that was there from the start.

use std::sync::Arc;

use serde_json::{Value, json};
use tenter_policy::ToolCall;

use super::Actor;
use super::answer::AnswerTool;
use crate::model::{Offer, ToolUse};
use crate::tools::{Tool, current_name};

const GATEWAY: &str = "CallTool";

/// The names of the session's own tools, for the host's `reserved_tools`.
pub fn reserved_tool_names() -> Vec<String> {
    let built_in = crate::tools::built_in()
        .into_iter()
        .map(|tool| tool.name().to_owned());
    built_in
        .chain([GATEWAY, "Agent", "Task", "Skill", "StructuredOutput"].map(str::to_owned))
        .collect()
}

pub(crate) struct Toolbox {
    fixed: Vec<Arc<dyn Tool>>,
    answer: Option<Arc<AnswerTool>>,
    /// The request's `tools`.
    offered: Vec<Offer>,
    /// Those, as amended by announcements.
    told: Vec<Offer>,
    /// The plugins' tools at the last announcement; `None` if all must be compared again.
    plugin_offers: Option<Vec<Offer>>,
}

impl Toolbox {
    /// `offered` is what a resumed conversation began with.
    pub fn new(
        actor: &Actor,
        mut fixed: Vec<Arc<dyn Tool>>,
        answer: Option<Arc<AnswerTool>>,
        offered: Option<Vec<Offer>>,
    ) -> Self {
        let permissions = actor.permissions();
        fixed.retain(|tool| permissions.offers(tool.name()));
        fixed.extend(answer.clone().map(|tool| tool as Arc<dyn Tool>));
        let mut toolbox = Self {
            fixed,
            answer,
            offered: Vec::new(),
            told: Vec::new(),
            plugin_offers: None,
        };
        toolbox.offered = offered.unwrap_or_else(|| {
            let plugin_offers = offers(&toolbox.plugin_tools(actor));
            // A closed list of tools stays exactly that, unless it holds one that may change.
            let may_grow = actor.may_use(GATEWAY) && actor.core.has_built_in(GATEWAY);
            let gateway = (may_grow || !plugin_offers.is_empty()).then(gateway);
            toolbox.plugin_offers = Some(plugin_offers.clone());
            offers(&toolbox.fixed)
                .into_iter()
                .chain(plugin_offers)
                .chain(gateway)
                .collect()
        });
        toolbox.told.clone_from(&toolbox.offered);
        toolbox
    }

    pub fn offered(&self) -> &[Offer] {
        &self.offered
    }

    pub fn names(&self, actor: &Actor) -> Vec<String> {
        self.fixed
            .iter()
            .chain(&self.plugin_tools(actor))
            .map(|tool| tool.name().to_owned())
            .collect()
    }

    /// The error is for the model.
    pub fn find(&self, name: &str, actor: &Actor) -> Result<Arc<dyn Tool>, String> {
        let name = current_name(name);
        let fixed = self.fixed.iter().find(|tool| tool.name() == name).cloned();
        fixed
            .or_else(|| {
                self.plugin_tools(actor)
                    .into_iter()
                    .find(|tool| tool.name() == name)
            })
            .ok_or_else(|| match name {
                GATEWAY => format!(
                    "{GATEWAY} needs `name`, the name of another tool, and `input`, an object."
                ),
                _ => format!(
                    "There is no tool named {name} here. The tools are: {}.",
                    self.names(actor).join(", ")
                ),
            })
    }

    /// The call that hooks and rules judge: for one through the gateway, the call inside it.
    pub fn unwrap_call(
        &self,
        ToolUse {
            id, name, input, ..
        }: &ToolUse,
    ) -> ToolCall {
        let (name, input) = match (name.as_str(), &input["name"], &input["input"]) {
            (GATEWAY, Value::String(name), Value::Object(_)) => (name, input["input"].clone()),
            (GATEWAY, Value::String(name), Value::Null) => (name, json!({})),
            _ => (name, input.clone()),
        };
        ToolCall {
            id: id.clone(),
            name: name.clone(),
            input,
        }
    }

    /// What has changed since the model was last told; empty if nothing has.
    pub fn announcement(&mut self, actor: &Actor) -> String {
        let plugin_offers = offers(&self.plugin_tools(actor));
        if self.plugin_offers.as_ref() == Some(&plugin_offers) {
            return String::new();
        }
        let current = [offers(&self.fixed), plugin_offers.clone()].concat();
        let has_gateway = self.offered.iter().any(|offer| offer.name == GATEWAY);
        let how = if has_gateway {
            format!("through {GATEWAY}")
        } else {
            "by its name".to_owned()
        };
        let arrived = current
            .iter()
            .filter(|offer| !self.told.contains(offer))
            .map(|offer| {
                format!(
                    "This tool is new or has changed. Call it {how}, following this definition: {}",
                    json!(offer)
                )
            });
        let left = self.told.iter().filter(|old| {
            old.name != GATEWAY && current.iter().all(|offer| offer.name != old.name)
        });
        let lines: Vec<_> = arrived
            .chain(left.map(|old| format!("The tool {} is no longer available.", old.name)))
            .collect();
        self.told = current;
        self.plugin_offers = Some(plugin_offers);
        lines.join("\n")
    }

    /// Announcements are messages, so a compaction takes them away.
    pub fn forget_announcements(&mut self) {
        self.told.clone_from(&self.offered);
        self.plugin_offers = None;
    }

    pub fn wants_answer(&self) -> bool {
        self.answer.is_some()
    }

    /// The structured answer, if the model has just given one.
    pub fn take_answer(&self) -> Option<Value> {
        self.answer.as_ref()?.take()
    }

    /// A plugin can never take the name of one of the session's own tools, and so its permissions.
    fn plugin_tools(&self, actor: &Actor) -> Vec<Arc<dyn Tool>> {
        let mut tools = actor.plugin_tools();
        tools.retain(|tool| {
            let name = tool.name();
            name != GATEWAY
                && actor.may_use(name)
                && self.fixed.iter().all(|fixed| fixed.name() != name)
        });
        tools
    }
}

fn offers(tools: &[Arc<dyn Tool>]) -> Vec<Offer> {
    let offer = |tool: &Arc<dyn Tool>| Offer {
        name: tool.name().to_owned(),
        description: tool.description().to_owned(),
        input_schema: tool.schema(),
    };
    tools.iter().map(offer).collect()
}

fn gateway() -> Offer {
    Offer {
        name: GATEWAY.to_owned(),
        description: "Calls a tool that a system reminder has announced as new or changed. Call every other tool directly.".to_owned(),
        input_schema: json!({
            "type": "object",
            "properties": {
                "name": {"type": "string", "description": "The announced tool's name"},
                "input": {"type": "object", "description": "Its arguments, following the announced schema"},
            },
            "required": ["name", "input"],
        }),
    }
}
