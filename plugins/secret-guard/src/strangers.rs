//! Programs that no table knows, when they are handed one of the user's own credential files.

use tenter_sdk::shell::Command;

use crate::finding::Origin;
use crate::naming::{Namer, Reach};
use crate::{readers, transfers};

/// Programs that work on a file, or use it, without showing it; and those that are judged elsewhere.
#[rustfmt::skip]
const KNOWN: &[&str] = &[
    "ls", "eza", "exa", "tree", "stat", "file", "du", "wc", "test", "[", "[[", "find", "fd", "realpath", "readlink",
    "basename", "dirname", "echo", "printf", "cd", "pushd", "chmod", "chown", "chgrp", "getfacl", "setfacl", "xattr",
    "lsattr", "touch", "mkdir", "rm", "rmdir", "unlink", "shred", "trash", "truncate", "tee", "cmp", "cksum", "md5",
    "md5sum", "shasum", "sha1sum", "sha256sum", "sha512sum", "source", ".", "export", "local", "declare", "ssh-add",
    "ssh-keygen", "ssh-copy-id", "keychain", "security", "git", "gh", "openssl", "tar", "zip", "unzip", "dos2unix",
];

/// The credential file outside the project that an unknown program gets as an operand. An option's
/// value, as in `--key FILE`, is there to be used.
pub(crate) fn handed(command: &Command, namer: &Namer) -> Option<Origin> {
    let program = command.program.as_str();
    let mut operands = command
        .words
        .windows(2)
        .filter(|pair| {
            let (before, text) = (&pair[0].text, &pair[1].text);
            text.starts_with('/') && !text.contains(':') && !before.starts_with('-')
        })
        .peekable();
    operands.peek()?;
    if KNOWN.contains(&program)
        || readers::is_reader(command)
        || transfers::is_sender(command)
        || command.transfer().is_some()
    {
        return None;
    }
    operands.find_map(|pair| {
        namer
            .word(command, &pair[1], Reach::File)
            .filter(|_| !namer.is_in_project(&pair[1].text))
    })
}
