//! The general reading of a cloud client's command line: some nouns, then a verb.
//!
//! It covers the services, and the clients, that no table names.

use crate::form::operands;
use crate::rules::Rule::CloudDelete;
use crate::run::Run;
use crate::tool::{Tool, tool};
use crate::wildcard::listed;

const DESTRUCTIVE: &str = "delete destroy terminate purge drop wipe erase nuke teardown \
    delete-* destroy-* terminate-* purge-* *-delete *-delete-* *-destroy *-purge";
/// These delete in a cloud's client, but are too common to mean much in an unknown one.
const MILDER: &str = "rm del remove down reset deprovision undeploy remove-*";
/// After one of these, the remaining words are names.
const OTHER_VERBS: &str = "list ls get show describe view info status logs log tail search read \
    create add new init set put update edit deploy up start invoke call exec ssh cp copy \
    upload download send publish submit query wait test help \
    list-* get-* describe-* create-* put-* update-* search-*";
/// What lies on this machine, or only labels a resource.
const LIGHT_NOUNS: &str = "config configure configurations context contexts profile profiles auth \
    alias aliases plugin plugins extension extensions components completion cache emulators \
    telemetry tag tags label labels";
const LIGHT_VERBS: &str = "*-tag *-tags *-tags-* *-tagging *-labels delete-message";
/// A verb is never further along than this.
const MAX_NOUNS: usize = 8;

/// The row for a client that has none of its own.
pub static ANY_CLIENT: Tool = tool("").check(|run| check(run, 0, ""));

/// Reports a cloud client's destructive verb.
pub fn cloud(run: &Run) {
    check(run, 0, MILDER);
}

/// The same where the first word is a service, which may be named like a verb: `logs`, `deploy`.
pub fn after_service(run: &Run) {
    check(run, 1, MILDER);
}

fn check(run: &Run, skipped: usize, milder: &str) {
    // Some clients join nouns and verbs with colons: `apps:destroy`.
    let words = operands(run.words, &run.args).flat_map(|(text, may_be_value)| {
        let parts = text.split(':').filter(move |_| !text.contains(['/', ' ']));
        parts.map(move |part| (part, may_be_value))
    });
    for (word, may_be_value) in words.skip(skipped).take(MAX_NOUNS) {
        if listed(LIGHT_VERBS, word) {
            return;
        }
        if listed(DESTRUCTIVE, word) || listed(milder, word) {
            return run.report_with(CloudDelete, word);
        }
        if !may_be_value && (listed(OTHER_VERBS, word) || listed(LIGHT_NOUNS, word)) {
            return;
        }
    }
}
