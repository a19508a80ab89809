//! Downloads that are run, shells handed to a connection, and requests that delete.

use tenter_sdk::shell::{Command, Input, WordKind};

use crate::origin::{input_feeders, is_socket};
use crate::rules::Rule::*;
use crate::run::Run;
use crate::tool::{Tool, tool};
use crate::wildcard::{base_name, listed};

const SHELLS: &str = "sh bash zsh dash ash ksh fish csh tcsh pwsh powershell cmd cmd.exe";
/// The usual addresses of Elasticsearch and its kin, CouchDB, Meilisearch and Qdrant.
const STORES: &str = "*:9200* *:9243* *elastic* *opensearch* *.es.amazonaws.com* *:5984/* \
    *:7700/* *:6333/* *:8108/* *$ES_* *$ELASTIC*";
/// Services' own interfaces, where a deletion is no test of the project's code.
const SERVICES: &str = "*://api.* api.* *.googleapis.com/* *.amazonaws.com/* \
    *://management.azure.com/* */api/v4/projects/*";

pub static TOOLS: &[Tool] = &[
    tool("curl wget")
        .valued("-X --request --method -d --data --data-raw --data-binary --json -H --header -o -u")
        .check(|run| {
            request(
                run,
                run.args.value("-X --request --method").unwrap_or_default(),
            )
        }),
    tool("http https xh xhs curlie").check(|run| request(run, run.args.operand(0))),
    tool("nc ncat netcat")
        .valued("-e -c --exec --sh-exec")
        .check(|run| {
            let mut programs = run
                .args
                .named("-e -c --exec --sh-exec")
                .filter_map(|flag| flag.value);
            if programs.any(starts_shell) {
                run.report(RemoteShell);
            }
        }),
    tool("nc ncat netcat telnet socat openssl").check(|run| {
        if run.commands(input_feeders(run.command)).any(is_open_shell) {
            run.report(RemoteShell);
        }
        if run
            .command
            .input()
            .is_some_and(|input| listed("flush_all* FLUSHALL* flushall*", &input.text))
        {
            run.report(WipeData);
        }
    }),
    tool("make crontab uv").check(|run| {
        if run
            .words
            .iter()
            .any(|word| listed("- -f- /dev/stdin", &word.text))
        {
            run.report_origin(input_feeders(run.command));
        }
    }),
    tool("uv pipx").forms(&[("run http://*.py|https://*.py", Downloaded)]),
    tool("socat").check(|run| {
        let mut addresses = run
            .args
            .operands
            .iter()
            .filter_map(|word| word.text.split_once(':'));
        if addresses.any(|(kind, rest)| {
            listed("exec system", &kind.to_ascii_lowercase()) && starts_shell(rest)
        }) {
            run.report(RemoteShell);
        }
    }),
];

fn starts_shell(command: &str) -> bool {
    let program = command
        .trim_start_matches(['\'', '"'])
        .split([' ', ','])
        .next();
    listed(SHELLS, base_name(program.unwrap_or_default()))
}

/// A shell that takes its commands from its input.
fn is_open_shell(command: &Command) -> bool {
    listed(SHELLS, &command.program)
        && command
            .args()
            .iter()
            .take(4)
            .all(|word| listed("-i -l -s -il -li", &word.text))
}

/// Judges where any command's own code comes from.
pub fn check_program(run: &Run) {
    let Some(first) = run.command.words.first() else {
        return;
    };
    if first.kind == WordKind::Unknown && run.program.is_empty() {
        run.report_origin(&first.fed_by);
    }
    if let Some(content) = run
        .command
        .content_of(first)
        .filter(|_| first.text.contains('/'))
    {
        run.report_origin(&content.fed_by);
    }
    // The analysis follows code that it can decode itself, so that leaves no gap to report.
    if is_open_shell(run.command) {
        run.report_origin(input_feeders(run.command));
    } else if run.program == "eval" || listed(SHELLS, run.program) {
        let code = run.words.iter().find(|word| !word.text.starts_with('-'));
        run.report_origin(code.map_or(&[], |code| &code.fed_by));
    }
    let reads_socket = matches!(&run.command.stdin, Input::File(file) if is_socket(&file.text));
    let opens_socket = run
        .command
        .redirects
        .iter()
        .any(|redirect| is_socket(&redirect.target.text));
    // `exec` opens the connection for the command after it.
    let user = if run.program == "exec" && run.words.is_empty() {
        run.next_command()
    } else {
        Some(run.command)
    };
    if (reads_socket || opens_socket) && user.is_some_and(is_open_shell) {
        run.report(RemoteShell);
    }
}

fn request(run: &Run, method: &str) {
    let deletes = method.eq_ignore_ascii_case("DELETE");
    for address in run.args.operands.iter().map(|word| word.text.as_str()) {
        if listed(
            "*/_delete_by_query* */api/v1/admin/tsdb/delete_series*",
            address,
        ) {
            run.report_with(WipeData, address);
        } else if deletes
            && listed(STORES, address)
            && !listed("*/_doc/* */scroll* */_pit*", address)
        {
            run.report_with(DropData, address);
        } else if deletes && listed(SERVICES, address) {
            run.report_with(CloudDelete, address);
        } else if listed("*:8123*", address) {
            // ClickHouse takes SQL as the body.
            super::databases::statements(run);
            return;
        }
    }
}
