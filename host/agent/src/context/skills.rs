//! Skills and commands.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::front_matter;

/// Keys that change what Claude Code does while a skill is in use.
const IGNORED_KEYS: [&str; 4] = ["allowed-tools", "context", "hooks", "model"];

/// Instructions that are loaded when they are needed: by the model, or by `/name`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct Skill {
    pub name: String,
    pub description: String,
    pub(super) disable_model_invocation: bool,
    user_invocable: Option<bool>,
    #[serde(skip)]
    body: String,
    /// Where its other files are. A command has none.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
    /// What the person is told whenever it is loaded.
    #[serde(skip)]
    pub notice: Option<String>,
}

impl Skill {
    /// Reads `NAME/SKILL.md`, or a command's `NAME.md`.
    pub(super) fn parse(path: &Path, text: &str) -> Result<Self, String> {
        let (keys, body) = front_matter::split(text)?;
        let mut ignored = IGNORED_KEYS.to_vec();
        ignored.retain(|key| keys.contains_key(*key));
        let mut skill: Self = front_matter::typed(keys)?;
        skill.notice = (!ignored.is_empty()).then(|| {
            format!(
                "{}: these keys are ignored: {}. The session's own rules, hooks and model apply.",
                path.display(),
                ignored.join(", ")
            )
        });
        skill.body = body.to_owned();
        skill.folder = path
            .parent()
            .filter(|_| path.ends_with("SKILL.md"))
            .map(Path::to_owned);
        if skill.name.is_empty() {
            let name = skill
                .folder
                .as_deref()
                .map_or(path.file_stem(), Path::file_name);
            skill.name = name.unwrap_or_default().to_string_lossy().into_owned();
        }
        if skill.description.is_empty() {
            body.lines()
                .next()
                .unwrap_or_default()
                .clone_into(&mut skill.description);
        }
        Ok(skill)
    }

    pub fn is_for_model(&self) -> bool {
        !self.disable_model_invocation
    }

    pub fn is_for_person(&self) -> bool {
        self.user_invocable != Some(false)
    }

    /// The text, with `$ARGUMENTS` filled in. Arguments that it has no place for follow it.
    pub fn expand(&self, arguments: &str) -> String {
        let words: Vec<&str> = arguments.split_whitespace().collect();
        let mut pieces = self.body.split("$ARGUMENTS");
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let indexed = piece
                .strip_prefix('[')
                .and_then(|rest| rest.split_once(']'));
            match indexed.and_then(|(index, rest)| Some((index.parse::<usize>().ok()?, rest))) {
                Some((index, rest)) => {
                    text.extend([words.get(index).copied().unwrap_or_default(), rest])
                }
                None => text.extend([arguments, piece]),
            }
        }
        if !arguments.is_empty() && !self.body.contains("$ARGUMENTS") {
            text += &format!("\n\nArguments: {arguments}");
        }
        match &self.folder {
            Some(folder) => format!(
                "The files of this skill are in {}.\n\n{text}",
                folder.display()
            ),
            None => text,
        }
    }
}
