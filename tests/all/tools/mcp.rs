use super::*;

fn server() -> Value {
    json!({ "command": "python3", "args": ["-c", include_str!("mcp_server.py")], "env": { "GIVEN": "${UNSET:-default}" } })
}

fn variable(server: &str, name: &str) -> Value {
    call(&format!("mcp__{server}__env"), json!({ "name": name }))
}

fn config(servers: Value) -> String {
    format!("--mcp-config={}", json!({ "mcpServers": servers }))
}

#[test]
fn a_projects_server_waits_for_trust_and_its_tools_for_a_rule() {
    let scratch = Scratch::new();
    let own = json!({ "command": "/nowhere/tenter", "args": ["mcp"] });
    scratch.write(
        ".mcp.json",
        json!({ "mcpServers": { "s": server(), "own": own } }).to_string(),
    );
    let calls = [variable("s", "GIVEN"), variable("s", "ANTHROPIC_API_KEY")];
    let played = play(&scratch, &["--allowedTools=mcp__s"], &calls);
    played.failed(0, "mcp__s__env");
    played.ran.says(&[".mcp.json", "tenter trust"]);
    trust(&scratch);
    play(&scratch, &[], &calls).failed(0, "no rule allows");
    let mut command = session(&scratch, "go", &["--allowedTools=mcp__s"], &calls);
    let played = Played::from(&scratch, command.env("ANTHROPIC_API_KEY", "made-up"));
    assert_eq!([played.ok(0), played.ok(1)], ["default", "unset"]);
    assert!(
        !played.ran.stderr.contains("not available"),
        "Tenter's own entry is skipped"
    );
}

#[test]
fn a_server_that_hangs_dies_or_never_starts_costs_only_its_own_calls() {
    let scratch = Scratch::new();
    let servers =
        config(json!({ "a": server(), "b": server(), "gone": { "command": "./missing" } }));
    let calls = [
        call("mcp__a__hang", json!({})),
        call("mcp__a__die", json!({})),
        variable("a", "GIVEN"),
        variable("b", "GIVEN"),
    ];
    let mut command = session(&scratch, "go", &[BYPASS, &servers], &calls);
    let played = Played::from(&scratch, command.env("MCP_TOOL_TIMEOUT", "3000"));
    played.failed(0, "no answer");
    played.failed(1, "MCP server failed");
    played.failed(2, "MCP server failed");
    assert_eq!(played.ok(3), "default");
    played.ran.says(&["gone is not available"]);

    let mute = config(json!({ "mute": { "command": "sleep", "args": ["600"] } }));
    let mut command = session(&scratch, "go", &[&mute], &[bash("echo on")]);
    assert_eq!(
        Played::from(&scratch, command.env("MCP_TIMEOUT", "50")).ok(0),
        "on"
    );
}

#[test]
fn a_server_is_reached_over_http_with_its_headers() {
    let url = site::serve(|head, body| {
        let request: Value = serde_json::from_str(body).unwrap_or_default();
        let result = match request["method"].as_str() {
            Some("initialize") => {
                json!({ "protocolVersion": "2025-06-18", "capabilities": { "tools": {} }, "serverInfo": { "name": "web", "version": "1" } })
            }
            Some("tools/list") => json!({ "tools": [{ "name": "who.is", "inputSchema": {} }] }),
            Some("tools/call") => {
                json!({ "content": [{ "type": "text", "text": head.contains("x-team: blue").to_string() }] })
            }
            Some(_) => return ("202 Accepted".into(), String::new()),
            None => return ("405 Method Not Allowed".into(), String::new()),
        };
        site::ok(
            "application/json",
            json!({ "jsonrpc": "2.0", "id": request["id"], "result": result }),
        )
    });
    let servers =
        config(json!({ "web": { "type": "http", "url": url, "headers": { "X-Team": "blue" } } }));
    assert_eq!(
        play(
            &Scratch::new(),
            &[BYPASS, &servers],
            &[call("mcp__web__who_is", json!({}))]
        )
        .ok(0),
        "true"
    );
}
