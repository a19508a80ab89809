//! The search of one file.

use std::fs::File;
use std::io;
use std::path::Path;

use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkContext, SinkMatch};

use super::{Input, OutputMode};
use crate::tools::walk;

/// A longer line is left out whole, since half a secret would not be recognised.
const MAX_LINE: usize = 2_000;
/// The most memory for one line, or for one file in a multi-line search.
const MAX_BUFFER: usize = 256 << 20;

#[derive(Clone)]
pub(super) struct Search<'a> {
    input: &'a Input,
    cwd: &'a Path,
    wanted: usize,
    matcher: RegexMatcher,
    searcher: Searcher,
}

impl<'a> Search<'a> {
    pub fn new(input: &'a Input, cwd: &'a Path, wanted: usize) -> Result<Self, String> {
        let matcher = RegexMatcherBuilder::new()
            .case_insensitive(input.ignore_case)
            .multi_line(true)
            .crlf(true)
            .dot_matches_new_line(input.multiline)
            .line_terminator((!input.multiline).then_some(b'\n'))
            .build(&input.pattern)
            .map_err(|error| format!("Bad pattern: {error}"))?;
        let shows_lines = input.output_mode == OutputMode::Content;
        let context = |side: Option<usize>| {
            let lines = side.or(input.around).unwrap_or(0).min(wanted);
            if shows_lines && !input.only_matching {
                lines
            } else {
                0
            }
        };
        let searcher = SearcherBuilder::new()
            .binary_detection(BinaryDetection::quit(0))
            .heap_limit(Some(MAX_BUFFER))
            .multi_line(input.multiline)
            .line_number(shows_lines && input.line_numbers.unwrap_or(true))
            .before_context(context(input.before))
            .after_context(context(input.after))
            .build();
        Ok(Self {
            input,
            cwd,
            wanted,
            matcher,
            searcher,
        })
    }

    /// The entries that a file adds to the answer.
    pub fn run(&mut self, file: &File, path: &Path) -> io::Result<Vec<String>> {
        let mut hits = Hits {
            input: self.input,
            matcher: &self.matcher,
            wanted: self.wanted,
            count: 0,
            lines: Vec::new(),
        };
        self.searcher.search_file(&self.matcher, file, &mut hits)?;
        if hits.count == 0 {
            return Ok(Vec::new());
        }
        let name = walk::shown(path, self.cwd);
        let with_name = |line: Option<String>| line.map_or("--".into(), |l| format!("{name}{l}"));
        Ok(match self.input.output_mode {
            OutputMode::FilesWithMatches => vec![name],
            OutputMode::Count => vec![format!("{name}:{}", hits.count)],
            OutputMode::Content => hits.lines.into_iter().map(with_name).collect(),
        })
    }
}

struct Hits<'a> {
    input: &'a Input,
    matcher: &'a RegexMatcher,
    wanted: usize,
    count: usize,
    /// What follows the file's name; `None` is the gap between two groups of lines.
    lines: Vec<Option<String>>,
}

impl Hits<'_> {
    /// Returns whether more are wanted.
    fn show(&mut self, mark: char, first_number: Option<u64>, bytes: &[u8]) -> bool {
        let room = self.wanted.saturating_sub(self.lines.len());
        for (index, line) in (0..).zip(String::from_utf8_lossy(bytes).lines().take(room)) {
            let number = first_number.map_or(String::new(), |n| format!("{}{mark}", n + index));
            self.lines.push(Some(match line.len() {
                0..=MAX_LINE => format!("{mark}{number}{line}"),
                length => format!("{mark}{number}[a line of {length} bytes, too long to show]"),
            }));
        }
        self.lines.len() < self.wanted
    }
}

impl Sink for Hits<'_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, hit: &SinkMatch<'_>) -> io::Result<bool> {
        self.count += 1;
        let (number, bytes) = (hit.line_number(), hit.bytes());
        Ok(match self.input.output_mode {
            OutputMode::FilesWithMatches => false,
            OutputMode::Count => true,
            OutputMode::Content if self.input.only_matching => {
                let matcher = self.matcher;
                (matcher.find_iter(bytes, |part| self.show(':', number, &bytes[part])))
                    .map_err(io::Error::other)?;
                self.lines.len() < self.wanted
            }
            OutputMode::Content => self.show(':', number, bytes),
        })
    }

    fn context(&mut self, _: &Searcher, line: &SinkContext<'_>) -> io::Result<bool> {
        // A match always follows the lines before it, and ends the search if there are enough.
        self.show('-', line.line_number(), line.bytes());
        Ok(true)
    }

    fn context_break(&mut self, _: &Searcher) -> io::Result<bool> {
        self.lines.push(None);
        Ok(true)
    }
}
