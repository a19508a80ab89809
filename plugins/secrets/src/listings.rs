//! Lines of credential files, as searches and diffs print them: behind the file's path, under it, or
//! with no path at all.

use std::cell::LazyCell;
use std::ops::Range;

use tenter_sensitive_paths::{Secret, secret_file};

use crate::assignments::LABEL;
use crate::scan::{Found, Rule, run_end};

/// How far into a line a path is looked for.
const LONGEST_PATH: usize = 1024;

/// How many `-N-` of a line are tried as the end of its path.
const MOST_TRIES: usize = 4;

/// The credential file that the lines come from, by the heading above them.
#[derive(Clone, Copy)]
enum Section {
    /// `PATH`, as in `rg --heading`. It lasts while the lines look like a file's, and not a list's.
    Search(&'static Secret),
    /// `==> PATH <==`, as `head` and `tail` print it.
    Excerpt(&'static Secret),
    /// `--- a/PATH` and `+++ b/PATH`.
    Diff(&'static Secret),
}

/// The values on such lines, in order.
pub(crate) fn values(text: &str, hides_paths: &dyn Fn() -> bool) -> Vec<Found> {
    let hides_paths = LazyCell::new(hides_paths);
    let mut found = Vec::new();
    let mut files = Files::default();
    let (mut offset, mut section, mut previous) = (0, None, "");
    for whole in text.split_inclusive('\n') {
        let line = whole.trim_ascii_end();
        let value_from = |start: usize, file: &Secret| {
            value(&line[start..], file.is_environment())
                .map(|span| start + span.start..start + span.end)
        };
        section = next_section(section, previous, line, &mut files);
        let span = section
            .and_then(|section| match section {
                Section::Search(file) => value_from(after_number(line), file),
                Section::Excerpt(file) => value_from(0, file).filter(|_| !line.starts_with("==> ")),
                Section::Diff(file) => value_from(diff_start(line)?, file),
            })
            .or_else(|| prefixes(line).find_map(|(path, start)| value_from(start, files.at(path)?)))
            .or_else(|| variable(line).filter(|_| *hides_paths));
        found.extend(span.map(|span| Found {
            span: offset + span.start..offset + span.end,
            rule: Rule::SecretFile,
            label: LABEL,
        }));
        (offset, previous) = (offset + whole.len(), line);
    }
    found
}

/// Remembers the last path, since a search prints many lines of one file in a row.
#[derive(Default)]
struct Files<'a>(&'a str, Option<&'static Secret>);

impl<'a> Files<'a> {
    fn at(&mut self, path: &'a str) -> Option<&'static Secret> {
        if path != self.0 && path.len() <= LONGEST_PATH {
            let is_in_project = !path.starts_with(['/', '~']);
            *self = Files(
                path,
                secret_file(path).filter(|it| !(it.plain_in_projects && is_in_project)),
            );
        }
        self.1.filter(|_| path == self.0)
    }
}

/// The section that `line` is in or opens.
fn next_section<'a>(
    section: Option<Section>,
    previous: &'a str,
    line: &'a str,
    files: &mut Files<'a>,
) -> Option<Section> {
    if let Some(path) = line
        .strip_prefix("==> ")
        .and_then(|rest| rest.strip_suffix(" <=="))
    {
        return files.at(path).map(Section::Excerpt);
    }
    if let (Some(old), Some(new)) = (previous.strip_prefix("--- "), line.strip_prefix("+++ ")) {
        let path = if new.starts_with("/dev/null") {
            old
        } else {
            new
        };
        return files.at(path.split('\t').next()?).map(Section::Diff);
    }
    let is_hit = || after_number(line) > 0 || variable(line).is_some();
    match section {
        Some(Section::Excerpt(_)) => section,
        Some(Section::Diff(_)) => {
            section.filter(|_| line.is_empty() || line.starts_with([' ', '+', '-', '@', '\\']))
        }
        Some(Section::Search(_)) => {
            section.filter(|_| is_hit() || line == "--" || line.starts_with('#'))
        }
        None if !is_hit() || previous.bytes().any(|byte| matches!(byte, b'=' | b':')) => None,
        None if previous.contains(' ') && !previous.contains('/') => None,
        None => files.at(previous).map(Section::Search),
    }
}

/// Where a file's own text starts on a line of a diff.
fn diff_start(line: &str) -> Option<usize> {
    let is_header = line.starts_with("+++ ") || line.starts_with("--- ");
    (line.starts_with([' ', '+', '-']) && !is_header).then_some(1)
}

/// The length of the `N:` that a line starts with, or of an `N-` in front of a variable.
fn after_number(line: &str) -> usize {
    let digits = run_end(line.as_bytes(), 0, |byte| byte.is_ascii_digit());
    match line.as_bytes().get(digits) {
        Some(b':') if digits > 0 => digits + 1,
        Some(b'-') if digits > 0 && line.contains('=') => digits + 1,
        _ => 0,
    }
}

/// The value on a line that could be a `.env` file's: `NAME=VALUE`, maybe behind a line number.
fn variable(line: &str) -> Option<Range<usize>> {
    let rest = &line[after_number(line)..];
    let rest = rest.strip_prefix("export ").unwrap_or(rest);
    let name = run_end(rest.as_bytes(), 0, |byte| {
        byte.is_ascii_alphanumeric() || byte == b'_'
    });
    let value = rest[name..].strip_prefix('=').filter(|_| name > 0)?;
    // A script's lines look the same, and often hold only an expansion.
    let is_code = value
        .trim_start_matches('"')
        .starts_with(['$', '`', '(', '=']);
    (!value.is_empty() && !is_code).then_some(line.len() - value.len()..line.len())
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
    let past_number = move |at: usize| {
        let end = run_end(bytes, at + 1, |byte| byte.is_ascii_digit());
        (end > at + 1 && bytes.get(end) == Some(&bytes[at])).then_some(end + 1)
    };
    let context = (0..colon.unwrap_or(reach))
        .filter(move |at| bytes[*at] == b'-')
        .filter_map(move |at| Some((&line[..at], past_number(at)?)));
    let hit = colon.and_then(|at| {
        let (path, rest) = (&line[..at], &line[at + 1..]);
        if let Some(start) = past_number(at) {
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
fn value(line: &str, is_environment: bool) -> Option<Range<usize>> {
    let line = line.trim_end();
    let named = line.split_once(['=', ':']).filter(|(name, value)| {
        let name = name.trim_start_matches(['#', '-', ' ', '\t']);
        let name = name.strip_prefix("export ").unwrap_or(name).trim_end();
        let is_padding = line.ends_with('=')
            && matches!(*value, "" | "=")
            && !(is_environment && name == name.to_ascii_uppercase());
        !is_padding && !name.contains([' ', '\t'])
    });
    let value = named.map_or(line, |(_, value)| value).trim_start();
    (!value.is_empty()).then_some(line.len() - value.len()..line.len())
}
