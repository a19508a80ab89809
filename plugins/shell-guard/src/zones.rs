//! Says what kind of place a path or a pattern leads to.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use tenter_sdk::glob::matches_in_shell;
use tenter_sdk::shell::{Place, Word, WordKind};

use crate::run::Run;
use crate::wildcard::{base_name, listed};

#[rustfmt::skip]
const SYSTEM_FOLDERS: &[&str] = &[
    "/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/lib32", "/lib64", "/media", "/mnt", "/opt", "/proc",
    "/root", "/run", "/sbin", "/srv", "/sys", "/usr/bin", "/usr/lib", "/usr/local", "/usr/sbin", "/usr/share",
    "/var/lib", "/Applications", "/Library", "/System", "/Users", "/Volumes", "/private/etc", "/private/var",
    "/c/Windows", "/c/Users",
];
#[rustfmt::skip]
const TEMP_FOLDERS: &[&str] = &[
    "/tmp", "/var/tmp", "/dev/shm", "/private/tmp", "/private/var/tmp", "/var/lib/apt/lists",
    "/var/cache/apt", "/var/cache/apk",
];
/// Where macOS puts each user's temp folder.
const MACOS_TEMP: &str = "/var/folders/*/T/* /private/var/folders/*/T/*";
const REPOSITORIES: &str = ".git .hg .jj .svn";
/// What cannot be rebuilt in a repository's folder. Hooks, locks and caches can.
const HISTORY: &str = "objects objects/* refs refs/heads refs/heads/* refs/tags refs/stash logs \
    logs/* HEAD config packed-refs modules worktrees lfs store store/* repo repo/*";
/// Folders that a build makes again, which may go even if it is not known where they are.
const REBUILT: &str = "node_modules __pycache__ .pytest_cache .mypy_cache .next .turbo .venv dist \
    build target coverage";
/// What tools fetch or build again, from the home folder. A whole `.cache` also holds logins.
const CACHES: &str = ".cache/?* Library/Caches/?* .npm/_* .cargo/registry .cargo/registry/* \
    .cargo/git .cargo/git/* .gradle/caches .gradle/caches/* .m2/repository/* go/pkg/mod/* \
    .bun/install/cache* .yarn/berry/cache* Library/Developer/Xcode/DerivedData*";
/// Caches with a login or hours of downloads in them.
const DEAR_CACHES: &str = ".cache/huggingface* .cache/lm-studio* .cache/llama.cpp*";

/// No system opens a longer path.
const MAX_PATH_BYTES: usize = 4096;

/// From the least to the most precious.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Zone {
    Temp,
    /// Inside the project, or made again by a build or a download.
    InProject,
    /// Only known at run time.
    Unknown,
    Outside,
    /// The project's version history.
    Repository,
    /// The project itself, or a folder above it.
    Project,
    /// The root, the home folder or a folder of the system.
    Vital,
}

/// What a program does with a link that a path ends in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    Followed,
    /// It acts on the link itself, as `rm` does.
    Kept,
}

pub struct Target {
    pub zone: Zone,
    /// Absolute, as far as it is known.
    pub path: String,
    /// It stands for everything in a folder, as `folder/*` does. The zone is then the folder's.
    pub contents: bool,
}

impl Target {
    pub fn is_disposable(&self) -> bool {
        self.zone <= Zone::InProject
    }
}

pub struct Zones {
    pub project: String,
    pub home: String,
    temp: String,
    /// From paths as named to where they really lead. The host has to look at the disk for these.
    links: OnceCell<BTreeMap<String, String>>,
}

impl Zones {
    pub fn new() -> Zones {
        let session = tenter_sdk::session();
        Zones {
            project: unix_form(&session.project),
            home: unix_form(&session.home),
            temp: unix_form(&session.temp),
            links: OnceCell::new(),
        }
    }

    /// Where `text`, which is `word` or a part of it, leads.
    pub fn locate(&self, run: &Run, text: &str, word: &Word, links: Links) -> Target {
        // Quoted, these name a file, but a slip of the quotes is the likelier story.
        if word.kind == WordKind::Literal && matches!(text.trim_end_matches('/'), "~" | "$HOME") {
            return self.locate_unknown(run, text.to_owned(), 0, true);
        }
        let cwd = &run.command.cwd;
        let mut path = unix_form(text);
        let mut unknown = word.kind == WordKind::Unknown;
        let mut glob = word.kind != WordKind::Literal;
        if !(path.starts_with('/') || (unknown && path.starts_with(['$', '`', '~']))) {
            if cwd.text.len() > MAX_PATH_BYTES {
                return self.locate_unknown(run, path, 0, true);
            }
            path = [&unix_form(&cwd.text), "/", &path].concat();
            unknown |= cwd.kind == WordKind::Unknown;
            glob |= cwd.kind != WordKind::Literal;
        }
        let local = *run.place() == Place::Local;
        let unknown_from = path.find(['$', '`', '<', '>']).filter(|_| unknown);
        if unknown_from.is_some() || !path.starts_with('/') {
            return self.locate_unknown(run, path, unknown_from.unwrap_or(0), local);
        }
        let mut path = normal(run, &path);
        // This is how the analysis writes what a narrowed search finds: some files, not all.
        if !word.fed_by.is_empty() && path.ends_with("/**/*") {
            path.replace_range(path.len() - 1.., "...");
        }
        let named = self.classify(path, glob, local);
        match local.then(|| self.behind_link(run, &named, text, links)) {
            Some(Some(real)) => self.classify(real, glob, local),
            _ => named,
        }
    }

    /// Judges a path by its known start, as if the rest were `*`.
    fn locate_unknown(&self, run: &Run, path: String, from: usize, local: bool) -> Target {
        let (start, rest) = path.split_at(from);
        let last = base_name(path.trim_end_matches('/'));
        let zone = if rest.contains("/..") {
            Zone::Unknown
        } else if start.starts_with('/') {
            let widest = normal(run, &[start, "*"].concat());
            match self.classify(widest, true, local).zone {
                Zone::Project if listed(REBUILT, last) => Zone::InProject,
                Zone::Project | Zone::Repository => Zone::Unknown,
                Zone::Vital => Zone::Outside,
                zone => zone,
            }
        } else if listed(REBUILT, last) {
            Zone::InProject
        } else {
            Zone::Unknown
        };
        Target {
            zone,
            contents: is_everything(last),
            path,
        }
    }

    /// Where the path really leads, if a link on the way matters.
    fn behind_link(&self, run: &Run, named: &Target, text: &str, links: Links) -> Option<String> {
        if named.zone > Zone::Outside || named.path.len() > MAX_PATH_BYTES {
            return None;
        }
        let known = self.links.get_or_init(|| {
            let mut known = BTreeMap::new();
            for path in run.scope.call().paths() {
                known.insert(unix_form(&path.named), unix_form(&path.resolved));
            }
            known
        });
        let Some(real) = known.get(&named.path) else {
            return named.path.rmatch_indices('/').find_map(|(at, _)| {
                let (folder, rest) = named.path.split_at(at);
                Some([known.get(folder)?.trim_end_matches('/'), rest].concat())
            });
        };
        // The host does not say which part is the link. It can only be the last one if the name
        // changes, or if the word is one name in a folder that is what it seems.
        let is_bare = !text.trim_start_matches("./").contains('/');
        let ends_in_link = base_name(real) != base_name(&named.path)
            || (is_bare && !known.contains_key(&run.command.cwd.text));
        let enters = text.ends_with('/') || matches!(base_name(text), "." | "..");
        (links == Links::Followed || enters || !ends_in_link).then(|| real.clone())
    }

    fn classify(&self, path: String, glob: bool, local: bool) -> Target {
        let mut folder = path.trim_end_matches('/');
        let mut contents = false;
        while glob && is_everything(base_name(folder)) {
            folder = folder.rsplit_once('/').map_or("", |(parent, _)| parent);
            contents = true;
        }
        Target {
            zone: self.zone_of(folder, glob, local),
            contents,
            path,
        }
    }

    fn zone_of(&self, path: &str, glob: bool, local: bool) -> Zone {
        let temp = (TEMP_FOLDERS.iter().copied().chain([self.temp.as_str()]))
            .filter(|temp| !temp.is_empty() && *temp != "/")
            .find(|temp| below(temp, path).is_some());
        if local && path == self.project && !covers(path, &self.home, false) {
            return Zone::Project;
        }
        if self.is_vital(path, glob) {
            return Zone::Vital;
        }
        if !local && listed(REBUILT, base_name(path)) {
            return Zone::InProject;
        }
        if !local {
            return temp.map_or(Zone::Outside, |_| Zone::Temp);
        }
        if covers(path, &self.project, glob) {
            return Zone::Project;
        }
        if let Some(rest) = below(&self.project, path) {
            if is_history(rest, glob) {
                return Zone::Repository;
            }
            // A session started in the home folder or above it has no folder of its own.
            if !covers(&self.project, &self.home, false) {
                return Zone::InProject;
            }
        }
        if below(&self.home, path).is_some_and(|rest| is_cache(rest, glob)) {
            return Zone::InProject;
        }
        match temp {
            Some(temp)
                if below(temp, &self.home)
                    .and(below(&self.home, path))
                    .is_some() =>
            {
                Zone::Outside
            }
            Some(_) => Zone::Temp,
            None if listed(MACOS_TEMP, path) => Zone::Temp,
            None => Zone::Outside,
        }
    }

    fn is_vital(&self, path: &str, glob: bool) -> bool {
        let mut folders = SYSTEM_FOLDERS.iter().copied().chain([self.home.as_str()]);
        folders.any(|folder| covers(path, folder, glob))
    }
}

/// Whether `path`, or something that it matches, is `folder` or lies above it.
fn covers(path: &str, folder: &str, glob: bool) -> bool {
    if !glob {
        return below(path, folder).is_some();
    }
    let mut names = folder.split('/');
    path.trim_end_matches('/').split('/').all(|part| {
        let name = names.next();
        name.is_some_and(|name| part == name || (part != "**" && matches_in_shell(part, name)))
    })
}

/// The rest of `path`, if it is `folder` or lies in it.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    rest.strip_prefix('/').or(rest.is_empty().then_some(rest))
}

fn is_everything(pattern: &str) -> bool {
    matches!(pattern, "*" | "**" | "?*" | "*.*")
        || pattern.starts_with("!(") && pattern.ends_with(')')
}

/// Whether a path from the home folder leads into one tool's cache.
fn is_cache(path: &str, glob: bool) -> bool {
    let is_any_tool = glob
        && path
            .split('/')
            .nth(1)
            .is_some_and(|tool| tool.contains(['*', '?', '[', '(']));
    listed(CACHES, path) && !listed(DEAR_CACHES, path) && !is_any_tool
}

/// Whether a path from the project's root leads to its version history.
fn is_history(path: &str, glob: bool) -> bool {
    let path = path.trim_start_matches("**/");
    let (first, rest) = path.split_once('/').unwrap_or((path, ""));
    let mut names = REPOSITORIES.split(' ');
    names.any(|name| first == name || (glob && matches_in_shell(first, name)))
        && (rest.is_empty() || (listed(HISTORY, rest) && !listed("*.lock */tmp_*", rest)))
}

/// An absolute path without `.` or `..`.
fn normal(run: &Run, path: &str) -> String {
    run.command.path_of(path).unwrap_or_default()
}

/// Writes `C:\x` as Git Bash does, `/c/x`. Other paths stay as they are.
fn unix_form(path: &str) -> String {
    match path.as_bytes() {
        [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => {
            let drive = path[..1].to_ascii_lowercase();
            ["/", &drive, &path[2..].replace('\\', "/")].concat()
        }
        _ => path.to_owned(),
    }
}
