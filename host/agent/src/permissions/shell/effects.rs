//! What common programs do to the files that they are given.

use std::path::Path;

use tenter_shell::Command;

/// How well a command is understood.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// It changes nothing.
    Reads,
    /// It changes only the files that it names, and `acceptEdits` lets it.
    Edits,
    /// It only runs another command, which is judged by itself.
    Transparent,
    /// It may do anything.
    #[default]
    Unknown,
}

#[derive(Default)]
pub(super) struct Effects {
    pub kind: Kind,
    pub recursive: bool,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
}

/// Programs that only read, each with the options that make it do more: write, run a program,
/// follow links to anywhere, or take the names of its files from another file.
const READERS: &[(&str, &str)] = &[
    ("cat", ""),
    ("cmp", ""),
    ("comm", ""),
    ("cut", ""),
    ("diff", "-r --recursive"),
    ("du", "-L --dereference --files0-from"),
    ("egrep", "-R --dereference-recursive"),
    ("fgrep", "-R --dereference-recursive"),
    ("grep", "-R --dereference-recursive"),
    ("head", ""),
    ("ls", "-L --dereference"),
    ("nl", ""),
    ("readlink", ""),
    ("realpath", ""),
    ("rg", "-L -z --follow --pre --search-zip --hostname-bin"),
    ("sha256sum", "-c --check"),
    (
        "sort",
        "-o -T --output --temporary-directory --compress-program --files0-from",
    ),
    ("stat", ""),
    ("tac", ""),
    ("tail", ""),
    ("wc", "--files0-from"),
];

/// Programs whose arguments are no files.
const PRINTERS: &[&str] = &[
    ":", "basename", "dirname", "echo", "false", "id", "nproc", "pwd", "seq", "sleep", "tr",
    "true", "uname", "which", "whoami",
];

const TOOLCHAINS: &[&str] = &["gcc", "git", "java", "node", "python", "python3", "ruby"];

/// Subcommands of git that print the content of files.
const GIT_PRINTERS: &str = "annotate archive blame cat-file diff diff-files diff-index diff-tree \
    fast-export format-patch grep range-diff show whatchanged";

/// Options with which `git log` shows no content. Too many others imply a patch to list those.
const GIT_LOG_SUMMARIES: &str = "--abbrev-commit --all --author --date --decorate --first-parent \
    --follow --format --graph --grep --max-count --merges --name-only --name-status --no-merges \
    --numstat --oneline --pretty --reverse --shortstat --since --stat --until";

const FIND_ACTIONS: &[&str] = &[
    "-L",
    "-delete",
    "-exec",
    "-execdir",
    "-files0-from",
    "-fls",
    "-follow",
    "-fprint",
    "-fprint0",
    "-fprintf",
    "-ok",
    "-okdir",
];

impl Effects {
    /// `args` are the command's arguments, with globs expanded.
    pub fn of(command: &Command, args: &[String], cwd: Option<&Path>) -> Self {
        let args = Args(args);
        let reader = |only_reads: bool| Self {
            kind: if only_reads {
                Kind::Reads
            } else {
                Kind::Unknown
            },
            reads: [args.paths(), vec![".".to_owned()]].concat(),
            ..Self::default()
        };
        let plain = |kind| Self {
            kind,
            ..Self::default()
        };
        let writer = |kind| Self {
            writes: args.paths(),
            ..plain(kind)
        };
        let program = command.program.as_str();
        if let Some((_, unsafe_options)) = READERS.iter().find(|(name, _)| *name == program) {
            let searches_below =
                program.ends_with("grep") && args.has("-r -d --recursive --directories");
            return Self {
                recursive: searches_below || matches!(program, "rg" | "diff"),
                ..reader(!args.has(unsafe_options))
            };
        }
        match program {
            "" if command.words.is_empty() => plain(Kind::Transparent),
            "nice" | "nohup" | "stdbuf" | "time" | "timeout" if command.is_wrapper => {
                let mut own = args.0.iter().take_while(|arg| arg.starts_with('-'));
                let writes = program == "time" && own.any(|option| option != "-p");
                plain(if writes {
                    Kind::Unknown
                } else {
                    Kind::Transparent
                })
            }
            _ if PRINTERS.contains(&program) => plain(Kind::Reads),
            _ if TOOLCHAINS.contains(&program) && args.0 == ["--version"] => plain(Kind::Reads),
            "printf" if !args.has("-v") && !args.0.iter().any(|arg| may_assign(arg)) => {
                plain(Kind::Reads)
            }
            "date" => reader(
                args.0
                    .iter()
                    .all(|a| a.starts_with('+') || a == "-u" || a == "-I"),
            ),
            "cd" => reader(args.0.len() == 1 && is_plain_folder(&args.0[0])),
            "find" => reader(
                !args
                    .0
                    .iter()
                    .any(|arg| FIND_ACTIONS.contains(&arg.as_str())),
            ),
            // A second operand is its output.
            "uniq" => reader(args.operands().count() < 2),
            "git" => {
                let mut git =
                    reader(git_only_reads(args.0) && !cwd.is_some_and(in_bare_repository));
                git.recursive = git_prints_content(args.0);
                if git.recursive {
                    // `REV:path` and `:STAGE:path` name a file too.
                    let files = args.operands().filter_map(|arg| arg.rsplit_once(':'));
                    git.reads.extend(files.map(|(_, path)| path.to_owned()));
                }
                git
            }
            "sed" => sed(args),
            "mkdir" | "rm" | "rmdir" | "touch" => writer(Kind::Edits),
            "chgrp" | "chmod" | "chown" | "ln" | "tee" | "truncate" | "unlink" => {
                writer(Kind::Unknown)
            }
            "cp" | "install" | "mv" => copy(program, args, cwd),
            _ => Self {
                reads: args.paths(),
                ..Self::default()
            },
        }
    }
}

#[derive(Clone, Copy)]
struct Args<'a>(&'a [String]);

impl<'a> Args<'a> {
    fn options(self) -> impl Iterator<Item = &'a str> {
        self.0
            .iter()
            .map(String::as_str)
            .filter(|arg| arg.len() > 1 && arg.starts_with('-'))
    }

    fn operands(self) -> impl Iterator<Item = &'a str> {
        let end = self
            .0
            .iter()
            .position(|arg| arg == "--")
            .unwrap_or(self.0.len());
        let before = self.0[..end]
            .iter()
            .filter(|arg| *arg == "-" || !arg.starts_with('-'));
        before
            .chain(self.0.iter().skip(end + 1))
            .map(String::as_str)
    }

    /// Whether any of the space-separated options may be given: in a cluster, or abbreviated.
    fn has(self, names: &str) -> bool {
        let is_given = |name: &str, option: &str| match (name.len(), option.starts_with("--")) {
            (2, false) => option[1..].contains(&name[1..]),
            (3.., true) => {
                option.len() > 2 && name.starts_with(option.split('=').next().unwrap_or(option))
            }
            _ => false,
        };
        names
            .split_whitespace()
            .any(|name| self.options().any(|option| is_given(name, option)))
    }

    /// Every word that could name a file, the values in `--file=x` and `-xfFILE` included.
    fn paths(self) -> Vec<String> {
        let mut paths: Vec<&str> = self.operands().collect();
        for option in self.options() {
            if option.starts_with("--") {
                paths.extend(option.split_once('=').map(|(_, value)| value));
            } else {
                let letters = option[1..]
                    .bytes()
                    .take(8)
                    .take_while(u8::is_ascii_alphabetic)
                    .count();
                let values = (2..=letters + 1).map(|start| &option[start..]);
                // A lone slash is a delimiter, as in `cut -d/`.
                paths.extend(values.filter(|value| value.len() > 1));
            }
        }
        paths.into_iter().map(str::to_owned).collect()
    }
}

/// Whether a format may hold `%n`, which sets a variable.
fn may_assign(format: &str) -> bool {
    let mut conversions = format.split('%').skip(1);
    conversions.any(|rest| {
        rest.trim_start_matches(|c: char| !c.is_alphabetic() || "hjlLtz".contains(c))
            .starts_with('n')
    })
}

/// After a name that may be a link, `cd` has two ways to read `..`.
fn is_plain_folder(path: &str) -> bool {
    !path.starts_with('-') && !path.trim_start_matches(['.', '/']).contains("..")
}

fn git_only_reads(args: &[String]) -> bool {
    let args = args
        .strip_prefix(&["--no-pager".to_owned()])
        .unwrap_or(args);
    let Some((subcommand, rest)) = args.split_first() else {
        return false;
    };
    let lists = |allowed: &str| rest.iter().all(|arg| allowed.split(' ').any(|a| a == arg));
    match subcommand.as_str() {
        "blame" | "diff" | "log" | "ls-files" | "rev-parse" | "show" | "status" => {
            !Args(rest).has("--output --ext-diff --no-index --help")
        }
        "branch" => lists("-a -r -v -vv --all --list --remotes --show-current"),
        "remote" => lists("-v"),
        "tag" => lists("-l --list"),
        _ => false,
    }
}

/// Whether git may print what files hold, or once held, beyond those that it is given.
fn git_prints_content(args: &[String]) -> bool {
    let mut rest = Args(args);
    loop {
        rest.0 = match rest.0 {
            [option, _, after @ ..] if option == "-C" || option == "-c" => after,
            [option, after @ ..] if option.starts_with('-') => after,
            _ => break,
        };
    }
    let is_summary = |option: &str| {
        let name = option.split('=').next().unwrap_or(option);
        let count = name.trim_start_matches(['-', 'n']);
        count.bytes().all(|byte| byte.is_ascii_digit())
            || GIT_LOG_SUMMARIES
                .split_whitespace()
                .any(|known| known == name)
    };
    match rest.operands().next().unwrap_or_default() {
        "log" | "reflog" => !rest.options().all(is_summary),
        "status" => rest.has("-v --verbose"),
        "stash" => rest.operands().any(|word| word == "show") || rest.has("-p --patch"),
        subcommand => GIT_PRINTERS
            .split_whitespace()
            .any(|known| known == subcommand),
    }
}

/// Ordinary files can make up a bare repository, whose configuration would make git run programs.
fn in_bare_repository(cwd: &Path) -> bool {
    let mut folders = cwd
        .ancestors()
        .take_while(|folder| !folder.join(".git").exists());
    folders.any(|folder| folder.join("HEAD").exists())
}

/// A script can write files and run programs, so only the simplest ones are understood.
fn sed(args: Args) -> Effects {
    let in_place = args.has("-i --in-place");
    let mut operands = args.operands();
    let is_understood = args
        .options()
        .all(|o| matches!(o, "-n" | "-E" | "-r" | "-i"))
        && operands.next().is_some_and(is_simple_sed_script);
    let files = if is_understood {
        operands.map(str::to_owned).collect()
    } else {
        args.paths()
    };
    Effects {
        kind: match (is_understood, in_place) {
            (false, _) => Kind::Unknown,
            (true, false) => Kind::Reads,
            (true, true) => Kind::Edits,
        },
        recursive: false,
        writes: if in_place { files.clone() } else { Vec::new() },
        reads: files,
    }
}

/// `10,20p`, `$d`, `/text/p` or one `s/old/new/g`.
fn is_simple_sed_script(script: &str) -> bool {
    let command = script.trim_start_matches(|c: char| c.is_ascii_digit() || ",$".contains(c));
    // In brackets, or after a backslash, a slash does not end a pattern.
    let is_unambiguous = !command.contains(['[', '\n']) && !command.contains("\\/");
    match command.split('/').collect::<Vec<_>>()[..] {
        ["p" | "d" | "q"] => true,
        ["", _, "p" | "d"] => is_unambiguous,
        ["s", _, _, flags] => is_unambiguous && flags.chars().all(|c| "gipI123456789".contains(c)),
        _ => false,
    }
}

fn copy(program: &str, args: Args, cwd: Option<&Path>) -> Effects {
    let mut sources: Vec<String> = args.operands().map(str::to_owned).collect();
    let is_simple = args
        .options()
        .all(|option| option[1..].chars().all(|c| "afnprRv".contains(c)));
    let Some(target) = sources.pop().filter(|_| is_simple) else {
        return Effects {
            reads: args.paths(),
            writes: args.paths(),
            ..Effects::default()
        };
    };
    let is_folder = cwd.is_some_and(|cwd| cwd.join(&target).is_dir());
    let landing = |source: &String| {
        let name = source
            .trim_end_matches('/')
            .rsplit('/')
            .next()
            .unwrap_or_default();
        if is_folder {
            format!("{target}/{name}")
        } else {
            target.clone()
        }
    };
    let mut writes: Vec<String> = sources.iter().map(landing).collect();
    // Merging into a folder would write through whatever links it holds.
    let merges = writes
        .iter()
        .any(|path| cwd.is_some_and(|cwd| cwd.join(path).is_dir()));
    if program == "mv" {
        writes.extend_from_slice(&sources);
    }
    Effects {
        kind: if program == "cp" && !merges {
            Kind::Edits
        } else {
            Kind::Unknown
        },
        recursive: true,
        reads: sources,
        writes,
    }
}
