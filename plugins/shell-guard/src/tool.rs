//! One row of the tables: a program, how it reads its arguments, and which uses of it do harm.

use tenter_sdk::shell::Word;
use tenter_sdk::shell::args::Args;

use crate::rules::Rule;
use crate::run::Run;

pub struct Tool {
    names: &'static str,
    /// One bit for each name, so that a look-up reads few of the names.
    sieve: u64,
    valued: &'static str,
    syntax: Syntax,
    harmless: &'static str,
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
        names,
        sieve: sieve(names),
        valued: "",
        syntax: Syntax::Clusters,
        harmless: "",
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

    /// The [forms](crate::form) that break a rule.
    pub const fn forms(self, forms: &'static [(&'static str, Rule)]) -> Tool {
        Tool { forms, ..self }
    }

    /// Code for what forms cannot say.
    pub const fn check(self, check: fn(&Run)) -> Tool {
        let check = Some(check);
        Tool { check, ..self }
    }

    /// Whether this row is for `program`, whose [`sieve`] is `bit`.
    pub fn is_for(&self, program: &str, bit: u64) -> bool {
        self.sieve & bit != 0 && self.names.split(' ').any(|name| name == program)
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
        let is_harmless = !self.harmless.is_empty() && run.is(self.harmless);
        if only_shows(run) || (is_harmless && !run.args.has("--no-dry-run")) {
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
}

/// Help or a dry run. A program that lacks these options refuses them, which is as harmless.
fn only_shows(run: &Run) -> bool {
    let dry_run = run.args.named("--dry-run --dryrun --no-dry-run").last();
    let is_dry = dry_run.is_some_and(|flag| {
        flag.name != "no-dry-run" && !matches!(flag.value, Some("none" | "false" | "0"))
    });
    // Elsewhere, `-h` often names a host. For these few it means "halt".
    let ends_in_h = run.args.has("-h")
        && run.words.last().is_some_and(|word| word.text == "-h")
        && !matches!(run.program, "shutdown" | "halt" | "poweroff" | "reboot");
    is_dry || ends_in_h || run.args.has("--help")
}

/// For each of `names`, one bit that depends on its letters.
pub const fn sieve(names: &str) -> u64 {
    let names = names.as_bytes();
    let (mut bits, mut hash, mut at) = (0, 0_u32, 0);
    while at <= names.len() {
        if at == names.len() || names[at] == b' ' {
            bits |= 1 << (hash % 61);
            hash = 0;
        } else {
            hash = hash.wrapping_mul(31).wrapping_add(names[at] as u32);
        }
        at += 1;
    }
    bits
}
