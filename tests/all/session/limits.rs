//! Turns, budgets, prices, and the judge of `auto` mode.

use serde_json::json;

use super::*;
use crate::harness::MockModel;

/// Five replies that each write a file and use these tokens.
fn spender(input_tokens: u64) -> MockModel {
    let reply = |n| {
        let mut call = write(&format!("w{n}"), &format!("{n}.txt"));
        call["usage"] = json!({"input_tokens": input_tokens, "output_tokens": 0});
        call
    };
    MockModel::start((0..5).map(reply).collect())
}

fn written(scratch: &Scratch) -> usize {
    (0..5)
        .filter(|n| scratch.project.join(format!("{n}.txt")).exists())
        .count()
}

#[test]
fn max_turns_counts_requests_and_the_last_calls_still_run() {
    let (scratch, mock) = (Scratch::new(), spender(10));
    let ran = mock.run(
        &scratch,
        &["--max-turns", "2", "--permission-mode", "acceptEdits", JSON],
    );
    assert_eq!(
        (ran.code, &ran.json()["subtype"]),
        (1, &json!("error_max_turns"))
    );
    assert_eq!((mock.requests().len(), written(&scratch)), (2, 2));
}

#[test]
fn the_reply_that_spends_the_budget_runs_no_call_and_a_resume_remembers() {
    let (scratch, mock) = (Scratch::new(), spender(15_000));
    let flags = [
        "--model",
        "sonnet",
        "--permission-mode",
        "acceptEdits",
        JSON,
        "--continue",
    ];
    let run = |budget| {
        mock.run(
            &scratch,
            &[&flags[..], &["--max-budget-usd", budget]].concat(),
        )
        .json()
    };
    for _ in 0..2 {
        let result = run("0.05");
        assert_eq!(
            (&result["subtype"], &result["total_cost_usd"]),
            (&json!("error_max_budget_usd"), &json!(0.06))
        );
        assert_eq!((mock.requests().len(), written(&scratch)), (2, 1));
    }
    assert_eq!(run("1")["subtype"], "success");
}

#[test]
fn neither_an_unknown_model_nor_a_server_that_counts_nothing_voids_a_budget() {
    for tokens in [1000, 0] {
        let mock = spender(tokens);
        let ran = mock.run(
            &Scratch::new(),
            &["--model", "mystery", "--max-budget-usd", "0.001", JSON],
        );
        assert_eq!(
            ran.says(&["mystery has no known price", "models.toml"])
                .json()["subtype"],
            "error_max_budget_usd"
        );
        assert_eq!(mock.requests().len(), 1);
    }
}

#[test]
fn the_user_can_set_prices_and_aliases_and_a_mistake_there_is_an_error() {
    let scratch = Scratch::new();
    let models = scratch.user.join("models.toml");
    scratch.write(
        &models,
        "[alias]\nmine = 'local-7b'\n[model.local-7b]\ninput = 1\noutput = 0\nmax_tokens = 512",
    );
    let mock = MockModel::start(json!([]));
    assert_eq!(
        mock.run(&scratch, &["--model", "mine", JSON]).ok().json()["total_cost_usd"],
        0.00001
    );
    let request = &mock.requests()[0];
    assert_eq!(
        (
            &request["model"],
            &request["max_tokens"],
            request.get("thinking")
        ),
        (&json!("local-7b"), &json!(512), None)
    );

    for (text, words) in [
        ("[model.x]\ninptu = 1", "inptu"),
        ("[model.x]\ninput = -1", "0 or more"),
    ] {
        scratch.write(&models, text);
        assert_eq!(
            mock.run(&scratch, &[]).says(&["models.toml", words]).code,
            1
        );
    }
}

#[test]
fn a_budget_that_could_never_be_reached_is_refused() {
    for budget in ["NaN", "inf", "0"] {
        assert_eq!(
            spender(1)
                .run(&Scratch::new(), &["--max-budget-usd", budget])
                .says(&["above 0"])
                .code,
            1
        );
    }
}

#[test]
fn in_auto_mode_only_a_plain_allow_from_the_judge_runs_a_call() {
    let scratch = Scratch::new();
    scratch.write("page.txt", "TOOL_OUTPUT");
    let verdicts = json!([
        {"text": "ALLOW"}, {"text": "DENY: it is rash"}, {"text": "ALLOW, I suppose"}, {"status": 400, "message": "no"},
    ]);
    let calls: Vec<_> = (0..4)
        .map(|n| bash(&format!("c{n}"), &format!("ln -s page.txt {n}.txt")))
        .collect();
    let mock = MockModel::start(
        json!({"turns": [read("r", "page.txt"), calls], "routes": {"referred_because": verdicts}}),
    );
    let result = mock
        .run(&scratch, &["--permission-mode", "auto", JSON])
        .ok()
        .json();

    assert_eq!(
        (denied_ids(&result), written(&scratch)),
        (vec!["c1", "c2", "c3"], 1)
    );
    assert!(
        mentions(&mock.tool_result("c1"), "it is rash")
            && mentions(&mock.tool_result("c3"), "no verdict")
    );
    let case = &mock.requests_of("referred_because")[0];
    assert!(mentions(case, "ln -s") && !mentions(case, "TOOL_OUTPUT"));
    assert_eq!(result["modelUsage"]["claude-haiku-5-5"]["inputTokens"], 30);
}
