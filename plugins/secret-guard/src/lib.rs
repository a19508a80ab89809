//! Keeps credential files from being read, searched or sent.

mod finding;
mod flow;
mod git;
mod naming;
mod printers;
mod readers;
mod scripts;
mod strangers;
mod tools;
mod transfers;

use tenter_sdk::{Call, Kind, Plugin, Verdict};

use crate::finding::{Findings, Rule};
use crate::naming::Namer;

tenter_sdk::plugin!(
    Plugin::new("secret-guard")
        .description(env!("CARGO_PKG_DESCRIPTION"))
        .rules(|| Rule::ALL.map(|rule| (rule.id(), rule.description())))
        .pre_tool_use(
            [
                Kind::Shell,
                Kind::Read,
                Kind::Search,
                Kind::Fetch,
                Kind::Mcp,
                Kind::Other
            ],
            judge
        )
);

fn judge(call: &Call) -> Vec<Verdict> {
    let namer = Namer::new(call);
    let mut findings = Findings::default();
    match call.kind {
        Kind::Shell => flow::follow(call.shell(), &namer, &mut findings),
        _ => tools::judge(call, &namer, &mut findings),
    }
    findings.into_verdicts()
}
