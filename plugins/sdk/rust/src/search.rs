//! What a search of files' content looks at and shows, in the shell or through an agent's tool.

use crate::shell::args::Args;
use crate::shell::{Command, Word};
use crate::{Call, Kind};

#[rustfmt::skip]
const GREPS: &[&str] = &["grep", "egrep", "fgrep", "ggrep", "zgrep", "ugrep", "pcregrep"];
/// These go into folders without being told to.
const WALKERS: &[&str] = &["rg", "ag", "ack"];

const VALUED: &str = "-e --regexp -f --file -A -B -C -m -g --glob --iglob -t --type --include \
    --exclude --exclude-dir --exclude-from --ignore --ignore-dir --ignore-file --max-count --context \
    --after-context --before-context --max-depth -d --directories";
/// These take a value in ripgrep, and none or another kind in grep.
const RIPGREP_VALUED: &str = "-r --replace -T --type-not -M --max-columns -j -E --sort --color";
const QUIET: &str =
    "-q --quiet -l --files-with-matches --files-without-match -c --count --files --name-only";

/// How much a search prints of what it finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shows {
    /// Only files' names, counts or nothing.
    NoText,
    /// Lines, with their files' paths if it searches several.
    Lines,
    /// Lines, and never a path.
    BareLines,
}

/// A run of `grep`, `rg`, `git grep` or one of their kin.
#[derive(Debug)]
pub struct Search<'a> {
    /// Its options. The operands are the files and folders that it searches: with none, that is its
    /// input or the working directory.
    pub args: Args<'a>,
    /// What it looks for; the last, if there are several.
    pub pattern: &'a str,
    /// Whether it goes into folders.
    pub is_recursive: bool,
    /// What it prints.
    pub shows: Shows,
    /// Globs of the files to keep to and, after a `!`, of the files and folders to leave out.
    pub filters: Vec<String>,
}

impl Command {
    /// What it searches, if it is `grep` or one of its kin.
    pub fn search(&self) -> Option<Search<'_>> {
        let program = self.program.as_str();
        let is_grep = GREPS.contains(&program);
        let words = match program {
            "git" => self.git().filter(|git| git.name == "grep")?.words,
            _ if is_grep || WALKERS.contains(&program) => self.args(),
            _ => return None,
        };
        let is_ripgrep = program == "rg";
        let more = if is_ripgrep { RIPGREP_VALUED } else { "" };
        let mut args = Args::parse(words, &[VALUED, " ", more].concat());
        let pattern = args.value("-e --regexp").unwrap_or(args.operand(0));
        if !args.has("-e --regexp -f --file --files") && !args.operands.is_empty() {
            args.operands.remove(0);
        }
        let mut filters = filters(&args);
        args.operands.retain(|word| {
            let excluded = excluded_by_git(word).filter(|_| program == "git");
            filters.extend(excluded.map(|path| ["!", path].concat()));
            excluded.is_none()
        });
        let shows = if args.has(QUIET) || !is_ripgrep && args.has("-L") {
            Shows::NoText
        } else if args.has("--no-filename --nofilename")
            || args.has(if is_ripgrep { "-I" } else { "-h" })
        {
            Shows::BareLines
        } else {
            Shows::Lines
        };
        let is_recursive = !is_grep
            || args.has("-r -R --recursive --dereference-recursive")
            || args.value("-d --directories") == Some("recurse");
        Some(Search {
            args,
            pattern,
            is_recursive,
            shows,
            filters,
        })
    }
}

impl Call {
    /// The [filters](Search::filters) of an agent's tool that searches the content of its
    /// [`paths`](Call::paths). `None` for any other tool, such as one that finds files by name.
    pub fn search_filters(&self) -> Option<Vec<String>> {
        if self.kind != Kind::Search || !self.name.to_ascii_lowercase().contains("grep") {
            return None;
        }
        let lists = ["glob", "include", "include_pattern"].map(|key| self.argument(key));
        let mut in_braces = false;
        let mut filters = Vec::new();
        for list in lists.iter().flatten() {
            let globs = list.split(|letter| {
                in_braces = letter == '{' || in_braces && letter != '}';
                !in_braces && matches!(letter, ',' | ' ')
            });
            filters.extend(globs.filter(|glob| !glob.is_empty()).map(str::to_owned));
        }
        Some(filters)
    }
}

fn filters(args: &Args) -> Vec<String> {
    let filters = args.flags.iter().filter_map(|flag| {
        let glob = flag.value?;
        match flag.name {
            "g" | "glob" | "iglob" | "include" => Some(glob.to_owned()),
            // grep still goes into a folder that `--exclude` names.
            "exclude" if !glob.contains('.') => None,
            "exclude" | "exclude-dir" | "ignore" | "ignore-dir" => Some(["!", glob].concat()),
            _ => None,
        }
    });
    filters.collect()
}

/// The path that a word of git's leaves out, as `:!PATH` does.
pub fn excluded_by_git(word: &Word) -> Option<&str> {
    let rest = word.text.strip_prefix(':')?;
    let long_form = || Some(rest.strip_prefix("(exclude")?.split_once(')')?.1);
    rest.strip_prefix(['!', '^']).or_else(long_form)
}
