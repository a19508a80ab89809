//! Programs that find files. What they find is a glob that tells which tree it lies in.

use super::streams::Knowledge;
use super::{Call, Walker};
use crate::holes::{has_holes, is_hole};
use crate::options::{Options, lists};
use crate::state::{Flow, State};
use crate::{CommandId, WordKind};

const EVERYTHING: &str = "**";
const SOME: &str = "**/*";

/// Words of `find` that leave out no file worth speaking of, and how many values each takes.
fn neutral_values(word: &str) -> Option<usize> {
    match word {
        "-type" | "-maxdepth" | "-mindepth" | "-printf" | "-regextype" | "-fprint" | "-fprint0" => {
            Some(1)
        }
        "-not" | "-a" | "-and" | "-depth" | "-d" | "-xdev" | "-mount" | "-follow" | "-noleaf"
        | "-daystart" | "-true" | "-print" | "-print0" | "-ls" | "-delete" => Some(0),
        _ => None,
    }
}

/// The glob for a regular expression that is just part of a name, such as `\.env$`.
fn name_glob(pattern: &str) -> Option<String> {
    let (start, pattern) = pattern
        .strip_prefix('^')
        .map_or(("*", pattern), |rest| ("", rest));
    let (end, pattern) = pattern
        .strip_suffix('$')
        .map_or(("*", pattern), |rest| ("", rest));
    let name = pattern.replace("\\.", ".");
    let is_plain = name
        .chars()
        .all(|c| c.is_alphanumeric() || "._-".contains(c));
    (is_plain && name.contains(char::is_alphanumeric)).then(|| format!("**/{start}{name}{end}"))
}

/// What the tests of a `find` have let through so far.
#[derive(Default)]
struct Filter {
    /// The globs of the alternatives before the last `-o`.
    earlier: Vec<String>,
    name: Option<String>,
    is_narrowed: bool,
    is_pruned: bool,
}

impl Filter {
    fn glob(&self) -> Option<String> {
        match &self.name {
            _ if self.is_pruned => None,
            Some(name) => Some(format!("**/{name}")),
            None if !self.is_narrowed => Some(EVERYTHING.to_owned()),
            None => Some(SOME.to_owned()),
        }
    }

    fn globs(&self) -> Vec<String> {
        self.earlier.iter().cloned().chain(self.glob()).collect()
    }

    fn next_alternative(&mut self) {
        if self.is_pruned {
            self.earlier.clear();
        }
        self.earlier.extend(self.glob());
        (self.name, self.is_narrowed, self.is_pruned) = (None, false, false);
    }
}

impl Walker<'_> {
    /// The words for what the command `id` finds under `roots`.
    fn found(&mut self, id: CommandId, roots: &[&str], globs: &[String]) -> Vec<String> {
        let mut words = Vec::new();
        for root in if roots.is_empty() { &["."] } else { roots } {
            for glob in globs {
                if !self.fuel.spend(root.len() + glob.len() + 64) {
                    return words;
                }
                let glob = self.word(glob);
                let hole = self.holes.make(
                    &glob.text,
                    glob.kind.max(WordKind::Glob),
                    [glob.fed_by, vec![id]].concat(),
                );
                words.push(format!("{}/{hole}", root.trim_end_matches('/')));
            }
        }
        words
    }

    fn print_found(&mut self, id: CommandId, found: &[String], mut state: State) -> Flow {
        self.print(
            id,
            &(found.join("\n") + "\n"),
            Knowledge::Listing,
            &mut state,
        );
        Flow::either(state)
    }

    /// Runs `template` once for each word of `found`, with that word in place of each of `marks`.
    fn run_on_found(
        &mut self,
        id: CommandId,
        call: &Call,
        template: &[String],
        found: &[String],
        marks: &[&str],
        mut state: State,
    ) -> State {
        for path in found {
            let words = template.iter().map(|word| {
                marks
                    .iter()
                    .fold(word.clone(), |word, mark| self.replace(&word, mark, path))
            });
            let child = call.child(words.collect());
            state = self.run_child(id, &child, state).merged();
        }
        state
    }

    pub(super) fn find(&mut self, id: CommandId, call: &Call, mut state: State) -> Flow {
        let is_option =
            |arg: &&String| lists("-H -L -P -E -X -d -s -x -f --", arg) || arg.starts_with("-O");
        let args = &call.args()[call.args().iter().take_while(is_option).count()..];
        let starts_expression = |arg: &String| arg.starts_with('-') || arg == "(" || arg == "!";
        let (roots, mut rest) = args.split_at(
            args.iter()
                .position(starts_expression)
                .unwrap_or(args.len()),
        );
        let roots: Vec<&str> = roots.iter().map(String::as_str).collect();
        let mut filter = Filter::default();
        let mut negated_groups = 0;
        let (mut is_negated, mut runs, mut prints) = (false, false, false);
        while let Some(word) = rest.split_off_first() {
            match word.as_str() {
                "-exec" | "-execdir" | "-ok" | "-okdir" => {
                    let ends = |at: &usize| {
                        rest[*at] == ";"
                            || (rest[*at] == "+"
                                && rest[..*at].last().is_some_and(|last| last == "{}"))
                    };
                    let end = (0..rest.len()).find(ends).unwrap_or(rest.len());
                    self.fuel
                        .spend(filter.earlier.iter().map(|glob| glob.len() + 1).sum());
                    let found = if self.fuel.is_spent() {
                        Vec::new()
                    } else {
                        self.found(id, &roots, &filter.globs())
                    };
                    state = self.run_on_found(id, call, &rest[..end], &found, &["{}"], state);
                    rest = rest.get(end + 1..).unwrap_or_default();
                    (runs, filter.is_narrowed) = (true, true);
                }
                // What is merely left out does not narrow the search.
                "(" if is_negated || negated_groups > 0 => negated_groups += 1,
                ")" if negated_groups > 0 => negated_groups -= 1,
                _ if is_negated
                    || negated_groups > 0
                    || !(word.starts_with('-') || word == ",") => {}
                "-o" | "-or" | "," => filter.next_alternative(),
                "-prune" => {
                    filter.is_pruned = rest.first().is_some_and(|next| next == "-o" || next == ")")
                }
                "-name" | "-iname" => {
                    let name = rest
                        .split_off_first()
                        .filter(|name| self.word(name).text != "*");
                    filter.name = name.cloned().or(filter.name);
                }
                "-path" | "-ipath" | "-wholename" => {
                    let end = rest
                        .split_off_first()
                        .and_then(|path| path.strip_prefix("*/"));
                    // Here a `*` matches slashes too.
                    let end = end.filter(|&end| end != "*").map(|end| {
                        if end.ends_with("/*") {
                            format!("{end}*")
                        } else {
                            end.to_owned()
                        }
                    });
                    (filter.name, filter.is_narrowed) = (filter.name.or(end), true);
                }
                word => match neutral_values(word) {
                    Some(values) => rest = rest.get(values..).unwrap_or_default(),
                    None => filter.is_narrowed = true,
                },
            }
            prints |= word.starts_with("-print");
            is_negated = word == "!" || word == "-not";
        }
        if self.sink.is_none() || (runs && !prints) {
            return Flow::either(state);
        }
        if args.iter().any(|arg| arg == "-printf" || arg == "-ls") {
            return self.opaque(id, call, state);
        }
        let found = self.found(id, &roots, &filter.globs());
        self.print_found(id, &found, state)
    }

    pub(super) fn fd(&mut self, id: CommandId, call: &Call, state: State) -> Flow {
        const VALUED: &str = "-e --extension -t --type -E --exclude -d --max-depth --min-depth -S --size -j --threads \
            -c --color -o --owner --changed-within --changed-before --search-path --base-directory --ignore-file";
        const MARKS: [&str; 5] = ["{}", "{.}", "{/}", "{/.}", "{//}"];
        let args = call.args();
        let (search, command) = args.split_at(
            args.iter()
                .position(|arg| lists("-x --exec -X --exec-batch", arg))
                .unwrap_or(args.len()),
        );
        let (options, operands) = Options::anywhere(search, VALUED);
        let roots: Vec<&str> = operands
            .iter()
            .copied()
            .skip(1)
            .chain(options.values("--search-path --base-directory"))
            .collect();
        let mut globs: Vec<String> = options
            .values("-e --extension")
            .map(|extension| format!("**/*.{extension}"))
            .collect();
        if globs.is_empty() {
            globs.push(match operands.first().copied() {
                None | Some("" | "." | ".*")
                    if !options.has("-S --size --changed-within --changed-before") =>
                {
                    EVERYTHING.to_owned()
                }
                Some(name) if options.has("-g --glob") => format!("**/{name}"),
                pattern => pattern
                    .and_then(name_glob)
                    .unwrap_or_else(|| SOME.to_owned()),
            });
        }
        let found = self.found(id, &roots, &globs);
        let mut template: Vec<String> = command
            .iter()
            .skip(1)
            .take_while(|word| *word != ";")
            .cloned()
            .collect();
        if template.is_empty() {
            return self.print_found(id, &found, state);
        }
        if !template
            .iter()
            .any(|word| MARKS.iter().any(|mark| word.contains(mark)))
        {
            template.push(MARKS[0].to_owned());
        }
        Flow::either(self.run_on_found(id, call, &template, &found, &MARKS, state))
    }

    /// Follows the other programs that list files, and those that filter such a list.
    pub(super) fn lister(
        &mut self,
        id: CommandId,
        program: &str,
        call: &Call,
        state: State,
    ) -> Flow {
        const SEARCH_VALUED: &str =
            "-e --regexp -f -g --glob -t --type -T -m -A -B -C --include --exclude --exclude-dir";
        let args = call.args();
        let found = match program {
            "ls" => {
                let (options, operands) = Options::anywhere(args, "");
                match operands.as_slice() {
                    _ if options.has("-l -R -s -i -g -o -n") => None,
                    [] => Some(vec![self.holes.make("*", WordKind::Glob, vec![id]).into()]),
                    globs => globs
                        .iter()
                        .map(|&glob| {
                            (self.word(glob).kind == WordKind::Glob).then(|| glob.to_owned())
                        })
                        .collect(),
                }
            }
            "git" if args.first().is_some_and(|first| first == "ls-files") => {
                let glob = if args[1..].iter().all(|arg| arg == "-z") {
                    EVERYTHING
                } else {
                    SOME
                };
                Some(self.found(id, &[], &[glob.to_owned()]))
            }
            "grep" | "egrep" | "fgrep" | "rg" | "ag" => {
                let (options, operands) = Options::anywhere(args, SEARCH_VALUED);
                let roots = operands
                    .get(usize::from(!options.has("-e --regexp -f --files"))..)
                    .unwrap_or_default();
                let is_recursive = !program.ends_with("grep") || options.has("-r -R --recursive");
                match options.has("-l -L --files-with-matches --files-without-match --files") {
                    true => is_recursive.then(|| self.found(id, roots, &[SOME.to_owned()])),
                    false if roots.is_empty() && !options.has("-o -c -n -r -R") => {
                        self.filtered(Some(id))
                    }
                    false => None,
                }
            }
            "head" | "tail" => self
                .filtered(Some(id))
                .filter(|_| Options::anywhere(args, "-n -c").1.is_empty()),
            "sort" | "uniq" | "tac" | "shuf"
                if Options::anywhere(args, "-k -t -n").1.is_empty() =>
            {
                self.filtered(None)
            }
            _ => None,
        };
        match found {
            Some(found) => self.print_found(id, &found, state),
            None => self.opaque(id, call, state),
        }
    }

    /// The list of files on standard input, after the command `narrowed_by` has left some out.
    fn filtered(&mut self, narrowed_by: Option<CommandId>) -> Option<Vec<String>> {
        let text = self.stdin_texts()?.concat();
        if !has_holes(&text) || self.knowledge_of(&text) != Knowledge::Listing {
            return None;
        }
        let narrow = |c: char| match (narrowed_by, is_hole(c).then(|| self.holes.meaning(c))) {
            (Some(id), Some((EVERYTHING, kind, fed_by))) => {
                let fed_by = [fed_by, &[id]].concat();
                self.holes.make(SOME, kind, fed_by)
            }
            _ => c,
        };
        Some(vec![text.trim_end().chars().map(narrow).collect()])
    }
}
