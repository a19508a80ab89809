//! Y runs, ? asks the person, C asks the judge, N is denied.

use std::os::unix::fs::symlink;

use tenter_agent::permissions::{
    Access, Behavior, Decision, HookVerdict, Mode, Permissions, Request, Rule,
};
use tenter_agent::tools::{self, Workspace};

use super::*;

const MODES: [Mode; 6] = [
    Mode::Default,
    Mode::DontAsk,
    Mode::AcceptEdits,
    Mode::Plan,
    Mode::Auto,
    Mode::BypassPermissions,
];

/// Decides on calls, and runs none.
struct Court {
    scratch: Scratch,
    workspace: Workspace,
}

impl Court {
    fn new() -> Court {
        let scratch = Scratch::cold();
        for file in ["f", "sub/f", "x/deep/f", "../outside/f", "vault.key"] {
            scratch.write(file, "");
        }
        symlink("../outside", scratch.project.join("exit")).unwrap();
        symlink("../vault.key", scratch.project.join("sub/alias")).unwrap();
        let workspace = Workspace::new(
            scratch.project.clone(),
            scratch.home.clone(),
            scratch.root.clone(),
            Vec::new(),
        );
        Court { scratch, workspace }
    }

    /// `rules` are the allow, ask and deny lists.
    fn permissions(&self, mode: Mode, rules: [&str; 3]) -> Permissions {
        let mut permissions =
            Permissions::new(self.scratch.project.clone(), self.scratch.home.clone());
        permissions.set_mode(mode);
        for (behavior, list) in [Behavior::Allow, Behavior::Ask, Behavior::Deny]
            .into_iter()
            .zip(rules)
        {
            permissions
                .add_rules(behavior, &Rule::parse_list(list).unwrap())
                .unwrap();
        }
        permissions
    }

    /// `text` is a tool's name, a space and its main argument.
    fn request(&self, text: &str) -> Request {
        let (name, argument) = text.split_once(' ').unwrap_or((text, ""));
        let input = match name {
            "Read" => read(argument)["input"].take(),
            "Write" => write(argument, "")["input"].take(),
            "Bash" => bash(argument)["input"].take(),
            "Grep" => json!({ "pattern": "x", "path": argument }),
            "WebFetch" => json!({ "url": argument }),
            "Agent" => return Request::new(name, Access::Agent(argument.into()), false),
            _ => return Request::new(name, Access::Other, argument == "read-only"),
        };
        let tool = tools::built_in()
            .into_iter()
            .find(|tool| tool.name() == name)
            .unwrap();
        tool.request(&input, &self.workspace).unwrap()
    }

    fn decide(&self, mode: Mode, rules: [&str; 3], hooks: HookVerdict, text: &str) -> char {
        match self
            .permissions(mode, rules)
            .decide(&self.request(text), hooks)
        {
            Decision::Run => 'Y',
            Decision::Ask(_) => '?',
            Decision::Judge(_) => 'C',
            Decision::Deny(_) => 'N',
        }
    }

    /// Each row is a verdict and the shell commands that must get it.
    #[track_caller]
    fn check_commands(&self, mode: Mode, rules: [&str; 3], table: &[(char, &[&str])]) {
        let rows = table
            .iter()
            .flat_map(|(expected, commands)| commands.iter().map(move |c| (*expected, c)));
        let got = rows.map(|(expected, c)| {
            (
                c,
                expected,
                self.decide(mode, rules, HookVerdict::Pass, &format!("Bash {c}")),
            )
        });
        let wrong: Vec<_> = got.filter(|(_, expected, got)| expected != got).collect();
        assert!(wrong.is_empty(), "(command, expected, got): {wrong:?}");
    }
}

#[test]
fn each_mode_decides_what_no_rule_covers() {
    let court = Court::new();
    for (call, expected) in [
        ("Read f", "YYYYYY"),
        ("Read ../outside/f", "?N??YY"),
        ("Read exit/f", "?N??YY"),
        ("Grep ../outside", "?N??YY"),
        ("Write new", "?NYNYY"),
        ("Write ../outside/f", "?N?NCY"),
        ("Write exit/f", "?N?N?Y"),
        ("Write .vscode/tasks.json", "?N?NCY"),
        ("Write sub/.GIT/config", "?N?NCY"),
        ("Bash cat f", "YYYYYY"),
        ("Bash cat ../outside/f", "?N??CY"),
        ("Bash touch new", "?NYNYY"),
        ("Bash rm f", "?NYNYY"),
        ("Bash make", "?N?NCY"),
        ("mcp__s__t", "?N?NCY"),
        ("mcp__s__t read-only", "?N??CY"),
        ("Agent Explore", "YYYYCY"),
    ] {
        let got = String::from_iter(
            MODES.map(|mode| court.decide(mode, [""; 3], HookVerdict::Pass, call)),
        );
        assert_eq!(got, expected, "{call}");
    }
}

#[test]
fn hooks_deny_rules_ask_rules_protected_paths_and_allow_rules_count_in_that_order() {
    let (court, ask) = (Court::new(), HookVerdict::Ask("why"));
    for (rules, hooks, call, expected) in [
        (["Bash", "", ""], HookVerdict::Pass, "Bash make", "YYYNYY"),
        (["", "", ""], HookVerdict::Allow, "Bash make", "YYYNYY"),
        (["Bash", "", ""], ask, "Bash ls", "?N????"),
        (["", "", "Bash(ls)"], ask, "Bash ls", "NNNNNN"),
        (
            ["Bash", "", "Bash(ls)"],
            HookVerdict::Allow,
            "Bash ls",
            "NNNNNN",
        ),
        (
            ["Bash", "Bash(ls)", ""],
            HookVerdict::Allow,
            "Bash ls",
            "?N????",
        ),
        (
            ["Write", "", ""],
            HookVerdict::Allow,
            "Write .mcp.json",
            "?N?NCY",
        ),
        (
            ["Bash", "", ""],
            HookVerdict::Pass,
            "Bash echo x >> .envrc",
            "?N?NCY",
        ),
    ] {
        let got = String::from_iter(MODES.map(|mode| court.decide(mode, rules, hooks, call)));
        assert_eq!(got, expected, "{rules:?} {hooks:?} {call}");
    }
}

#[test]
fn only_commands_that_are_known_to_read_inside_run_unasked() {
    Court::new().check_commands(
        Mode::Default,
        [""; 3],
        &[
            (
                'Y',
                &[
                    "ls -la",
                    "pwd",
                    "echo /etc",
                    "head -n 3 f | tail -1 | wc -l",
                    "grep -rn x sub",
                    "find . -name '*.rs'",
                    "sort f && diff f sub/f",
                    "stat f; du -sh sub",
                    "which ls",
                    "date +%F",
                    "whoami",
                    "uname -a",
                    "sleep 1",
                    "true",
                    "cd sub && ls",
                    "sed -n 1,5p f",
                    "git status",
                    "git log --oneline -5",
                    "git diff",
                    "git branch",
                    "python3 --version",
                    "cat sub/f* 2>/dev/null",
                    "LC_ALL=C sort f",
                    "timeout 5 ls",
                    "printf '%s\\n' a",
                    "grep /api/users f",
                    "grep '[[:alpha:]]' f",
                ],
            ),
            (
                '?',
                &[
                    "find . -delete",
                    "find . -exec cat {} +",
                    "sort -o f f",
                    "sort -ro f f",
                    "sort --out=f f",
                    "sed -i s/a/b/ f",
                    "sed -n 'w out' f",
                    "sed -n '1e ls' f",
                    "git branch new",
                    "git diff --output=f",
                    "git -c core.pager=x log",
                    "awk 1 f",
                    "env",
                    "printenv",
                    "echo x > f",
                    "echo $VAR",
                    "echo $(ls)",
                    "for f in a; do echo a; done",
                    "FOO=1 ls",
                    "PATH=.; ls",
                    "./ls",
                    "uniq f sub/f",
                    "cat < ../outside/f",
                    "cat exit/f",
                    "cat e*/f",
                    "grep -f../outside/f f",
                    "cd .. && ls",
                    "ls() { make; }; ls",
                    "rg --pre make x",
                    "printf %n PATH; ls",
                    "true {PATH}>/dev/null; ls",
                    "cd sub/../x",
                    "[[ 'a[$(make)]' -eq 1 ]]",
                    "cat /proc/self/cwd/f",
                    "echo 'open",
                ],
            ),
        ],
    );
}

#[test]
fn accept_edits_adds_plain_file_commands_inside() {
    Court::new().check_commands(
        Mode::AcceptEdits,
        [""; 3],
        &[
            (
                'Y',
                &[
                    "mkdir -p a/b",
                    "touch a",
                    "cp f g",
                    "cp f sub",
                    "rm -rf sub",
                    "rmdir x",
                    "sed -i s/a/b/ f",
                    "echo x > f",
                ],
            ),
            (
                '?',
                &[
                    "tee f",
                    "chmod +x f",
                    "ln -s f g",
                    "mv f g",
                    "rm -rf .",
                    "rm -rf .git",
                    "touch ../a",
                    "cp f exit",
                    "cp exit/f g",
                    "cp -t .. f",
                    "cp -r sub new && echo x > new/alias",
                    "rm $X",
                    "echo x > exit/f",
                    "sed -i 's/a/b/w ../a' f",
                ],
            ),
        ],
    );
}

#[test]
fn an_allow_rule_must_cover_every_part() {
    let allow = "Bash(git add *),Bash(git push:*),Bash(mkdir a1),Bash(cp * *.bak),Bash(touch *),Bash(find *)";
    Court::new().check_commands(
        Mode::Default,
        [allow, "", ""],
        &[
            (
                'Y',
                &[
                    "git add",
                    "git add f",
                    "git push",
                    "git push origin",
                    "mkdir a1",
                    "cp f f.bak",
                    "git add f && ls | wc -l",
                    "timeout 5 git add f",
                    "LANG=C git add f 2>&1",
                    "touch a",
                ],
            ),
            (
                '?',
                &[
                    "git addx",
                    "mkdir a1 a2",
                    "cp f g",
                    "git add f; make",
                    "FOO=1 git add f",
                    "env git add f",
                    "git add $(ls)",
                    "git add f > log",
                    "touch ../a",
                    "touch $X",
                    "sudo git add f",
                    "git add ${X@P}",
                    "for PATH in .; do git add f; done",
                    "./git add f",
                    "find . -exec make \\;",
                ],
            ),
        ],
    );
    Court::new().check_commands(
        Mode::Default,
        ["Bash", "", ""],
        &[('Y', &["touch ../a", "make $(ls) > log"])],
    );
}

#[test]
fn a_deny_rule_catches_any_part_and_what_cannot_be_told_is_asked() {
    Court::new().check_commands(
        Mode::BypassPermissions,
        ["", "", "Bash(rm *),Bash(git push:*)"],
        &[
            (
                'N',
                &[
                    "ls && rm f",
                    "ls; rm f",
                    "ls | rm f",
                    "ls\nrm f",
                    "(rm f)",
                    "echo $(rm f)",
                    "echo `rm f`",
                    "for f in a; do rm $f; done",
                    "FOO=1 rm f",
                    "timeout 5 rm f",
                    "nice rm f",
                    "nohup rm f",
                    "time rm f",
                    "env rm f",
                    "command rm f",
                    "ls | xargs rm",
                    "/bin/rm f",
                    "\\rm f",
                    "\"rm\" f",
                    "X=rm; $X f",
                    "bash -c \"rm f\"",
                    "eval \"rm f\"",
                    "git -C . push",
                    "git --no-pager push",
                ],
            ),
            ('?', &["$CMD f", "eval \"$CODE\"", "git $VERB"]),
            (
                'Y',
                &[
                    "echo rm f",
                    "rmdir x",
                    "git commit -m push",
                    "git add $FILE",
                    "echo $X",
                ],
            ),
        ],
    );
}

#[test]
fn a_read_deny_also_holds_for_links_writes_and_commands() {
    let court = Court::new();
    let rules = ["", "", "Read(*.key)"];
    for call in ["Read sub/alias", "Write vault.key", "Read ../outside/a.key"] {
        assert_eq!(
            court.decide(Mode::BypassPermissions, rules, HookVerdict::Pass, call),
            'N',
            "{call}"
        );
    }
    court.check_commands(
        Mode::Default,
        rules,
        &[
            (
                'N',
                &[
                    "cat vault.key",
                    "cat v*",
                    "wc < sub/alias",
                    "python3 x.py vault.key",
                ],
            ),
            ('?', &["grep -r x ."]),
            ('Y', &["grep x f", "ls", "echo vault.key"]),
        ],
    );
}

#[test]
fn path_patterns_are_narrow_as_an_allow_and_wide_as_a_deny() {
    let court = Court::new();
    let absolute = format!("/{}/outside/**", court.scratch.root.display());
    for (pattern, path, allows, denies) in [
        (&*absolute, "../outside/f", true, true),
        ("~/file", "~/file", true, true),
        ("~/file", "file", false, false),
        ("/x/**", "x/deep/f", true, true),
        ("/x/**", "sub/x/f", false, false),
        ("x/**", "x/f", true, true),
        ("x/**", "sub/x/f", false, true),
        ("./x/**", "sub/x/f", false, true),
        ("x/*", "x/deep/f", true, true),
        ("x/*", "sub/x/f", false, false),
        ("./notes", "sub/notes", false, true),
        ("*.md", "sub/a.md", true, true),
        ("*.md", "../outside/a.md", false, true),
        ("exit/**", "exit/f", false, true),
    ] {
        for tool in ["Edit", "Write"] {
            let (rule, call) = (format!("{tool}({pattern})"), format!("Write {path}"));
            let decide = |rules| court.decide(Mode::Default, rules, HookVerdict::Pass, &call);
            assert_eq!(
                (
                    decide([&rule, "", ""]) == 'Y',
                    decide(["", "", &rule]) == 'N'
                ),
                (allows, denies),
                "{rule} {path}"
            );
        }
    }
}

#[test]
fn rules_name_servers_tools_agents_and_domains() {
    let court = Court::new();
    for (rule, call, allows, denies) in [
        ("mcp__s", "mcp__s__read", true, true),
        ("mcp__s", "mcp__s2__read", false, false),
        ("mcp__s__*", "mcp__s__read", true, true),
        ("mcp__s__read", "mcp__s__read_all", false, false),
        ("mcp__s__r*", "mcp__s__read", true, true),
        ("mcp__*", "mcp__s__read", false, true),
        ("*", "mcp__s__read", false, true),
        ("Agent(Plan)", "Agent Plan", true, true),
        ("Task(Plan)", "Agent Plan", true, true),
        ("Agent(Plan)", "Agent Explore", false, false),
        (
            "WebFetch(domain:a.test)",
            "WebFetch https://A.test./x",
            true,
            true,
        ),
        (
            "WebFetch(domain:a.test)",
            "WebFetch https://a.test.b.test",
            false,
            false,
        ),
        (
            "WebFetch(domain:*.a.test)",
            "WebFetch https://www.a.test",
            true,
            true,
        ),
    ] {
        let decide = |rules| court.decide(Mode::Auto, rules, HookVerdict::Pass, call);
        assert_eq!(
            (decide([rule, "", ""]) == 'Y', decide(["", "", rule]) == 'N'),
            (allows, denies),
            "{rule} {call}"
        );
    }
    let permissions = court.permissions(Mode::Default, ["", "", "Write Bash(rm *)"]);
    assert!(!permissions.offers("Write") && permissions.offers("Bash"));
}

#[test]
fn approving_always_allows_that_call_and_no_wider_one() {
    let court = Court::new();
    for (call, other) in [
        ("Bash make $(ls) *", "Bash make $(ls) all"),
        ("Read ../outside/[f]", "Read ../outside/f"),
    ] {
        let mut permissions = court.permissions(Mode::Default, [""; 3]);
        permissions
            .apply(&permissions.suggestions(&court.request(call))[0])
            .unwrap();
        let runs =
            |text| permissions.decide(&court.request(text), HookVerdict::Pass) == Decision::Run;
        assert!(runs(call) && !runs(other), "{call}");
    }
}

#[test]
fn a_session_runs_what_the_rules_allow_and_nothing_else() {
    let scratch = Scratch::new();
    let flags = [
        "--allowedTools=Bash(touch *),Bash(eval *)",
        "--disallowedTools=Bash(mkdir *)",
    ];
    let played = play(
        &scratch,
        &flags,
        &[bash("touch a"), bash("eval 'mkdir b'"), write("c", "")],
    );
    assert_eq!(
        ["a", "b", "c"].map(|path| exists(&scratch, path)),
        [true, false, false]
    );
    played.failed(1, "Bash(mkdir *)");
}
