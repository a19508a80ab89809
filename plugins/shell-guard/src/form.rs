//! The notation in which the tables describe a command line.
//!
//! A form is a list of terms with spaces between them, and all must hold:
//!
//! | Term | Holds if |
//! |---|---|
//! | `rm\|delete-*` | the next operand is one of these |
//! | `..` | always; the next term may skip operands |
//! | `END` | no operand is left |
//! | `-f\|--force` | one of these options is given, anywhere, and no later `--no-force` |
//! | `--replicas=0` | the option is given with such a value |
//! | `!--cached`, `!help` | no such option, or operand, is given anywhere |
//!
//! An operand straight after an option may be that option's value, so it may be skipped. That way
//! a global option that the table does not know hides nothing.

use std::ptr;

use tenter_sdk::shell::Word;
use tenter_sdk::shell::args::Args;

use crate::wildcard::{fits, listed};

/// Whether `args`, which were parsed from `words`, have this form.
pub fn matches(form: &str, words: &[Word], args: &Args) -> bool {
    let mut operands = operands(words, args);
    let mut skipping = false;
    form.split_ascii_whitespace().all(|term| {
        if let Some(term) = term.strip_prefix('!') {
            return if term.starts_with('-') {
                !has_option(term, args)
            } else {
                !args.operands.iter().any(|word| listed(term, &word.text))
            };
        }
        match term {
            ".." => skipping = true,
            "END" => return operands.next().is_none(),
            _ if term.starts_with('-') => return has_option(term, args),
            _ => loop {
                match operands.next() {
                    Some((text, _)) if listed(term, text) => break skipping = false,
                    Some((_, may_be_value)) if skipping || may_be_value => {}
                    _ => return false,
                }
            },
        }
        true
    })
}

/// Each operand, and whether it may be the value of the option in front of it.
pub fn operands<'a>(words: &'a [Word], args: &Args<'a>) -> impl Iterator<Item = (&'a str, bool)> {
    let mut operands = args.operands.iter().peekable();
    let mut previous = "";
    words.iter().filter_map(move |word| {
        let after_option = previous.starts_with('-') && previous != "--" && !previous.contains('=');
        previous = &word.text;
        operands.next_if(|operand| ptr::eq(**operand, word))?;
        Some((previous, after_option))
    })
}

/// Whether one of the options is given, and not taken back by a later `--no-NAME`.
fn has_option(term: &str, args: &Args) -> bool {
    let is_one = |name: &str, value: Option<&str>| {
        term.split('|').any(|option| {
            // `--d*` is for the starts of long options, not for `-d`.
            let is_too_short = name.len() == 1 && option.ends_with('*') && !option.contains('=');
            let option = option.trim_start_matches('-');
            match option.split_once('=') {
                Some((wanted, values)) => {
                    wanted == name && value.is_some_and(|it| fits(values, it))
                }
                None => !is_too_short && fits(option, name) && value != Some("false"),
            }
        })
    };
    let last_word = args.flags.iter().rev().find_map(|flag| {
        let takes_back = || {
            flag.name
                .strip_prefix("no-")
                .is_some_and(|name| is_one(name, None))
        };
        is_one(flag.name, flag.value)
            .then_some(true)
            .or_else(|| takes_back().then_some(false))
    });
    last_word == Some(true)
}
