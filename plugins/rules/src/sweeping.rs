//! Reads of a whole folder, which take in the ruled paths below it.

use tenter_sdk::glob::{self, Position};
use tenter_sdk::search::Shows;
use tenter_sdk::shell::args::Args;
use tenter_sdk::shell::{Command, Input, WordKind};

use crate::rule::{Rule, Scene};

/// A folder whose files are all read, as far as the filters let them be.
pub(crate) struct Sweep {
    /// Absolute, and maybe a pattern.
    root: String,
    /// As [`tenter_sdk::search::Search::filters`].
    filters: Vec<String>,
}

impl Sweep {
    /// What a search tool reads.
    pub(crate) fn of_tool(scene: &Scene) -> Vec<Sweep> {
        let Some(filters) = scene.call.search_filters() else {
            return Vec::new();
        };
        let sweep = |root: &String| Sweep {
            root: root.clone(),
            filters: filters.clone(),
        };
        scene.resolved.keys().map(sweep).collect()
    }

    /// What a command searches, copies, packs or compares, and what a finder hands to it.
    pub(crate) fn of_command(command: &Command) -> Vec<Sweep> {
        let mut sweeps = Vec::new();
        let mut add = |text: &str, filters: &[String]| {
            let root = command.path_of(text);
            sweeps.extend(root.map(|root| Sweep {
                root,
                filters: filters.to_vec(),
            }));
        };
        let excluding =
            |globs: &[&str]| Vec::from_iter(globs.iter().map(|glob| ["!", glob].concat()));
        let excluded_by_option = || {
            let args = Args::parse(command.args(), "--exclude");
            excluding(&Vec::from_iter(
                args.named("--exclude").filter_map(|flag| flag.value),
            ))
        };
        if let Some(search) = command.search() {
            if search.shows == Shows::NoText {
                return Vec::new();
            }
            let roots = &search.args.operands;
            // Given input and no path, `rg` and its kin search that.
            let reads_input = command.stdin != Input::Inherited
                && !command.program.ends_with("grep")
                && command.program != "git";
            if search.is_recursive && roots.is_empty() && !reads_input {
                add(".", &search.filters);
            }
            for root in roots.iter().filter(|_| search.is_recursive) {
                add(&root.text, &search.filters);
            }
        } else if let Some(packing) = command.packing() {
            let filters = excluding(&packing.excluded);
            packing
                .members
                .iter()
                .for_each(|(path, _)| add(path, &filters));
        } else if let Some(transfer) = command.transfer().filter(|it| it.takes_folders()) {
            let filters = excluded_by_option();
            transfer
                .sources
                .iter()
                .for_each(|source| add(&source.text, &filters));
        } else if command.program == "diff" {
            let (args, filters) = (
                Args::parse(command.args(), "--exclude"),
                excluded_by_option(),
            );
            for root in args.operands.iter().filter(|_| args.has("-r --recursive")) {
                add(&root.text, &filters);
            }
        }
        for word in command
            .args()
            .iter()
            .filter(|word| word.kind == WordKind::Glob)
        {
            if let Some((root, name)) = word.text.split_once("**") {
                add(root, &[name.trim_start_matches('/').to_owned()]);
            }
        }
        sweeps
    }

    /// The first of a rule's patterns that it could take in.
    pub(crate) fn takes_in<'r>(&self, rule: &'r Rule, scene: &Scene) -> Option<&'r str> {
        let is_below = |pattern: &str, root: &str| {
            if !pattern.contains('/') {
                let is_in_project =
                    glob::position(root, true, &scene.session.project) != Position::Apart;
                return is_in_project && !names_files(root);
            }
            may_hold(root, &scene.absolute(pattern))
        };
        let patterns = rule.paths.iter();
        let mut patterns =
            patterns.map(|pattern| pattern.trim_end_matches("/**").trim_end_matches('/'));
        patterns.find(|pattern| {
            scene
                .both(&self.root)
                .iter()
                .any(|root| is_below(pattern, root))
                && self.lets_through(pattern)
        })
    }

    fn lets_through(&self, pattern: &str) -> bool {
        let (excluded, wanted): (Vec<_>, Vec<_>) = self
            .filters
            .iter()
            .partition(|filter| filter.starts_with('!'));
        (wanted.is_empty() || wanted.iter().any(|filter| may_share_files(filter, pattern)))
            && !excluded
                .iter()
                .any(|filter| leaves_out(&filter[1..], pattern))
    }
}

/// Whether something that fits the absolute `pattern` could lie below `root`.
fn may_hold(root: &str, pattern: &str) -> bool {
    let mut wanted = pattern.split('/');
    for part in root.trim_end_matches('/').split('/') {
        match wanted.next() {
            Some("**") => return !names_files(root),
            Some(name) if glob::matches(name, part) || glob::matches_in_shell(part, name) => {}
            _ => return false,
        }
    }
    true
}

/// The ending of a path's last name. With one it is taken for a file, and else may be a folder.
fn extension(path: &str) -> Option<&str> {
    let (stem, extension) = path.rsplit('/').next()?.rsplit_once('.')?;
    let is_plain = extension.bytes().all(|byte| byte.is_ascii_alphabetic());
    (!stem.is_empty() && extension.len() > 1 && is_plain).then_some(extension)
}

fn names_files(path: &str) -> bool {
    extension(path).is_some()
}

/// Whether a filter could pick a file that `pattern` covers. Only their endings can tell them apart.
fn may_share_files(filter: &str, pattern: &str) -> bool {
    let name = filter.rsplit('/').next().unwrap_or(filter);
    let endings = name.rsplit_once('.').map(|(_, endings)| endings);
    let is_whole =
        |endings: &&str| endings.contains('{') == endings.contains('}') && !endings.ends_with('*');
    match (endings.filter(is_whole), extension(pattern)) {
        (Some(endings), Some(extension)) => glob::matches(
            &endings.to_ascii_lowercase(),
            &extension.to_ascii_lowercase(),
        ),
        _ => true,
    }
}

/// Whether an exclusion names what `pattern` does, or a folder on the way to it.
fn leaves_out(exclusion: &str, pattern: &str) -> bool {
    let exclusion = exclusion.trim_start_matches("./").trim_start_matches("**/");
    let exclusion = exclusion
        .trim_end_matches("/**")
        .trim_end_matches("/*")
        .trim_matches('/');
    let anywhere = ["**/", exclusion].concat();
    glob::matches(&anywhere, pattern) || glob::matches(&(anywhere + "/**"), pattern)
}
