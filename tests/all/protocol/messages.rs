//! What the program reads: messages, structured output and the mirrored transcript.

use super::*;

fn mirrored(messages: &[Value]) -> Vec<Value> {
    let frames = messages
        .iter()
        .filter(|message| message["type"] == "transcript_mirror");
    frames
        .flat_map(|frame| frame["entries"].as_array().unwrap().clone())
        .collect()
}

#[test]
fn a_prompt_on_the_command_line_streams_its_messages() {
    let turns = json!([[{"text": "Looking."}, bash("ls", "ls")], {"text": "a\u{2028}b"}]);
    let ran = MockModel::start(turns)
        .run(&Scratch::new(), &["--output-format=stream-json"])
        .ok();
    assert!(!ran.stdout.contains('\u{2028}'));
    let messages: Vec<Value> = ran
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let kinds: Vec<_> = messages
        .iter()
        .map(|message| message["type"].as_str().unwrap())
        .collect();
    assert_eq!(
        kinds,
        [
            "system",
            "assistant",
            "assistant",
            "user",
            "assistant",
            "result"
        ]
    );
    assert_eq!(messages[5]["result"], "a\u{2028}b");
}

#[test]
fn the_mirror_is_whole_by_the_result_and_lets_another_machine_resume() {
    let (scratch, model) = (
        Scratch::new(),
        MockModel::start(json!([bash("ls", "ls"), {"text": "FIRST"}])),
    );
    let mut program = Program::start(&scratch, &model, &["--session-mirror"], json!({}));
    let id = program.until("result")["session_id"]
        .as_str()
        .unwrap()
        .to_owned();
    let records = mirrored(&program.seen);
    assert_eq!(records, transcript(&scratch));

    let elsewhere = Scratch::new();
    let lines: Vec<_> = records.iter().map(Value::to_string).collect();
    elsewhere.write(
        elsewhere
            .home
            .join(format!(".claude/projects/any/{id}.jsonl")),
        lines.join("\n"),
    );
    let mut program = Program::start(&elsewhere, &model, &[&format!("--resume={id}")], json!({}));
    assert_eq!(program.until("result")["session_id"], id);
    assert_mentions(model.requests().last().unwrap(), "FIRST");
}

#[cfg(unix)]
#[test]
fn the_mirror_names_a_linked_folder_as_the_program_does() {
    let (scratch, model) = (Scratch::new(), MockModel::start(json!([])));
    let real = scratch.write(scratch.home.join("dotfiles/CLAUDE.md"), "");
    std::os::unix::fs::symlink(real.parent().unwrap(), scratch.home.join(".claude")).unwrap();
    let mut program = Program::start(&scratch, &model, &["--session-mirror"], json!({}));
    assert_mentions(
        &program.until("transcript_mirror")["filePath"],
        "/home/.claude/projects/",
    );
}

#[test]
fn structured_output_is_in_the_result_only_once_it_fits_the_schema() {
    let schema = json!({"type": "object", "properties": {"bugs": {"type": "integer"}}, "required": ["bugs"]});
    let flag = format!("--json-schema={schema}");
    for (flags, fields) in [
        (vec![flag.as_str()], json!({})),
        (vec![], json!({"jsonSchema": schema})),
    ] {
        let answer = |bugs: Value| json!({"tool": "StructuredOutput", "input": {"bugs": bugs}});
        let model = MockModel::start(json!([answer(json!("many")), answer(json!(2))]));
        let scratch = Scratch::new();
        let mut program = Program::start(&scratch, &model, &flags, fields);
        assert_eq!(
            program.until("result")["structured_output"],
            json!({"bugs": 2})
        );
    }
}
