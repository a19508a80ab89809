//! Works out what an expression in a script comes to, as far as its text tells.
//!
//! A value is plain text in which `$HOME`, `$TMPDIR` and `$UNKNOWN` stand for what they say.

use std::collections::BTreeMap;

use tenter_sdk::shell::lexer::Token::{self, *};

use crate::wildcard::listed;

/// How far an expression is read, and how much of a variable is kept. Both keep the work linear.
const MAX_TOKENS: usize = 96;
const MAX_VARIABLE_BYTES: usize = 1024;

pub const UNKNOWN: &str = "$UNKNOWN";
const HOME: &str = "home homedir HOME home_dir USERPROFILE";
const TEMP: &str = "mkdtemp* mktmpdir tmpdir gettempdir tempdir Temporary* NamedTemporaryFile \
    mkstemp makeTempDir* sys_get_temp_dir TMPDIR";
const HERE: &str = "getcwd cwd pwd getwd";

/// The variables set so far.
#[derive(Default)]
pub struct Values<'a>(BTreeMap<&'a str, Vec<String>>);

impl<'a> Values<'a> {
    /// Notes that `name` holds the expression that `tokens` start with.
    pub fn assign(&mut self, name: &'a str, tokens: &[Token]) {
        let mut items = self.items(arguments(tokens).first().copied().unwrap_or_default());
        if items.iter().map(|item| item.len() + 1).sum::<usize>() > MAX_VARIABLE_BYTES {
            items = vec![UNKNOWN.to_owned()];
        }
        self.0.insert(name, items);
    }

    /// The items of a list, or else the one value of the expression.
    pub fn items(&self, expression: &[Token]) -> Vec<String> {
        match expression {
            [Sign(b'[' | b'('), inner @ .., Sign(b']' | b')')] => arguments(inner)
                .into_iter()
                .map(|item| self.value(item))
                .collect(),
            [Name(name)] | [Sign(b'$'), Name(name)] if self.0.contains_key(name) => {
                self.0[name].clone()
            }
            _ => vec![self.value(expression)],
        }
    }

    /// Joins the expression's pieces as the parts of a path, or end to end where it adds them.
    pub fn value(&self, expression: &[Token]) -> String {
        let mut value = String::new();
        let mut adds = false;
        for (at, token) in expression.iter().enumerate() {
            let next = expression.get(at + 1);
            let piece = match *token {
                Text(_) if matches!(expression[..at], [.., Name("require" | "__import__"), _]) => {
                    continue;
                }
                Text(text)
                    if listed(HOME, text) && is_variable_of_environment(&expression[..at]) =>
                {
                    "$HOME".to_owned()
                }
                Text(_) if is_variable_of_environment(&expression[..at]) => UNKNOWN.to_owned(),
                Text(text)
                    if let [Sign(b'%'), filling @ ..]
                    | [Sign(b'.'), Name("format"), filling @ ..] = &expression[at + 1..] =>
                {
                    return value + &self.fill(text, filling);
                }
                Text(text) => self.string(text, at > 0 && expression[at - 1] == Name("f")),
                Name(name) if self.0.contains_key(name) => {
                    self.0[name].last().cloned().unwrap_or_default()
                }
                Name(name) if listed(TEMP, name) => return "$TMPDIR/made".to_owned(),
                Name(name) if listed(HOME, name) => "$HOME".to_owned(),
                Name(name) if listed(HERE, name) => ".".to_owned(),
                Name("parent" | "dirname") => "..".to_owned(),
                // A function, a module, a string's prefix or a keyword argument's name.
                Name(_)
                    if matches!(
                        next,
                        Some(Sign(b'(' | b'.' | b':' | b'[' | b'{' | b'=') | Text(_))
                    ) =>
                {
                    continue;
                }
                Name(_) | Shell(_) => UNKNOWN.to_owned(),
                Sign(sign) => {
                    adds |= sign == b'+'
                        || (sign == b'.' && matches!(next, Some(Text(_) | Sign(b'$'))));
                    continue;
                }
            };
            if value.is_empty() || adds {
                value.push_str(&piece);
            } else {
                value.extend(["/", &piece]);
            }
            adds = false;
        }
        if value.is_empty() {
            UNKNOWN.to_owned()
        } else {
            value
        }
    }

    /// Python's `template % filling` and `template.format(filling)`
    fn fill(&self, template: &str, filling: &[Token]) -> String {
        let items = self.items(filling);
        let mut items = items.iter().map(String::as_str);
        let template = self.string(template, false).replace("{}", "%s");
        let mut pieces = template.split("%s");
        let mut value = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            value.extend([items.next().unwrap_or(UNKNOWN), piece]);
        }
        value
    }

    /// A string's text, without its escapes, and with its `${...}`, `#{...}` or `{...}` filled in.
    fn string(&self, mut text: &str, braces_fill: bool) -> String {
        let mut value = String::new();
        while let Some(at) = text.find(['\\', '{']) {
            let (before, rest) = (&text[..at], &text[at + 1..]);
            let opens = braces_fill || before.ends_with(['$', '#']);
            if text[at..].starts_with('\\') {
                let mut letters = rest.chars();
                value.push_str(before);
                value.extend(
                    letters
                        .next()
                        .map(|letter| if letter == 'n' { '\n' } else { letter }),
                );
                text = letters.as_str();
            } else if opens {
                let (name, after) = rest.split_once('}').unwrap_or((rest, ""));
                value.push_str(before.strip_suffix(['$', '#']).unwrap_or(before));
                match self.0.get(name).and_then(|items| items.last()) {
                    Some(known) if value.len() < MAX_VARIABLE_BYTES => value.push_str(known),
                    _ if listed("*HOME* *home*", name) => value.push_str("$HOME"),
                    _ => value.push_str(UNKNOWN),
                }
                text = after;
            } else {
                value.extend([before, "{"]);
                text = rest;
            }
        }
        value + text
    }
}

fn is_variable_of_environment(before: &[Token]) -> bool {
    matches!(
        before,
        [.., Name("environ" | "getenv" | "ENV" | "env"), Sign(_)]
            | [
                ..,
                Name("environ" | "env"),
                Sign(b'.'),
                Name("get"),
                Sign(_)
            ]
    )
}

/// Splits at commas, up to the bracket that closes the list or the end of the statement.
pub fn arguments<'a, 'code>(tokens: &'a [Token<'code>]) -> Vec<&'a [Token<'code>]> {
    let tokens = &tokens[..tokens.len().min(MAX_TOKENS)];
    let (mut arguments, mut start, mut depth) = (Vec::new(), 0, 0);
    let mut end = tokens.len();
    for (at, token) in tokens.iter().enumerate() {
        match token {
            // A line may end after an opening bracket or a comma.
            Sign(b';') if at == start => start += 1,
            Sign(b'(' | b'[' | b'{') => depth += 1,
            Sign(b')' | b']' | b'}') if depth > 0 => depth -= 1,
            Sign(b',') if depth == 0 => {
                arguments.push(&tokens[start..at]);
                start = at + 1;
            }
            Sign(b')' | b']' | b'}' | b';') | Name("if" | "or" | "unless" | "as") if depth == 0 => {
                end = at;
                break;
            }
            Sign(b':')
                if depth == 0 && at > start && matches!(tokens[at - 1], Sign(b')' | b']')) =>
            {
                end = at;
                break;
            }
            _ => {}
        }
    }
    arguments.extend(Some(&tokens[start..end]).filter(|last| !last.is_empty()));
    arguments
}
