//! Answers as its settings say, so that one component can play any part in a test of dispatch.
//!
//! A setting `pre`, `post`, `stop` or `prompt` is a list of `[when, verdict, text]`: if the command,
//! output, last message or prompt holds `when`, that verdict is given under the rule `verdict`.
//! The harness overwrites the digits in its name and its tool's name, to make several of it.

use std::sync::atomic::{AtomicU32, Ordering};

use tenter_sdk::{
    Call, Matcher, Objection, Output, OutputVerdict, Plugin, Result, Tool, Value, Verdict, json,
};

static CALLS: AtomicU32 = AtomicU32::new(0);

fn cues(hook: &str, seen: &str) -> Result<Vec<(String, String)>> {
    let settings: Value = tenter_sdk::settings()?;
    let script: Vec<[String; 3]> =
        tenter_sdk::serde_json::from_value(settings.get(hook).cloned().unwrap_or(json!([])))?;
    let mut cues = Vec::new();
    for [_, verdict, text] in script.into_iter().filter(|[when, ..]| seen.contains(when)) {
        let calls = CALLS.fetch_add(1, Ordering::Relaxed) + 1;
        let text = text
            .replace("{seen}", seen)
            .replace("{calls}", &calls.to_string());
        match verdict.as_str() {
            "error" => return Err(text.into()),
            "panic" => panic!("{text}"),
            "loop" => loop {
                std::hint::spin_loop();
            },
            "sleep" => std::thread::sleep(std::time::Duration::from_millis(text.parse()?)),
            "allocate-mib" => drop(std::hint::black_box(vec![
                1_u8;
                text.parse::<usize>()? << 20
            ])),
            "context" => tenter_sdk::add_context(&text),
            _ => cues.push((verdict, text)),
        }
    }
    Ok(cues)
}

fn before(call: &Call) -> Result<Vec<Verdict>> {
    let seen = call.command().unwrap_or_else(|| {
        call.paths()
            .iter()
            .map(|path| path.resolved.as_str())
            .collect()
    });
    let verdict = |(verdict, text): (String, String)| match verdict.as_str() {
        "allow" => Verdict::allow(verdict, text),
        "ask" => Verdict::ask(verdict, text),
        "rewrite" => Verdict::rewrite(verdict, "rewritten", &json!({ "command": text })),
        _ => Verdict::deny(verdict, text),
    };
    Ok(cues("pre", &seen)?.into_iter().map(verdict).collect())
}

fn after(_: &Call, output: &Output) -> Result<Vec<OutputVerdict>> {
    let verdict = |(verdict, text): (String, String)| match verdict.as_str() {
        "replace" => OutputVerdict::replace(verdict, "replaced", text),
        _ => OutputVerdict::feedback(verdict, text),
    };
    Ok(cues("post", &output.text())?
        .into_iter()
        .map(verdict)
        .collect())
}

fn object(hook: &str, seen: &str) -> Result<Vec<Objection>> {
    Ok(cues(hook, seen)?
        .into_iter()
        .map(|(rule, text)| Objection::new(rule, text))
        .collect())
}

const ECHO_SCHEMA: &str =
    r#"{ "type": "object", "properties": { "text": { "type": "string" } }, "required": ["text"] }"#;

tenter_sdk::plugin!(
    Plugin::new("puppet-000")
        .settings(r#"{ "type": "object", "additionalProperties": { "type": "array" } }"#)
        .wants_allow()
        .wants_rewrite_input()
        .wants_rewrite_output()
        .pre_tool_use(Matcher::any(), before)
        .post_tool_use(Matcher::any(), after)
        .stop(|stop| object("stop", &stop.last_message()))
        .subagent_stop(|stop| object("subagent-stop", &stop.last_message()))
        .prompt_submit(|prompt| object("prompt", prompt))
        .session_start(|source| cues("start", source).map(drop))
        .session_end(|reason| cues("end", reason).map(drop))
        .tool(Tool::new(
            "echo_000",
            "Says its text back (build 000).",
            ECHO_SCHEMA,
            |input: Value| { Ok(format!("build 000 says {}", input["text"])) }
        ))
);
