//! Wants every capability, and uses the one that the call's input names: `{"do": ["read", PATH]}`.
//! As a hook it asks with the result; as the tool `probe` it returns it.

use std::fs;
use std::io::{Read, Write};
use std::time::{Duration, SystemTime};

use tenter_sdk::state::{self, Scope};
use tenter_sdk::{Call, Matcher, Plugin, Result, Tool, Value, Verdict, http, json, programs};
use wasip2::http::{outgoing_handler, types};

fn act(input: &Value) -> Result<String> {
    let words: Vec<&str> = input["do"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect();
    let done = |()| "done".to_owned();
    let scope = |name: &str| {
        if name == "session" {
            Scope::Session
        } else {
            Scope::Project
        }
    };
    Ok(match words[..] {
        ["read", path] => fs::read_to_string(path)?,
        ["write", path, text] => fs::write(path, text).map(done)?,
        ["append", path, text] => fs::File::options()
            .append(true)
            .open(path)?
            .write_all(text.as_bytes())
            .map(done)?,
        ["list", path] => {
            let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
            fs::read_dir(path)?
                .map(|entry| Ok(name(entry?)))
                .collect::<Result<Vec<_>>>()?
                .join(" ")
        }
        ["exists", path] => std::path::Path::new(path).exists().to_string(),
        ["size", path] => fs::metadata(path)?.len().to_string(),
        ["mkdir", path] => fs::create_dir_all(path).map(done)?,
        ["rename", from, to] => fs::rename(from, to).map(done)?,
        ["remove", path] => fs::remove_file(path).map(done)?,
        ["remove-all", path] => fs::remove_dir_all(path).map(done)?,
        ["hold", path, count, milliseconds] => {
            let files = (0..count.parse()?)
                .map(|_: u32| fs::File::open(path))
                .collect::<std::io::Result<Vec<_>>>()?;
            std::thread::sleep(Duration::from_millis(milliseconds.parse()?));
            files.len().to_string()
        }
        ["variables"] => std::env::vars()
            .map(|(name, value)| format!("{name}={value};"))
            .collect(),
        ["now"] => SystemTime::UNIX_EPOCH.elapsed()?.as_secs().to_string(),
        ["random"] => wasip2::random::random::get_random_u64().to_string(),
        ["run", input, ref arguments @ ..] => {
            let exit = programs::run(arguments.iter().copied(), input)?;
            format!("{}|{}|{}", exit.code, exit.output, exit.errors)
        }
        ["get", name, key] => json!(state::get::<Value>(scope(name), key)?).to_string(),
        ["fill", name, key, bytes] => {
            state::set(scope(name), key, &"x".repeat(bytes.parse()?)).map(done)?
        }
        ["unset", name, key] => state::remove(scope(name), key).map(done)?,
        ["count", name, times] => {
            let add_one = |_: u32| {
                state::update(scope(name), "count", |count: Option<u64>| {
                    count.unwrap_or(0) + 1
                })
            };
            (0..times.parse()?)
                .map(add_one)
                .try_fold(0, |_, count| count)?
                .to_string()
        }
        ["send", method, url, body, ref headers @ ..] => {
            let request = headers
                .chunks(2)
                .fold(http::Request::new(method, url), |request, pair| {
                    request.header(pair[0], pair[1])
                });
            let response = request.body(body).send()?;
            let headers: String = response
                .headers
                .iter()
                .map(|header| format!("{}: {}\n", header.name, header.value))
                .collect();
            format!("{}\n{headers}\n{}", response.status, response.text()?)
        }
        ["wasi-post", authority, path, body] => wasi_post(authority, path, body)?,
        _ => return Err(format!("no such action: {words:?}").into()),
    })
}

fn wasi_post(authority: &str, path: &str, text: &str) -> Result<String> {
    let request = types::OutgoingRequest::new(types::Fields::new());
    let set = [
        request.set_method(&types::Method::Post),
        request.set_scheme(Some(&types::Scheme::Http)),
        request.set_authority(Some(authority)),
        request.set_path_with_query(Some(path)),
    ];
    set.into_iter()
        .collect::<std::result::Result<(), ()>>()
        .or(Err("bad request"))?;
    let body = request.body().or(Err("no body"))?;
    let pending = outgoing_handler::handle(request, None)?;
    body.write()
        .or(Err("no stream"))?
        .blocking_write_and_flush(text.as_bytes())?;
    types::OutgoingBody::finish(body, None)?;
    pending.subscribe().block();
    let response = pending
        .get()
        .and_then(|taken| taken.ok())
        .ok_or("no response")??;
    let body = response.consume().or(Err("no body"))?;
    let mut answer = format!("{}\n", response.status());
    body.stream()
        .or(Err("no stream"))?
        .read_to_string(&mut answer)?;
    Ok(answer)
}

fn judge(call: &Call) -> Result<Option<Verdict>> {
    Ok(Some(Verdict::ask("result", act(&call.input())?)))
}

tenter_sdk::plugin!(
    Plugin::new("probe")
        .wants_write("/")
        .wants_http("*")
        .wants_run("**")
        .wants_env("WANTED")
        .wants_env("WANTED_TOO")
        .pre_tool_use(Matcher::any(), judge)
        .tool(Tool::new(
            "probe",
            "Uses a capability.",
            r#"{ "type": "object" }"#,
            |input: Value| act(&input)
        ))
);
