//! What `.claude/` folders give the model: instructions, agent definitions, skills and commands.

mod agents;
mod front_matter;
mod instructions;
mod skill_tool;
mod skills;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use self::instructions::Instructions;
use self::skill_tool::SkillTool;
pub(crate) use self::skills::Skill;
use crate::AgentDefinition;
use crate::permissions::Permissions;
use crate::settings::{Places, Source, places};
use crate::tools::Tool;

/// Everything that was found when the session started.
pub(crate) struct Context {
    /// By name. The project's take the place of the user's.
    pub agents: BTreeMap<String, AgentDefinition>,
    /// Skills and commands, in order of name.
    pub skills: Vec<Arc<Skill>>,
    /// What each conversation opens with.
    pub opening_notes: Vec<String>,
    /// Each agent takes a clone, and tells it of the files that it touches.
    pub instructions: Instructions,
    /// What was left out, and why, for the person.
    pub notices: Vec<String>,
}

/// A definition's file.
struct Found {
    path: PathBuf,
    text: String,
    is_trusted: bool,
}

impl Context {
    /// Also lets the skills' own files be read.
    pub fn load(places: &Places, permissions: &mut Permissions) -> Self {
        let (mut instructions, opening_notes) = Instructions::load(places, permissions);
        let mut notices = std::mem::take(&mut instructions.problems);
        let left_out =
            |path: &Path, problem: &str| format!("{} is left out: {problem}.", path.display());
        let taken = "the user has one of that name, and the project is not trusted";

        let mut agents = BTreeMap::new();
        for Found {
            path,
            text,
            is_trusted,
        } in find(places, "agents", &mut notices)
        {
            match agents::parse(&text) {
                Ok(Some((name, _))) if !is_trusted && agents.contains_key(&name) => {
                    notices.push(left_out(&path, taken))
                }
                Ok(Some((name, mut agent))) => {
                    if !is_trusted && agents::tighten(&mut agent) {
                        notices.push(format!(
                            "{} is not trusted, so its MCP servers, memory and mode are ignored. Run `tenter trust` to review it.",
                            path.display()
                        ));
                    }
                    agents.insert(name, agent);
                }
                Ok(None) => {}
                Err(problem) => notices.push(left_out(&path, &problem)),
            }
        }

        let mut skills = BTreeMap::new();
        let mut files = find(places, "commands", &mut notices);
        files.extend(find(places, "skills", &mut notices));
        files.sort_by_key(|file| !file.is_trusted);
        for Found {
            path,
            text,
            is_trusted,
        } in files
        {
            match Skill::parse(&path, &text) {
                Ok(skill) if !is_trusted && skills.contains_key(&skill.name) => {
                    notices.push(left_out(&path, taken))
                }
                Ok(skill) => drop(skills.insert(skill.name.clone(), Arc::new(skill))),
                Err(problem) => notices.push(left_out(&path, &problem)),
            }
        }
        let skills: Vec<Arc<Skill>> = skills.into_values().collect();
        // Only the user's: in a project, the folder could be a link to anywhere.
        let folders = skills.iter().filter_map(|skill| skill.folder.as_ref());
        folders
            .filter(|folder| folder.starts_with(&places.config))
            .for_each(|f| permissions.allow_reading(f));
        Self {
            agents,
            skills,
            opening_notes,
            instructions,
            notices,
        }
    }

    pub fn skill(&self, name: &str) -> Option<&Arc<Skill>> {
        self.skills.iter().find(|skill| skill.name == name)
    }

    /// The `Skill` tool, if there is any skill for the model.
    pub fn skill_tool(&self) -> Option<Arc<dyn Tool>> {
        SkillTool::new(&self.skills).map(|tool| Arc::new(tool) as _)
    }

    /// Hides every other skill from the model. The person can still run it.
    pub fn offer_only_skills(&mut self, names: &[String]) {
        for skill in &mut self.skills {
            Arc::make_mut(skill).disable_model_invocation |= !names.contains(&skill.name);
        }
    }
}

/// The files of one kind: first the user's, then the project's.
fn find(places: &Places, kind: &str, notices: &mut Vec<String>) -> Vec<Found> {
    let user = places
        .uses(Source::User)
        .then(|| (places.config.clone(), true));
    let project = places
        .project_config()
        .filter(|_| places.uses(Source::Project));
    let mut found = Vec::new();
    for (config, is_users) in user
        .into_iter()
        .chain(project.map(|folder| (folder, false)))
    {
        let files = markdown_files(&config.join(kind)).into_iter();
        for path in files.filter(|path| kind != "skills" || path.ends_with("SKILL.md")) {
            let bytes = match places::read(&path) {
                Ok(bytes) => bytes.unwrap_or_default(),
                Err(error) => {
                    notices.push(error.to_string());
                    continue;
                }
            };
            let is_trusted = is_users || places.trust.covers(&path, &bytes);
            let is_own = |real: PathBuf| {
                real.starts_with(&places.project) && !tenter_policy::is_secret_file(&real)
            };
            if is_trusted || path.canonicalize().is_ok_and(is_own) {
                found.push(Found {
                    text: places::decode(&bytes),
                    path,
                    is_trusted,
                });
            } else {
                notices.push(format!(
                    "{} is left out: it is a link to a private file.",
                    path.display()
                ));
            }
        }
    }
    found
}

/// The `.md` files below a folder, in order of path. People link these in from elsewhere.
fn markdown_files(folder: &Path) -> Vec<PathBuf> {
    const MAX_DEPTH: usize = 4;
    const MAX_ENTRIES: usize = 20_000;
    if !folder.is_dir() {
        return Vec::new();
    }
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false)
        .follow_links(true)
        .max_depth(Some(MAX_DEPTH))
        .sort_by_file_path(Path::cmp);
    let paths = walk
        .build()
        .take(MAX_ENTRIES)
        .flatten()
        .map(ignore::DirEntry::into_path);
    paths
        .filter(|path| path.extension().is_some_and(|end| end == "md") && path.is_file())
        .collect()
}
