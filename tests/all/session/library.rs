//! The `tenter-agent` library, as a Rust program uses it.

use std::sync::{Arc, Mutex};

use serde_json::json;
use tenter_agent::model::Script;
use tenter_agent::permissions::{Mode, Rule};
use tenter_agent::policy::{Action, Answer, Hook, Ruling};
use tenter_agent::runtime::{self, Folders, Host};
use tenter_agent::tools::ToolOutput;
use tenter_agent::{
    Approval, Ending, EventKind, HookFn, Options, Question, Session, TaskStatus, ToolFn,
};
use tokio::sync::Barrier;

use super::*;
use crate::harness::Ran;

/// A session reads the process's environment, so the test runs itself again on a scratch machine.
fn on_scratch_machine(script: Value, test: impl AsyncFnOnce(Options)) {
    const MARK: &str = "ON_SCRATCH_MACHINE";
    if std::env::var_os(MARK).is_none() {
        let scratch = Scratch::new();
        let mut command = scratch.command(std::env::current_exe().unwrap());
        command
            .env(MARK, "1")
            .args(["--exact", std::thread::current().name().unwrap()]);
        Ran::from(&mut command, "").ok().says(&["1 passed"]);
        return;
    }
    let host = Host::open(runtime::Options::new(
        Folders::from_env().unwrap(),
        std::env::current_dir().unwrap(),
    ));
    let mut options = Options::new(host.unwrap());
    options.script = Some(Script::from_json(script).unwrap());
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    runtime.block_on(async {
        tokio::time::timeout(std::time::Duration::from_secs(120), test(options))
            .await
            .unwrap()
    });
}

async fn wait_for<T>(session: &mut Session, pick: impl Fn(tenter_agent::Event) -> Option<T>) -> T {
    loop {
        if let Some(found) = pick(session.next().await.unwrap()) {
            return found;
        }
    }
}

async fn result_of(session: &mut Session) -> tenter_agent::TurnResult {
    wait_for(session, |event| {
        if let EventKind::Result(result) = event.kind {
            Some(*result)
        } else {
            None
        }
    })
    .await
}

async fn status_of_task(session: &mut Session) -> TaskStatus {
    wait_for(session, |event| match event.kind {
        EventKind::TaskEnded(report) => Some(report.status),
        _ => None,
    })
    .await
}

fn exists(name: &str) -> bool {
    Path::new(name).exists()
}

#[test]
fn neighbouring_read_only_calls_run_together_and_others_run_alone() {
    let script = json!([[{"tool": "look"}, {"tool": "look"}, {"tool": "change"}, {"tool": "look"}, {"tool": "look"}]]);
    on_scratch_machine(script, async |mut options| {
        let log = Arc::new(Mutex::new(String::new()));
        let tool = |name: &'static str, company: usize| {
            let (log, barrier) = (log.clone(), Arc::new(Barrier::new(company)));
            ToolFn::new(name, "", json!({"type": "object"}), move |_| {
                let (log, barrier) = (log.clone(), barrier.clone());
                async move {
                    log.lock().unwrap().push_str(&format!("({name}"));
                    barrier.wait().await;
                    tokio::task::yield_now().await;
                    log.lock().unwrap().push(')');
                    ToolOutput::text("ok")
                }
            })
        };
        options.tools = vec![
            Arc::new(tool("look", 2).read_only()),
            Arc::new(tool("change", 1)),
        ];
        options.allow = Rule::parse_list("look,change").unwrap();
        Session::start(options)
            .await
            .unwrap()
            .ask("go")
            .await
            .unwrap();
        assert_eq!(*log.lock().unwrap(), "(look(look))(change)(look(look))");
    });
}

#[test]
fn an_input_that_the_approver_changes_is_judged_again() {
    let calls = ["fine", "hooked", "ruled", "doubtful"].map(|name| bash(name, "touch original"));
    let script = json!([calls]);
    on_scratch_machine(script, async |mut options| {
        let asked = Arc::new(Mutex::new(Vec::new()));
        let log = asked.clone();
        options.approver = Some(Arc::new(move |question: Question| {
            let id = question.call.id.clone();
            log.lock().unwrap().push(id.clone());
            let is_first_question = question.call.input["command"] == "touch original";
            let input = Some(json!({"command": format!("touch {id}")}));
            async move {
                if is_first_question {
                    Approval::Allow {
                        input,
                        updates: Vec::new(),
                    }
                } else {
                    Approval::deny("on second thoughts")
                }
            }
        }));
        options.hooks.push(Arc::new(HookFn::new(
            "guard",
            Hook::PreToolUse,
            |event| async move {
                Ok(
                    match event.call().unwrap().input["command"].as_str().unwrap() {
                        "touch hooked" => Ruling::new(Action::Deny, "no").into(),
                        "touch doubtful" => Ruling::new(Action::Ask, "sure?").into(),
                        _ => Answer::default(),
                    },
                )
            },
        )));
        options.deny = Rule::parse_list("Bash(touch ruled)").unwrap();
        let result = Session::start(options)
            .await
            .unwrap()
            .ask("go")
            .await
            .unwrap();

        assert_eq!(
            ["original", "fine", "hooked", "ruled", "doubtful"].map(exists),
            [false, true, false, false, false]
        );
        assert_eq!(
            *asked.lock().unwrap(),
            ["fine", "hooked", "ruled", "doubtful", "doubtful"]
        );
        assert_eq!(result.denials.len(), 3);
    });
}

#[test]
fn an_interrupt_ends_the_turn_and_the_session_can_be_steered_on() {
    let script = json!([{"text": "never", "delay_ms": 600_000}, write("1", "one.txt"), write("2", "two.txt")]);
    on_scratch_machine(script, async |mut options| {
        let (asked, mut questions) = tokio::sync::mpsc::unbounded_channel();
        options.approver = Some(Arc::new(move |_: Question| {
            asked.send(()).unwrap();
            std::future::pending()
        }));
        let (copied, mut copies) = tokio::sync::mpsc::unbounded_channel();
        options.mirror = Some(Arc::new(move |_, _| copied.send(()).unwrap_or_default()));
        let mut session = Session::start(options).await.unwrap();
        let handle = session.handle().clone();

        // The prompt is saved just before its request is made.
        handle.send("first");
        copies.recv().await;
        handle.interrupt();
        assert_eq!(
            result_of(&mut session).await.ending,
            Ending::Interrupted { in_tools: false }
        );

        handle.send("second");
        questions.recv().await;
        handle.interrupt();
        assert_eq!(
            result_of(&mut session).await.ending,
            Ending::Interrupted { in_tools: true }
        );

        handle.interrupt();
        assert!(handle.set_permission_mode(Mode::BypassPermissions).is_err());
        handle.set_permission_mode(Mode::AcceptEdits).unwrap();
        let haiku = handle.set_model("haiku");
        let result = session.ask("third").await.unwrap();
        assert_eq!(
            (result.ending, ["one.txt", "two.txt"].map(exists)),
            (Ending::Completed, [false, true])
        );
        assert_eq!(result.costs.by_model[&haiku].input_tokens, 20);
        assert_eq!(handle.context_usage().tokens, 15);
    });
}

#[test]
fn the_mirror_gets_what_the_transcript_holds_and_stream_events_spell_the_reply() {
    on_scratch_machine(
        json!([bash("b", "true"), {"text": "안녕"}]),
        async |mut options| {
            let mirrored = Arc::new(Mutex::new((PathBuf::new(), String::new())));
            let copy = mirrored.clone();
            options.mirror = Some(Arc::new(move |path, lines| {
                let mut copy = copy.lock().unwrap();
                *copy = (path.to_owned(), copy.1.clone() + lines);
            }));
            options.stream_events = true;
            let mut session = Session::start(options).await.unwrap();
            session.handle().send("go");
            session.handle().close();
            let mut spelt = String::new();
            while let Some(event) = session.next().await {
                if let EventKind::Stream(event) = event.kind {
                    spelt += event["delta"]["text"].as_str().unwrap_or_default();
                }
            }
            let (path, lines) = mirrored.lock().unwrap().clone();
            assert_eq!(
                (spelt.as_str(), fs::read_to_string(path).unwrap()),
                ("안녕", lines)
            );
        },
    );
}

#[test]
fn a_stopped_subagent_reports_and_its_report_starts_a_turn() {
    let script = json!({
        "turns": [{"tool": "Agent", "input": {"description": "wait", "prompt": "SUB"}}, {"text": "launched"}, {"text": "noted"}],
        "routes": {"SUB": [{"text": "never", "delay_ms": 600_000}]},
    });
    on_scratch_machine(script, async |options| {
        let mut session = Session::start(options).await.unwrap();
        session.handle().send("go");
        let task = wait_for(&mut session, |event| event.task).await;
        assert_eq!(result_of(&mut session).await.text, "launched");

        assert!(session.handle().stop_task(&task.id) && !session.handle().stop_task("unknown"));
        assert_eq!(status_of_task(&mut session).await, TaskStatus::Stopped);
        let result = result_of(&mut session).await;
        assert_eq!((result.text.as_str(), result.from_task), ("noted", true));
        assert!(matches!(
            session.next().await.unwrap().kind,
            EventKind::Idle
        ));
    });
}

#[test]
fn the_model_can_stop_a_background_subagent() {
    let script = json!({
        "turns": [
            {"tool": "Agent", "input": {"description": "wait", "prompt": "SUB"}},
            {"text": "launched"},
            {"tool": "TaskStop", "input": {"task_id": "unknown to the script"}},
        ],
        "routes": {"SUB": [{"text": "never", "delay_ms": 600_000}]},
    });
    on_scratch_machine(script, async |mut options| {
        let id = Arc::new(Mutex::new(String::new()));
        let known = id.clone();
        options.hooks.push(Arc::new(HookFn::new(
            "fills in the id",
            Hook::PreToolUse,
            move |event| {
                let rewrite = Ruling::new(
                    Action::Rewrite(json!({"task_id": *known.lock().unwrap()})),
                    "",
                );
                std::future::ready(Ok(if event.call().unwrap().name == "TaskStop" {
                    rewrite.into()
                } else {
                    Answer::default()
                }))
            },
        )));
        let mut session = Session::start(options).await.unwrap();
        session.handle().send("start it");
        let task = wait_for(&mut session, |event| event.task).await;
        id.lock().unwrap().clone_from(&task.id);
        result_of(&mut session).await;
        session.handle().send("stop it");
        assert_eq!(status_of_task(&mut session).await, TaskStatus::Stopped);
    });
}
