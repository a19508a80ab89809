//! Generates the harmless scripts that are compared with bash.

use fastrand::Rng;

use crate::quote;

const WORDS: &[&str] = &[
    "w",
    "x.y/z",
    "'p q'",
    "\"r  s\"",
    "''",
    r"\$a",
    r"t\ u",
    r"$'v\t\x41\''",
    "\"'\"",
    r#""\"\n""#,
    "é",
    "a#",
    "$a",
    "\"$a\"",
    "${b}",
    "\"$b$c\"",
    "$c",
    "\"$@\"",
    "$*",
    "\"$*\"",
    "$1",
    "\"${2-}\"",
    "\"${@:2}\"",
    "$PWD",
    "${a:-d e}",
    "\"${b:+'f'}\"",
    "${c:-\"g h\"}",
    "${a%.*}",
    "\"${a%%[./]*}\"",
    "${b#?}",
    "\"${b##*/}\"",
    "${c/w/i}",
    "\"${a//[p-r]/}\"",
    "${a:1:2}",
    "\"${l[@]}\"",
    "${l[*]}",
    "\"${l[1]}\"",
    "j{k,l}",
    "{,m{n,o}}_",
    "_{1..3}",
    "_{c..a}",
];

/// Writes a script at random.
struct Writer {
    rng: Rng,
    /// Whether to write code whose course only a run can tell.
    branches: bool,
    names: usize,
}

impl Writer {
    fn word(&mut self) -> String {
        let simple = |rng: &mut Rng| *rng.choice(WORDS).unwrap();
        match self.rng.u8(0..16) {
            0 => format!("$(echo _ {})", self.word()),
            1 => format!("\"$(printf '<%s>' {})\"", self.words()),
            2 => "`echo \"$a\" _`".to_owned(),
            3 => self
                .rng
                .choice(["~", "~/w", "~+", "$HOME"])
                .unwrap()
                .to_owned(),
            // Bash expands braces first, which would make `$a` and `j{k,l}` into `$ajk`.
            4..=6 => format!("{}''{}", simple(&mut self.rng), simple(&mut self.rng)),
            _ => simple(&mut self.rng).to_owned(),
        }
    }

    fn words(&mut self) -> String {
        (0..self.rng.usize(1..4))
            .map(|_| self.word())
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn block(&mut self, depth: usize) -> String {
        let mut text: String = (0..self.rng.usize(1..4))
            .map(|_| self.statement(depth) + "\n")
            .collect();
        text += &format!("note {}\n", self.words());
        text
    }

    /// Code for another shell, which gets no arrays from this one.
    fn script(&mut self, depth: usize) -> String {
        quote(&format!("l=(1 '2 3')\n{}", self.block(depth)))
    }

    fn statement(&mut self, depth: usize) -> String {
        let variable = self.rng.choice(["a", "b", "c"]).unwrap();
        let kinds = match (depth, self.branches) {
            (0, _) => 10,
            (_, false) => 22,
            (_, true) => 34,
        };
        let depth = depth.saturating_sub(1);
        match self.rng.u8(0..kinds) {
            0 | 1 => format!("note {} # {}", self.words(), self.word()),
            2 | 3 => format!("{variable}={}", self.word()),
            4 => format!("{variable}+={}", self.word()),
            5 => format!("l=({})", self.words()),
            6 => format!("set -- {}", self.words()),
            7 => self
                .rng
                .choice(["cd ~", "cd \"$TMPDIR\"", "cd ~/work"])
                .unwrap()
                .to_owned(),
            8 => format!(
                "{} note {}",
                self.rng
                    .choice(["env A=1", "nice -n 1", "command", "time", "A=1 2>&1"])
                    .unwrap(),
                self.words()
            ),
            9 => format!("read -r {variable} _ <<E\n $a $(echo \"$b\")\\$c\nE"),
            10 => format!("( {})", self.block(depth)),
            11 => format!("{{ {}}} 2>/dev/null", self.block(depth)),
            12 => format!(": \"$( {})\"", self.block(depth)),
            13 => format!(": | {{ {}}}", self.block(depth)),
            14 => format!(
                "for {variable} in 1 {}; do {}done",
                self.word(),
                self.block(depth)
            ),
            15 => {
                let name = self.name();
                format!(
                    "{name}() {{ local {variable}={}; {}}}; {name} {}",
                    self.word(),
                    self.block(depth),
                    self.words()
                )
            }
            16 => format!("eval {}", quote(&self.block(depth))),
            17 => format!(
                "{variable}={} bash -c {} _ {}",
                self.word(),
                self.script(depth),
                self.words()
            ),
            18 => format!("printf %s {} | bash", self.script(depth)),
            19 => {
                let file = format!("\"$TMPDIR/{}\"", self.name());
                format!(
                    "printf %s {} > {file}; bash {file} {}",
                    self.script(depth),
                    self.words()
                )
            }
            20 => format!(
                "echo 1 \"'2 3'\" 4 | xargs {} note {{}}",
                self.rng.choice(["", "-n 2", "-I{}"]).unwrap()
            ),
            21 => format!("true && {{ {}}}", self.block(depth)),
            22 | 23 => format!(
                "if maybe; then {}elif maybe; then {}fi",
                self.block(depth),
                self.block(depth)
            ),
            24 | 25 => format!(
                "maybe && {{ {}}} || {{ {}}}",
                self.block(depth),
                self.block(depth)
            ),
            26 => format!(
                "while maybe; do {}maybe && break; {variable}=w; done",
                self.block(depth)
            ),
            27 => format!(
                "for _ in 1 2; do {variable}=x; maybe && continue; {}done",
                self.block(depth)
            ),
            28 => format!(
                "case $((RANDOM % 3)) in 0) {};; 1) {}esac",
                self.block(depth),
                self.block(depth)
            ),
            29 => format!(
                "cd {}",
                self.rng.choice(["work", "missing", "~/missing"]).unwrap()
            ),
            30 => format!("( set -e; maybe; cd work; {})", self.block(depth)),
            31 => format!("{variable}=$(maybe && echo 1 || echo {})", self.word()),
            32 => format!(
                "( trap 'note \"$a\"' EXIT; {}maybe && exit; a=z )",
                self.block(depth)
            ),
            _ => {
                let name = self.name();
                format!(
                    "{name}() {{ {}maybe && return; {variable}=y; }}; {name}",
                    self.block(depth)
                )
            }
        }
    }
}

/// What opens and closes quotes, comments and documents: where a lexer could lose its place.
const FRAMES: &[(&str, &str)] = &[
    ("'", "'"),
    ("\"", "\""),
    ("`", "`"),
    ("\\`", "\\`"),
    ("$'", "'"),
    ("$(", ")"),
    ("\"$(", ")\""),
    ("${u:-", "}"),
    ("\"${u:-", "}\""),
    ("${HOME#", "}"),
    ("${HOME/h/", "}"),
    ("$((", "))"),
    ("$[", "]"),
    ("<(", ")"),
    ("; (", ")"),
    ("; ((", "))"),
    ("; { ", "; }"),
    ("; [[ ", " ]]"),
    ("; u=(", ")"),
    ("; u[", "]=1"),
    ("; case u in u) ", ";; esac"),
    (" #", "\n"),
    (" <<E\n", "\nE\n"),
    (" <<'E'\n", "\nE\n"),
    (" <<-E ", "\n\tE\n"),
    (" <<<", " "),
];
const LITTER: &[&str] = &[
    "'", "\"", "`", "\\", "\\\n", "$", "(", ")", "{", "}", "#", ";", " ", "\n", "E", "]", ":",
];

/// Calls of `note`, each with its own number, among quotes and brackets that may not match.
pub fn tangle(rng: &mut Rng, depth: usize, notes: &mut usize) -> String {
    let piece = |_| match rng.u8(0..8) {
        0..=3 if depth > 0 => {
            let (open, close) = rng.choice(FRAMES).unwrap();
            format!("{open}{}{close}", tangle(rng, depth - 1, notes))
        }
        4 | 5 => (*rng.choice(LITTER).unwrap()).to_owned(),
        _ => {
            *notes += 1;
            let (before, after) = rng.choice([("", " "), ("\n", "\n"), ("$(", ")")]).unwrap();
            format!("{before}note {notes}{after}")
        }
    };
    (0..2).map(piece).collect()
}

/// A script that calls `note` with all kinds of words, from all kinds of places.
pub fn script(seed: u64, branches: bool) -> String {
    let body = Writer {
        rng: Rng::with_seed(seed),
        branches,
        names: 0,
    }
    .block(2);
    format!("export a=one.two b='three/ four' c=; l=(5 '6 7'); set -- 8 '9 0'\n{body}")
}
