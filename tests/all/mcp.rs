//! `tenter mcp`, spoken to in raw JSON-RPC. `make test-agents` uses the official client.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::harness::{Scratch, puppet};
use crate::hook::with_puppet;

struct Client {
    process: Child,
    messages: Lines<BufReader<ChildStdout>>,
}

impl Client {
    fn start(scratch: &Scratch) -> Client {
        let mut command = scratch.tenter(&["mcp"]);
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let messages = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut client = Client { process, messages };
        let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
        assert_eq!(
            client.ask("initialize", hello)["result"]["capabilities"]["tools"]["listChanged"],
            true
        );
        client.send(json!({ "method": "notifications/initialized" }));
        client
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        writeln!(self.process.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn receive(&mut self) -> Value {
        serde_json::from_str(&self.messages.next().unwrap().unwrap()).unwrap()
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": 1, "method": method, "params": params }));
        self.receive()
    }

    /// Whether the call failed, and its texts.
    fn echo(&mut self, text: Value) -> (bool, String) {
        let result = &self.ask(
            "tools/call",
            json!({ "name": "echo_001", "arguments": { "text": text } }),
        )["result"];
        let texts = result["content"]
            .as_array()
            .unwrap()
            .iter()
            .map(|block| block["text"].as_str().unwrap());
        (
            result["isError"] == true,
            texts.collect::<Vec<_>>().join("|"),
        )
    }

    fn close(mut self) {
        drop(self.process.stdin.take());
        assert!(self.process.wait().unwrap().success());
    }
}

#[test]
fn tools_are_listed_with_schemas_and_called_with_checked_arguments() {
    let scratch = with_puppet("");
    let mut client = Client::start(&scratch);
    let tool = &client.ask("tools/list", json!({}))["result"]["tools"][0];
    assert_eq!(
        (&tool["name"], &tool["inputSchema"]["required"]),
        (&json!("echo_001"), &json!(["text"]))
    );
    assert_eq!(
        tool["annotations"],
        json!({ "readOnlyHint": false, "destructiveHint": false, "openWorldHint": false })
    );
    assert_eq!(
        client.echo(json!("hi")),
        (false, "build 000 says \"hi\"".to_owned())
    );
    let (failed, text) = client.echo(json!(7));
    assert!(failed && text.contains("at /text"), "{text}");
    assert_eq!(
        client.ask("tools/call", json!({ "name": "nothing" }))["error"]["code"],
        -32602
    );
    client.close();
}

#[test]
fn a_tools_output_passes_the_guards() {
    let scratch = with_puppet(r#"post = [["hi", "feedback", "mind"]]"#);
    let mut client = Client::start(&scratch);
    assert!(
        client
            .echo(json!("hi"))
            .1
            .ends_with("|puppet-001 (feedback): mind")
    );
    let token = ["ghp", "_u7Qz2LmX9aBc4DeF6gHi8JkL0mNo1PqR3sTv"].concat();
    let (failed, text) = client.echo(json!(token));
    assert!(
        !failed && text.starts_with("build 000 says") && !text.contains(&token),
        "{text}"
    );
    client.close();
}

#[test]
fn a_call_that_a_guard_stops_is_an_error_until_the_user_allows_it() {
    let scratch = with_puppet(r#"pre = [["", "ask", "sure?"]]"#);
    let mut client = Client::start(&scratch);
    let (failed, text) = client.echo(json!("hi"));
    assert!(
        failed && text.contains("sure?") && !text.contains("says"),
        "{text}"
    );
    crate::hook::allow(&scratch, &text);
    assert!(!client.echo(json!("hi")).0);
    client.close();
}

#[test]
fn the_client_hears_when_the_tools_change() {
    let scratch = Scratch::new();
    let mut client = Client::start(&scratch);
    assert_eq!(
        client.ask("tools/list", json!({}))["result"]["tools"],
        json!([])
    );
    scratch.install("puppet-001", puppet(1));
    assert_eq!(
        client.receive()["method"],
        "notifications/tools/list_changed"
    );
    assert!(!client.echo(json!("hi")).0);
    client.close();
}

#[test]
fn cancelled_calls_give_back_their_room() {
    let scratch = with_puppet(
        "post = [['slow', 'sleep', '3600000']]\n[plugin.puppet-001.limits]\ntimeout-ms = 3600000",
    );
    let mut client = Client::start(&scratch);
    // More than the sandbox has slots for, so the last call runs only if these have stopped.
    for id in 100..200 {
        let params = json!({ "name": "echo_001", "arguments": { "text": "slow" } });
        client.send(json!({ "id": id, "method": "tools/call", "params": params }));
    }
    assert_eq!(client.ask("ping", json!({}))["id"], 1);
    for id in 100..200 {
        client.send(json!({ "method": "notifications/cancelled", "params": { "requestId": id } }));
    }
    assert!(!client.echo(json!("hi")).0);
    client.close();
}
