//! One row of the tables: a program, how it reads its arguments, and which uses of it do harm.

use tenter_sdk::shell::Word;
use tenter_sdk::shell::args::Args;

use crate::names::Names;
use crate::rules::Rule;
use crate::run::Run;
use crate::wildcard::listed;

pub struct Tool {
    pub names: Names,
    valued: &'static str,
    syntax: Syntax,
    harmless: &'static str,
    unless: Option<fn(&Run) -> bool>,
    lacks: &'static str,
    forms: &'static [(&'static str, Rule)],
    check: Option<fn(&Run)>,
}

#[derive(Clone, Copy)]
enum Syntax {
    Clusters,
    WholeOptions,
    LeadingOptions,
}

/// The row for the programs in `names`, which has spaces between them.
pub const fn tool(names: &'static str) -> Tool {
    Tool {
        names: Names::new(names),
        valued: "",
        syntax: Syntax::Clusters,
        harmless: "",
        unless: None,
        lacks: "",
        forms: &[],
        check: None,
    }
}

impl Tool {
    /// The options that take a value. Those whose value no form or check reads may be left out.
    pub const fn valued(self, valued: &'static str) -> Tool {
        Tool { valued, ..self }
    }

    /// It has no clusters: `-force` is one option.
    pub const fn whole_options(self) -> Tool {
        let syntax = Syntax::WholeOptions;
        Tool { syntax, ..self }
    }

    /// Its options end at the first operand. What follows belongs to a subcommand or a script.
    pub const fn leading_options(self) -> Tool {
        let syntax = Syntax::LeadingOptions;
        Tool { syntax, ..self }
    }

    /// A [form](crate::form) in which it changes nothing, besides `--help` and `--dry-run`.
    pub const fn harmless(self, harmless: &'static str) -> Tool {
        Tool { harmless, ..self }
    }

    /// The same as [`harmless`](Self::harmless), for what a form cannot say.
    pub const fn unless(self, unless: fn(&Run) -> bool) -> Tool {
        let unless = Some(unless);
        Tool { unless, ..self }
    }

    /// It goes ahead despite these: `-h`, `--dry-run` or both.
    pub const fn lacks(self, lacks: &'static str) -> Tool {
        Tool { lacks, ..self }
    }

    /// The [forms](crate::form) that break a rule.
    pub const fn forms(self, forms: &'static [(&'static str, Rule)]) -> Tool {
        Tool { forms, ..self }
    }

    /// Code for what forms cannot say.
    pub const fn check(self, check: fn(&Run)) -> Tool {
        let check = Some(check);
        Tool { check, ..self }
    }

    pub fn parse<'a>(&self, words: &'a [Word]) -> Args<'a> {
        match self.syntax {
            Syntax::Clusters => Args::parse(words, self.valued),
            Syntax::WholeOptions => Args::parse_whole(words, self.valued),
            Syntax::LeadingOptions => {
                let (mut args, rest) = Args::leading(words, self.valued);
                args.operands.extend(rest);
                args
            }
        }
    }

    pub fn judge(&self, run: &Run) {
        let is_harmless = self.only_shows(run)
            || (!self.harmless.is_empty() && run.is(self.harmless))
            || self.unless.is_some_and(|unless| unless(run));
        if is_harmless {
            return;
        }
        for &(form, rule) in self.forms {
            if run.is(form) {
                run.report(rule);
            }
        }
        if let Some(check) = self.check {
            check(run);
        }
    }

    /// Help or a dry run. Most programs that lack these options refuse them, which is as harmless.
    fn only_shows(&self, run: &Run) -> bool {
        let is_dry = run.is("--dry-run|--dryrun !--dry-run=none|--dry-run=0");
        // With a word after it, `-h` often names a host.
        let ends_in_h =
            run.args.has("-h") && run.words.last().is_some_and(|word| word.text == "-h");
        run.args.has("--help")
            || (is_dry && !listed(self.lacks, "--dry-run"))
            || (ends_in_h && !listed(self.lacks, "-h"))
    }
}
