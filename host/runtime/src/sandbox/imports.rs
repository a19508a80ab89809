//! The `event` and `host` interfaces, which need no grant.

use std::path::Path;

use serde_json::Value;
use tenter_policy::{Meaning, text};

use super::Guest;
use super::bindings::{event, host};

/// Agents move longer context to a file, where the model does not read it.
const MAX_CONTEXT_BYTES: usize = 10_000;
const MAX_CONTEXTS: usize = 16;

fn spell(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

impl Guest {
    fn meaning(&self) -> Meaning<'_> {
        self.subject
            .event
            .call()
            .map(|call| call.meaning())
            .unwrap_or_default()
    }
}

impl event::Host for Guest {
    fn session(&mut self) -> event::SessionInfo {
        let (session, folders) = (&self.subject.event.session, &self.subject.options.folders);
        event::SessionInfo {
            id: session.id.clone(),
            agent: session.agent.clone(),
            subagent: session.subagent.clone(),
            project: spell(&session.project),
            cwd: spell(&session.cwd),
            home: spell(&folders.home),
            temp: spell(&folders.temp),
        }
    }

    fn input(&mut self) -> String {
        self.subject
            .event
            .call()
            .map_or_else(|| "{}".to_owned(), |call| call.input.to_string())
    }

    fn command(&mut self) -> Option<String> {
        self.meaning().command.map(str::to_owned)
    }

    fn paths(&mut self) -> Vec<event::Path> {
        let paths = self.subject.paths().iter();
        paths
            .map(|path| event::Path {
                named: spell(&path.named),
                resolved: spell(&path.resolved),
            })
            .collect()
    }

    fn written(&mut self) -> Vec<String> {
        self.meaning()
            .written
            .into_iter()
            .map(String::from)
            .collect()
    }

    fn url(&mut self) -> Option<String> {
        self.meaning().url.map(str::to_owned)
    }

    fn text(&mut self) -> String {
        self.subject.event.text().to_owned()
    }
}

impl host::Host for Guest {
    fn settings(&mut self) -> String {
        Value::from(self.charter.terms.settings.clone()).to_string()
    }

    fn rule_enabled(&mut self, rule: String) -> bool {
        self.charter.terms.rule_enabled(&rule)
    }

    fn add_context(&mut self, mut context: String) -> wasmtime::Result<()> {
        wasmtime::ensure!(
            self.context.len() < MAX_CONTEXTS,
            "it added context more than {MAX_CONTEXTS} times"
        );
        text::shorten(&mut context, MAX_CONTEXT_BYTES);
        context.shrink_to_fit();
        self.context.push(context);
        Ok(())
    }

    fn log(&mut self, line: String) {
        self.printed.push(line.as_bytes());
        self.printed.push(b"\n");
    }

    fn own_folders(&mut self) -> Vec<String> {
        self.subject
            .options
            .own_folders()
            .iter()
            .map(|folder| spell(folder))
            .collect()
    }
}
