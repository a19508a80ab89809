//! Whether a call may run: rules, modes, and one pure [`Permissions::decide`].

mod decide;
mod limits;
mod mode;
mod path_pattern;
mod protected;
mod request;
mod rule;
mod shell;
mod update;

use std::path::{Path, PathBuf};

pub use self::decide::{Cause, Decision, HookVerdict, Reason};
pub use self::mode::Mode;
use self::path_pattern::Anchors;
pub(crate) use self::path_pattern::PathPattern;
pub(crate) use self::protected::is_protected_name;
pub use self::request::{Access, Place, Request};
pub(crate) use self::rule::wildcard;
pub use self::rule::{Behavior, Rule, RuleError};
pub use self::shell::ShellAccess;
pub use self::update::{Change, Destination, Update};

use crate::sandbox::Sandbox;

/// The rules, mode and working directories of one agent.
#[derive(Clone, Debug)]
pub struct Permissions {
    mode: Mode,
    project: PathBuf,
    home: PathBuf,
    directories: Vec<PathBuf>,
    readable: Vec<PathBuf>,
    notes: Option<PathBuf>,
    protected: Vec<PathBuf>,
    sandbox: Sandbox,
    rules: Vec<ActiveRule>,
}

#[derive(Clone, Debug)]
struct ActiveRule {
    rule: Rule,
    behavior: Behavior,
    source: Destination,
    scope: Scope,
}

/// What a rule's specifier means.
#[derive(Clone, Debug)]
enum Scope {
    WholeTool,
    Read(PathPattern),
    Edit(PathPattern),
    Command(String),
    Domain(String),
    Name(String),
}

impl Permissions {
    /// No rules, in `default` mode. `project` is canonical.
    pub fn new(project: PathBuf, home: PathBuf) -> Self {
        Self {
            mode: Mode::Default,
            project,
            home,
            directories: Vec::new(),
            readable: Vec::new(),
            notes: None,
            protected: Vec::new(),
            sandbox: Sandbox::default(),
            rules: Vec::new(),
        }
    }

    /// The mode in force.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Changes the mode. For a subagent, see [`Mode::narrowed_to`].
    pub fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
    }

    /// Counts another folder as inside the project, as `--add-dir` does.
    pub fn add_directory(&mut self, path: &Path) {
        self.directories.push(self.real(path));
    }

    /// Lets a folder be read unasked, such as the one that holds long outputs.
    pub fn allow_reading(&mut self, path: &Path) {
        self.readable.push(self.real(path));
    }

    /// Lets file tools read and write unasked in this real folder, an agent's memory, although `.claude` is protected.
    pub(crate) fn keep_notes_in(&mut self, folder: Option<PathBuf>) {
        self.notes = folder;
    }

    /// Makes a folder a protected path, whatever its name.
    pub(crate) fn protect(&mut self, path: &Path) {
        self.protected.push(self.real(path));
    }

    pub(crate) fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    pub(crate) fn set_sandbox(&mut self, sandbox: Sandbox) {
        self.sandbox = sandbox;
    }

    /// Adds rules from flags.
    pub fn add_rules(&mut self, behavior: Behavior, rules: &[Rule]) -> Result<(), RuleError> {
        self.add_rules_from(Destination::CliArg, &self.project.clone(), behavior, rules)
    }

    /// Adds rules whose `/x` patterns start from `root`.
    pub(crate) fn add_rules_from(
        &mut self,
        source: Destination,
        root: &Path,
        behavior: Behavior,
        rules: &[Rule],
    ) -> Result<(), RuleError> {
        let anchors = Anchors {
            project: &self.project,
            root,
            home: &self.home,
        };
        for rule in rules {
            let scope = Scope::of(rule, behavior, &anchors).map_err(|problem| RuleError {
                rule: rule.to_string(),
                problem,
            })?;
            self.rules.push(ActiveRule {
                rule: rule.clone(),
                behavior,
                source,
                scope,
            });
        }
        Ok(())
    }

    /// Whether the model is told of a tool. A bare deny rule takes it away.
    pub fn offers(&self, tool: &str) -> bool {
        !self.rules(Behavior::Deny).any(|r| r.covers_all_of(tool))
    }

    /// Whether a search must leave `path` out, because reading it is denied or needs approval.
    pub fn hides(&self, path: &Path) -> bool {
        self.rules.iter().any(|rule| {
            rule.behavior != Behavior::Allow
                && matches!(&rule.scope, Scope::Read(pattern) if pattern.matches(path))
        })
    }

    /// The deny rules and the ask rules.
    pub(crate) fn restrictions(&self) -> impl Iterator<Item = &Rule> {
        let active = self.rules(Behavior::Deny).chain(self.rules(Behavior::Ask));
        active.map(|active| &active.rule)
    }

    fn hides_any(&self) -> bool {
        let hides =
            |r: &ActiveRule| r.behavior != Behavior::Allow && matches!(r.scope, Scope::Read(_));
        self.rules.iter().any(hides)
    }

    /// Whether the real path `path` is in the project or in an added directory.
    pub fn is_inside(&self, path: &Path) -> bool {
        path.starts_with(&self.project) || self.directories.iter().any(|d| path.starts_with(d))
    }

    fn rules(&self, behavior: Behavior) -> impl Iterator<Item = &ActiveRule> {
        self.rules.iter().filter(move |r| r.behavior == behavior)
    }

    fn real(&self, path: &Path) -> PathBuf {
        match path.strip_prefix("~") {
            Ok(rest) => Place::of(&self.home.join(rest)).real,
            Err(_) => Place::of(&self.project.join(path)).real,
        }
    }
}

impl ActiveRule {
    fn covers_all_of(&self, tool: &str) -> bool {
        // An allow may use a wildcard only among the tools of one server.
        let too_wide = self.behavior == Behavior::Allow
            && (self.rule.tool_name.split_once('*'))
                .is_some_and(|(start, _)| start.matches("__").count() < 2);
        matches!(self.scope, Scope::WholeTool) && !too_wide && self.rule.names(tool)
    }
}

impl Scope {
    fn of(rule: &Rule, behavior: Behavior, anchors: &Anchors) -> Result<Self, String> {
        let Some(specifier) = rule.specifier() else {
            return Ok(Self::WholeTool);
        };
        let path = || {
            PathPattern::new(specifier, behavior, anchors)
                .map_err(|error| format!("has a bad pattern: {}", error.kind()))
        };
        Ok(match rule.tool_name.as_str() {
            "Read" | "Glob" | "Grep" => Self::Read(path()?),
            "Edit" | "Write" | "MultiEdit" | "NotebookEdit" => Self::Edit(path()?),
            "Bash" => Self::Command(specifier.to_owned()),
            "WebFetch" => match specifier.strip_prefix("domain:") {
                Some(domain) => Self::Domain(domain.trim().trim_end_matches('.').to_lowercase()),
                None => return Err("names no domain; write `WebFetch(domain:example.com)`".into()),
            },
            "Agent" | "Task" | "Skill" => Self::Name(specifier.to_owned()),
            // Nothing says what the specifier means: it allows nothing, and restricts everything.
            _ if behavior == Behavior::Allow => Self::Name(specifier.to_owned()),
            _ => Self::WholeTool,
        })
    }
}
