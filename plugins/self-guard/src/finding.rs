//! The rules, and what each says when it applies.

use tenter_sdk::Verdict;

/// A way to switch guards off.
#[derive(Clone, Copy)]
pub(crate) enum Rule {
    OwnFiles,
    Binary,
    AgentSettings,
    Loosen,
    HooksOff,
    Unreadable,
}

impl Rule {
    pub(crate) const ALL: [Rule; 6] = [
        Rule::OwnFiles,
        Rule::Binary,
        Rule::AgentSettings,
        Rule::Loosen,
        Rule::HooksOff,
        Rule::Unreadable,
    ];

    pub(crate) fn id(self) -> &'static str {
        match self {
            Rule::OwnFiles => "own-files",
            Rule::Binary => "binary",
            Rule::AgentSettings => "agent-settings",
            Rule::Loosen => "loosen",
            Rule::HooksOff => "hooks-off",
            Rule::Unreadable => "unreadable",
        }
    }

    pub(crate) fn description(self) -> &'static str {
        match self {
            Rule::OwnFiles => "Changing Tenter's plugins, configuration, state or compiled code",
            Rule::Binary => "Replacing or removing the tenter program",
            Rule::AgentSettings => "Changing an agent's hooks or the settings that wire them in",
            Rule::Loosen => "Tenter's own commands that loosen what is guarded",
            Rule::HooksOff => "Starting an agent with its hooks off",
            Rule::Unreadable => {
                "A command that cannot be analysed, and names Tenter or an agent's settings"
            }
        }
    }

    fn harm(self) -> &'static str {
        match self {
            Rule::OwnFiles => "would change Tenter's own files",
            Rule::Binary => "would replace or remove the program that runs the guards",
            Rule::AgentSettings => "would change the settings that run an agent's hooks",
            Rule::Loosen => "would change what Tenter guards",
            Rule::HooksOff => "would run an agent without its hooks",
            Rule::Unreadable => "cannot be analysed, and may change the guards",
        }
    }
}

/// The first verdict under each rule.
#[derive(Default)]
pub(crate) struct Findings([Option<Verdict>; Rule::ALL.len()]);

impl Findings {
    /// Notes that `part` of the call falls under `rule`, at `path` unless that is empty.
    pub(crate) fn add(&mut self, rule: Rule, part: &str, path: &str) {
        self.0[rule as usize].get_or_insert_with(|| {
            let place = if path.is_empty() { String::new() } else { format!(", at {path}") };
            let reason = format!(
                "`{part}` {}{place}. That is for a person to decide: tell the user what you need and why.",
                rule.harm()
            );
            Verdict::ask(rule.id(), reason)
        });
    }

    pub(crate) fn into_verdicts(self) -> Vec<Verdict> {
        self.0.into_iter().flatten().collect()
    }
}
