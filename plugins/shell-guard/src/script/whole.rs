//! What no single call shows, but a script as a whole does.

use tenter_sdk::shell::lexer::Token::{self, *};

use crate::names::{Names, Sought};
use crate::origin::input_feeders;
use crate::rules::Rule;
use crate::run::Run;
use crate::wildcard::listed;

const FETCHES: Names =
    Names::new("urlopen urlretrieve requests httpx urllib fetch https HTTP LWP URI curl_exec");

const DECODES: Names = Names::new(
    "b32decode b85decode b64decode decode64 base64_decode decode_base64 atob fromhex unhexlify",
);
const READS_INPUT: Names = Names::new("stdin STDIN ARGF input");
const CONNECTS: Names = Names::new("socket Socket TCPSocket fsockopen connect createConnection");
const JOINS_STREAMS: Names = Names::new("dup2 fileno pipe STDIN to_i fsockopen");
const LOOPS: Names = Names::new("while loop");
const ENDS: Names = Names::new("wait waitpid exit break");
/// How many tokens on each side of an `eval` are taken to be about it.
const NEAR: usize = 48;
/// A longer script that forks in a loop is a server.
const MAX_BOMB_TOKENS: usize = 24;

/// Judges where the code comes from that the call at `at` evaluates, by what is written near it.
pub fn check_evaluated(run: &Run, tokens: &[Token], at: usize) {
    let near = &tokens[at.saturating_sub(NEAR)..tokens.len().min(at + NEAR)];
    let quotes = |texts: &str| {
        near.iter()
            .any(|token| matches!(token, Text(text) if listed(texts, text)))
    };
    let reads_input = near
        .windows(2)
        .any(|pair| matches!(pair, [Sign(b'('), Name("0")] | [Sign(b'<'), Sign(b'>')]));
    if uses(near, FETCHES) || quotes("http://* https://*") {
        run.report(Rule::Downloaded);
    } else if uses(near, DECODES) || quotes("base64 hex") {
        run.report(Rule::Decoded);
    } else if reads_input || uses(near, READS_INPUT) || quotes("*/stdin") {
        run.report_origin(input_feeders(run.command));
    }
}

/// Looks for a remote shell and a fork bomb.
pub fn check(run: &Run, tokens: &[Token]) {
    let uses = |names: Names| uses(tokens, names);
    let is_shell =
        |token: &Token| matches!(token, Text(text) if listed("sh bash /bin/*sh *sh?-i*", text));
    if uses(CONNECTS) && uses(JOINS_STREAMS) && tokens.iter().any(is_shell) {
        run.report(Rule::RemoteShell);
    }
    if tokens.len() < MAX_BOMB_TOKENS
        && tokens.contains(&Name("fork"))
        && uses(LOOPS)
        && !uses(ENDS)
    {
        run.report(Rule::ForkBomb);
    }
}

fn uses(tokens: &[Token], names: Names) -> bool {
    let is_one = |token: &Token| matches!(token, Name(name) if names.has(Sought::new(name)));
    tokens.iter().any(is_one)
}
