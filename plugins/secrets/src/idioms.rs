//! Secrets on command lines that only the words around them give away.

use std::ops::Range;

use crate::command_lines::{skip, value};

/// Programs that read a password when given `--password-stdin`.
const REGISTRY_CLIENTS: &[&str] = &[
    "buildah", "crane", "docker", "helm", "nerdctl", "oras", "podman", "skopeo",
];

/// What would run or store the text that `sudo -S` leaves unread when it needs no password.
#[rustfmt::skip]
const INPUT_USERS: &[&str] = &[
    "-i", "-s", "--login", "--shell", "ash", "at", "bash", "busybox", "cat", "chroot", "crontab", "csh", "dash", "dd",
    "fish", "ksh", "mysql", "node", "perl", "php", "psql", "python", "ruby", "sh", "sqlite", "ssh", "su", "tcsh",
    "tee", "xargs", "zsh",
];

/// What the words of a command so far say that it does.
#[derive(Clone, Copy, Default)]
pub(crate) enum Doing {
    #[default]
    Other,
    /// `alter user`, `create role`
    SqlAccount,
    /// `gh secret set`, `kubectl create secret`
    StoringSecret,
}

impl Doing {
    /// Takes in the next word.
    pub(crate) fn read(&mut self, previous: &[u8], word: &[u8]) {
        if is_any(word, &["user", "role"]) && is_any(previous, &["alter", "create"]) {
            *self = Doing::SqlAccount;
        } else if matches!(
            (previous, word),
            (b"secret", b"set") | (b"create", b"secret")
        ) {
            *self = Doing::StoringSecret;
        }
    }
}

/// The secret after the word at `name`.
pub(crate) fn after(text: &[u8], name: Range<usize>, doing: Doing) -> Option<Range<usize>> {
    let word = &text[name.clone()];
    let start = skip(text, name.end, |byte| byte == b' ' || byte == b'=');
    if start == name.end {
        return None;
    }
    let span = match (doing, word) {
        (Doing::SqlAccount, _) if is_any(word, &["password", "by"]) => {
            value(text, start).filter(|span| span.start > start)?
        }
        (Doing::StoringSecret, b"--body" | b"-b") => value(text, start)?,
        (Doing::StoringSecret, b"--from-literal") => {
            let sign = skip(text, start, |byte| !b"= \n;|&".contains(&byte));
            text.get(sign).filter(|byte| **byte == b'=')?;
            match value(text, start).filter(|pair| pair.start > start && pair.end > sign) {
                Some(pair) if text.get(sign + 1) != Some(&b'$') => sign + 1..pair.end,
                _ => value(text, sign + 1)?,
            }
        }
        (_, b"_authToken" | b"_auth" | b"_password") if text[..name.start].ends_with(b"/:") => {
            value(text, start)?
        }
        (_, b"echo" | b"printf") => piped(text, start)?,
        _ => return None,
    };
    // If its quote closed a string and did not open one, these would be further commands.
    let has_operator = text[span.clone()]
        .iter()
        .any(|byte| b";|&<>".contains(byte));
    (!has_operator && !span.is_empty()).then_some(span)
}

/// The word at `start`, if it is piped to a program that takes it as a password.
fn piped(text: &[u8], start: usize) -> Option<Range<usize>> {
    let openings = ["-n ", "%s ", "'%s' ", "\"%s\" ", "'%s\\n' ", "\"%s\\n\" "];
    let opening = openings
        .iter()
        .find(|it| text[start..].starts_with(it.as_bytes()));
    let span = value(text, start + opening.map_or(0, |it| it.len()))?;
    let pipe = skip(text, span.end, |byte| b"\"' ".contains(&byte));
    text.get(pipe).filter(|byte| **byte == b'|')?;
    let end = skip(text, pipe + 1, |byte| !b";|&\n".contains(&byte));
    let reader = str::from_utf8(&text[pipe + 1..end]).ok()?;
    let mut words = reader.split_whitespace();
    let program = words.next()?;
    let options = words.clone().take_while(|word| word.starts_with('-'));
    let is_password = if program == "sudo"
        && options
            .clone()
            .any(|it| it.contains('S') || it == "--stdin")
    {
        let uses_input = |word: &str| {
            let word = word.trim_matches(|it: char| !it.is_ascii_alphabetic() && it != '-');
            INPUT_USERS.contains(&word.rsplit('/').next().unwrap_or(word))
        };
        let opens_shell = |it: &str| !it.starts_with("--") && it.contains(['s', 'i']);
        !text[span.clone()].contains(&b' ')
            && !reader.contains(['$', '`', '>'])
            && !options.clone().any(opens_shell)
            && !words.any(uses_input)
    } else {
        let program = if program == "sudo" {
            words.next()?
        } else {
            program
        };
        REGISTRY_CLIENTS.contains(&program)
            && words.clone().take(2).any(|word| word == "login")
            && words.any(|word| word == "--password-stdin")
    };
    is_password.then_some(span)
}

fn is_any(word: &[u8], listed: &[&str]) -> bool {
    listed
        .iter()
        .any(|it| word.eq_ignore_ascii_case(it.as_bytes()))
}
