//! Where an interpreter gets its code.

use super::args::Args;
use super::{Command, Input, Word};

/// A scripting language, as far as its syntax differs from the others'.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Python
    Python,
    /// JavaScript or TypeScript
    JavaScript,
    /// Ruby
    Ruby,
    /// Perl
    Perl,
    /// PHP
    Php,
    /// awk
    Awk,
    /// Lua, R, Julia, AppleScript and others, of which only strings and calls are read
    Other,
}

/// What an interpreter is told to run.
#[derive(Debug)]
pub enum Source<'a> {
    /// Code among the arguments: each piece, and the word that holds it.
    Inline(Vec<(&'a str, &'a Word)>),
    /// `python -m NAME`
    Module(&'a str),
    /// A script. For Deno, it may be a URL.
    File(&'a Word),
    /// Its standard input.
    Input,
}

/// A run of an interpreter.
#[derive(Debug)]
pub struct Interpreter<'a> {
    /// The language of its code.
    pub language: Language,
    /// Where that code is.
    pub source: Source<'a>,
    /// The words that are left for the code.
    pub arguments: &'a [Word],
}

/// Programs, their language, the options that take code, and all the options that take a value.
#[rustfmt::skip]
const INTERPRETERS: &[(&[&str], Language, &str, &str)] = &[
    (&["python", "pypy", "py", "ipython"], Language::Python, "-c -m", "-c -m -W -X"),
    (&["node", "nodejs", "tsx", "ts-node", "zx", "bun", "deno"], Language::JavaScript, "-e --eval --print",
        "-e --eval --print -r --require --import --loader --input-type --env-file --config"),
    (&["ruby", "jruby"], Language::Ruby, "-e", "-e -r -I -C -F"),
    (&["perl"], Language::Perl, "-e -E", "-e -E -I -M -m -F"),
    (&["php"], Language::Php, "-r", "-r -d -c -S -t"),
    (&["awk", "gawk", "mawk", "nawk"], Language::Awk, "-e --source", "-e --source -F -v -f -i"),
    (&["lua", "luajit", "Rscript", "R", "julia", "osascript", "groovy", "elixir", "tclsh"], Language::Other,
        "-e -E --eval", "-e -E --eval -l"),
];

impl Command {
    /// What it runs, if it is an interpreter.
    pub fn interpreter(&self) -> Option<Interpreter<'_>> {
        let name = (self.program).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let &(_, language, inline, valued) =
            INTERPRETERS.iter().find(|row| row.0.contains(&name))?;
        let mut words = self.args();
        let subcommand = words.first().filter(|word| {
            matches!(name, "bun" | "deno") && matches!(word.text.as_str(), "run" | "eval")
        });
        words = &words[usize::from(subcommand.is_some())..];
        let (options, mut arguments) = Args::leading(words, valued);
        let only_looks = match language {
            Language::JavaScript => "--version --help -v --check",
            Language::Php => "--version --help -v -l",
            _ => "--version --help -V",
        };
        if options.has(only_looks) {
            return None;
        }
        let mut given = options.named(inline).filter(|flag| flag.value.is_some());
        let operand_is_code = match language {
            Language::Awk => !options.has("-f"),
            Language::JavaScript => {
                options.has("-p") || subcommand.is_some_and(|word| word.text == "eval")
            }
            _ => false,
        };
        let source = match given.next() {
            // Python's own options end at its code or its module.
            Some(flag) if language == Language::Python => {
                arguments = &words[words.element_offset(flag.word)? + 1..];
                match flag.name {
                    "m" => Source::Module(flag.value?),
                    _ => Source::Inline(vec![(flag.value?, flag.word)]),
                }
            }
            Some(first) => {
                let pieces = [first].into_iter().chain(given);
                Source::Inline(
                    pieces
                        .filter_map(|flag| Some((flag.value?, flag.word)))
                        .collect(),
                )
            }
            None if language == Language::Awk && !operand_is_code => {
                file_or_input(options.named("-f").next()?.word)
            }
            None if language == Language::Php && options.separator.is_some() => Source::Input,
            None => match arguments.split_off_first() {
                Some(code) if operand_is_code => Source::Inline(vec![(&code.text, code)]),
                Some(file) => file_or_input(file),
                None => Source::Input,
            },
        };
        Some(Interpreter {
            language,
            source,
            arguments,
        })
    }

    /// What its standard input holds, if the text tells.
    pub fn input(&self) -> Option<&Word> {
        match &self.stdin {
            Input::Text(text) => Some(text),
            Input::File(file) => self.content_of(file),
            Input::Inherited | Input::Pipe(_) => None,
        }
    }

    /// What an earlier command of the same text has written to `file`, one of its words.
    pub fn content_of(&self, file: &Word) -> Option<&Word> {
        let name = file.text.rsplit('/').next();
        let mut written = self.written_files.iter();
        let found = written.find(|found| found.path.rsplit('/').next() == name)?;
        Some(&found.content)
    }
}

fn file_or_input(file: &Word) -> Source<'_> {
    match file.text.as_str() {
        "-" | "/dev/stdin" | "/dev/fd/0" => Source::Input,
        _ => Source::File(file),
    }
}
