//! What a call would touch. All looking at the disk happens here, so that deciding is pure.

use std::path::{Path, PathBuf};

use tenter_policy::paths;

use super::ShellAccess;

/// One call, as the rules see it.
#[derive(Clone, Debug)]
pub struct Request {
    /// The tool's name.
    pub tool: String,
    /// What the call would touch.
    pub access: Access,
    pub(super) read_only: bool,
}

impl Request {
    /// A call of `tool`, which changes nothing if `read_only`.
    pub fn new(tool: &str, access: Access, read_only: bool) -> Self {
        let read_only = match &access {
            Access::Shell(shell) => shell.is_read_only(),
            _ => read_only,
        };
        Self {
            tool: tool.to_owned(),
            access,
            read_only,
        }
    }

    /// Whether this call changes nothing, and so may run beside its neighbours.
    pub fn is_read_only(&self) -> bool {
        self.read_only && !matches!(&self.access, Access::Shell(shell) if shell.moves())
    }
}

/// What a call would touch.
#[derive(Clone, Debug)]
pub enum Access {
    /// It reads a file or searches a folder.
    Read(Place),
    /// It makes or changes a file.
    Write(Place),
    /// It runs a shell command.
    Shell(ShellAccess),
    /// It fetches from this host.
    Fetch(String),
    /// It starts a subagent of this type.
    Agent(String),
    /// It loads this skill.
    Skill(String),
    /// It acts only on the session itself, and needs no approval.
    Session,
    /// Only the tool knows: an MCP, plugin or custom tool.
    Other,
}

/// An absolute path, both as it was named and where it leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// Without `.` and `..`, but with its links.
    pub named: PathBuf,
    /// With every link followed, also one to a file that does not exist yet.
    pub real: PathBuf,
}

impl Place {
    /// Follows the absolute `path` as the kernel would.
    pub fn of(path: &Path) -> Self {
        // Where a link in `/proc` leads depends on who follows it.
        let target = |link: &Path| link.read_link().ok().filter(|_| !link.starts_with("/proc"));
        Self {
            named: paths::normalise(path),
            real: paths::resolve(Path::new(""), path, &target),
        }
    }

    pub(super) fn both(&self) -> [&Path; 2] {
        [&self.named, &self.real]
    }
}
