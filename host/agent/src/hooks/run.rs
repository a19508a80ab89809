//! Runs one hook: a command, or a request over HTTP.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

use regex::{Captures, Regex};
use tokio::io::AsyncWriteExt;

use super::Surroundings;
use super::config::{Entry, Kind};
use crate::tools::process::{self, Group, Stream};
use crate::tools::{Capture, http};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);
const MAX_BODY: usize = 4 << 20;

/// How a hook ended. A good HTTP answer is exit code 0, with the body as its output.
pub(super) struct Exit {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// The error says why the hook gave no answer at all.
pub(super) async fn run(
    entry: &Entry,
    payload: String,
    around: &Surroundings,
) -> Result<Exit, String> {
    let timeout = entry
        .timeout
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let timeout = timeout.unwrap_or(DEFAULT_TIMEOUT);
    let running = async {
        match &entry.kind {
            Kind::Command { command, args } => {
                run_command(command, args.as_deref(), payload, around).await
            }
            Kind::Http {
                url,
                headers,
                allowed_env_vars,
            } => post(url, headers, allowed_env_vars, payload, around).await,
            Kind::Unsupported => Err("only command and http hooks can run here; remove it from \
                the settings, or leave those out with --setting-sources"
                .to_owned()),
        }
    };
    let late = |_| format!("it gave no answer within {timeout:?}; raise its `timeout`");
    tokio::time::timeout(timeout, running).await.map_err(late)?
}

async fn run_command(
    text: &str,
    args: Option<&[String]>,
    payload: String,
    around: &Surroundings,
) -> Result<Exit, String> {
    let project = around.project.to_string_lossy();
    let fill = |word: &str| word.replace("${CLAUDE_PROJECT_DIR}", &project);
    let (program, args) = match args {
        Some(args) => (fill(text), args.iter().map(|arg| fill(arg)).collect()),
        None => ("sh".to_owned(), vec!["-c".to_owned(), text.to_owned()]),
    };
    let mut command = process::command(&program, &around.env);
    // Not the shell's directory: `cd` must not change which script a relative command names.
    command.args(args).current_dir(&around.project);
    command
        .env("CLAUDE_PROJECT_DIR", &around.project)
        .env("CLAUDE_CODE_SESSION_ID", &around.session_id);
    let mut group = Group::spawn(&mut command).map_err(|e| format!("cannot run {program}: {e}"))?;
    let stdin = group.child.stdin.take();
    let feed = async move {
        if let Some(mut stdin) = stdin {
            // A hook need not read its input.
            let _ = stdin.write_all(payload.as_bytes()).await;
        }
        std::future::pending::<std::convert::Infallible>().await
    };
    let (mut stdout, mut stderr) = (Capture::default(), Capture::default());
    let ended = group.run(feed, |stream, bytes| match stream {
        Stream::Out => stdout.push(bytes),
        Stream::Err => stderr.push(bytes),
    });
    let Ok(code) = ended.await;
    Ok(Exit {
        code,
        stdout: stdout.into_text(),
        stderr: stderr.into_text(),
    })
}

async fn post(
    url: &str,
    headers: &BTreeMap<String, String>,
    allowed: &[String],
    payload: String,
    around: &Surroundings,
) -> Result<Exit, String> {
    let client = http::client(url, |client| client)?;
    let mut request = client
        .post(url)
        .header("content-type", "application/json")
        .body(payload);
    for (name, value) in headers {
        request = request.header(name, fill_in(value, allowed, around));
    }
    let response = request.send().await.map_err(http::explain)?;
    if !response.status().is_success() {
        return Err(format!("it answered {}", response.status()));
    }
    let stdout = http::text(response, MAX_BODY).await?;
    if !stdout.trim().is_empty() && !stdout.trim_start().starts_with('{') {
        return Err("its answer is no JSON object".to_owned());
    }
    Ok(Exit {
        code: 0,
        stdout,
        stderr: String::new(),
    })
}

/// Fills in each `$NAME` and `${NAME}` that is `allowed`.
fn fill_in(header: &str, allowed: &[String], around: &Surroundings) -> String {
    static VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\$(?:\{(\w+)\}|(\w+))").expect("the pattern is valid"));
    let filled = VARIABLE.replace_all(header, |found: &Captures| {
        let (whole, [name]) = found.extract();
        if allowed.iter().any(|allowed| allowed == name) {
            process::variable(name, &around.env).unwrap_or_default()
        } else {
            whole.to_owned()
        }
    });
    filled.into_owned()
}
