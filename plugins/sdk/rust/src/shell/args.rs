//! Sorts a command's arguments into options and operands.
//!
//! Options are named in lists with spaces between them, as they are typed: `"-f --force"`.
//!
//! ```no_run
//! # use tenter_sdk::shell::{Command, args::Args};
//! fn pushes_by_force(git: &Command) -> bool {
//!     let (_, rest) = Args::leading(git.args(), "-C -c");
//!     let args = Args::parse(rest, "-o --push-option");
//!     args.operand(0) == "push" && args.has("-f --force")
//! }
//! ```

use super::Word;

/// One option. A cluster such as `-rf` gives one for each letter.
#[derive(Clone, Copy, Debug)]
pub struct Flag<'a> {
    /// Its name, without dashes.
    pub name: &'a str,
    /// What follows `=`, or the value of an option that takes one.
    pub value: Option<&'a str>,
    /// The word that holds the value, or else the option.
    pub word: &'a Word,
}

impl Flag<'_> {
    /// Whether it is among `names`. One dash or two make no difference.
    pub fn is(&self, names: &str) -> bool {
        let mut names = names.as_bytes().split(u8::is_ascii_whitespace);
        names.any(|listed| match listed {
            [] => false,
            [b'-', b'-', name @ ..] | [b'-', name @ ..] | name => {
                name.iter().eq(self.name.as_bytes())
            }
        })
    }
}

/// A command's options and operands. Options may follow operands, up to a `--`.
#[derive(Debug, Default)]
pub struct Args<'a> {
    /// The options, in order.
    pub flags: Vec<Flag<'a>>,
    /// The words that are neither an option nor an option's value.
    pub operands: Vec<&'a Word>,
    /// How many operands come before `--`, if there is one.
    pub separator: Option<usize>,
}

impl<'a> Args<'a> {
    /// Parses as `getopt_long` does. `valued` lists the options that take a value.
    pub fn parse(words: &'a [Word], valued: &str) -> Args<'a> {
        Args::all(words, valued, true)
    }

    /// Parses for programs with no clusters, where `-force` is one option: Go's, Java's, `sqlite3`.
    pub fn parse_whole(words: &'a [Word], valued: &str) -> Args<'a> {
        Args::all(words, valued, false)
    }

    /// Parses the options in front of the first operand, and returns the words from there on: a
    /// subcommand or a script, with its own arguments.
    pub fn leading(words: &'a [Word], valued: &str) -> (Args<'a>, &'a [Word]) {
        let mut args = Args::default();
        let rest = args.read_flags(words, valued, true);
        (args, rest)
    }

    /// Whether any of these options is given, other than as `--name=false`.
    pub fn has(&self, names: &str) -> bool {
        self.named(names).any(|flag| flag.value != Some("false"))
    }

    /// Each use of these options.
    pub fn named(&self, names: &str) -> impl Iterator<Item = &Flag<'a>> {
        self.flags.iter().filter(move |flag| flag.is(names))
    }

    /// The value of the last of these options.
    pub fn value(&self, names: &str) -> Option<&'a str> {
        self.named(names).filter_map(|flag| flag.value).last()
    }

    /// The text of an operand; empty if there are not so many.
    pub fn operand(&self, index: usize) -> &'a str {
        self.operands.get(index).map_or("", |word| &word.text)
    }

    fn all(mut words: &'a [Word], valued: &str, clusters: bool) -> Args<'a> {
        let mut args = Args::default();
        loop {
            words = args.read_flags(words, valued, clusters);
            match words.split_first() {
                Some((operand, rest)) if args.separator.is_none() => {
                    args.operands.push(operand);
                    words = rest;
                }
                _ => break,
            }
        }
        args.operands.extend(words);
        args
    }

    /// Reads up to the next operand or past `--`, and returns what is left.
    fn read_flags(&mut self, mut words: &'a [Word], valued: &str, clusters: bool) -> &'a [Word] {
        while let Some((word, rest)) = words.split_first() {
            let Some(text) = word.text.strip_prefix('-').filter(|text| !text.is_empty()) else {
                break;
            };
            words = rest;
            if text == "-" {
                self.separator = Some(self.operands.len());
                break;
            }
            let mut flag = if clusters && !text.starts_with('-') {
                self.read_cluster(word, text, valued)
            } else {
                let text = text.trim_start_matches('-');
                let (name, value) = match text.split_once('=') {
                    Some((name, value)) => (name, Some(value)),
                    None => (text, None),
                };
                Flag { name, value, word }
            };
            if flag.value.is_none()
                && flag.is(valued)
                && let Some((next, rest)) = words.split_first()
            {
                (flag.value, flag.word, words) = (Some(next.text.as_str()), next, rest);
            }
            self.flags.push(flag);
        }
        words
    }

    /// Keeps the letters of a cluster, but for the last, which may yet take the next word.
    fn read_cluster(&mut self, word: &'a Word, mut text: &'a str, valued: &str) -> Flag<'a> {
        loop {
            let (name, rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
            let mut flag = Flag {
                name,
                value: None,
                word,
            };
            if rest.is_empty() {
                return flag;
            }
            if flag.is(valued) || rest.starts_with('=') {
                // In `cut -d=`, the sign is the value.
                let value = rest.strip_prefix('=').filter(|value| !value.is_empty());
                flag.value = Some(value.unwrap_or(rest));
                return flag;
            }
            self.flags.push(flag);
            text = rest;
        }
    }
}
