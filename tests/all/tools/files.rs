use std::os::unix::fs::{PermissionsExt, symlink};
use std::sync::Arc;

use tenter_agent::permissions::Permissions;
use tenter_agent::tools::{self, ToolContext, Workspace};

use super::*;

const EDITS: &str = "--permission-mode=acceptEdits";

fn edit(path: &str, old: &str, new: &str) -> Value {
    call(
        "Edit",
        json!({ "file_path": path, "old_string": old, "new_string": new }),
    )
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let scratch = Scratch::new();
    scratch.write("clean", "é\ntwo\n");
    scratch.write("año nuevo.txt", "\u{feff}é\r\ntwo\r\n");
    scratch.write(
        "wide",
        "\u{feff}é\r\ntwo"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    let played = play(
        &scratch,
        &[],
        &[read("clean"), read("año nuevo.txt"), read("wide")],
    );
    assert_eq!([0, 1, 2].map(|index| played.ok(index)), ["1\té\n2\ttwo"; 3]);
}

#[test]
fn a_long_file_comes_in_whole_lines_and_says_how_to_go_on() {
    let scratch = Scratch::new();
    scratch.write(
        "long",
        (1..=50_000)
            .map(|n| format!("line {n}\n"))
            .collect::<String>(),
    );
    scratch.write("wide", "x".repeat(300_000) + "\nafter\n");
    let part = call(
        "Read",
        json!({ "file_path": "long", "offset": 49_999, "limit": 1 }),
    );
    let played = play(&scratch, &[], &[read("long"), part, read("wide")]);
    let shown = played.ok(0).lines().count() - 1;
    assert!(played.ok(0).ends_with(&format!(
        "\tline {shown}\n[The file goes on. Read on with offset {}.]",
        shown + 1
    )));
    assert_eq!(played.ok(1), "49999\tline 49999");
    assert_eq!(
        played.ok(2),
        "1\t[a line of 300001 bytes, too long to show]\n2\tafter"
    );
}

#[test]
fn what_is_no_text_file_is_an_error_and_never_a_wait() {
    let scratch = Scratch::new();
    scratch.fifo("pipe");
    scratch.write("sub/binary", b"\x7fELF\x02\x01\x01\0");
    symlink("loop", scratch.project.join("loop")).unwrap();
    let grep = call("Grep", json!({ "pattern": "x", "path": "pipe" }));
    let unknown = call("Read", json!({ "path": "a" }));
    let calls = [
        read("pipe"),
        write("pipe", "x"),
        grep,
        read("sub"),
        read("sub/binary"),
        read("loop"),
        read("none"),
        unknown,
    ];
    let played = play(&scratch, &[EDITS], &calls);
    let causes = [
        "a pipe",
        "a pipe",
        "a pipe",
        "a directory",
        "binary",
        "loops",
        "No such file",
        "unknown field `path`",
    ];
    causes
        .iter()
        .enumerate()
        .for_each(|(index, cause)| played.failed(index, cause));
}

#[test]
fn an_image_is_sent_as_one_whatever_its_name_unless_the_api_would_refuse_it() {
    let scratch = Scratch::new();
    let png = |height: u32| {
        [
            &b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01"[..],
            &height.to_be_bytes(),
        ]
        .concat()
    };
    scratch.write("shot.jpg", png(8_000));
    scratch.write("tall.png", png(8_001));
    scratch.write("cut.png", &png(1)[..14]);
    let played = play(
        &scratch,
        &[],
        &["shot.jpg", "tall.png", "cut.png"].map(read),
    );
    let data = "iVBORw0KGgoAAAANSUhEUgAAAAEAAB9A";
    let source = json!({ "type": "base64", "media_type": "image/png", "data": data });
    assert_eq!(played.results[0]["content"][1]["source"], source);
    played.failed(1, "scale it down");
    played.failed(2, "damaged");
}

#[test]
fn a_change_keeps_the_mode_the_bom_the_line_endings_and_a_link() {
    let scratch = Scratch::new();
    let script = scratch.write("run.sh", "\u{feff}a\r\nb\r\nc\r\n");
    fs::set_permissions(&script, fs::Permissions::from_mode(0o750)).unwrap();
    symlink("run.sh", scratch.project.join("link")).unwrap();
    scratch.write("whole", "\u{feff}old\r\n");
    scratch.write("latin", b"\xe9 a\n");
    let calls = [
        edit("link", "a\nb", "x\ny\nz"),
        write("whole", "new\nlines\n"),
        edit("latin", "a", "b"),
        write("deep/er/new", "hi"),
    ];
    play(&scratch, &[EDITS], &calls);
    assert_eq!(scratch.read("run.sh"), "\u{feff}x\r\ny\r\nz\r\nc\r\n");
    assert_eq!(
        script.metadata().unwrap().permissions().mode() & 0o777,
        0o750
    );
    assert_eq!(scratch.read("whole"), "\u{feff}new\r\nlines\r\n");
    assert_eq!(
        fs::read(scratch.project.join("latin")).unwrap(),
        b"\xe9 b\n"
    );
    assert_eq!(scratch.read("deep/er/new"), "hi");
}

#[test]
fn an_edit_that_is_not_clear_changes_nothing() {
    let scratch = Scratch::new();
    scratch.write("f", "a a untouched");
    let all = call(
        "Edit",
        json!({ "file_path": "f", "old_string": "a ", "new_string": "b ", "replace_all": true }),
    );
    let calls = [
        edit("f", "a ", "c"),
        edit("f", "z", "c"),
        edit("f", "", "c"),
        edit("f", "a", "a"),
        all,
        edit("new", "", "made"),
    ];
    let played = play(&scratch, &[EDITS], &calls);
    let causes = ["occurs 2 times", "is not in it", "has content", "the same"];
    causes
        .iter()
        .enumerate()
        .for_each(|(index, cause)| played.failed(index, cause));
    assert_eq!(
        [scratch.read("f"), scratch.read("new")],
        ["b b untouched", "made"]
    );
    assert!(
        !played.transcript.contains("untouched"),
        "no hook has seen the rest of the file"
    );
}

#[tokio::test]
async fn a_link_that_appears_after_approval_is_not_followed() {
    let scratch = Scratch::new();
    let private = scratch.write(scratch.home.join("notes"), "private");
    let (project, home) = (scratch.project.clone(), scratch.home.clone());
    let workspace = Arc::new(Workspace::new(
        project.clone(),
        home.clone(),
        scratch.root.clone(),
        Vec::new(),
    ));
    let calls = [
        read("a/notes"),
        write("b/notes", "x"),
        edit("c/notes", "private", "x"),
    ];
    for (folder, call) in ["a", "b", "c"].into_iter().zip(calls) {
        let tool = tools::built_in()
            .into_iter()
            .find(|tool| call["tool"] == tool.name())
            .unwrap();
        let context = ToolContext {
            tool_use_id: String::new(),
            request: Arc::new(tool.request(&call["input"], &workspace).unwrap()),
            workspace: workspace.clone(),
            permissions: Arc::new(Permissions::new(project.clone(), home.clone())),
            cancel: Default::default(),
        };
        symlink(&home, project.join(folder)).unwrap();
        assert!(
            tool.call(call["input"].clone(), context).await.is_error,
            "{call}"
        );
    }
    assert_eq!(scratch.read(private), "private");
}
