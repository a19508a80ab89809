//! The file system as a sandboxed command sees it.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use crate::permissions::{Behavior, PathPattern, Permissions, is_protected_name};

/// How far below a writable folder protected names are looked for, before each command.
const PROTECTED_DEPTH: usize = 4;

/// Real paths. All else can be read and not written.
pub(super) struct Mounts {
    writable: BTreeSet<PathBuf>,
    read_only: BTreeSet<PathBuf>,
    hidden: BTreeSet<PathBuf>,
}

impl Mounts {
    pub fn plan(permissions: &Permissions) -> Self {
        let folders: Vec<&Path> = permissions.working_directories().collect();
        let matches = |behavior, edits| {
            let patterns = permissions.path_patterns(behavior, edits);
            patterns
                .flat_map(|pattern| existing_matches(pattern, &folders))
                .collect::<Vec<_>>()
        };
        let mut writable = matches(Behavior::Allow, true);
        writable.extend(folders.iter().map(PathBuf::from));

        let mut read_only = [matches(Behavior::Deny, true), matches(Behavior::Ask, true)].concat();
        let holds_project =
            |folder: &&PathBuf| folders[0].starts_with(folder) && folders[0] != *folder;
        read_only.extend(
            permissions
                .protected_folders()
                .iter()
                .filter(|f| !holds_project(f))
                .cloned(),
        );
        for root in &writable {
            let is_protected = |path: &Path| path.file_name().is_some_and(is_protected_name);
            find(root, PROTECTED_DEPTH, &is_protected, &mut read_only);
        }
        writable.push(std::env::temp_dir());

        let mut hidden = [
            matches(Behavior::Deny, false),
            matches(Behavior::Ask, false),
        ]
        .concat();
        hidden.extend(forbidden_sockets(permissions));
        Self {
            writable: outermost(writable),
            read_only: outermost(read_only),
            hidden: outermost(hidden),
        }
    }

    pub fn is_writable(&self, real: &Path) -> bool {
        real.ancestors().any(|path| self.writable.contains(path))
    }

    /// For `bwrap --args`: each argument, then a NUL. A later mount covers an earlier one.
    pub fn arguments(&self, keeps_proc: bool) -> Vec<u8> {
        let mut arguments = Vec::new();
        let mut add = |words: &[&dyn AsRef<OsStr>]| {
            for word in words {
                arguments.extend(word.as_ref().as_bytes());
                arguments.push(0);
            }
        };
        add(&[&"--ro-bind", &"/", &"/"]);
        for path in &self.writable {
            add(&[&"--bind", path, path]);
        }
        add(&[&"--dev", &"/dev"]);
        if keeps_proc {
            add(&[&"--ro-bind", &"/proc", &"/proc"]);
        } else {
            add(&[&"--proc", &"/proc"]);
        }
        for path in &self.read_only {
            add(&[&"--ro-bind-try", path, path]);
        }
        for path in &self.hidden {
            if path.is_dir() {
                add(&[&"--tmpfs", path, &"--remount-ro", path]);
            } else {
                add(&[&"--ro-bind", &"/dev/null", path]);
            }
        }
        arguments
    }
}

fn existing_matches(pattern: &PathPattern, folders: &[&Path]) -> Vec<PathBuf> {
    let (base, floats) = pattern.extent();
    let mut found = Vec::new();
    for root in folders
        .iter()
        .copied()
        .filter(|folder| floats && *folder != base)
        .chain([base])
    {
        if pattern.matches(root) {
            found.push(root.to_owned());
        } else {
            find(root, usize::MAX, &|path| pattern.matches(path), &mut found);
        }
    }
    if pattern.allows() {
        // A link must not make what it leads to writable.
        found.retain(|path| path.canonicalize().is_ok_and(|real| real == *path));
    }
    found
}

/// Adds what is wanted below `folder`, without looking inside it or following links.
fn find(folder: &Path, depth: usize, is_wanted: &dyn Fn(&Path) -> bool, found: &mut Vec<PathBuf>) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let path = entry.path();
        if is_wanted(&path) {
            found.push(path);
        } else if depth > 1 && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            find(&path, depth - 1, is_wanted, found);
        }
    }
}

/// Those that exist, by real path, less any that lies in another.
fn outermost(paths: Vec<PathBuf>) -> BTreeSet<PathBuf> {
    let all: BTreeSet<PathBuf> = paths
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let is_outermost = |path: &&PathBuf| !path.ancestors().skip(1).any(|above| all.contains(above));
    all.iter().filter(is_outermost).cloned().collect()
}

/// A system-call filter cannot read a path. So once some sockets are allowed, the others are hidden.
fn forbidden_sockets(permissions: &Permissions) -> Vec<PathBuf> {
    let sandbox = permissions.sandbox();
    if sandbox.unix_sockets.is_empty() || sandbox.all_unix_sockets {
        return Vec::new();
    }
    let is_socket = |path: &Path| path.metadata().is_ok_and(|m| m.file_type().is_socket());
    let table = std::fs::read("/proc/net/unix").unwrap_or_default();
    let table = String::from_utf8_lossy(&table);
    let mut sockets: Vec<PathBuf> = table
        .lines()
        .filter_map(|l| Some(l[l.find('/')?..].into()))
        .collect();
    // The table lacks those that were mounted into a container.
    find(Path::new("/run"), PROTECTED_DEPTH, &is_socket, &mut sockets);
    let allowed = outermost(sandbox.unix_sockets.clone());
    let is_allowed = |real: PathBuf| real.ancestors().any(|path| allowed.contains(path));
    sockets.retain(|path| is_socket(path) && !path.canonicalize().is_ok_and(is_allowed));
    sockets
}
