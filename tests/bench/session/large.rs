//! Sessions at ten times their usual size, each against a tenth of it.

use serde_json::{Value, json};

use super::cost::{Cost, in_turns};
use super::{read_of_new_file, source, warm_scratch};
use crate::harness::{MockModel, Scratch};

const TENTER: &str = env!("CARGO_BIN_EXE_tenter");
const RUNS: usize = 5;
const MEGABYTE: usize = 1_000_000;

/// A real transcript outgrows the model's window only through compactions.
const CALLS_BETWEEN_COMPACTIONS: usize = 100;

pub fn sizes() {
    let texts = [1, 10].map(|megabytes| {
        let mut text = source(0, megabytes * MEGABYTE / 30);
        text.truncate(megabytes * MEGABYTE);
        text
    });
    compare("a 10 MB Write", texts.clone(), |text| write(text));
    compare("a 10 MB Bash output", texts, |text| output(text));
    compare(
        "resuming a 100 MB transcript",
        [10, 100].map(transcript),
        resume,
    );
}

fn compare<T>(path: &str, sizes: [T; 2], run: impl Fn(&T) -> Cost) {
    let [(small, small_peak), (large, _)] = in_turns(RUNS, sizes, run);
    large.print(
        &format!("tenter -p, CPU time of {path}"),
        &format!(
            "{:.1} × a tenth of the size, which needs {small_peak:.1} MiB",
            large.over(&small)
        ),
    );
}

fn write(text: &str) -> Cost {
    let scratch = warm_scratch();
    let input = json!({ "file_path": "large.rs", "content": text });
    let model = MockModel::start(json!([{ "tool": "Write", "input": input }]));
    let cost = Cost::of(TENTER, &["--permission-mode=acceptEdits"], &scratch, &model);
    assert!(scratch.read("large.rs") == text);
    cost
}

fn output(text: &str) -> Cost {
    let scratch = warm_scratch();
    scratch.write("large.rs", text);
    let input = json!({ "command": "cat large.rs" });
    let model = MockModel::start(json!([{ "tool": "Bash", "id": "cat", "input": input }]));
    let cost = Cost::of(TENTER, &[], &scratch, &model);
    let ending = text[text.len() - 100..].trim_end();
    let shown = model.tool_result("cat");
    assert!(shown["content"].as_str().unwrap().ends_with(ending));
    cost
}

/// A machine on which a real session of `Read` calls has left a transcript of this size or more.
fn transcript(megabytes: usize) -> Scratch {
    const BYTES_PER_CALL: usize = 7_500;
    let scratch = warm_scratch();
    let mut stretch: Vec<Value> = (0..CALLS_BETWEEN_COMPACTIONS)
        .map(|part| read_of_new_file(&scratch, part))
        .collect();
    stretch[0]["usage"] = json!({ "input_tokens": 990_000 });
    let calls = megabytes * MEGABYTE / BYTES_PER_CALL;
    let turns = stretch.iter().cycle();
    let turns: Vec<_> = turns.take(calls.next_multiple_of(stretch.len())).collect();
    scratch.write("script.json", json!(turns).to_string());
    scratch.run(&["-p", "go", "--script=script.json"]).ok();

    let files = walkdir::WalkDir::new(scratch.home.join(".claude/projects"));
    let sizes = files
        .into_iter()
        .map(|file| file.unwrap().metadata().unwrap().len());
    assert!(sizes.max().unwrap() >= (megabytes * MEGABYTE) as u64);
    scratch
}

fn resume(scratch: &Scratch) -> Cost {
    let model = MockModel::start(json!([]));
    let cost = Cost::of(TENTER, &["--continue"], scratch, &model);
    let messages = model.requests()[0]["messages"].as_array().unwrap().len();
    assert!(messages > CALLS_BETWEEN_COMPACTIONS);
    cost
}
