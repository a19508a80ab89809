//! Which programs a plugin may run: the entries of `run`, such as `cargo fmt -- *`.

use crate::{Grants, Refusal, wildcard};

/// An entry split as shell words. `*` matches within one argument; a last `**` matches all the rest.
pub(crate) struct ArgumentPattern {
    words: Vec<String>,
    open_ended: bool,
}

impl ArgumentPattern {
    pub(crate) fn parse(entry: &str) -> Result<ArgumentPattern, &'static str> {
        let mut words = shlex::split(entry).ok_or("close its quotes")?;
        let program = words.first().ok_or("name a program")?;
        if program.starts_with(['{', '~']) {
            return Err(
                "give the program's name, its absolute path, or ./PATH for one in the project",
            );
        }
        let open_ended = words.pop_if(|word| word == "**").is_some();
        if words.iter().any(|word| word.contains("**")) {
            return Err("`**` can only be the last word; `*` matches within one argument");
        }
        Ok(ArgumentPattern { words, open_ended })
    }

    fn fits(&self, arguments: &[String]) -> bool {
        let count_fits = if self.open_ended {
            arguments.len() >= self.words.len()
        } else {
            arguments.len() == self.words.len()
        };
        // An option where a file was meant could turn a formatter into anything.
        let word_fits = |(word, argument): (&String, &String)| {
            wildcard::fits(word, argument) && !(word.starts_with('*') && argument.starts_with('-'))
        };
        count_fits && self.words.iter().zip(arguments).all(word_fits)
    }

    /// Whether some call fits both, as far as their spelling tells.
    pub(crate) fn overlaps(&self, other: &ArgumentPattern) -> bool {
        let reaches = |a: &Self, b: &Self| a.open_ended || a.words.len() >= b.words.len();
        let words_overlap =
            |(a, b): (&String, &String)| wildcard::fits(a, b) || wildcard::fits(b, a);
        reaches(self, other)
            && reaches(other, self)
            && self.words.iter().zip(&other.words).all(words_overlap)
    }

    fn names(&self, program: &str) -> bool {
        self.words.first().is_some_and(|word| word == program)
    }
}

/// Whether the program and its arguments fit a wanted and a granted pattern.
pub fn check_program(wants: &Grants, grants: &Grants, arguments: &[String]) -> Result<(), Refusal> {
    let program = arguments
        .first()
        .ok_or(Refusal::Never("no program is named"))?;
    let fitting = |entry: &String| {
        ArgumentPattern::parse(entry)
            .ok()
            .filter(|pattern| pattern.fits(arguments))
    };
    let exactly = || shlex::try_join(arguments.iter().map(String::as_str)).unwrap_or_default();
    let wanted = wants
        .run
        .iter()
        .find_map(|entry| Some((entry, fitting(entry)?)));
    let (entry, wanted) = wanted.ok_or_else(|| Refusal::NotWanted("run", exactly()))?;
    // A path could be any file in the project, so no wildcard stands for one.
    let is_path = program.contains(['/', '\\']);
    if grants
        .run
        .iter()
        .filter_map(fitting)
        .any(|granted| !is_path || granted.names(program))
    {
        return Ok(());
    }
    Err(Refusal::NotGranted(
        "run",
        if wanted.names(program) {
            entry.clone()
        } else {
            exactly()
        },
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(want: &str, grant: &str, call: &str) -> Result<(), Refusal> {
        check_program(
            &Grants::of("run", want),
            &Grants::of("run", grant),
            &shlex::split(call).unwrap(),
        )
    }

    #[test]
    fn a_star_is_one_argument_and_never_an_option() {
        for (grant, call, fits) in [
            ("cargo fmt -- *", "cargo fmt -- 'src/a b.rs'", true),
            ("cargo fmt -- *", "cargo fmt -- a.rs b.rs", false),
            ("cargo fmt -- *", "cargo fmt --", false),
            ("cargo fmt -- *", "cargo fmt -- --config=x", false),
            ("gofmt *.go", "gofmt -r=x.go", false),
            ("git log --since=*", "git log --since=-1", true),
            ("cargo test **", "cargo test", true),
            ("cargo test **", "cargo test --all -q", true),
            ("cargo test **", "cargo run", false),
            ("cargo test", "./cargo test", false),
            ("'./my tools/check' *", "'./my tools/check' a", true),
            ("**", "ls -l", true),
            ("**", "./planted", false),
            ("./* a", "./planted a", false),
        ] {
            assert_eq!(check("**", grant, call).is_ok(), fits, "{grant} for {call}");
        }
    }

    #[test]
    fn a_call_must_be_both_wanted_and_granted_and_the_refusal_names_the_entry() {
        assert_eq!(check("git **", "git status", "git status"), Ok(()));
        assert_eq!(
            check("git status", "git **", "git push"),
            Err(Refusal::NotWanted("run", "git push".into()))
        );
        assert_eq!(
            check("git add *", "ls", "git add a"),
            Err(Refusal::NotGranted("run", "git add *".into()))
        );
        assert_eq!(
            check("**", "ls", "make 'a b'"),
            Err(Refusal::NotGranted("run", "make 'a b'".into()))
        );
    }
}
