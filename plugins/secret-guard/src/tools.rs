//! Tools other than the shell: reading, searching, fetching and MCP servers' tools.

use tenter_sdk::shell::analyse_text;
use tenter_sdk::{Call, Kind, Path};

use crate::finding::{Findings, Origin, Rule};
use crate::naming::{Namer, Reach};
use crate::{flow, readers};

/// Words in a tool's name that say that it shows no content of the files that it is given.
#[rustfmt::skip]
const BLIND_VERBS: &[&str] = &["list", "info", "stat", "exists", "tree", "write", "create_dir", "delete", "remove"];

pub(crate) fn judge(call: &Call, namer: &Namer, findings: &mut Findings) {
    let origin = match call.kind {
        Kind::Read => call.paths().iter().find_map(|path| touched(path, namer)),
        Kind::Search => searched(call, namer),
        Kind::Fetch => call
            .url()
            .and_then(|url| named(url.strip_prefix("file://")?, namer)),
        _ => given(call, namer, findings),
    };
    if let Some(origin) = origin {
        findings.add(origin.rule, &call.name, &origin);
    }
}

fn touched(path: &Path, namer: &Namer) -> Option<Origin> {
    named(&path.named, namer).or_else(|| namer.through_link(path, Reach::Tree))
}

fn named(path: &str, namer: &Namer) -> Option<Origin> {
    let file = if path.contains('*') {
        namer.pattern(path, Reach::Tree)
    } else {
        namer.path(path, Reach::Tree)
    };
    Some(Origin::new(path, Some(file?), Rule::Read))
}

fn searched(call: &Call, namer: &Namer) -> Option<Origin> {
    let filters = call.search_filters()?;
    let origin = call
        .paths()
        .iter()
        .find_map(|path| touched(path, namer))
        .or_else(|| {
            filters
                .iter()
                .find_map(|filter| readers::filtered(filter, namer))
        })?;
    Some(Origin {
        rule: Rule::Search,
        ..origin
    })
}

/// The secret among the paths given to a tool that Tenter does not know. Its commands are judged too.
fn given(call: &Call, namer: &Namer, findings: &mut Findings) -> Option<Origin> {
    let tool = call
        .name
        .rsplit("__")
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let is_blind = BLIND_VERBS.iter().any(|verb| tool.contains(verb));
    if let Some(command) = call.argument("command") {
        flow::follow(
            &analyse_text(&command, &namer.session().cwd),
            namer,
            findings,
        );
    }
    if is_blind {
        return None;
    }
    call.paths().iter().find_map(|path| touched(path, namer))
}
