//! What is particular to C.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::author::Author;

fn edges() -> Author {
    let author = Author::starts("edges", &["--lang", "c"]);
    author.write("plugin.c", include_str!("fixtures/edges.c"));
    author.run(&["build", "--no-test"]).ok();
    author
}

fn any_text(random: &mut Rng) -> String {
    let pieces = r#"" \ \u0041 { } [ ] , : é 🦀 text from"#.split(' ');
    let pieces: Vec<_> = pieces.chain([" ", "\n", "\t", "\u{1}"]).collect();
    (0..random.usize(..6))
        .map(|_| pieces[random.usize(..pieces.len())])
        .collect()
}

fn any_value(random: &mut Rng, depth: u8) -> Value {
    let members = 0..random.usize(..4);
    match random.u8(..if depth == 0 { 3 } else { 5 }) {
        0 => json!(random.bool()),
        1 => json!(random.i32(..)),
        2 => json!(any_text(random)),
        3 => members.map(|_| any_value(random, depth - 1)).collect(),
        _ => members
            .map(|_| (any_text(random), any_value(random, depth - 1)))
            .collect(),
    }
}

#[test]
fn json_members_are_read_and_set_whatever_is_around_them() {
    let mut random = Rng::with_seed(1);
    let cases: Vec<_> = (0..300)
        .map(|_| {
            let mut input = json!({});
            input[any_text(&mut random)] = any_value(&mut random, 3);
            if random.bool() {
                input["copy"] = any_value(&mut random, 3);
            }
            input["from"] = any_value(&mut random, 3);
            input["text"] = json!(any_text(&mut random));
            let mut rewritten = input.clone();
            rewritten["copy"] = input["from"].clone();
            rewritten["again"] = input["text"].clone();
            json!({ "tool": "Copy", "input": input, "rewritten": rewritten })
        })
        .collect();
    let author = edges();
    let cases = toml::to_string(&json!({ "case": cases })).unwrap();
    author.write("cases/edges.toml", cases);
    author.run(&["test"]).ok().says(&["300 passed"]);
    let unescaped = author.run(&["check", "--tool", "Unescape", "{}"]);
    unescaped.ok().says(&["| A€🦀/"]);
}

#[test]
fn a_failure_denies_unless_it_is_recovered_from() {
    let author = edges();
    let check = |tool, input| author.run(&["check", "--tool", tool, input]);
    for (tool, input, failure) in [
        ("Ignore", "{}", "it reported an error"),
        ("Misplace", "{}", "tenter_feedback is not an answer"),
        ("Copy", r#"{"from":1,"text":"a\u0000b"}"#, "a zero byte"),
    ] {
        assert_eq!(check(tool, input).says(&[failure]).code, 3);
    }
    check("Recover", "{}").ok().says(&["recovered from: "]);
}

#[test]
fn every_source_file_is_compiled_with_the_flags_of_the_project() {
    let author = Author::starts("my-guard", &["--lang", "c"]);
    author.write("more/a b.c", "#ifndef WANTED\n#error not wanted\n#endif\n");
    let built = author.run(&["build"]);
    assert_eq!(built.says(&["a b.c:2", "not wanted"]).code, 1);
    author.write("compile_flags.txt", "-Wall\r\n-DWANTED\r\n");
    author.run(&["build"]).ok();
}
