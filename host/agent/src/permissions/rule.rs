//! Rules as they are written: `Tool` or `Tool(specifier)`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::tools::current_name;

/// A rule, in the shape that the Agent SDKs use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    /// A tool, an MCP server (`mcp__name`) or a pattern of names.
    pub tool_name: String,
    /// The command, path, domain or name to which the rule is narrowed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule_content: Option<String>,
}

/// What a rule does to the calls that it matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Behavior {
    /// They run unasked.
    Allow,
    /// The person is asked.
    Ask,
    /// They never run.
    Deny,
}

/// A rule that cannot be understood.
#[derive(Debug, thiserror::Error)]
#[error("the permission rule `{rule}` {problem}")]
pub struct RuleError {
    pub(super) rule: String,
    pub(super) problem: String,
}

impl Rule {
    /// Parses rules that are separated by commas or spaces, as in `Read,Bash(git add *) Edit`.
    pub fn parse_list(list: &str) -> Result<Vec<Self>, RuleError> {
        let mut depth = 0_usize;
        let is_separator = |c: char| {
            match c {
                '(' => depth += 1,
                ')' => depth = depth.saturating_sub(1),
                _ => {}
            }
            depth == 0 && (c == ',' || c.is_whitespace())
        };
        let rules = list.split(is_separator).filter(|rule| !rule.is_empty());
        rules.map(str::parse).collect()
    }

    /// Whether the rule's name covers `tool`.
    pub fn names(&self, tool: &str) -> bool {
        let name = current_name(&self.tool_name);
        let is_server = name.starts_with("mcp__") && name.matches("__").count() == 1;
        (is_server && tool.strip_prefix(name).is_some_and(|t| t.starts_with("__")))
            || wildcard(name, tool)
    }

    /// The specifier, unless it is absent or matches everything.
    pub(super) fn specifier(&self) -> Option<&str> {
        let content = self.rule_content.as_deref().map(str::trim);
        content.filter(|content| !matches!(*content, "" | "*"))
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let text = text.trim();
        let scoped = text.strip_suffix(')').and_then(|t| t.split_once('('));
        let name = scoped.map_or(text, |(name, _)| name);
        if name.is_empty() || name.contains(|c: char| c.is_whitespace() || "(),".contains(c)) {
            return Err(RuleError {
                rule: text.to_owned(),
                problem: "is malformed; write `Tool` or `Tool(specifier)`, as in `Bash(git add *)`"
                    .to_owned(),
            });
        }
        // Text pasted from a page has no-break spaces, with which a rule would match no command.
        let content = scoped.map(|(_, content)| match name {
            "Bash" => content.replace('\u{a0}', " "),
            _ => content.to_owned(),
        });
        Ok(Self {
            tool_name: name.to_owned(),
            rule_content: content,
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.rule_content {
            Some(content) => write!(f, "{}({content})", self.tool_name),
            None => f.write_str(&self.tool_name),
        }
    }
}

/// Whether `text` matches `pattern`, in which `*` is any text and `\*` is a star.
pub(crate) fn wildcard(pattern: &str, text: &str) -> bool {
    if !pattern.contains('*') {
        return pattern == text;
    }
    let escaped = pattern.replace("\\*", "\0");
    let mut pieces = escaped.split('*').map(|piece| piece.replace('\0', "*"));
    let Some(mut rest) = pieces.next().and_then(|first| text.strip_prefix(&first)) else {
        return false;
    };
    let Some(last) = pieces.next_back() else {
        return rest.is_empty();
    };
    for piece in pieces {
        match rest.split_once(&piece) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    rest.ends_with(&last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_no_break_space_is_a_space_in_a_command_and_itself_in_a_path() {
        let read = |text: &str| text.parse::<Rule>().unwrap().to_string();
        assert_eq!(read("Bash(git\u{a0}push *)"), "Bash(git push *)");
        assert_eq!(read("Read(a\u{a0}b)"), "Read(a\u{a0}b)");
    }

    #[test]
    fn a_wildcard_matches_what_the_same_regex_does() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut text = |pieces: &[&'static str]| -> Vec<&str> {
            (0..random.usize(..6))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect()
        };
        for _ in 0..300 {
            let pattern = text(&["a", "é", "*", "\\*"]);
            let regex: String = pattern
                .iter()
                .map(|&p| if p == "*" { ".*" } else { p })
                .collect();
            let regex = regex::Regex::new(&format!("^{regex}$")).unwrap();
            for _ in 0..20 {
                let (pattern, line) = (pattern.concat(), text(&["a", "é", "*"]).concat());
                assert_eq!(
                    wildcard(&pattern, &line),
                    regex.is_match(&line),
                    "{pattern} {line}"
                );
            }
        }
    }
}
