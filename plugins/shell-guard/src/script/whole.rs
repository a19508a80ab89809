//! What no single call shows, but a script as a whole does.

use tenter_sdk::shell::lexer::Token::{self, *};

use crate::names::{Names, Sought};
use crate::origin::input_feeders;
use crate::rules::Rule;
use crate::run::Run;
use crate::wildcard::listed;

const FETCHES: Names =
    Names::new("urlopen urlretrieve requests httpx urllib fetch https HTTP LWP URI curl_exec");
const OPENS: Names = Names::new("file_get_contents open");
const DECODES: Names = Names::new("b32decode b85decode b64decode decode64 atob fromhex unhexlify");
const READS_INPUT: Names = Names::new("stdin STDIN ARGF input");
const CONNECTS: Names = Names::new("socket Socket TCPSocket fsockopen connect createConnection");
const JOINS_STREAMS: Names = Names::new("dup2 fileno pipe STDIN to_i fsockopen");
const LOOPS: Names = Names::new("while loop");
const ENDS: Names = Names::new("wait waitpid exit break");
/// A longer script that forks in a loop is a server.
const MAX_BOMB_TOKENS: usize = 24;

/// `evaluates` says that the script runs code that is not written out in it.
pub fn check(run: &Run, code: &str, tokens: &[Token], evaluates: bool) {
    let uses = |names: Names| {
        let is_one = |token: &Token| matches!(token, Name(name) if names.has(Sought::new(name)));
        tokens.iter().any(is_one)
    };
    if evaluates {
        if uses(FETCHES) || (uses(OPENS) && code.contains("http")) {
            run.report(Rule::Downloaded);
        } else if uses(DECODES) || code.contains("base64") {
            run.report(Rule::Decoded);
        } else if uses(READS_INPUT) || listed("*(0* *<>* */stdin*", code) {
            run.report_origin(input_feeders(run.command));
        }
    }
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
