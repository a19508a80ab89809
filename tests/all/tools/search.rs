use super::*;

fn grep(input: Value) -> Value {
    call("Grep", input)
}

fn sorted(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text.lines().collect();
    lines.sort_unstable();
    lines
}

fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(".gitignore", "built/\n");
    scratch.write("a.rs", "one\nneedle 1\nthree\n");
    scratch.write("src/b.py", "Needle 2\r\nneedle 3\r\n");
    scratch.write("built/c.rs", "needle 4\n");
    scratch.write(".hidden", "needle 5\n");
    scratch.write(".git/d.rs", "needle 6\n");
    scratch
}

#[test]
fn grep_has_ripgreps_modes_and_filters() {
    let table = [
        (json!({ "pattern": "needle" }), ".hidden\na.rs\nsrc/b.py"),
        (
            json!({ "pattern": "needle", "-i": true, "type": "py", "output_mode": "count" }),
            "src/b.py:2",
        ),
        (
            json!({ "pattern": "needle", "glob": "*.rs", "-C": 1, "output_mode": "content" }),
            "a.rs-1-one\na.rs:2:needle 1\na.rs-3-three",
        ),
        (
            json!({ "pattern": "3$", "-n": false, "output_mode": "content" }),
            "src/b.py:needle 3",
        ),
        (
            json!({ "pattern": "\\d", "path": "a.rs", "-o": true, "output_mode": "content" }),
            "a.rs:2:1",
        ),
        (
            json!({ "pattern": "one.needle", "multiline": true }),
            "a.rs",
        ),
        (
            json!({ "pattern": "needle", "offset": 1, "head_limit": 1 }),
            "a.rs\n[There are more. Go on with offset 2.]",
        ),
        (json!({ "pattern": "absent" }), "No matches."),
    ];
    let played = play(
        &project(),
        &[],
        &table.clone().map(|(input, _)| grep(input)),
    );
    for (index, (input, expected)) in table.iter().enumerate() {
        assert_eq!(played.ok(index), *expected, "{input}");
    }
}

#[test]
fn glob_lists_ignored_files_too_and_its_pattern_cannot_leave_the_project() {
    let glob = |pattern: &str| call("Glob", json!({ "pattern": pattern }));
    let played = play(
        &project(),
        &[],
        &[glob("*.rs"), glob("src/*.{py,rs}"), glob("../*"), glob("[")],
    );
    assert_eq!(sorted(played.ok(0)), ["a.rs", "built/c.rs"]);
    assert_eq!(played.ok(1), "src/b.py");
    played.failed(2, "outside the project");
    played.failed(3, "Bad pattern");
}

#[test]
fn a_search_of_a_folder_shows_nothing_of_secret_denied_or_linked_files() {
    let scratch = Scratch::new();
    scratch.write(".env", "needle=private\n");
    scratch.write("vault/plan", "needle private\n");
    let outside = scratch.write(scratch.home.join("notes"), "needle private\n");
    std::os::unix::fs::symlink(outside, scratch.project.join("link")).unwrap();
    scratch.write("open", "needle\n");
    let calls = [
        grep(json!({ "pattern": "needle", "output_mode": "content" })),
        call("Glob", json!({ "pattern": "**/plan" })),
    ];
    let played = play(&scratch, &["--disallowedTools=Read(vault/**)"], &calls);
    assert_eq!(
        played.ok(0),
        "open:1:needle\n[Files that hold secrets were not searched: 1.]"
    );
    assert_eq!(played.ok(1), "No files match.");
}
