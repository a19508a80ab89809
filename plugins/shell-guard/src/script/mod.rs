//! Reads an interpreter's code for calls that do harm.
//!
//! A call that has a shell equivalent is turned into it, so that it is judged by the same rules.

mod calls;
mod values;
mod whole;

use calls::{Action, CALLS, Call};
use tenter_sdk::shell::interpreter::Language;
use tenter_sdk::shell::lexer::{self, Token, Token::*};
pub use values::UNKNOWN;
use values::{Values, arguments};

use crate::names::Sought;
use crate::rules::Rule;
use crate::run::{Run, push_escaped};
use crate::sql;
use crate::wildcard::listed;

/// How deep code may be nested in the strings that other code evaluates.
const MAX_DEPTH: usize = 4;

/// Reports what `code` would do.
pub fn check(run: &Run, language: Language, code: &str) {
    check_nested(run, language, code, 0);
}

fn check_nested(run: &Run, language: Language, code: &str, depth: usize) {
    if depth > MAX_DEPTH {
        return run.report(Rule::TooComplex);
    }
    let tokens = lexer::tokens(language, code);
    let applies =
        |needs: &str| needs.is_empty() || needs.split(' ').any(|word| code.contains(word));
    let mut script = Script {
        run,
        language,
        tokens: &tokens,
        calls: CALLS.iter().filter(|call| applies(call.needs)).collect(),
        values: Values::default(),
        has_scratch_database: code.contains(":memory:"),
        depth,
    };
    script.read();
    whole::check(run, &tokens);
}

struct Script<'a> {
    run: &'a Run<'a>,
    language: Language,
    tokens: &'a [Token<'a>],
    /// The rows of [`CALLS`] that can apply to it.
    calls: Vec<&'static Call>,
    values: Values<'a>,
    has_scratch_database: bool,
    depth: usize,
}

impl Script<'_> {
    fn read(&mut self) {
        let tokens = self.tokens;
        for at in 0..tokens.len() {
            match tokens[at..] {
                [Name(_), Sign(b'='), Sign(b'=' | b'~' | b'>'), ..] => {}
                [Sign(b'('), Name("eval"), Sign(b')'), ..] => {
                    whole::check_evaluated(self.run, tokens, at)
                }
                // After an opening bracket or a comma, it is a keyword argument.
                [Name(name), Sign(b'='), ref rest @ ..]
                    if !matches!(tokens[..at], [.., Sign(b'(' | b',')]) =>
                {
                    self.values.assign(name, rest);
                }
                [Name(name), Name("in" | "of"), ref rest @ ..] => self.values.assign(name, rest),
                [Name("with"), ref rest @ ..] => {
                    if let Some([_, Name(name)]) =
                        rest.windows(2).take(32).find(|pair| pair[0] == Name("as"))
                    {
                        self.values.assign(name, rest);
                    }
                }
                [Shell(text), ..] => self.run_shell(&self.values.value(&[Text(text)])),
                // awk's pipes: `"command" | getline` and `print "command" | "sh"`.
                [
                    Text(text),
                    Sign(b'|'),
                    Name("getline") | Text("sh" | "bash" | "/bin/sh"),
                    ..,
                ]
                | [Sign(b'|'), Text(text), ..]
                    if self.language == Language::Awk && !tokens[..at].ends_with(&[Sign(b'|')]) =>
                {
                    self.run_shell(text)
                }
                [Name(_), ..] if matches!(tokens[..at], [.., Name("def" | "function" | "sub")]) => {
                }
                [Name(name), Sign(b'('), ref rest @ ..] => self.call(name, &tokens[..at], rest),
                // Ruby, Perl and their kin need no brackets.
                [Name(name), Text(_) | Name(_) | Sign(b'$' | b'<'), ..]
                    if !matches!(self.language, Language::Python | Language::JavaScript) =>
                {
                    self.call(name, &tokens[..at], &tokens[at + 1..]);
                }
                [Name(name @ ("delete_all" | "destroy_all")), ..] => {
                    self.call(name, &tokens[..at], &[])
                }
                _ => {}
            }
        }
    }

    fn call(&self, name: &str, before: &[Token], rest: &[Token]) {
        let object = match before {
            [.., Name(object), Sign(b'.')] => object,
            _ => "",
        };
        // Most things have a method of one of these names.
        if matches!(name, "run" | "call") && !matches!(object, "" | "subprocess" | "sp" | "Deno") {
            return;
        }
        let on_whole_model = match name {
            "delete" => before.ends_with(&[Name("all"), Sign(b'('), Sign(b')'), Sign(b'.')]),
            "delete_all" | "destroy_all" => !object.is_empty(),
            _ => false,
        };
        if on_whole_model {
            return self.run.report_with(Rule::WipeData, name);
        }
        let native_exec = name == "exec"
            && matches!(object, "" | "Kernel" | "Process")
            && matches!(
                self.language,
                Language::Ruby | Language::Perl | Language::Php
            );
        if native_exec {
            return self.act(Action::Runs, name, before, rest);
        }
        let sought = Sought::new(name);
        for call in &self.calls {
            if call.names.has(sought) {
                self.act(call.action, name, before, rest);
            }
        }
    }

    fn act(&self, action: Action, name: &str, before: &[Token], rest: &[Token]) {
        let arguments = arguments(rest);
        let first = arguments.first().copied().unwrap_or_default();
        let second = || arguments.get(1).map(|second| self.values.value(second));
        let mentions = |word: &str| {
            arguments
                .iter()
                .any(|argument| argument.contains(&Name(word)))
        };
        // `Path(...).unlink()` and `path.write_text(...)` act on what is in front of them.
        let subject = if first.is_empty() || name.starts_with("write_") {
            receiver(before)
        } else {
            first
        };
        match action {
            Action::Runs => self.run_command(&arguments),
            Action::DeletesTree => self.on_paths("rm -r --", subject),
            Action::Deletes if mentions("recursive") => self.on_paths("rm -r --", subject),
            Action::Deletes if !name.starts_with("rmdir") => self.on_paths("rm --", subject),
            Action::Writes => self.on_paths("tee --", subject),
            Action::Opens => match second() {
                Some(mode) if mode.starts_with('w') => self.on_paths("tee --", subject),
                Some(mode) if mode.starts_with('a') => self.on_paths("tee -a --", subject),
                _ => {}
            },
            Action::ChangesMode => {
                let is_open = |argument: &&[Token]| match argument {
                    [Name(mode) | Text(mode)] => listed("*777 *666", mode),
                    _ => false,
                };
                if arguments.iter().any(is_open) {
                    let path = arguments.iter().find(|argument| !is_open(argument));
                    self.on_paths("chmod 777", path.copied().unwrap_or(receiver(before)));
                }
            }
            Action::Queries if !self.has_scratch_database => {
                sql::check(self.run, &self.values.value(first))
            }
            Action::Filters if matches!(first, [] | [Sign(b'{'), Sign(b'}')]) => {
                self.run.report_with(Rule::WipeData, name)
            }
            // With no argument, which tells it from a data frame's `drop`.
            Action::Breaks(rule) if name != "drop" || first.is_empty() => {
                self.run.report_with(rule, name)
            }
            Action::Evaluates if before.last() != Some(&Sign(b'.')) || name.starts_with("run") => {
                match first {
                    [Text(code)] => self.run_inner(code),
                    _ => whole::check_evaluated(self.run, self.tokens, before.len()),
                }
            }
            Action::Deletes
            | Action::Queries
            | Action::Filters
            | Action::Breaks(_)
            | Action::Evaluates => {}
        }
    }

    fn run_inner(&self, code: &str) {
        let code = self.values.value(&[Text(code)]);
        check_nested(self.run, self.language, &code, self.depth + 1);
    }

    /// One string is shell text. Several, or a list, are a program and its arguments.
    fn run_command(&self, arguments: &[&[Token]]) {
        let mut words = Vec::new();
        for (at, argument) in arguments.iter().enumerate() {
            match argument {
                [Name("args"), Sign(b'='), list @ ..]
                | [Sign(b'{'), Name("args" | "cmd"), Sign(b':'), list @ .., _] => {
                    words.extend(self.values.items(list));
                }
                [Name(_), Sign(b'=' | b':'), ..] | [Sign(b'{'), ..] => {}
                [Text(_) | Sign(b'['), ..] => words.extend(self.values.items(argument)),
                _ if at == 0 => words.extend(self.values.items(argument)),
                _ => {}
            }
        }
        match words.as_slice() {
            [] => {}
            [text, ..] if words.len() == 1 || text.contains(' ') => self.run_shell(text),
            _ => self.run.judge_text(
                &words
                    .iter()
                    .map(|word| shell_word(word))
                    .collect::<String>(),
            ),
        }
    }

    fn run_shell(&self, text: &str) {
        if text != UNKNOWN {
            self.run.judge_text(text);
        }
    }

    fn on_paths(&self, command: &str, expression: &[Token]) {
        let paths = self.values.items(expression);
        let words: String = paths.iter().map(|path| shell_word(path)).collect();
        // Scripts write many files, and those that matter are named from the root or the home.
        if !command.starts_with("tee") || words.starts_with(['/', '~']) || words.contains("HOME") {
            self.run.judge_text(&[command, " ", &words].concat());
        }
    }
}

/// The expression in front of the `.` that `before` ends in: a name, or one call.
fn receiver<'a, 'code>(before: &'a [Token<'code>]) -> &'a [Token<'code>] {
    let [before @ .., Sign(b'.')] = before else {
        return &[];
    };
    let mut depth = 0;
    let length = before.iter().rev().take(32).take_while(|token| {
        match token {
            Sign(b')') => depth += 1,
            Sign(b'(') => depth -= 1,
            Sign(sign) if depth == 0 => return *sign == b'.',
            _ => {}
        }
        depth >= 0
    });
    &before[before.len() - length.count()..]
}

/// A value as one shell word and a space, with its placeholders, `~` and `*` still live.
fn shell_word(value: &str) -> String {
    let mut word = String::new();
    for (at, piece) in value.split('$').enumerate() {
        let name = piece
            .bytes()
            .take_while(|byte| at > 0 && (byte.is_ascii_alphanumeric() || *byte == b'_'))
            .count();
        if at > 0 {
            word.extend([
                "\"${",
                if name == 0 { "UNKNOWN" } else { &piece[..name] },
                "}\"",
            ]);
        }
        push_escaped(&mut word, &piece[name..], "~*");
    }
    word + " "
}
