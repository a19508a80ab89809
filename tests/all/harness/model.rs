//! A Messages API on loopback that plays a script, and keeps the requests for a test to look at.
//!
//! The script is a list of turns, or `{"turns": [...], "routes": {MARKER: [...]}}`, as for
//! `--script`, except that every request uses up a turn. A turn's first block may also carry
//! `"headers": {...}` and a `"fault"`: `"error"` (an error event in mid-stream), `"cut"` (the stream
//! just ends) or `"hang"` (no answer). `{"block": {...}}` sends any content block as it is.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use super::{Ran, Scratch};

pub struct MockModel {
    url: String,
    shared: Arc<(Mutex<State>, Condvar)>,
}

#[derive(Clone, Debug)]
pub struct Received {
    pub headers: BTreeMap<String, String>,
    pub body: Value,
}

struct State {
    /// The main script comes last, under the empty marker, which every prompt contains.
    routes: Vec<(String, VecDeque<Value>)>,
    received: Vec<Received>,
}

impl MockModel {
    pub fn start(script: Value) -> MockModel {
        let script = if script.is_array() {
            json!({"turns": script})
        } else {
            script
        };
        let queue = |turns: &Value| turns.as_array().cloned().unwrap_or_default().into();
        let routes = script["routes"].as_object().into_iter().flatten();
        let mut routes: Vec<_> = routes
            .map(|(marker, turns)| (marker.clone(), queue(turns)))
            .collect();
        routes.push((String::new(), queue(&script["turns"])));
        let shared = Arc::new((
            Mutex::new(State {
                routes,
                received: Vec::new(),
            }),
            Condvar::new(),
        ));

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = MockModel {
            url: format!("http://{}", listener.local_addr().unwrap()),
            shared: shared.clone(),
        };
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                std::thread::spawn(move || serve(stream, &shared));
            }
        });
        mock
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// The binary, pointed at this mock.
    pub fn command(&self, scratch: &Scratch, args: &[&str]) -> Command {
        let mut command = scratch.tenter(args);
        command
            .env("ANTHROPIC_BASE_URL", &self.url)
            .env("ANTHROPIC_API_KEY", "made-up-key");
        command
    }

    /// Runs `tenter -p go` with these flags against this mock.
    pub fn run(&self, scratch: &Scratch, flags: &[&str]) -> Ran {
        Ran::from(self.command(scratch, &["-p", "go"]).args(flags), "")
    }

    pub fn received(&self) -> Vec<Received> {
        self.shared.0.lock().unwrap().received.clone()
    }

    /// The body of each request so far.
    pub fn requests(&self) -> Vec<Value> {
        self.received()
            .into_iter()
            .map(|request| request.body)
            .collect()
    }

    /// The requests of the conversation whose first message contains `marker`.
    pub fn requests_of(&self, marker: &str) -> Vec<Value> {
        self.requests()
            .into_iter()
            .filter(|body| body["messages"][0].to_string().contains(marker))
            .collect()
    }

    pub fn wait_for_requests(&self, count: usize) {
        let (state, arrived) = &*self.shared;
        let too_few = |state: &mut State| state.received.len() < count;
        let waited =
            arrived.wait_timeout_while(state.lock().unwrap(), Duration::from_secs(120), too_few);
        assert!(!waited.unwrap().1.timed_out(), "request {count} never came");
    }

    /// The result that the model got for the call that the script gave this `id`.
    pub fn tool_result(&self, id: &str) -> Value {
        let requests = self.requests();
        let mut all = requests
            .iter()
            .flat_map(|body| body["messages"].as_array().unwrap())
            .flat_map(blocks);
        all.find(|block| block["tool_use_id"] == id)
            .unwrap_or_else(|| panic!("no result for {id}"))
            .clone()
    }

    /// Fails unless each request keeps the system prompt, the tools and every block of the one before.
    pub fn assert_append_only(&self) {
        let flat = |body: &Value| -> Vec<(Value, Value)> {
            let messages = body["messages"].as_array().unwrap().iter();
            let mut all: Vec<_> = messages
                .flat_map(|m| blocks(m).map(|block| (m["role"].clone(), block.clone())))
                .collect();
            all.iter_mut().for_each(|(_, block)| {
                drop(block.as_object_mut().unwrap().remove("cache_control"))
            });
            all
        };
        for pair in self.requests().windows(2) {
            assert_eq!(pair[0]["system"], pair[1]["system"]);
            assert_eq!(pair[0]["tools"], pair[1]["tools"]);
            let (before, after) = (flat(&pair[0]), flat(&pair[1]));
            assert_eq!(before[..], after[..before.len()]);
        }
    }
}

fn blocks(message: &Value) -> impl Iterator<Item = &Value> {
    message["content"].as_array().into_iter().flatten()
}

fn serve(mut stream: TcpStream, (state, arrived): &(Mutex<State>, Condvar)) -> io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    while let Some(request) = read_request(&mut reader)? {
        let body = request.body.clone();
        let (turn, number) = {
            let mut state = state.lock().unwrap();
            state.received.push(request);
            let first = body["messages"][0].to_string();
            let (_, turns) = state
                .routes
                .iter_mut()
                .find(|(marker, _)| first.contains(marker))
                .unwrap();
            (
                turns.pop_front().unwrap_or(json!({"text": "done"})),
                state.received.len(),
            )
        };
        arrived.notify_all();
        let turn = match broken_rule(&body) {
            Some(message) => json!([{"status": 400, "message": message}]),
            None if turn.is_array() => turn,
            None => json!([turn]),
        };
        if turn[0]["fault"] == "hang" {
            return io::copy(&mut reader, &mut io::sink()).map(drop);
        }
        stream.write_all(response(&turn, &body["model"], number).as_bytes())?;
    }
    Ok(())
}

fn read_request(reader: &mut BufReader<TcpStream>) -> io::Result<Option<Received>> {
    let lines: Vec<String> = reader
        .by_ref()
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let Some((first, headers)) = lines.split_first() else {
        return Ok(None);
    };
    // The benchmarks also serve Claude Code, which adds a query.
    assert_eq!(
        first.replace("?beta=true", ""),
        "POST /v1/messages HTTP/1.1"
    );
    let headers = headers.iter().filter_map(|line| line.split_once(": "));
    let headers: BTreeMap<_, _> = headers
        .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        .collect();
    let mut body = vec![0; headers["content-length"].parse().unwrap()];
    reader.read_exact(&mut body)?;
    Ok(Some(Received {
        headers,
        body: serde_json::from_slice(&body).unwrap(),
    }))
}

/// The rules of a history for which the real API answers 400.
fn broken_rule(body: &Value) -> Option<&'static str> {
    let mut waiting: Vec<&Value> = Vec::new();
    for message in body["messages"].as_array().unwrap() {
        if blocks(message).next().is_none() || blocks(message).any(|block| block["text"] == "") {
            return Some("a message or a text block is empty");
        }
        let results: Vec<_> = blocks(message)
            .map_while(|block| block.get("tool_use_id"))
            .collect();
        let all_results = blocks(message)
            .filter(|block| block["type"] == "tool_result")
            .count();
        if all_results != waiting.len() || !waiting.iter().all(|id| results.contains(id)) {
            return Some("each call needs one result, at the start of the next message");
        }
        waiting = blocks(message)
            .filter(|block| block["type"] == "tool_use")
            .map(|block| &block["id"])
            .collect();
    }
    (!waiting.is_empty()).then_some("a call has no result")
}

fn response(turn: &Value, model: &Value, number: usize) -> String {
    let error = |kind: &str| json!({"type": "error", "error": {"type": kind, "message": turn[0]["message"]}});
    let (status, content_type, body) = if let Some(status) = turn[0]["status"].as_u64() {
        (status, "application/json", error("api_error").to_string())
    } else {
        let mut events = events(turn.as_array().unwrap(), model, number);
        if let Some(fault) = turn[0]["fault"].as_str() {
            events.truncate(4);
            events.extend((fault == "error").then(|| error("overloaded_error")));
        }
        let frames = events.iter().map(|event| {
            format!(
                "event: {}\ndata: {event}\n\n",
                event["type"].as_str().unwrap()
            )
        });
        (200, "text/event-stream", frames.collect())
    };
    let headers = turn[0]["headers"].as_object().into_iter().flatten();
    let headers: String = headers
        .map(|(name, value)| format!("{name}: {}\r\n", value.as_str().unwrap()))
        .collect();
    format!(
        "HTTP/1.1 {status} Mock\r\ncontent-type: {content_type}\r\ncontent-length: {}\r\n{headers}\r\n{body}",
        body.len()
    )
}

fn events(turn: &[Value], model: &Value, number: usize) -> Vec<Value> {
    let setting = |name: &str| turn.iter().find_map(|step| step.get(name)).cloned();
    let usage = setting("usage").unwrap_or(json!({"input_tokens": 10, "output_tokens": 5}));
    let message = json!({"id": format!("msg_{number}"), "role": "assistant", "model": model, "content": [], "usage": usage});
    let mut events = vec![
        json!({"type": "message_start", "message": message}),
        json!({"type": "ping"}),
    ];
    for (index, step) in turn.iter().enumerate() {
        let in_halves = |kind: &str, field: &str, whole: &str| {
            let (first, second) = whole.split_at(whole.floor_char_boundary(whole.len() / 2));
            vec![
                json!({"type": kind, field: first}),
                json!({"type": kind, field: second}),
            ]
        };
        let (block, deltas) = if let Some(name) = step.get("tool") {
            let id = step
                .get("id")
                .cloned()
                .unwrap_or(json!(format!("toolu_{number}_{index}")));
            let input = step.get("input").map_or("{}".to_owned(), Value::to_string);
            (
                json!({"type": "tool_use", "id": id, "name": name, "input": {}}),
                in_halves("input_json_delta", "partial_json", &input),
            )
        } else if let Some(thinking) = step["thinking"].as_str() {
            let mut deltas = in_halves("thinking_delta", "thinking", thinking);
            deltas.push(
                json!({"type": "signature_delta", "signature": format!("signature_{number}")}),
            );
            (
                json!({"type": "thinking", "thinking": "", "signature": ""}),
                deltas,
            )
        } else if let Some(block) = step.get("block") {
            (block.clone(), Vec::new())
        } else {
            (
                json!({"type": "text", "text": ""}),
                in_halves("text_delta", "text", step["text"].as_str().unwrap_or("")),
            )
        };
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        events.extend(
            deltas.into_iter().map(
                |delta| json!({"type": "content_block_delta", "index": index, "delta": delta}),
            ),
        );
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    let usual = json!(if setting("tool").is_some() {
        "tool_use"
    } else {
        "end_turn"
    });
    let delta = json!({"stop_reason": setting("stop_reason").unwrap_or(usual)});
    events.push(json!({"type": "message_delta", "delta": delta, "usage": {"output_tokens": usage["output_tokens"]}}));
    events.push(json!({"type": "message_stop"}));
    events
}
