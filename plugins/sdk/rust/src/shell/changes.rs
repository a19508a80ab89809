//! The files that a command changes, as far as its arguments tell.

use super::args::Args;
use super::git::Git;
use super::{Command, RedirectMode, Word, WordKind};

/// What happens to a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The file is made or its content changed. If it is a folder, files are put into it.
    Write,
    /// A file, a link or a whole folder is put there.
    Replace,
    /// It is deleted or moved away, with all that is in it.
    Remove,
    /// Its owner, mode or attributes change.
    Permissions,
}

/// One path that a command changes.
#[derive(Clone, Debug)]
pub struct Change<'a> {
    /// The path or pattern as the command spells it. See [`Command::path_of`].
    pub path: String,
    /// The word that it comes from, which says how much of it is known.
    pub word: &'a Word,
    /// What happens to it.
    pub effect: Effect,
}

/// What a command such as `cp` or `mv` takes, and where it puts that.
#[derive(Debug)]
pub struct Transfer<'a> {
    /// What is copied, moved or linked to.
    pub sources: Vec<&'a Word>,
    /// The destination, as it is spelled.
    pub target: &'a str,
    word: &'a Word,
    into_folder: bool,
    whole_folders: bool,
}

impl<'a> Transfer<'a> {
    /// A transfer of all but the last of `operands` to the last.
    pub fn of(mut operands: Vec<&'a Word>) -> Option<Transfer<'a>> {
        let word = operands.pop().filter(|_| !operands.is_empty())?;
        Some(Transfer {
            into_folder: operands.len() > 1 || word.text.ends_with(['/', '.']),
            sources: operands,
            target: &word.text,
            word,
            whole_folders: true,
        })
    }

    /// Whether it takes folders too, with all that is in them.
    pub fn takes_folders(&self) -> bool {
        self.whole_folders
    }

    /// Where `source` may end up: in the target, and last, unless that is plainly a folder, at it.
    pub fn destinations(&self, source: &Word) -> impl Iterator<Item = String> {
        let name = source.text.trim_end_matches('/').rsplit(['/', ':']).next();
        let inside = [
            self.target.trim_end_matches('/'),
            "/",
            name.unwrap_or_default(),
        ]
        .concat();
        std::iter::once(inside).chain((!self.into_folder).then(|| self.target.to_owned()))
    }
}

/// Programs that change each operand: their names, their options that take a value, and the effect.
#[rustfmt::skip]
const ON_OPERANDS: &[(&[&str], &str, Effect)] = &[
    (&["rm", "rmdir", "unlink", "shred", "srm", "trash", "trash-put", "rimraf"], "", Effect::Remove),
    (&["tee", "sponge", "dos2unix", "unix2dos"], "", Effect::Write),
    (&["touch", "truncate", "mkdir", "mkfifo"], "-r --reference -s --size -d -t -m", Effect::Write),
    (&["vi", "vim", "nvim", "ex", "ed", "nano", "emacs", "sudoedit", "patch"], "-c -i", Effect::Write),
    (&["chmod", "chown", "chgrp", "chattr", "chflags", "setfacl"], "--reference", Effect::Permissions),
];

/// Programs that write where an option says: their names, and those options.
#[rustfmt::skip]
const ON_OPTIONS: &[(&[&str], &str)] = &[
    (&["curl"], "-o --output --output-dir"),
    (&["wget"], "-O --output-document -P --directory-prefix"),
    (&["sort", "iconv"], "-o --output"),
    (&["unzip"], "-d"),
];

const OUTPUT_OPTIONS: &str = "--output --output-file --out --outfile";

impl Command {
    /// What its redirections change, and what it changes itself if it is a common file tool.
    pub fn changes(&self) -> Vec<Change<'_>> {
        let mut changes = Changes::default();
        for redirect in &self.redirects {
            if redirect.mode != RedirectMode::Read && redirect.target.text != "/dev/null" {
                changes.words(&[&redirect.target], Effect::Write);
            }
        }
        changes.by_program(self);
        changes.0
    }

    /// Those of its [`changes`](Self::changes) in which other content takes the place of all that a
    /// file held, as with `>` and `cp`, but not `>>` or `sed -i`.
    pub fn overwrites(&self) -> Vec<Change<'_>> {
        let mut changes = Changes::default();
        for redirect in &self.redirects {
            if redirect.mode == RedirectMode::Write && redirect.target.text != "/dev/null" {
                changes.words(&[&redirect.target], Effect::Write);
            }
        }
        let has = |options| Args::parse(self.args(), "").has(options);
        let replaces = match self.program.as_str() {
            "tee" | "sponge" => !has("-a --append"),
            "cp" | "mv" => !has("-n --no-clobber"),
            "ln" => has("-f --force"),
            program => matches!(program, "install" | "dd" | "curl" | "wget" | "truncate"),
        };
        if replaces {
            changes.by_program(self);
        }
        changes.0.retain(|change| change.effect != Effect::Remove);
        changes.0
    }

    /// What it copies, moves or links, if it is `cp`, `mv`, `ln`, `install`, `rsync` or `scp`.
    pub fn transfer(&self) -> Option<Transfer<'_>> {
        let valued = match self.program.as_str() {
            "cp" | "mv" | "ln" | "ditto" => "-t --target-directory -S --suffix",
            "install" => "-t --target-directory -m --mode -o --owner -g --group",
            "rsync" => "-e --rsh -f --filter --exclude --include --exclude-from --files-from",
            "scp" => "-i -o -F -P -J -S -c -l",
            _ => return None,
        };
        let args = Args::parse(self.args(), valued);
        let folder = args
            .flags
            .iter()
            .find(|flag| flag.is("-t --target-directory"));
        let mut transfer = match folder.and_then(|flag| Some((flag.value?, flag.word))) {
            Some((target, word)) => Transfer {
                sources: args.operands.clone(),
                target,
                word,
                into_folder: true,
                whole_folders: true,
            },
            None => Transfer::of(args.operands.clone())?,
        };
        transfer.whole_folders = matches!(self.program.as_str(), "mv" | "ln" | "ditto")
            || args.has("-r -R -a --recursive --archive");
        Some(transfer)
    }
}

#[derive(Default)]
struct Changes<'a>(Vec<Change<'a>>);

impl<'a> Changes<'a> {
    fn by_program(&mut self, command: &'a Command) {
        let (program, words) = (command.program.as_str(), command.args());
        if let Some(transfer) = command.transfer() {
            return self.transfer(&transfer, program == "mv");
        }
        if let Some(packing) = command.packing().filter(|packing| packing.removes) {
            for (path, word) in packing.members {
                self.push(path, word, Effect::Remove);
            }
            return;
        }
        if let Some((_, valued, effect)) = ON_OPERANDS.iter().find(|row| row.0.contains(&program)) {
            return self.words(&Args::parse(words, valued).operands, *effect);
        }
        if let Some((_, options)) = ON_OPTIONS.iter().find(|row| row.0.contains(&program)) {
            return self.values(&Args::parse(words, options), options);
        }
        match program {
            "sed" | "gsed" | "perl" | "ruby" | "yq" => {
                let args = Args::parse(words, "-e --expression -f --file");
                if args.has("-i --in-place --inplace") {
                    let script = usize::from(!args.has("-e --expression -f --file"));
                    self.words(
                        args.operands.get(script..).unwrap_or_default(),
                        Effect::Write,
                    );
                }
            }
            "awk" | "gawk" => {
                let args = Args::parse(words, "-i -v -F");
                if args.value("-i") == Some("inplace") {
                    self.words(args.operands.get(1..).unwrap_or_default(), Effect::Write);
                }
            }
            "sd" => self.words(
                Args::parse(words, "-f -n")
                    .operands
                    .get(2..)
                    .unwrap_or_default(),
                Effect::Write,
            ),
            "dd" => {
                for word in words {
                    if let Some(path) = word.text.strip_prefix("of=") {
                        self.push(path.to_owned(), word, Effect::Write);
                    }
                }
            }
            "gzip" | "bzip2" | "xz" => {
                let args = Args::parse(words, "");
                if !args.has("-c --stdout -k --keep -l -t") {
                    self.words(&args.operands, Effect::Remove);
                }
            }
            "tar" | "bsdtar" | "gtar" => {
                let args = Args::parse(words, "-C --directory -f --file");
                let old_style = words.first().is_some_and(|word| word.text.starts_with('x'));
                if old_style || args.has("-x --extract") {
                    self.values(&args, "-C --directory");
                }
            }
            "find" if words.iter().any(|word| word.text == "-delete") => {
                let is_test = |word: &Word| word.text.starts_with(['-', '(', '!']);
                let (roots, tests) = words.split_at(words.iter().position(is_test).unwrap_or(0));
                let below = if tests.len() > 1 { "/**/*" } else { "" };
                for root in roots {
                    self.push([&root.text, below].concat(), root, Effect::Remove);
                }
            }
            "git" => command.git().iter().for_each(|git| self.git(git)),
            // Formatters and generators of every kind share these options.
            _ if words.iter().any(|word| word.text.starts_with("--")) => {
                let args = Args::parse(words, OUTPUT_OPTIONS);
                self.values(&args, OUTPUT_OPTIONS);
                if args.has("--write --in-place") {
                    self.words(&args.operands, Effect::Write);
                }
            }
            _ => {}
        }
    }

    fn git(&mut self, git: &Git<'a>) {
        let args = || Args::parse(git.words, "-s --source -b -B -e --exclude");
        let effect = match git.name {
            "rm" | "mv" | "clean" if !args().has("--cached -n --dry-run") => Effect::Remove,
            "restore" if !args().has("-S --staged") || args().has("-W --worktree") => {
                Effect::Replace
            }
            "checkout" => Effect::Replace,
            _ => return,
        };
        let paths = args().operands;
        for (index, word) in paths.iter().enumerate() {
            let is_target = git.name == "mv" && index + 1 == paths.len();
            self.push(
                git.path(&word.text),
                word,
                if is_target { Effect::Write } else { effect },
            );
        }
    }

    fn transfer(&mut self, transfer: &Transfer<'a>, moves: bool) {
        let effect = if transfer.whole_folders {
            Effect::Replace
        } else {
            Effect::Write
        };
        for source in &transfer.sources {
            for path in transfer.destinations(source) {
                // The name inside the target is only as well known as the source's.
                let is_vaguer = path != transfer.target && transfer.word.kind == WordKind::Literal;
                self.push(path, if is_vaguer { source } else { transfer.word }, effect);
            }
        }
        if moves {
            self.words(&transfer.sources, Effect::Remove);
        }
    }

    fn values(&mut self, args: &Args<'a>, options: &str) {
        for flag in args.named(options) {
            if let Some(path) = flag.value {
                self.push(path.to_owned(), flag.word, Effect::Write);
            }
        }
    }

    fn words(&mut self, words: &[&'a Word], effect: Effect) {
        for word in words {
            self.push(word.text.clone(), word, effect);
        }
    }

    fn push(&mut self, path: String, word: &'a Word, effect: Effect) {
        if !path.is_empty() {
            self.0.push(Change { path, word, effect });
        }
    }
}
