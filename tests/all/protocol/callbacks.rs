//! Hook callbacks and the permission callback.

use super::*;

const ASKS: &str = "--permission-prompt-tool=stdio";
const ALLOWED: &str = "--allowedTools=Bash";

fn hook(event: &str, mut group: Value) -> Value {
    group["hookCallbackIds"] = json!(["guard"]);
    json!({"hooks": {event: [group]}})
}

fn touching() -> (Scratch, MockModel) {
    (
        Scratch::new(),
        MockModel::start(json!([bash("touch", "touch ran")])),
    )
}

fn ran(scratch: &Scratch) -> bool {
    scratch.project.join("ran").exists()
}

#[test]
fn a_hook_callback_that_raises_or_talks_nonsense_blocks_unless_it_opted_out() {
    let nonsense = json!({"hookSpecificOutput": {"permissionDecision": "Deny"}});
    for (group, answer, runs) in [
        (json!({}), Ok(json!({})), true),
        (json!({}), Err("KeyError"), false),
        (json!({}), Ok(nonsense), false),
        (json!({"onFailure": "block"}), Ok(Value::Null), false),
        (json!({"onFailure": "continue"}), Err("KeyError"), true),
    ] {
        let (scratch, model) = touching();
        let mut program = Program::start(&scratch, &model, &[ALLOWED], hook("PreToolUse", group));
        let asked = program.answer(answer);
        assert_eq!(
            program.all("assistant").len(),
            1,
            "the call comes before the question"
        );
        assert_eq!(asked["input"]["tool_input"]["command"], "touch ran");
        let denials = program.until("result")["permission_denials"].take();
        assert_eq!((ran(&scratch), denials == json!([])), (runs, runs));
    }
}

#[test]
fn a_hook_callback_that_never_answers_blocks_and_is_withdrawn() {
    let (scratch, model) = touching();
    let mut program = Program::start(
        &scratch,
        &model,
        &[ALLOWED],
        hook("PreToolUse", json!({"timeout": 0.05})),
    );
    let asked = program.until("control_request");
    assert_eq!(
        program.until("control_cancel_request")["request_id"],
        asked["request_id"]
    );
    program.reply(&asked, Ok(json!({})));
    assert_eq!(program.finish(), 0);
    assert_mentions(&model.tool_result("touch"), "no answer within");
    assert!(!ran(&scratch));
}

#[test]
fn a_callback_that_raises_after_a_tool_withholds_its_output() {
    let (scratch, model) = (
        Scratch::new(),
        MockModel::start(json!([bash("cat", "cat private.txt")])),
    );
    scratch.write("private.txt", "PRIVATE");
    let mut program = Program::start(&scratch, &model, &[], hook("PostToolUse", json!({})));
    assert_mentions(&program.answer(Err("oops")), "PRIVATE");
    assert_eq!(program.finish(), 0);
    assert!(
        !json!([model.requests(), transcript(&scratch)])
            .to_string()
            .contains("PRIVATE")
    );
}

#[test]
fn a_callback_that_says_not_to_continue_ends_the_turn() {
    let (scratch, model) = touching();
    let mut program = Program::start(&scratch, &model, &[ALLOWED], hook("PreToolUse", json!({})));
    program.answer(Ok(json!({"continue": false})));
    assert_eq!(program.until("result")["is_error"], true);
    assert_eq!((ran(&scratch), model.requests().len()), (false, 1));
}

#[test]
fn only_a_well_formed_allow_approves_a_call() {
    for (answer, runs) in [
        (Ok(json!({"behavior": "allow"})), true),
        (Ok(json!({"behavior": "allow", "updatedInput": {}})), true),
        (
            Ok(json!({"behavior": "allow", "updatedInput": "touch ran"})),
            false,
        ),
        (Ok(json!({})), false),
        (Err("TypeError"), false),
    ] {
        let (scratch, model) = touching();
        let mut program = Program::start(&scratch, &model, &[ASKS], json!({}));
        assert_eq!(program.answer(answer)["subtype"], "can_use_tool");
        program.until("result");
        assert_eq!(ran(&scratch), runs);
    }
}

#[test]
fn a_plugin_judges_the_input_that_a_callback_wrote() {
    let (scratch, model) = touching();
    scratch.install("no-sudo", crate::harness::plugin("no-sudo-rust"));
    let mut program = Program::start(&scratch, &model, &[ASKS], json!({}));
    program.answer(Ok(
        json!({"behavior": "allow", "updatedInput": {"command": "touch ran; sudo --version"}}),
    ));
    program.until("result");
    assert!(!ran(&scratch));
    assert_mentions(
        &program.all("findings")[0]["findings"],
        r#""plugin":"no-sudo","rule":"sudo","verdict":"deny""#,
    );
}

#[test]
fn an_interrupt_withdraws_the_open_question() {
    let (scratch, model) = touching();
    let mut program = Program::start(&scratch, &model, &[ASKS], json!({}));
    let asked = program.until("control_request");
    program.post("interrupt", json!({}));
    assert_eq!(program.until("result")["terminal_reason"], "aborted_tools");
    assert_eq!(
        program.all("control_cancel_request")[0]["request_id"],
        asked["request_id"]
    );
    program.reply(&asked, Ok(json!({"behavior": "allow"})));
    program.prompt("again");
    assert_eq!((program.finish(), ran(&scratch)), (0, false));
}

#[test]
fn a_question_that_can_no_longer_be_answered_is_a_denial() {
    let (scratch, model) = touching();
    let mut program = Program::start(&scratch, &model, &[ASKS], json!({}));
    program.until("control_request");
    assert_eq!((program.finish(), ran(&scratch)), (0, false));
    assert_mentions(&model.tool_result("touch"), "closed the control channel");
}
