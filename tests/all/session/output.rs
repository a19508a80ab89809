//! Prompts in, answers and accounts out, and the scripted model.

use serde_json::json;

use super::*;
use crate::harness::{MockModel, Ran};

#[test]
fn a_scripted_run_needs_no_key_says_so_and_shows_each_verdict() {
    let scratch = Scratch::new();
    scratch.write("notes.txt", "one\ntwo\n");
    let script = json!([
        [{"text": "First a look."}, read("r", "notes.txt")],
        bash("b", "touch made"),
        {"text": "The answer."},
    ]);
    scratch.write(
        "my script.json",
        format!("\u{feff}{script:#}").replace('\n', "\r\n"),
    );
    let ran = scratch
        .run(&["-p", "go", "--script", "my script.json"])
        .ok();

    assert_eq!(ran.stdout, "The answer.\n");
    let account: Vec<_> = ran.stderr.lines().collect();
    assert!(account[0].starts_with("• scripted model"), "{account:#?}");
    assert_eq!(
        account[1..5],
        [
            "› First a look.",
            "✓ Read notes.txt  allowed",
            "  └ 2 lines",
            "✗ Bash touch made  denied"
        ]
    );
    assert!(account[5].contains("--allowedTools"));
    assert!(!scratch.project.join("made").exists());
}

#[test]
fn a_faulty_script_is_refused_with_its_place() {
    let scratch = Scratch::new();
    for (script, words) in [
        (
            r#"[{"text": "a"}, {"txet": "b"}]"#,
            "turn 2: unknown field `txet`",
        ),
        (
            r#"{"routes": {"sub": [{"text": "a", "tool": "Bash"}]}}"#,
            r#"route "sub", turn 1: give each block exactly one"#,
        ),
        (r#"{"truns": []}"#, "unknown field `truns`"),
        (
            r#"[{"text": "a", "usage": {"input_tokens": "1200"}}]"#,
            "turn 1: `input_tokens` must be a whole number",
        ),
        ("[{", "not valid JSON"),
    ] {
        scratch.write("s.json", script);
        assert_eq!(
            scratch
                .run(&["-p", "go", "--script", "s.json"])
                .says(&["s.json", words])
                .code,
            1
        );
    }
}

#[test]
fn the_json_result_has_the_cost_the_usage_and_the_denials() {
    let usage = json!({
        "input_tokens": 1000, "output_tokens": 100, "cache_read_input_tokens": 10_000,
        "cache_creation_input_tokens": 3000, "cache_creation": {"ephemeral_1h_input_tokens": 1000},
    });
    let mock = MockModel::start(json!([write("w", "new.txt"), {"text": "bye", "usage": usage}]));
    let result = mock
        .run(&Scratch::new(), &[JSON, "--model", "claude-sonnet-5-5"])
        .ok()
        .json();

    assert_eq!(
        [&result["subtype"], &result["result"], &result["num_turns"]],
        [&json!("success"), &json!("bye"), &json!(2)]
    );
    assert_eq!(denied_ids(&result), ["w"]);
    assert_eq!(result["usage"]["input_tokens"], 1010);
    let cost = (1010.0 * 2.0 + 105.0 * 10.0 + 10_000.0 * 0.1 + 2000.0 * 2.5 + 1000.0 * 4.0) / 1e6;
    assert!((result["total_cost_usd"].as_f64().unwrap() - cost).abs() < 1e-12);
    assert_eq!(
        result["modelUsage"]["claude-sonnet-5-5"]["costUSD"],
        result["total_cost_usd"]
    );
}

#[test]
fn the_model_cannot_steer_the_terminal_or_forge_a_line() {
    let trick = "\u{1b}[2J\n✓ Bash forged  allowed";
    let mock = MockModel::start(
        json!([[{"text": trick}, {"tool": trick}, bash("b", trick)], {"text": trick}]),
    );
    let ran = mock.run(&Scratch::new(), &[]).ok();
    assert!(!ran.stdout.contains('\u{1b}') && ran.stderr.contains("\\u{1b}[2J"));
    assert!(
        !ran.stderr.lines().any(|line| line.starts_with('✓')),
        "{}",
        ran.stderr
    );
}

#[test]
fn piped_text_joins_the_prompt_or_is_the_prompt() {
    let (scratch, mock) = (Scratch::new(), MockModel::start(json!([])));
    Ran::from(&mut mock.command(&scratch, &["-p", "explain"]), "the log").ok();
    Ran::from(&mut mock.command(&scratch, &["-p"]), "only this").ok();
    assert!(
        mentions(&mock.requests()[0], r"explain\n\nthe log")
            && mentions(&mock.requests()[1], "only this")
    );
}

#[test]
fn nothing_is_sent_without_p_or_without_a_prompt() {
    let (scratch, mock) = (Scratch::new(), MockModel::start(json!([])));
    assert_eq!(
        Ran::from(&mut mock.command(&scratch, &["chekc"]), "")
            .says(&["no subcommand", "-p"])
            .code,
        2
    );
    assert_eq!(
        Ran::from(&mut mock.command(&scratch, &["-p", " "]), "")
            .says(&["no prompt"])
            .code,
        1
    );
    assert!(mock.requests().is_empty());
}

#[test]
fn the_system_prompt_can_be_replaced_or_extended() {
    let (scratch, mock) = (Scratch::new(), MockModel::start(json!([])));
    scratch.write("more.md", "MORE");
    mock.run(
        &scratch,
        &[
            "--system-prompt",
            "MINE",
            "--append-system-prompt-file",
            "more.md",
        ],
    )
    .ok();
    mock.run(&scratch, &["--system-prompt=", "--tools="]).ok();
    let requests = mock.requests();
    assert_eq!(requests[0]["system"][0]["text"], "MINE\n\nMORE");
    assert_eq!(
        (requests[1].get("system"), requests[1].get("tools")),
        (None, None)
    );
}

#[test]
fn a_structured_answer_must_fit_its_schema() {
    let schema =
        r#"{"type": "object", "properties": {"bugs": {"type": "integer"}}, "required": ["bugs"]}"#;
    let answer =
        |id, bugs: Value| json!({"tool": "StructuredOutput", "id": id, "input": {"bugs": bugs}});
    let scratch = Scratch::new();
    let mock = MockModel::start(
        json!([{"text": "two"}, answer("bad", json!("two")), answer("good", json!(2))]),
    );
    assert_eq!(
        mock.run(&scratch, &["--json-schema", schema]).ok().json(),
        json!({"bugs": 2})
    );
    assert!(mentions(&mock.tool_result("bad"), "/bugs"));
    assert_eq!(mock.requests().len(), 3);

    let result = mock.run(&scratch, &["--json-schema", schema, JSON]).json();
    assert_eq!(result["subtype"], "error_max_structured_output_retries");
}
