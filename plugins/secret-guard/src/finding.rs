//! The rules, and what each says when it applies.

use tenter_sdk::Verdict;
use tenter_sensitive_paths::Secret;

/// What is done with a secret.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rule {
    Read,
    Search,
    Send,
    Copy,
    UnknownUse,
    Print,
    Variable,
    Overwrite,
    Delete,
    Unreadable,
}

impl Rule {
    pub(crate) const ALL: [Rule; 10] = [
        Rule::Read,
        Rule::Search,
        Rule::Send,
        Rule::Copy,
        Rule::UnknownUse,
        Rule::Print,
        Rule::Variable,
        Rule::Overwrite,
        Rule::Delete,
        Rule::Unreadable,
    ];

    pub(crate) fn id(self) -> &'static str {
        match self {
            Rule::Read => "read",
            Rule::Search => "search",
            Rule::Send => "send",
            Rule::Copy => "copy",
            Rule::UnknownUse => "unknown-use",
            Rule::Print => "print",
            Rule::Variable => "variable",
            Rule::Overwrite => "overwrite",
            Rule::Delete => "delete",
            Rule::Unreadable => "unreadable",
        }
    }

    pub(crate) fn description(self) -> &'static str {
        match self {
            Rule::Read => "Showing a credential file",
            Rule::Search => "Searching inside a credential file or folder",
            Rule::Send => "Sending credentials to another machine or the clipboard",
            Rule::Copy => "Copying, archiving or staging credentials to where they are unguarded",
            Rule::UnknownUse => {
                "Handing a credential file from outside the project to an unknown program"
            }
            Rule::Unreadable => "A command that cannot be analysed, and names a credential file",
            Rule::Overwrite => "Replacing the whole of a credential file",
            Rule::Delete => "Deleting a credential file",
            Rule::Print => "A tool that prints a stored credential",
            Rule::Variable => "Printing a variable that is named as a secret",
        }
    }
}

/// A secret that a call reaches.
#[derive(Clone)]
pub(crate) struct Origin {
    /// The file, command or variable, as the call spells it.
    pub(crate) name: String,
    /// The kind of file, if it is one.
    pub(crate) file: Option<&'static Secret>,
    /// The rule that applies if it is shown.
    pub(crate) rule: Rule,
}

impl Origin {
    pub(crate) fn new(name: &str, file: Option<&'static Secret>, rule: Rule) -> Origin {
        let name = name[..name.floor_char_boundary(200)].to_owned();
        Origin { name, file, rule }
    }

    pub(crate) fn is_env_file(&self) -> bool {
        self.file.is_some_and(Secret::is_environment)
    }
}

/// The first verdict under each rule.
#[derive(Default)]
pub(crate) struct Findings([Option<Verdict>; Rule::ALL.len()]);

impl Findings {
    /// Notes that `part` of the call does to `origin` what `rule` is about.
    pub(crate) fn add(&mut self, rule: Rule, part: &str, origin: &Origin) {
        self.0[rule as usize].get_or_insert_with(|| verdict(rule, part, origin));
    }

    pub(crate) fn into_verdicts(self) -> Vec<Verdict> {
        self.0.into_iter().flatten().collect()
    }
}

fn verdict(rule: Rule, part: &str, origin: &Origin) -> Verdict {
    let name = &origin.name;
    let secret = match (origin.file, origin.rule) {
        (Some(file), _) => format!("{name}, which holds {}", file.holds),
        (None, Rule::Variable) => format!("the value of {name}"),
        (None, _) if name == part => "a stored credential".to_owned(),
        (None, _) => format!("the credential from `{name}`"),
    };
    let (does, instead) = match rule {
        Rule::Read | Rule::Search if origin.is_env_file() => (
            "show",
            "Read its template, list its names with `grep -o '^[A-Z0-9_]*=' FILE`, or load it \
             unseen with `source` or `--env-file`.",
        ),
        Rule::Read => (
            "show",
            "Give its path to the tool that needs it, or ask the user.",
        ),
        Rule::Search => (
            "search",
            "Leave it out, or list only the matching files with -l.",
        ),
        Rule::Send => ("send away", "Leave it out, or ask the user to send it."),
        Rule::Copy => (
            "make an unguarded copy of",
            "Leave it out, or use it where it is.",
        ),
        Rule::Overwrite => (
            "replace all of",
            "If it exists, what you have not seen is lost. Append with `>>`, change one line with \
             `sed -i`, or write a template.",
        ),
        Rule::Delete => (
            "delete",
            "Version control seldom has a copy. Give it the ending `.bak` instead.",
        ),
        Rule::Unreadable => ("be run unchecked, and names", "Write it more simply."),
        Rule::UnknownUse => (
            "hand a program",
            "If it has an option for such a file, use that.",
        ),
        Rule::Print => (
            "show",
            "Pass it straight to the program that needs it, by a pipe or $(...).",
        ),
        Rule::Variable => ("show", "To see whether it is set, use `test -n \"$NAME\"`."),
    };
    let reason = format!("`{part}` would {does} {secret}. {instead}");
    match rule {
        Rule::Read | Rule::Search | Rule::Send => Verdict::deny(rule.id(), reason),
        Rule::Copy
        | Rule::Overwrite
        | Rule::Delete
        | Rule::Unreadable
        | Rule::UnknownUse
        | Rule::Print
        | Rule::Variable => Verdict::ask(rule.id(), reason),
    }
}
