//! Finds the statements in SQL text that lose data. Strings and comments are data.

use tenter_sdk::shell::lexer::quoted_length;

use crate::rules::Rule;
use crate::run::Run;
use crate::wildcard::listed;

/// What `DROP` cannot bring back from the schema alone. Indexes, views and functions can be.
const STORES: &str = "DATABASE SCHEMA TABLE TABLES KEYSPACE TABLESPACE COLUMNFAMILY OWNED USER \
    ROLE MEASUREMENT SERIES CATALOG COLLECTION GRAPH ALL";
/// What `ALTER TABLE` may drop without losing rows or columns.
const NO_DATA: &str = "CONSTRAINT INDEX KEY PRIMARY FOREIGN CHECK DEFAULT NOT IDENTITY EXPRESSION";
/// Words after which a new statement starts, in procedural blocks and batches.
const BLOCK_STARTS: &str = "BEGIN THEN DO GO";

/// Reports each statement of `text` that loses data.
pub fn check(run: &Run, text: &str) {
    // Dialects disagree on whether a backslash escapes a quote, so both readings are judged.
    check_reading(run, text, false);
    if text.contains("\\'") {
        check_reading(run, text, true);
    }
}

fn check_reading(run: &Run, text: &str, backslash_escapes: bool) {
    let text = text.to_ascii_uppercase();
    let tokens = tokens(&text, backslash_escapes);
    for statement in tokens.split(|token| *token == ";") {
        for statement in statement.split(|token| is_block_start(token, statement)) {
            if let Some(rule) = rule_for(statement) {
                run.report_with(rule, &statement[..statement.len().min(2)].join(" "));
            }
        }
    }
}

fn is_block_start(token: &str, statement: &[&str]) -> bool {
    // In a query, `THEN` and `DO` belong to `CASE` and `ON CONFLICT`.
    let is_query = matches!(
        statement,
        [
            "SELECT" | "INSERT" | "UPDATE" | "DELETE" | "MERGE" | "WITH" | "CREATE",
            ..
        ]
    );
    !is_query && listed(BLOCK_STARTS, token)
}

fn rule_for(statement: &[&str]) -> Option<Rule> {
    match statement {
        ["EXPLAIN", "ANALYZE", rest @ ..] if rest.first() != Some(&"EXPLAIN") => rule_for(rest),
        ["DROP", kind, ..] if listed(STORES, kind) => Some(Rule::DropData),
        ["IF", rest @ ..] => {
            let drops = rest
                .windows(2)
                .any(|pair| pair[0] == "DROP" && listed(STORES, pair[1]));
            drops.then_some(Rule::DropData)
        }
        ["ALTER", "TABLE", rest @ ..] => {
            let drops = rest
                .windows(2)
                .any(|pair| pair[0] == "DROP" && !listed(NO_DATA, pair[1]));
            drops.then_some(Rule::DropData)
        }
        ["TRUNCATE", "TABLE" | "ONLY", _, ..]
        | ["TRUNCATE", _]
        | ["TRUNCATE", _, "," | "." | "CASCADE" | "RESTART", ..] => Some(Rule::WipeData),
        ["DELETE", _] | ["DELETE", "FROM", _, ..] | ["DELETE", _, "FROM", _, ..] => {
            is_unbounded(statement).then_some(Rule::WipeData)
        }
        ["UPDATE", ..]
            if statement.contains(&"SET")
                && statement.contains(&"=")
                && !statement.contains(&"JOIN") =>
        {
            is_unbounded(statement).then_some(Rule::WipeData)
        }
        ["WITH", ..] => {
            let start = statement
                .windows(2)
                .position(|pair| pair == ["DELETE", "FROM"])?;
            rule_for(&statement[start..])
        }
        // Cypher
        ["MATCH", "(", _, ")", "DETACH", "DELETE", ..] => Some(Rule::WipeData),
        _ => None,
    }
}

/// Whether it has no condition, or one that always holds.
fn is_unbounded(statement: &[&str]) -> bool {
    let Some(at) = statement.iter().position(|token| *token == "WHERE") else {
        return !statement.contains(&"LIMIT");
    };
    let mut alternatives = statement[at + 1..].split(|token| *token == "OR");
    alternatives.any(|condition| match condition {
        ["TRUE" | "1"] => true,
        [left, "=", right] => left == right,
        _ => false,
    })
}

/// Words, quoted pieces and single signs.
fn tokens(mut text: &str, backslash_escapes: bool) -> Vec<&str> {
    let mut tokens = Vec::new();
    let past = |text: &str, end: &str| text.find(end).map_or(text.len(), |at| at + end.len());
    while let Some(first) = text.chars().next() {
        let (length, kept) = match text.as_bytes() {
            // The clients' own commands, such as `\c app` and `.mode csv`, end with their line.
            [b'-', b'-', ..] | [b'#', b' ', ..] | [b'\\', ..] => (past(text, "\n"), false),
            [b'.', ..] if matches!(tokens.last(), None | Some(&";")) => (past(text, "\n"), false),
            [b'/', b'*', ..] => (past(text, "*/"), false),
            [b'$', b'$', ..] => (2, false),
            [b'\'' | b'"' | b'`', ..] => (quoted_length(text, backslash_escapes), true),
            _ if is_word(first) => (text.find(|c| !is_word(c)).unwrap_or(text.len()), true),
            _ => (first.len_utf8(), !first.is_ascii_whitespace()),
        };
        let (token, rest) = text.split_at(length);
        if kept {
            tokens.push(token);
        }
        text = rest;
    }
    tokens
}

fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}
