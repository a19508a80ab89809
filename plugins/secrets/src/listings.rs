//! Lines of credential files, as a search prints them behind the file's path.

use std::ops::Range;

use tenter_sensitive_paths::{Secret, secret_file};

use crate::assignments::LABEL;
use crate::scan::{Found, Rule, run_end};

/// How far into a line a path is looked for.
const LONGEST_PATH: usize = 1024;

/// How many `-N-` of a line are tried as the end of its path.
const MOST_TRIES: usize = 4;

/// The values on lines that start with `path:`, `path:N:` or `path-N-`, in order.
pub(crate) fn values(text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    let mut offset = 0;
    // A search prints many lines of one file in a row.
    let mut last = ("", None);
    for line in text.split_inclusive('\n') {
        let span = prefixes(line).find_map(|(path, start)| {
            if path != last.0 {
                let is_in_project = !path.starts_with(['/', '~']);
                let file = secret_file(path).filter(|it| !(it.plain_in_projects && is_in_project));
                last = (path, file);
            }
            let span = value(&line[start..], last.1?)?;
            Some(offset + start + span.start..offset + start + span.end)
        });
        found.extend(span.map(|span| Found {
            span,
            rule: Rule::SecretFile,
            label: LABEL,
        }));
        offset += line.len();
    }
    found
}

/// Each path that a line may start with, and where the file's own text would then start.
fn prefixes(line: &str) -> impl Iterator<Item = (&str, usize)> {
    let bytes = line.as_bytes();
    let reach = match bytes {
        [b' ' | b'\t', ..] => 0,
        _ => bytes.len().min(LONGEST_PATH),
    };
    let drive = if matches!(bytes, [_, b':', b'\\' | b'/', ..]) {
        2
    } else {
        0
    };
    let colon = (drive..reach).find(|at| bytes[*at] == b':');
    let after_number = move |at: usize| {
        let end = run_end(bytes, at + 1, |byte| byte.is_ascii_digit());
        (end > at + 1 && bytes.get(end) == Some(&bytes[at])).then_some(end + 1)
    };
    let context = (0..colon.unwrap_or(reach))
        .filter(move |at| bytes[*at] == b'-')
        .filter_map(move |at| Some((&line[..at], after_number(at)?)));
    let hit = colon.and_then(|at| {
        let (path, rest) = (&line[..at], &line[at + 1..]);
        if let Some(start) = after_number(at) {
            return Some((path, start));
        }
        // As in `.env: not found`, `case row.key:` and the count in `.env:3`.
        let is_other = rest.starts_with(' ') && !rest.starts_with("  ")
            || path.contains(' ') && !path.contains('/')
            || rest.trim_end().bytes().all(|byte| byte.is_ascii_digit());
        (!is_other).then_some((path, at + 1))
    });
    context.take(MOST_TRIES).chain(hit)
}

/// What follows the name on a file's line, or all of a line that names nothing.
fn value(line: &str, file: &Secret) -> Option<Range<usize>> {
    let line = line.trim_end();
    let named = line.split_once(['=', ':']).filter(|(name, value)| {
        let name = name.trim_start_matches(['#', '-', ' ', '\t']);
        let name = name.strip_prefix("export ").unwrap_or(name).trim_end();
        let is_padding = line.ends_with('=')
            && matches!(*value, "" | "=")
            && !(file.is_environment() && name == name.to_ascii_uppercase());
        !is_padding && !name.contains([' ', '\t'])
    });
    let value = named.map_or(line, |(_, value)| value).trim_start();
    (!value.is_empty()).then_some(line.len() - value.len()..line.len())
}
