//! Code that a command hands to an interpreter, read just far enough to see which strings go to
//! which functions. One reader serves Python, JavaScript, Ruby, Perl and PHP.

use super::args::Args;
use super::interpreter::{Language, Source};
use super::lexer::{Token, tokens};
use super::{Analysis, Command, Word, analyse_text};

/// A string counts for this many of the calls around it: `open(expanduser(join("a", "b")))`.
const CALLS_AROUND: usize = 3;
/// These bounds on what is handed on through variables and methods keep the reading linear.
const MOST_VARIABLES: usize = 32;
const MOST_STRINGS: usize = 12;
const LONGEST_HANDED_ON: usize = 256;

/// Functions that start a program.
#[rustfmt::skip]
const STARTERS: &[&str] = &[
    "system", "popen", "Popen", "run", "call", "check_call", "check_output", "getoutput", "exec", "execSync",
    "execFile", "execFileSync", "spawn", "spawnSync", "shell_exec", "passthru", "qx",
];

/// Methods that work on the path, or the open file, that they are called on.
#[rustfmt::skip]
const PATH_METHODS: &[&str] = &[
    "open", "read_text", "read_bytes", "write", "write_text", "write_bytes", "unlink", "rmdir", "rename", "chmod",
];

/// Functions that Perl and Ruby often call with no parentheses.
const BARE_CALLS: &[&str] = &["open", "read", "system", "exec", "unlink", "write"];

/// The code that an interpreter is given in the command's own text.
#[derive(Debug)]
pub struct Script<'a> {
    /// The code: an option's value, a here-document, or a file that the same text has written.
    pub code: &'a str,
    /// The script's own arguments.
    pub arguments: Vec<&'a Word>,
    language: Language,
}

/// A call of a function or a method in a [`Script`].
#[derive(Debug, Default)]
pub struct FunctionCall<'a> {
    /// The last part of its name: `read` for `File.read`.
    pub name: &'a str,
    /// The strings that its receiver was made from: `a` for `Path("a").read_text()`.
    pub receiver: Vec<&'a str>,
    /// The strings in its arguments, as they are written. Those of variables are included.
    pub strings: Vec<&'a str>,
    /// How many of them come before the first comma, if there is one.
    first_comma: Option<usize>,
}

impl Command {
    /// The absolute path that a script builds from some strings, if they could be its parts.
    pub fn path_from(&self, parts: &[&str]) -> Option<String> {
        // Perl puts the mode in front of the name.
        let text = parts
            .iter()
            .map(|part| part.trim_start_matches(['<', '>', ' ']))
            .filter(|part| !part.is_empty());
        let text = text.collect::<Vec<_>>().join("/");
        match text.strip_prefix("~/") {
            Some(rest) => self.path_of(&[&crate::session().home, "/", rest].concat()),
            None if text.is_empty() || text.contains('\n') => None,
            None => self.path_of(&text).or(Some(text)),
        }
    }

    /// The code that it runs, if it is an interpreter and the text holds that code.
    pub fn script(&self) -> Option<Script<'_>> {
        let interpreter = self.interpreter()?;
        let code = match interpreter.source {
            // awk is given files to read, whatever its code says.
            _ if interpreter.language == Language::Awk => return None,
            Source::Inline(pieces) => pieces.first()?.0,
            Source::File(file) => &self.content_of(file)?.text,
            Source::Input => &self.input()?.text,
            Source::Module(_) => return None,
        };
        Some(Script {
            code,
            arguments: Args::parse(interpreter.arguments, "").operands,
            language: interpreter.language,
        })
    }
}

impl<'a> FunctionCall<'a> {
    fn new(name: &'a str, receiver: Vec<&'a str>) -> FunctionCall<'a> {
        FunctionCall {
            name,
            receiver,
            ..FunctionCall::default()
        }
    }

    /// The strings in its first argument, and those in the others.
    pub fn split_arguments(&self) -> (&[&'a str], &[&'a str]) {
        self.strings
            .split_at(self.first_comma.unwrap_or(self.strings.len()))
    }

    /// The strings that name its file, if it works on one: the receiver's for a method of a path,
    /// and else the first argument's.
    pub fn subject(&self) -> &[&'a str] {
        let is_of_path = PATH_METHODS.contains(&self.name) && !self.receiver.is_empty();
        let is_of_module = matches!(self.receiver[..], ["fs" | "node:fs" | "fs/promises"]);
        if is_of_path && !is_of_module {
            &self.receiver
        } else {
            self.split_arguments().0
        }
    }

    /// Whether it opens its file for writing.
    pub fn opens_to_write(&self) -> bool {
        let is_mode = |text: &&str| {
            let is_letters =
                text.len() <= 3 && text.chars().all(|letter| "rwaxbt+".contains(letter));
            text.starts_with('>') || is_letters && text.contains(['w', 'a', 'x', '+'])
        };
        let modes = if self.receiver.is_empty() {
            self.split_arguments().1
        } else {
            &self.strings
        };
        matches!(self.name, "open" | "fopen" | "openSync") && modes.iter().any(is_mode)
    }

    /// What it would run, if it starts a program. `cwd` is the interpreter's working directory.
    pub fn started(&self, cwd: &str) -> Option<Analysis> {
        (STARTERS.contains(&self.name) && !self.strings.is_empty())
            .then(|| analyse_text(&self.strings.join(" "), cwd))
    }
}

impl<'a> Script<'a> {
    /// The calls that are given a string. A command in backticks is a call of `qx`.
    pub fn calls(&self) -> Vec<FunctionCall<'a>> {
        let mut reader = Reader::default();
        let tokens = tokens(self.language, self.code);
        let mut rest = tokens.as_slice();
        while let Some(&token) = rest.split_off_first() {
            match token {
                Token::Shell(text) => {
                    reader.done.push(FunctionCall {
                        strings: vec![text],
                        ..FunctionCall::new("qx", Vec::new())
                    });
                    reader.give(&[text]);
                }
                Token::Text(text) => reader.give(&[text]),
                Token::Name(name) => reader.name(name, &mut rest),
                Token::Sign(sign) => reader.mark(char::from(sign)),
            }
        }
        while !reader.open.is_empty() {
            reader.close();
        }
        reader.done
    }
}

#[derive(Default)]
struct Reader<'a> {
    done: Vec<FunctionCall<'a>>,
    /// The calls that have begun, each with whether it has no parentheses.
    open: Vec<(FunctionCall<'a>, bool)>,
    /// The strings of the value just before a `.`.
    receiver: Vec<&'a str>,
    variables: Vec<(&'a str, Vec<&'a str>)>,
    /// The variable being assigned, with its strings so far.
    assigning: Option<(&'a str, Vec<&'a str>)>,
}

impl<'a> Reader<'a> {
    /// Takes a name, and the bracket after it if it is called.
    fn name(&mut self, name: &'a str, rest: &mut &[Token]) {
        let strings = std::mem::take(&mut self.receiver);
        if let [Token::Sign(b'('), arguments @ ..] = *rest {
            self.open.push((FunctionCall::new(name, strings), false));
            *rest = arguments;
        } else if matches!(rest, [Token::Sign(b'='), next, ..] if !matches!(next, Token::Sign(b'=' | b'>' | b'~')))
        {
            if self.open.is_empty() {
                self.assigning = Some((name, Vec::new()));
            }
        } else if BARE_CALLS.contains(&name) {
            self.open.push((FunctionCall::new(name, strings), true));
        } else if let Some((_, strings)) = self.variables.iter().rfind(|(known, _)| *known == name)
        {
            self.receiver = strings.clone();
            self.give(&self.receiver.clone());
        }
    }

    fn mark(&mut self, mark: char) {
        if mark != '.' {
            self.receiver.clear();
        }
        if matches!(mark, ')' | ';') {
            while self.open.last().is_some_and(|(_, is_bare)| *is_bare) {
                self.close();
            }
        }
        match mark {
            '(' => self.open.push((FunctionCall::default(), false)),
            ')' => self.close(),
            ',' => {
                if let Some((call, _)) = self.open.last_mut() {
                    call.first_comma.get_or_insert(call.strings.len());
                }
            }
            ';' if self.open.is_empty() => {
                self.variables.extend(self.assigning.take());
                if self.variables.len() > MOST_VARIABLES {
                    self.variables.remove(0);
                }
            }
            _ => {}
        }
    }

    fn close(&mut self) {
        let has_strings =
            |call: &FunctionCall| !(call.strings.is_empty() && call.receiver.is_empty());
        if let Some((call, _)) = self.open.pop().filter(|(call, _)| has_strings(call)) {
            self.receiver.clone_from(&call.receiver);
            hand_on(&mut self.receiver, &call.strings);
            self.done.push(call);
        }
    }

    fn give(&mut self, strings: &[&'a str]) {
        for (call, _) in self.open.iter_mut().rev().take(CALLS_AROUND) {
            call.strings.extend(strings);
        }
        if let Some((_, held)) = &mut self.assigning {
            hand_on(held, strings);
        }
    }
}

fn hand_on<'a>(held: &mut Vec<&'a str>, strings: &[&'a str]) {
    let short = strings
        .iter()
        .filter(|text| text.len() <= LONGEST_HANDED_ON);
    held.extend(short.take(MOST_STRINGS - held.len()));
}
