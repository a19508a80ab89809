//! `tenter serve` under load, with the default guards and the log on.

use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::harness::Scratch;
use crate::harness::server::Server;
use crate::memory;
use crate::timing::{Samples, at_least, at_most};

const CONNECTIONS: u32 = 8;
const EVENTS: u32 = 50_000;
/// Each command, and whether it is denied.
const COMMANDS: &[(&str, bool)] = &[
    ("git status", false),
    ("cargo test --release 2>&1 | tail -20", false),
    ("rg -n TODO src && ls -la", false),
    ("npm run build", false),
    ("git reset --hard", true),
];

pub fn load() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch, &[]);
    send(&scratch, &server, EVENTS / 10, None);
    for (path, rate) in [
        ("serve, offered 10,000 events a second", Some(10_000)),
        ("serve, as fast as it answers", None),
    ] {
        let started = Instant::now();
        let samples = send(&scratch, &server, EVENTS, rate);
        let reached = f64::from(EVENTS) / started.elapsed().as_secs_f64();
        let rate = match rate {
            Some(_) => format!("{reached:.0} a second"),
            None => at_least(reached, "a second", 10_000.0),
        };
        let tail = at_most(samples.percentile(99).as_secs_f64() * 1e3, "ms at p99", 2.0);
        samples
            .with_memory(memory::of_process(server.process.id()))
            .print(path, &format!("{rate}; {tail}"));
    }
}

/// At a fixed rate, an event's time runs from when it was due, so a stall counts for every event
/// that it held up.
fn send(scratch: &Scratch, server: &Server, events: u32, rate: Option<u32>) -> Samples {
    let started = Instant::now();
    let session = |number: u32| -> Vec<Duration> {
        let request = |(command, denied): &(&str, bool)| {
            let event = json!({
                "session_id": format!("session-{number}"),
                "cwd": scratch.project,
                "hook_event_name": "PreToolUse",
                "tool_name": "Bash",
                "tool_input": { "command": command },
            });
            (server.event(&event.to_string()), *denied)
        };
        let requests: Vec<(String, bool)> = COMMANDS.iter().map(request).collect();
        let mut connection = server.connect();
        let turns = (number..events).step_by(CONNECTIONS as usize);
        let exchange = |(turn, (request, denied)): (u32, &(String, bool))| {
            let due = rate.map_or_else(Instant::now, |rate| {
                started + Duration::from_secs(1) * turn / rate
            });
            thread::sleep(due.saturating_duration_since(Instant::now()));
            connection.send(request);
            let (status, answer) = connection.receive();
            assert_eq!((status, !answer.is_empty()), (200, *denied), "{answer}");
            due.elapsed()
        };
        turns.zip(requests.iter().cycle()).map(exchange).collect()
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..CONNECTIONS)
            .map(|number| scope.spawn(move || session(number)))
            .collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap())
            .collect()
    })
}
