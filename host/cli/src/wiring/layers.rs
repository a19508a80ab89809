//! All of one agent's settings files that bear on a session here.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use tenter_dialects::wiring::is_own_entry;
use tenter_runtime::Options;

use super::document::Document;
use super::{Scope, Target, entries};

pub struct Layers {
    pub target: Target,
    pub project: PathBuf,
    /// The files that exist. A later one overrides an earlier one.
    pub files: Vec<(Scope, Document)>,
    /// The files that could not be read, and why.
    pub broken: Vec<(PathBuf, anyhow::Error)>,
    /// The user's folder for this agent.
    pub folder: PathBuf,
}

/// One of Tenter's handlers, and where it stands.
pub struct Wire<'a> {
    pub scope: Scope,
    pub file: &'a Document,
    pub group: &'a Value,
    pub handler: &'a Value,
    /// The group's index, and the handler's in the group.
    pub position: (usize, usize),
}

impl Layers {
    pub fn read(target: Target, options: &Options) -> Layers {
        let places = |scope| target.places(scope, &options.folders.home, &options.project);
        let mut paths: Vec<(Scope, PathBuf)> = Vec::new();
        for scope in [Scope::User, Scope::Project, Scope::Managed] {
            let places = places(scope);
            let local = (target == Target::ClaudeCode && scope == Scope::Project)
                .then(|| places.hooks.with_file_name("settings.local.json"));
            for path in [places.servers, places.hooks].into_iter().chain(local) {
                // In the home folder, the project's files are the user's.
                if path.exists() && paths.iter().all(|(_, known)| *known != path) {
                    paths.push((scope, path));
                }
            }
        }
        let mut layers = Layers {
            target,
            project: options.project.clone(),
            files: Vec::new(),
            broken: Vec::new(),
            folder: places(Scope::User).hooks.with_file_name(""),
        };
        for (scope, path) in paths {
            match Document::read(&path, target) {
                Ok(document) => layers.files.push((scope, document)),
                Err(error) => layers.broken.push((path, error)),
            }
        }
        layers
    }

    /// Whether Tenter was installed here, even if the file has since been broken.
    pub fn mention_tenter(&self) -> bool {
        let mentions = |path| fs::read_to_string(path).is_ok_and(|text| text.contains("tenter"));
        entries::events(self.target)
            .iter()
            .any(|(event, _)| self.wires(event).next().is_some())
            || self
                .broken
                .iter()
                .any(|(path, _)| path.is_file() && mentions(path))
    }

    /// Tenter's handlers for an event.
    pub fn wires<'a>(&'a self, event: &'a str) -> impl Iterator<Item = Wire<'a>> {
        self.files.iter().flat_map(move |(scope, file)| {
            let groups = file.value["hooks"][event].as_array().into_iter().flatten();
            groups.enumerate().flat_map(move |(at, group)| {
                let handlers = entries::handlers(group).iter().enumerate();
                handlers.filter(|(_, handler)| is_own_entry(handler)).map(
                    move |(index, handler)| Wire {
                        scope: *scope,
                        file,
                        group,
                        handler,
                        position: (at, index),
                    },
                )
            })
        })
    }

    /// The value that is in force at a JSON pointer, and the file that sets it.
    pub fn setting(&self, pointer: &str) -> Option<(&Value, Scope, &Document)> {
        let mut files = self.files.iter().rev();
        files.find_map(|(scope, file)| Some((file.value.pointer(pointer)?, *scope, file)))
    }

    /// The command that mends the entries of one scope.
    pub fn reinstall(&self, scope: Scope) -> String {
        let flag = match scope {
            Scope::User => "",
            Scope::Project => " --project",
            Scope::Managed => " --managed",
        };
        format!("`tenter install {}{flag}`", self.target.agent())
    }
}
