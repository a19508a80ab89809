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
const MILDER: &str = "rm del remove down deprovision undeploy remove-*";
/// After one of these, the remaining words are names.
const OTHER_VERBS: &str = "list ls get show describe view info status exists tail read create add \
    new init set put update edit deploy up start run invoke call exec ssh cp copy upload download \
    send publish submit query wait help list-* get-* describe-* create-* put-* update-* search-*";
/// Words about labels or single messages, whose loss is small.
const LIGHT: &str = "tag tags label labels *-tag *-tags *-tags-* *-tagging *-labels delete-message";
/// Groups of commands that only change this machine's set-up.
const LOCAL_GROUPS: &str = "help config configure context contexts profile auth alias plugin \
    plugins extension extensions components completion cache emulators telemetry";
/// A verb is never further along than this.
const MAX_NOUNS: usize = 8;

/// The row for a client that has none of its own. One that is named by a path is the project's.
pub static ANY_CLIENT: Tool = tool("").check(|run| {
    let is_installed = run
        .command
        .words
        .first()
        .is_some_and(|name| !name.text.contains('/'));
    if is_installed {
        check(run, false, MAX_NOUNS, "");
    }
});

/// Reports a cloud client's destructive verb.
pub fn cloud(run: &Run) {
    check(run, false, MAX_NOUNS, MILDER);
}

/// The same where the first word is a service, which may be named like a verb: `run`, `deploy`.
pub fn after_service(run: &Run) {
    check(run, true, MAX_NOUNS, MILDER);
}

/// The same where the verb always comes straight after the service.
pub fn straight_after_service(run: &Run) {
    check(run, true, 2, MILDER);
}

fn check(run: &Run, mut expects_service: bool, mut words_left: usize, milder: &str) {
    let group = run.args.operand(0).split(':').next();
    if group.is_some_and(|group| listed(LOCAL_GROUPS, group)) {
        return;
    }
    // Some clients join nouns and verbs with colons: `apps:destroy`.
    let words = operands(run.words, &run.args).flat_map(|(text, may_be_value)| {
        let parts = text.split(':').filter(move |_| !text.contains(['/', ' ']));
        parts.map(move |part| (part, may_be_value))
    });
    let mut words = words
        .filter(|(word, _)| !listed("alpha beta", word))
        .peekable();
    while words_left > 0
        && let Some((word, may_be_value)) = words.next()
    {
        let is_other_verb = listed(OTHER_VERBS, word);
        if listed(LIGHT, word) || (is_other_verb && !may_be_value && !expects_service) {
            return;
        }
        // In `delete-policy show`, it is a noun.
        let is_noun = matches!(words.peek(), Some(("show" | "list" | "update", false)));
        if !is_other_verb && !is_noun && (listed(DESTRUCTIVE, word) || listed(milder, word)) {
            return run.report_with(CloudDelete, word);
        }
        expects_service &= may_be_value;
        words_left -= usize::from(!may_be_value);
    }
}
