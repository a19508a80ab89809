//! `Skill`: loads a skill for the model.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;

use super::Skill;
use crate::permissions::Access;
use crate::tools::typed::Typed;
use crate::tools::{ToolContext, ToolOutput, Workspace};

pub(super) struct SkillTool {
    skills: Vec<Arc<Skill>>,
    description: String,
}

impl SkillTool {
    /// `None` if the model may load none of them.
    pub fn new(skills: &[Arc<Skill>]) -> Option<Self> {
        let skills: Vec<_> = skills
            .iter()
            .filter(|skill| skill.is_for_model())
            .cloned()
            .collect();
        let mut description =
            "Loads a skill: instructions for one kind of task. When a task is of \
            such a kind, load the skill first and follow it. The skills are:\n"
                .to_owned();
        description.extend(
            skills
                .iter()
                .map(|skill| format!("\n- {}: {}", skill.name, skill.description)),
        );
        (!skills.is_empty()).then_some(Self {
            skills,
            description,
        })
    }

    fn find(&self, input: &Input) -> Result<&Skill, String> {
        let name = input.skill.trim_start_matches('/');
        let skill = self.skills.iter().find(|skill| skill.name == name);
        skill
            .map(|skill| &**skill)
            .ok_or_else(|| format!("There is no skill {name}."))
    }
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Input {
    /// The skill's name.
    skill: String,
    /// Arguments for it.
    args: Option<String>,
}

impl Typed for SkillTool {
    type Input = Input;
    const NAME: &str = "Skill";
    const READ_ONLY: bool = true;
    const OUTPUT_LIMIT: usize = 200_000;

    fn describe(&self) -> &str {
        &self.description
    }

    fn touches(&self, input: &Input, _: &Workspace) -> Result<Access, String> {
        Ok(Access::Skill(self.find(input)?.name.clone()))
    }

    async fn run(&self, input: Input, _: ToolContext) -> Result<ToolOutput, String> {
        let skill = self.find(&input)?;
        let text = skill.expand(input.args.as_deref().unwrap_or_default());
        Ok(ToolOutput::text(text)
            .with_structured(json!({ "success": true, "commandName": skill.name })))
    }
}
