//! Which files a plugin may read and write. The paths here are real ones: absolute, with no links.

use std::path::{Path, PathBuf};

use crate::path_patterns::{PathPattern, Reach};
use crate::{Grants, Refusal, is_agent_settings, is_secret_file};

/// What is to be done with a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileAccess {
    /// See that a folder is there, and what in it is visible.
    Browse,
    /// Read a file.
    Read,
    /// Create a folder.
    MakeFolder,
    /// Create, change, move or delete.
    Write,
}

impl FileAccess {
    fn changes(self) -> bool {
        matches!(self, FileAccess::MakeFolder | FileAccess::Write)
    }

    /// Folders need only be on the way to what is granted.
    fn least_reach(self) -> Reach {
        match self {
            FileAccess::Browse | FileAccess::MakeFolder => Reach::OnTheWay,
            FileAccess::Read | FileAccess::Write => Reach::Inside,
        }
    }
}

/// What the caller has found out about the disk.
#[derive(Clone, Debug, Default)]
pub struct Landmarks {
    /// The project's root.
    pub project: PathBuf,
    /// The user's home.
    pub home: PathBuf,
    /// What is never read or written.
    pub private: Vec<PathBuf>,
    /// What is never written. Nor is anything on the way to it moved or deleted.
    pub protected: Vec<PathBuf>,
    /// The links on the way to it.
    pub links_to_protected: Vec<PathBuf>,
    /// Links, each with its target. The target is held to the rules of the link's name too, as when
    /// `~/.claude` leads into a folder of dotfiles.
    pub links: Vec<(PathBuf, PathBuf)>,
}

/// One plugin's view of the disk.
#[derive(Debug)]
pub struct FileRules {
    wanted: Vec<Entry>,
    granted: Vec<Entry>,
    landmarks: Landmarks,
}

#[derive(Debug)]
struct Entry {
    text: String,
    pattern: PathPattern,
    writable: bool,
}

impl Entry {
    fn allows(&self, path: &Path, access: FileAccess) -> bool {
        (self.writable || !access.changes()) && self.pattern.reach(path) >= access.least_reach()
    }

    /// Whether whoever wrote it meant this secret: `.env` and `*.pem` do, `config/*` does not.
    fn names_secret(&self, path: &Path) -> bool {
        let spelling = self.pattern.spelling().to_string_lossy().into_owned();
        let spells_secret = |filler| is_secret_file(Path::new(&spelling.replace('*', filler)));
        self.pattern.reach(path) == Reach::Match
            && (self.pattern.base == path || spells_secret("") || spells_secret("x"))
    }
}

impl FileRules {
    /// `real` says where the part of an entry before any wildcard really is.
    pub fn new(
        wants: &Grants,
        grants: &Grants,
        mut landmarks: Landmarks,
        real: &dyn Fn(&Path) -> PathBuf,
    ) -> FileRules {
        let entries = |set: &Grants| -> Vec<Entry> {
            let marked = set
                .read
                .iter()
                .map(|text| (text, false))
                .chain(set.write.iter().map(|text| (text, true)));
            let entry = |(text, writable): (&String, bool)| {
                let mut pattern = PathPattern::new(text, &landmarks.project, &landmarks.home);
                pattern.base = real(&pattern.base);
                Entry {
                    text: text.clone(),
                    pattern,
                    writable,
                }
            };
            marked.map(entry).collect()
        };
        let (wanted, granted) = (entries(wants), entries(grants));
        // These hold the host's own environment and memory.
        landmarks
            .private
            .extend(["/proc", "/sys", "/dev"].map(PathBuf::from));
        let Landmarks {
            private,
            protected,
            links_to_protected,
            ..
        } = &mut landmarks;
        for path in [private, protected, links_to_protected]
            .into_iter()
            .flatten()
        {
            *path = fold(path);
        }
        FileRules {
            wanted,
            granted,
            landmarks,
        }
    }

    /// Whether the plugin may do this at `path`. `named` is the link that led there, or `path` again.
    pub fn check(&self, path: &Path, named: &Path, access: FileAccess) -> Result<(), Refusal> {
        let aliases = self.landmarks.links.iter().filter_map(|(link, target)| {
            Some(link.iter().chain(path.strip_prefix(target).ok()?).collect())
        });
        let names: Vec<PathBuf> = [path.to_owned()]
            .into_iter()
            .chain((named != path).then(|| named.to_owned()))
            .chain(aliases)
            .collect();
        let key = if access.changes() { "write" } else { "read" };
        let exactly = || path.to_string_lossy().into_owned();
        let mut hides_secret = false;
        for name in &names {
            let folded = fold(name);
            self.check_fixed_rules(&folded, access)?;
            let reveals = |entry: &Entry| {
                (entry.writable || !access.changes())
                    && (entry.names_secret(path) || entry.names_secret(name))
            };
            hides_secret |= access.least_reach() == Reach::Inside
                && is_secret_file(&folded)
                && !self.granted.iter().any(reveals);
        }
        let wanted = self.wanted.iter().find(|entry| entry.allows(path, access));
        let wanted = wanted.ok_or_else(|| Refusal::NotWanted(key, exactly()))?;
        if hides_secret {
            Err(Refusal::NotGranted(key, exactly()))
        } else if self.granted.iter().any(|entry| entry.allows(path, access)) {
            Ok(())
        } else {
            Err(Refusal::NotGranted(key, wanted.text.clone()))
        }
    }

    fn check_fixed_rules(&self, folded: &Path, access: FileAccess) -> Result<(), Refusal> {
        let is_in = |places: &[PathBuf]| places.iter().any(|place| folded.starts_with(place));
        if is_in(&self.landmarks.private) {
            return Err(Refusal::Never(
                "Tenter's state and cache, and the system's own folders, are closed to plugins",
            ));
        }
        if !access.changes() {
            return Ok(());
        }
        // A project may itself be kept in an agent's folder, as work trees are.
        let project = fold(&self.landmarks.project);
        let mut own_folders = folded
            .ancestors()
            .take_while(|folder| !project.starts_with(folder));
        // Without a link on the way to them, Tenter would find no guards and load none.
        let mut places = self
            .landmarks
            .protected
            .iter()
            .chain(&self.landmarks.links_to_protected);
        let leads_there =
            access == FileAccess::Write && places.any(|place| place.starts_with(folded));
        if leads_there
            || folded.iter().any(|name| name == ".git")
            || is_in(&self.landmarks.protected)
            || is_agent_settings(folded)
            || own_folders.any(is_agent_settings)
        {
            return Err(Refusal::Never(
                "no plugin can change `.git`, an agent's settings or Tenter's own files",
            ));
        }
        Ok(())
    }
}

/// One spelling for all the names that some file system takes for the same: macOS ignores case and
/// certain invisible characters, and Windows also final dots, spaces and `:stream`.
fn fold(path: &Path) -> PathBuf {
    let is_ignored = |c: char| matches!(c, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
    let fold_name = |name: &std::ffi::OsStr| {
        let name = name
            .to_string_lossy()
            .replace(is_ignored, "")
            .to_uppercase()
            .to_lowercase();
        let stem = name
            .split(':')
            .next()
            .unwrap_or_default()
            .trim_end_matches(['.', ' ']);
        match stem {
            "git~1" => ".git".to_owned(),
            "" => name,
            stem => stem.to_owned(),
        }
    };
    path.iter().map(fold_name).collect()
}

#[cfg(test)]
mod tests {
    use super::FileAccess::*;
    use super::*;

    fn rules(key: &str, want: &str, grant: &str) -> FileRules {
        let landmarks = Landmarks {
            project: "/h/p".into(),
            home: "/h".into(),
            private: vec!["/h/.cache/tenter".into()],
            protected: vec!["/h/.config/tenter".into()],
            links_to_protected: Vec::new(),
            links: vec![
                ("/h/.claude".into(), "/h/dots/claude".into()),
                ("/h/p/.env".into(), "/h/p/dev.conf".into()),
            ],
        };
        FileRules::new(
            &Grants::of(key, want),
            &Grants::of(key, grant),
            landmarks,
            &Path::to_owned,
        )
    }

    fn check(rules: &FileRules, path: &str, access: FileAccess) -> Result<(), Refusal> {
        rules.check(Path::new(path), Path::new(path), access)
    }

    #[test]
    fn a_plugin_gets_what_is_both_wanted_and_granted() {
        let rules = rules("read", "**/*.md", "docs");
        assert_eq!(check(&rules, "/h/p/docs/a.md", Read), Ok(()));
        assert_eq!(check(&rules, "/h", Browse), Ok(()));
        assert_eq!(
            check(&rules, "/h/p/a.md", Read),
            Err(Refusal::NotGranted("read", "**/*.md".into()))
        );
        assert_eq!(
            check(&rules, "/h/p/docs/a.rs", Read),
            Err(Refusal::NotWanted("read", "/h/p/docs/a.rs".into()))
        );
        assert_eq!(
            check(&rules, "/h/p/docs/a.md", Write),
            Err(Refusal::NotWanted("write", "/h/p/docs/a.md".into()))
        );
    }

    #[test]
    fn a_secret_is_shown_only_by_a_grant_that_names_it() {
        for (grant, path, shown) in [
            ("{project}", "/h/p/.env", false),
            ("{project}", "/h/p/dev.conf", false),
            ("{project}", "/h/p/.env.example", true),
            ("*", "/h/p/.env", false),
            ("**", "/h/p/sub/.ENV", false),
            ("~/.ssh", "/h/.ssh/work", false),
            (".env", "/h/p/.env", true),
            ("dev.conf", "/h/p/dev.conf", true),
            ("**/.env*", "/h/p/sub/.env.local", true),
            ("certs/*.pem", "/h/p/certs/key.pem", true),
            ("~/.ssh/*", "/h/.ssh/work", true),
        ] {
            assert_eq!(
                check(&rules("read", "/", grant), path, Read).is_ok(),
                shown,
                "{grant} for {path}"
            );
        }
        assert!(
            check(&rules("read", ".env", "{project}"), "/h/p/.env", Read).is_err(),
            "wanting it is not enough"
        );
    }

    #[test]
    fn no_spelling_and_no_grant_makes_a_protected_file_writable() {
        for path in [
            "/h/p/.git",
            "/h/p/sub/.GIT/hooks/pre-commit",
            "/h/p/.git. /config",
            "/h/p/.git::$INDEX_ALLOCATION/config",
            "/h/p/GIT~1/config",
            "/h/p/.g\u{200c}it/config",
            "/h/p/.mcp.j\u{17f}on",
            "/h/p/.claude/agents/a.md",
            "/h/p/.Tenter/tenter.toml",
            "/h/.Config/Tenter/plugins/a.wasm",
            "/h/dots/claude/settings.json",
        ] {
            let rules = rules("write", "/", path);
            assert!(
                matches!(check(&rules, path, Write), Err(Refusal::Never(_))),
                "{path}"
            );
            assert!(
                matches!(check(&rules, path, MakeFolder), Err(Refusal::Never(_))),
                "{path}"
            );
        }
        for path in [
            "/h/p/.gitignore",
            "/h/p/a.git/x",
            "/h/p/.github/workflows/ci.yml",
            "/h/dots/vimrc",
        ] {
            assert_eq!(
                check(&rules("write", "/", "/"), path, Write),
                Ok(()),
                "{path}"
            );
        }
    }

    #[test]
    fn private_folders_are_closed_under_any_grant() {
        for path in ["/h/.cache/tenter/builds/a", "/proc/self/mem", "/dev/tty"] {
            assert!(
                matches!(
                    check(&rules("read", path, path), path, Read),
                    Err(Refusal::Never(_))
                ),
                "{path}"
            );
        }
    }
}
