//! Uses every hook and capability once. Each language has the same plugin, under the same cases.

use std::sync::OnceLock;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, fs};

use serde::Deserialize;
use tenter_sdk::http::Request;
use tenter_sdk::state::{self, Scope};
use tenter_sdk::{
    Call, Kind, Matcher, Objection, Output, OutputVerdict, Plugin, Result, Stop, Tool, Verdict,
    add_context, json, log, programs, rule_enabled, session, settings, shell,
};

const SETTINGS: &str = r#"{
    "type": "object",
    "properties": { "banned": { "type": "string" }, "greeting": { "type": "string" } }
}"#;
const ARGUMENTS: &str = r#"{
    "type": "object",
    "properties": { "action": { "type": "string" }, "text": { "type": "string" } },
    "required": ["action", "text"]
}"#;
const RULES: [(&str, &str); 11] = [
    ("banned", "The program that the settings ban"),
    ("unclear", "A command that cannot be followed"),
    ("harmless", "pwd needs no approval"),
    ("quiet", "make runs with -s"),
    ("lock", "A write to a lock file"),
    ("plain-http", "A fetch without TLS"),
    ("failed", "A command that failed"),
    ("password", "A password in an output"),
    ("unfinished", "A stop with work left"),
    ("silent", "A subagent with nothing to say"),
    ("leak", "A password in a prompt"),
];

static BANNED: OnceLock<Option<String>> = OnceLock::new();

#[derive(Deserialize)]
struct Settings {
    banned: Option<String>,
    greeting: Option<String>,
}

#[derive(Deserialize)]
struct Arguments {
    action: String,
    text: String,
}

fn init(settings: Settings) -> Result<()> {
    BANNED.get_or_init(|| settings.banned);
    Ok(())
}

fn before(call: &Call) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    for command in &call.shell().commands {
        if BANNED.get().and_then(Option::as_ref) == Some(&command.program) {
            let reason = format!("{} is banned in {}.", command.program, command.cwd.text);
            verdicts.push(Verdict::deny("banned", reason));
        }
    }
    if !call.shell().gaps.is_empty() {
        verdicts.push(Verdict::ask("unclear", "This cannot be followed."));
    }
    match call.command().as_deref() {
        Some("pwd") => verdicts.push(Verdict::allow("harmless", "It changes nothing.")),
        Some("make") => {
            let mut input = call.input();
            input["command"] = json!("make -s");
            verdicts.push(Verdict::rewrite("quiet", "Less output.", &input));
        }
        Some("crash") => panic!("crashed on purpose"),
        _ => {}
    }
    if call.paths().iter().any(|it| it.resolved.ends_with(".lock")) {
        verdicts.push(Verdict::deny("lock", "Leave lock files to their tools."));
    }
    if call.written().iter().any(|text| text.contains("TODO")) {
        add_context("Finish each TODO.");
    }
    if call.url().is_some_and(|url| url.starts_with("http://")) {
        verdicts.push(Verdict::deny("plain-http", "Use https."));
    }
    verdicts
}

fn after(call: &Call, output: &Output) -> Option<OutputVerdict> {
    let text = output.text();
    if text.contains("hunter2") && rule_enabled("password") {
        let masked = text.replace("hunter2", "***");
        return Some(OutputVerdict::replace("password", "Masked.", masked));
    }
    let feedback = || OutputVerdict::feedback("failed", format!("{} failed.", call.name));
    output.failed.then(feedback)
}

fn stop(stop: &Stop) -> Option<Objection> {
    (stop.continuations == 0 && stop.last_message().contains("TODO"))
        .then(|| Objection::new("unfinished", "Finish the work."))
}

fn subagent_stop(stop: &Stop) -> Option<Objection> {
    let is_silent = stop.last_message().is_empty();
    is_silent.then(|| Objection::new("silent", "Say what you found."))
}

fn prompt(prompt: &str) -> Option<Objection> {
    let leaks = prompt.contains("hunter2");
    leaks.then(|| Objection::new("leak", "That is a password."))
}

fn start(source: &str) -> Result<()> {
    log("a session starts");
    add_context(&format!("Session {}: {source}.", session().id));
    Ok(())
}

fn end(reason: &str) -> Result<()> {
    state::remove(Scope::Session, "count")?;
    state::set(Scope::Project, "ended", &reason)
}

fn act(Arguments { action, text }: Arguments) -> Result<String> {
    let in_project = |path: &str| format!("{}/{path}", session().project);
    Ok(match action.as_str() {
        "greet" => {
            let greeting = settings::<Settings>()?.greeting;
            format!("{}, {text}!", greeting.as_deref().unwrap_or("Hello"))
        }
        "analyse" => {
            let commands = shell::analyse_text(&text, "/").commands;
            let programs: Vec<_> = commands.into_iter().map(|it| it.program).collect();
            programs.join(" ")
        }
        "count" => {
            let add_one = |count: Option<u32>| count.unwrap_or(0) + 1;
            format!("count {}", state::update(Scope::Session, "count", add_one)?)
        }
        "recall" => state::get(Scope::Project, &text)?.unwrap_or_else(|| "nothing".to_owned()),
        "read" => fs::read_to_string(in_project(&text)).map_err(|_| "cannot read it")?,
        "write" => {
            fs::write(in_project("notes/last.txt"), text)?;
            "written".to_owned()
        }
        "variable" => env::var(text).unwrap_or_else(|_| "unset".to_owned()),
        "run" => {
            let exit = programs::run(["git", &text], "")?;
            format!("{} {}", exit.code, exit.output)
        }
        "post" => {
            let request = Request::new("POST", text).header("accept", "text/plain");
            let response = request.body("ping").send()?;
            format!("{} {}", response.status, response.text()?)
        }
        "clock" => {
            let now = SystemTime::now().duration_since(UNIX_EPOCH)?;
            now.as_secs().to_string()
        }
        _ => return Err(format!("no action is called {action}").into()),
    })
}

tenter_sdk::plugin!(
    Plugin::new("everything")
        .description("Uses every hook and capability")
        .rules(|| RULES)
        .settings(SETTINGS)
        .wants_read("{project}/data")
        .wants_write("{project}/notes")
        .wants_env("TEAM")
        .wants_run("git status")
        .wants_http("api.example.com")
        .wants_allow()
        .wants_rewrite_input()
        .wants_rewrite_output()
        .init(init)
        .pre_tool_use([Kind::Shell, Kind::Write, Kind::Fetch], before)
        .post_tool_use(Matcher::tools(["Bash"]), after)
        .stop(stop)
        .subagent_stop(subagent_stop)
        .prompt_submit(prompt)
        .session_start(start)
        .session_end(end)
        .tool(Tool::new("act", "Uses one capability.", ARGUMENTS, act))
);
