//! Keeps credential files from being read, searched or sent.

mod finding;
mod flow;
mod git;
mod naming;
mod overwriting;
mod printers;
mod readers;
mod scripts;
mod strangers;
mod tools;
mod transfers;

use tenter_sdk::{Call, Kind, Matcher, Plugin, Verdict};
use tenter_sensitive_paths::secret_file;

use crate::finding::{Findings, Origin, Rule};
use crate::naming::Namer;

tenter_sdk::guard!(
    Plugin::new("secret-guard")
        .description(env!("CARGO_PKG_DESCRIPTION"))
        .rules(|| Rule::ALL.map(|rule| (rule.id(), rule.description())))
        .pre_tool_use(
            Matcher::from(KINDS).or_tools(overwriting::WHOLE_WRITERS),
            judge
        )
);

/// No other kind of call shows or sends a file.
#[rustfmt::skip]
const KINDS: [Kind; 6] = [Kind::Shell, Kind::Read, Kind::Search, Kind::Fetch, Kind::Mcp, Kind::Other];

fn judge(call: &Call) -> Vec<Verdict> {
    let namer = Namer::new(call);
    let mut findings = Findings::default();
    match call.kind {
        Kind::Shell => {
            flow::follow(call.shell(), &namer, &mut findings);
            judge_unread(call, &mut findings);
        }
        Kind::Write => overwriting::judge_tool(call, &mut findings),
        _ => tools::judge(call, &namer, &mut findings),
    }
    findings.into_verdicts()
}

/// Of a command that cannot be analysed, only its words are known.
fn judge_unread(call: &Call, findings: &mut Findings) {
    let Some(gap) = call.shell().unread() else {
        return;
    };
    let text = call.command().unwrap_or_default();
    let mut words =
        text.split(|letter: char| letter.is_whitespace() || "\"'`;|&<>()=@".contains(letter));
    if let Some((word, file)) = words.find_map(|word| Some((word, secret_file(word)?))) {
        findings.add(
            Rule::Unreadable,
            &gap.source,
            &Origin::new(word, Some(file), Rule::Read),
        );
    }
}
