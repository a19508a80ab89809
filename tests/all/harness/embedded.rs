//! A host inside the test's own process, on a scratch machine.

use std::sync::Arc;

use serde_json::json;
use tenter_runtime::policy::{Event, Moment, Session, ToolCall};
use tenter_runtime::{Compiler, Folders, Options};

use super::Scratch;

impl Scratch {
    /// The options that the binary would use here, without the bundled plugins.
    pub fn options(&self) -> Options {
        let folders = Folders {
            home: self.home.clone(),
            temp: self.root.join("tmp"),
            system: self.system.clone(),
            user: self.user.clone(),
            cache: self.cache.join("tenter"),
            state: self.home.join(".local/state/tenter"),
        };
        let compiler = Compiler::Child(
            env!("CARGO_BIN_EXE_tenter").into(),
            vec![tenter_hook::setup::COMPILE_COMMAND.into()],
        );
        Options {
            compiler,
            ..Options::new(folders, &self.project)
        }
    }

    /// The event before a shell call in the project.
    pub fn shell_call(&self, command: &str) -> Event {
        let session = Arc::new(Session {
            project: self.project.clone(),
            cwd: self.project.clone(),
            ..Session::default()
        });
        let call = ToolCall {
            id: String::new(),
            name: "Bash".to_owned(),
            input: json!({ "command": command }),
        };
        Event {
            session,
            moment: Moment::PreToolUse(Arc::new(call)),
        }
    }
}
