//! Draws a random number in `init`, and asks with it and its `greeting` setting. A snapshot gives
//! the same number in every call. The greeting `fail` fails, and `print` prints.

use std::sync::OnceLock;

use tenter_sdk::{Call, Matcher, Plugin, Result, Value, Verdict};

static STARTED: OnceLock<String> = OnceLock::new();

fn start(settings: Value) -> Result<()> {
    let greeting = settings["greeting"].as_str().unwrap_or("hello");
    match greeting {
        "fail" => return Err("no such greeting".into()),
        "print" => println!("starting"),
        _ => {}
    }
    Ok(STARTED.set(format!(
        "{greeting} {}",
        wasip2::random::random::get_random_u64()
    ))?)
}

fn judge(_: &Call) -> Result<Option<Verdict>> {
    println!("judging");
    Ok(Some(Verdict::ask(
        "result",
        STARTED.get().ok_or("init did not run")?,
    )))
}

tenter_sdk::plugin!(
    Plugin::new("starter")
        .settings(r#"{ "type": "object" }"#)
        .init(start)
        .pre_tool_use(Matcher::any(), judge)
);
