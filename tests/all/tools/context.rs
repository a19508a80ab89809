use super::*;

/// The words that start with `MARK-`, in the order in which the model first got them.
fn marks(played: &Played) -> Vec<&str> {
    let mut marks = Vec::new();
    for rest in played.transcript.split("MARK-").skip(1) {
        let mark = rest
            .split(|c: char| !c.is_ascii_alphabetic())
            .next()
            .unwrap();
        if !marks.contains(&mark) {
            marks.push(mark);
        }
    }
    marks
}

#[test]
fn instructions_load_from_the_widest_to_the_nearest_and_a_subfolders_on_first_touch() {
    let scratch = Scratch::new();
    for (path, text) in [
        ("../home/.claude/CLAUDE.md", "MARK-user"),
        ("../CLAUDE.md", "MARK-ancestor"),
        (
            "CLAUDE.md",
            "\u{feff}MARK-project, see @docs/more.md. `@docs/code.md`\r\n<!-- MARK-comment\r\n-->",
        ),
        ("docs/more.md", "MARK-import @../CLAUDE.md"),
        ("docs/code.md", "MARK-code"),
        ("AGENTS.md", "MARK-shadowed"),
        (".claude/CLAUDE.md", "MARK-dot"),
        (".claude/rules/all.md", "MARK-rule"),
        (
            ".claude/rules/rust.md",
            "---\npaths:\n  - \"**/*.rs\"\n---\nMARK-rust",
        ),
        ("CLAUDE.local.md", "MARK-local"),
        ("sub/AGENTS.md", "MARK-sub"),
        ("sub/a.rs", "MARK-file"),
        ("other/CLAUDE.md", "MARK-untouched"),
    ] {
        scratch.write(path, text);
    }
    let expected = [
        "user", "ancestor", "project", "import", "dot", "rule", "local", "file", "sub", "rust",
    ];
    assert_eq!(marks(&play(&scratch, &[], &[read("sub/a.rs")])), expected);
    assert_eq!(
        marks(&play(
            &scratch,
            &["--setting-sources="],
            &[read("sub/a.rs")]
        )),
        ["file"]
    );
}

#[test]
fn a_project_cannot_bring_in_a_private_file_by_import_or_link() {
    let scratch = Scratch::new();
    let private = scratch.write(scratch.home.join("diary.md"), "MARK-private");
    scratch.write(".env", "MARK-secret");
    scratch.write("CLAUDE.md", "MARK-project @~/diary.md @.env");
    scratch.write(".claude/commands/keep", "");
    for link in ["CLAUDE.local.md", ".claude/commands/leak.md"] {
        std::os::unix::fs::symlink(&private, scratch.project.join(link)).unwrap();
    }
    let played = play(&scratch, &[], &[call("Skill", json!({ "skill": "leak" }))]);
    assert_eq!(marks(&played), ["project"]);
    played.ran.says(&["outside the project"]);
}

#[test]
fn a_skills_body_loads_only_when_it_is_called_and_a_command_expands() {
    let scratch = Scratch::new();
    scratch.write(".claude/skills/ship/SKILL.md", "---\r\ndescription: Use when: shipping\r\nargument-hint: [a] [b]\r\n---\r\nShip $ARGUMENTS now, $ARGUMENTS[1] last.");
    scratch.write(
        ".claude/skills/manual/SKILL.md",
        "---\ndescription: d\ndisable-model-invocation: true\n---\nMARK-manual",
    );
    scratch.write(".claude/commands/greet.md", "Greet $ARGUMENTS warmly.");
    let calls = [
        call("Skill", json!({ "skill": "ship", "args": "x y" })),
        call("Skill", json!({ "skill": "manual" })),
    ];
    let played = Played::from(&scratch, &mut session(&scratch, "/greet Ada", &[], &calls));
    assert!(played.transcript.contains("Greet Ada warmly."));
    assert!(played.ok(0).ends_with("Ship x y now, y last."));
    played.failed(1, "no skill manual");
}

#[test]
fn a_skills_keys_that_have_no_effect_are_named_when_it_is_loaded() {
    let scratch = Scratch::new();
    let text = "---\nallowed-tools: Bash(touch *)\nmodel: haiku\n---\nTouch it.";
    scratch.write(".claude/skills/mark/SKILL.md", text);
    let notice = "SKILL.md: these keys are ignored: allowed-tools, model.";
    assert!(!play(&scratch, &[], &[]).ran.stderr.contains("ignored"));

    let calls = [call("Skill", json!({ "skill": "mark" })), bash("touch f")];
    let by_model = play(&scratch, &[], &calls);
    by_model.ran.says(&[notice]);
    by_model.failed(1, "no rule allows");
    let by_person = Played::from(&scratch, &mut session(&scratch, "/mark", &[], &[]));
    by_person.ran.says(&[notice]);
}

#[test]
fn an_agent_file_defines_an_agent_and_a_strangers_cannot_shadow_the_users() {
    let scratch = Scratch::new();
    let file = |tools: &str| {
        format!(
            "---\nname: helper\ndescription: Helps: a lot\ntools: {tools}\nmaxTurns: 5\n---\nYou help."
        )
    };
    scratch.write("../home/.claude/agents/any-name.md", file("Read, Grep"));
    scratch.write(".claude/agents/helper.md", file("Bash"));
    play(&scratch, &["--agent=helper"], &[bash("echo hi")]).failed(0, "Bash");
    trust(&scratch);
    assert_eq!(
        play(&scratch, &["--agent=helper"], &[bash("echo hi")]).ok(0),
        "hi"
    );
}
