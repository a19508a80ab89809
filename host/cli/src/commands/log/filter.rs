//! Chooses records.

use std::path::{self, Path, PathBuf};

use jiff::Timestamp;
use tenter_runtime::log::Record;
use tenter_runtime::policy::{Hook, Verdict, paths};

use crate::values::{by_name, names_rule, parse_time};

/// The flags that choose records. A record must fit all that are given.
#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct Filter {
    /// From this time on: a span such as 30m or 7d, a UTC date, or an RFC 3339 time
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    since: Option<Timestamp>,
    /// With one of these verdicts from any plugin, observed ones included
    #[arg(long, value_delimiter = ',', value_parser = by_name::<Verdict>)]
    verdict: Vec<Verdict>,
    /// On which this plugin had a finding, or failed
    #[arg(long, value_name = "NAME")]
    plugin: Option<String>,
    /// On which this rule had a finding
    #[arg(long, value_name = "ID")]
    rule: Option<String>,
    /// On which an observed plugin had a finding, or failed
    #[arg(long)]
    observed: bool,
    /// On which a plugin failed
    #[arg(long)]
    failed: bool,
    /// Of this hook, such as pre-tool-use
    #[arg(long, value_name = "HOOK", value_parser = by_name::<Hook>)]
    event: Option<Hook>,
    /// About this tool
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// From this agent
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// From the session whose id starts like this
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// From projects at or under this folder
    #[arg(long, value_name = "DIR", value_parser = parse_folder)]
    project: Option<PathBuf>,
}

impl Filter {
    pub fn admits(&self, record: &Record) -> bool {
        self.since.is_none_or(|since| record.time >= since)
            && self.event.is_none_or(|event| record.event == event)
            && (self.tool.is_none() || self.tool == record.tool)
            && self.agent.iter().all(|agent| record.agent == *agent)
            && self.session.iter().all(|id| record.session.starts_with(id))
            && self
                .project
                .iter()
                .all(|root| Path::new(&record.project).starts_with(root))
            && self.admits_outcome(record)
    }

    /// The flags about plugins must all fit one plugin's part, and one finding of it.
    fn admits_outcome(&self, record: &Record) -> bool {
        let has_verdict = |verdict| self.verdict.is_empty() || self.verdict.contains(&verdict);
        let any_plugin =
            self.plugin.is_none() && self.rule.is_none() && !self.observed && !self.failed;
        let mut parts = record.plugins.iter().filter(|part| {
            self.plugin.iter().all(|name| part.name == *name)
                && (part.observed || !self.observed)
                && (part.failure.is_some() || !self.failed)
        });
        (any_plugin && has_verdict(record.verdict))
            || parts.any(|part| {
                (part.failure.is_some() && self.rule.is_none() && self.verdict.is_empty())
                    || part.findings.iter().any(|finding| {
                        has_verdict(finding.verdict)
                            && self
                                .rule
                                .iter()
                                .all(|id| names_rule(id, &part.name, &finding.rule))
                    })
            })
    }
}

fn parse_folder(text: &str) -> std::io::Result<PathBuf> {
    path::absolute(text).map(|path| paths::normalise(&path))
}
