//! One run of one program, as the tables' checks see it.

use tenter_sdk::shell::args::Args;
use tenter_sdk::shell::{Command, Place, Word, WordKind};

use crate::judge::Scope;
use crate::rules::Rule;
use crate::zones::{Links, Target};
use crate::{families, form};

/// How many times one command is read as another, as `php artisan` is read as `artisan`.
const MAX_HANDOVERS: usize = 8;

pub struct Run<'a> {
    pub scope: &'a Scope<'a>,
    pub command: &'a Command,
    /// The name under which it was looked up.
    pub program: &'a str,
    /// The words after that name.
    pub words: &'a [Word],
    pub args: Args<'a>,
    handovers: usize,
}

impl<'a> Run<'a> {
    pub fn new(scope: &'a Scope<'a>, command: &'a Command) -> Run<'a> {
        Run {
            scope,
            command,
            program: &command.program,
            words: command.args(),
            args: Args::default(),
            handovers: 0,
        }
    }

    /// Judges `words` as the arguments of `program`.
    pub fn judge_as(&self, program: &str, words: &[Word]) {
        if self.handovers > MAX_HANDOVERS {
            return self.report(Rule::TooComplex);
        }
        // Where file names ignore case, as on macOS, `RM` runs `rm`.
        let program = &program.to_ascii_lowercase();
        for tool in families::tools_for(program) {
            tool.judge(&Run {
                program,
                words,
                args: tool.parse(words),
                handovers: self.handovers + 1,
                ..*self
            });
        }
    }

    /// Judges shell text that this program would run.
    pub fn judge_text(&self, text: &str) {
        self.scope.judge_text(self.command, text);
    }

    /// Whether its arguments have this [form].
    pub fn is(&self, form: &str) -> bool {
        form::matches(form, self.words, &self.args)
    }

    pub fn report(&self, rule: Rule) {
        self.report_with(rule, "");
    }

    /// Reports the rule, with the path or statement that breaks it.
    pub fn report_with(&self, rule: Rule, detail: &str) {
        self.scope.report(rule, &self.command.source, detail);
    }

    /// Reports code that comes from these commands, if they download or decode it.
    pub fn report_origin(&self, feeders: &[u32]) {
        if let Some((rule, origin)) = self.scope.origins.of(feeders, &self.command.place) {
            self.report_with(rule, &["from ", origin].concat());
        }
    }

    /// The commands that these indexes stand for.
    pub fn commands(&self, indexes: &[u32]) -> impl Iterator<Item = &'a Command> {
        let analysis = self.scope.analysis;
        indexes.iter().map(move |&index| analysis.command(index))
    }

    /// The command that is listed after this one.
    pub fn next_command(&self) -> Option<&'a Command> {
        let commands = &self.scope.analysis.commands;
        commands.get(commands.element_offset(self.command)? + 1)
    }

    pub fn place(&self) -> &Place {
        self.scope.place_of(self.command)
    }

    /// Where a word leads, for a program that follows links.
    pub fn target(&self, word: &Word) -> Target {
        self.target_of(&word.text, word, Links::Followed)
    }

    /// Where `text`, which is `word` or a part of it, leads.
    pub fn target_of(&self, text: &str, word: &Word, links: Links) -> Target {
        self.scope.zones().locate(self, text, word, links)
    }

    /// The words from the first operand on.
    pub fn rest(&self) -> &'a [Word] {
        let first = self.args.operands.first();
        let at = first.and_then(|first| self.words.element_offset(first));
        at.map_or(&[], |at| &self.words[at..])
    }

    /// The operands and the options' values.
    pub fn texts(&self) -> impl Iterator<Item = &'a str> {
        let values = self.args.flags.iter().filter_map(|flag| flag.value);
        values.chain(self.args.operands.iter().map(|word| word.text.as_str()))
    }

    /// Whatever a client may be told to do: its arguments, its input and files written for it.
    pub fn statements(&self) -> impl Iterator<Item = &'a str> {
        let files = self.command.written_files.iter().map(|file| &file.content);
        let fed = self.command.input().into_iter().chain(files);
        self.texts().chain(fed.map(|word| word.text.as_str()))
    }
}

/// Shell text that gives these words again. Unknown parts and patterns stay what they are.
pub fn quoted<'a>(words: impl IntoIterator<Item = &'a Word>) -> String {
    let mut text = String::new();
    for word in words {
        let live = match word.kind {
            WordKind::Literal => "",
            WordKind::Glob => "*?[]",
            WordKind::Unknown => "$",
        };
        push_escaped(&mut text, &word.text, live);
        text.push_str("'' ");
    }
    text
}

/// Adds `piece` to shell text as part of one word. Only the signs in `live` keep their meaning.
pub fn push_escaped(text: &mut String, piece: &str, live: &str) {
    for letter in piece.chars() {
        match letter {
            '\n' => text.push_str("'\n'"),
            // Whatever the unknown part was, what follows it is not read as more of it.
            '$' if live.contains('$') => text.push_str("${UNKNOWN}"),
            _ if letter.is_alphanumeric() || "/.-_".contains(letter) || live.contains(letter) => {
                text.push(letter)
            }
            _ => text.extend(['\\', letter]),
        }
    }
}
