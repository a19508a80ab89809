//! The manual's pages, parsed. `docs/contributing.md` explains the words on a fence.

use std::collections::BTreeMap;
use std::fmt;
use std::fs;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeWithOffset};
use walkdir::{DirEntry, WalkDir};

use crate::harness::repository;

#[derive(Default)]
pub struct Page {
    /// From the root of the checkout.
    pub path: String,
    pub blocks: Vec<Block>,
    pub headings: Vec<String>,
    pub links: Vec<String>,
    /// Inline code.
    pub spans: Vec<String>,
    /// The inline code in tables' first columns.
    pub keys: Vec<String>,
}

/// A fenced block.
pub struct Block {
    place: String,
    pub language: String,
    /// The `key=value` words after the language.
    words: BTreeMap<String, String>,
    pub text: String,
}

/// One command of a `sh` or `console` block.
pub struct Step {
    pub command: String,
    /// What it prints, if the block shows that.
    pub output: Option<String>,
    pub status: i32,
}

impl Page {
    /// The pages in `docs/`, the changelog and every README. `PAGE` in the environment picks one.
    pub fn all() -> Vec<Page> {
        let is_source = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_made = ["target", "dist", "build", "node_modules"].contains(&&*name);
            entry.depth() == 0 || !(is_made || name.starts_with('.'))
        };
        let is_page = |path: &String| match std::env::var("PAGE") {
            Ok(picked) => *path == picked,
            Err(_) => {
                let is_topic = path.starts_with("docs/") && path.ends_with(".md");
                is_topic || path.ends_with("README.md") || path == "CHANGELOG.md"
            }
        };
        let walk = WalkDir::new(repository()).sort_by_file_name().into_iter();
        let paths = walk.filter_entry(is_source).map(|entry| {
            let path = entry.unwrap().into_path();
            let path = path.strip_prefix(repository()).unwrap();
            path.display().to_string()
        });
        let pages = Vec::from_iter(paths.filter(is_page).map(|path| Page::read(&path)));
        assert!(!pages.is_empty(), "there is no such page");
        pages
    }

    pub fn read(path: &str) -> Page {
        Page::parse(path, &fs::read_to_string(repository().join(path)).unwrap())
    }

    pub fn parse(path: &str, source: &str) -> Page {
        let mut page = Page {
            path: path.to_owned(),
            ..Page::default()
        };
        let events = Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter();
        // The text since the last heading or block began.
        let mut text = String::new();
        let mut in_first_column = false;
        for (event, range) in TextMergeWithOffset::new(events) {
            match event {
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => page.headings.push(text.clone()),
                Event::Start(Tag::CodeBlock(kind)) => {
                    let line = source[..range.start].matches('\n').count() + 1;
                    page.blocks.push(Block::new(format!("{path}:{line}"), kind));
                    text.clear();
                }
                Event::End(TagEnd::CodeBlock) => {
                    page.blocks.last_mut().unwrap().text = text.clone()
                }
                Event::Start(Tag::TableRow) => in_first_column = true,
                Event::End(TagEnd::TableCell) => in_first_column = false,
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Text(part) => text += &part,
                Event::Code(span) => {
                    text += &span;
                    page.keys.extend(in_first_column.then(|| span.to_string()));
                    page.spans.push(span.into_string());
                }
                _ => {}
            }
        }
        page
    }

    /// The blocks that name `runner` with `by=`, or with `None` those that name nobody.
    pub fn blocks_by(&self, runner: Option<&str>) -> Vec<&Block> {
        Vec::from_iter(self.blocks.iter().filter(|it| it.word("by") == runner))
    }
}

impl Block {
    fn new(place: String, kind: CodeBlockKind) -> Block {
        let fence = match &kind {
            CodeBlockKind::Fenced(fence) => fence,
            CodeBlockKind::Indented => "",
        };
        let mut words = fence.split_whitespace();
        let language = words.next().unwrap_or_default().to_owned();
        let words = words.map(|word| match word.split_once('=') {
            Some((key @ ("by" | "file" | "from" | "status"), value)) => (key.into(), value.into()),
            _ => panic!("{place}: `{word}` means nothing on a fence"),
        });
        Block {
            words: words.collect(),
            place,
            language,
            text: String::new(),
        }
    }

    pub fn word(&self, key: &str) -> Option<&str> {
        self.words.get(key).map(String::as_str)
    }

    /// Its commands. A file or an excerpt has none, whatever its language.
    pub fn steps(&self) -> Vec<Step> {
        let is_quoted = self.word("file").or(self.word("from")).is_some();
        let prompt = match self.language.as_str() {
            "sh" if !is_quoted => "",
            "console" if !is_quoted => "$ ",
            _ => return Vec::new(),
        };
        let mut steps = Vec::<Step>::new();
        for line in self.text.lines() {
            match (steps.last_mut(), line.strip_prefix(prompt)) {
                (Some(step), _) if step.command.ends_with('\\') => {
                    step.command.extend(["\n", line]);
                }
                (_, Some(command)) if command.is_empty() || command.starts_with('#') => {}
                (_, Some(command)) => steps.push(Step {
                    command: command.to_owned(),
                    output: (!prompt.is_empty()).then(String::new),
                    status: 0,
                }),
                (Some(step), None) => step.output.as_mut().unwrap().extend([line, "\n"]),
                (None, None) => panic!("{self}: output comes before any `$ command`"),
            }
        }
        if let Some(status) = self.word("status") {
            steps.last_mut().unwrap().status = status.parse().unwrap();
        }
        steps
    }
}

impl fmt::Display for Block {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.place)
    }
}
