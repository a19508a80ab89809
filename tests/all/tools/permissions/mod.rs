//! Y runs, ? asks the person, C asks the judge, N is denied.

mod commands;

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
