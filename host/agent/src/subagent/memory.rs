//! An agent's notes, which are kept between runs.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use crate::permissions::{Access, Place};
use crate::tools::{BoxFuture, Tool, ToolContext, ToolOutput, Workspace};

/// What an agent needs to keep notes.
pub(super) const TOOLS: [&str; 3] = ["Read", "Write", "Edit"];

const INDEX: &str = "MEMORY.md";
const INDEX_LINES: usize = 200;
const INDEX_BYTES: u64 = 25_000;

pub(super) struct Memory {
    /// A real path.
    pub folder: PathBuf,
}

impl Memory {
    /// The folder of `agent` under `shelf`, below the real path `root`. A cloned project chooses
    /// both names and links, so the folder must be exactly where its name says.
    pub fn locate(root: &Path, shelf: &str, agent: &str) -> Result<Self, String> {
        let name = agent.replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
        let folder = root.join(shelf).join(name);
        if Place::of(&folder).real != folder {
            return Err(format!(
                "its memory folder {} is behind a link; make it a plain folder",
                folder.display()
            ));
        }
        Ok(Self { folder })
    }

    /// What the agent is told of its memory.
    pub fn note(&self) -> String {
        let index = self.folder.join(INDEX);
        let mut bytes = Vec::new();
        if index.symlink_metadata().is_ok_and(|file| file.is_file()) {
            // Notes that cannot be read are as good as none, and the agent can look for itself.
            let _ = std::fs::File::open(&index)
                .and_then(|file| file.take(INDEX_BYTES).read_to_end(&mut bytes));
        }
        let notes = String::from_utf8_lossy(&bytes)
            .lines()
            .take(INDEX_LINES)
            .collect::<Vec<_>>()
            .join("\n");
        format!(
            "You have a memory that outlasts this run: the folder {}. Save there what a later run would be glad to know, \
             and mend what has turned out wrong. You always start with the first {INDEX_LINES} lines of {INDEX}, so keep it short \
             and put details in other files. It now reads:\n\n{}",
            self.folder.display(),
            if notes.is_empty() {
                "(nothing yet)"
            } else {
                &notes
            },
        )
    }

    /// `tool`, for this folder only.
    pub fn confine(&self, tool: Arc<dyn Tool>) -> Arc<dyn Tool> {
        Arc::new(Confined {
            tool,
            folder: self.folder.clone(),
        })
    }
}

struct Confined {
    tool: Arc<dyn Tool>,
    folder: PathBuf,
}

impl Tool for Confined {
    fn name(&self) -> &str {
        self.tool.name()
    }

    fn description(&self) -> &str {
        self.tool.description()
    }

    fn schema(&self) -> Value {
        self.tool.schema()
    }

    fn is_read_only(&self) -> bool {
        self.tool.is_read_only()
    }

    fn output_limit(&self) -> usize {
        self.tool.output_limit()
    }

    fn access(&self, input: &Value, workspace: &Workspace) -> Result<Access, String> {
        let access = self.tool.access(input, workspace)?;
        match &access {
            Access::Read(place) | Access::Write(place) if place.real.starts_with(&self.folder) => {
                Ok(access)
            }
            _ => Err(format!(
                "You have {} only for your memory, in {}.",
                self.name(),
                self.folder.display()
            )),
        }
    }

    fn call(&self, input: Value, context: ToolContext) -> BoxFuture<'_, ToolOutput> {
        self.tool.call(input, context)
    }
}
