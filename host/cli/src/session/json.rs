//! A turn's result in the shape of Claude Code's `result` message.

use serde_json::{Value, json};
use tenter_agent::{Ending, TurnResult};

/// What `--output-format json` prints.
pub fn result(result: &TurnResult) -> Value {
    let (subtype, terminal_reason) = match &result.ending {
        Ending::Completed => ("success", "completed"),
        // So Claude Code has it: only `is_error` tells this from a success.
        Ending::ModelFailed(_) => ("success", "api_error"),
        Ending::MaxTurns(_) => ("error_max_turns", "max_turns"),
        Ending::MaxBudget(_) => ("error_max_budget_usd", "budget_exhausted"),
        Ending::Interrupted { in_tools: true } => ("error_during_execution", "aborted_tools"),
        Ending::Interrupted { in_tools: false } => ("error_during_execution", "aborted_streaming"),
        Ending::NoStructuredOutput => ("error_max_structured_output_retries", "failed"),
        Ending::Failed(_) => ("error_during_execution", "failed"),
    };
    let denials = result.denials.iter().map(
        |call| json!({"tool_name": call.name, "tool_use_id": call.id, "tool_input": call.input}),
    );
    let mut message = json!({
        "type": "result",
        "subtype": subtype,
        "is_error": result.ending != Ending::Completed,
        "terminal_reason": terminal_reason,
        "stop_reason": result.stop_reason,
        "session_id": result.session_id,
        "duration_ms": result.duration.as_millis(),
        "duration_api_ms": result.api_duration.as_millis(),
        "num_turns": result.tool_calls + 1,
        "total_cost_usd": result.costs.total_usd,
        "usage": result.usage,
        "modelUsage": result.costs.by_model,
        "permission_denials": denials.collect::<Value>(),
    });
    match &result.ending {
        Ending::Completed => message["result"] = json!(result.text),
        Ending::ModelFailed(error) => {
            message["result"] = json!(error.to_string());
            message["api_error_status"] = json!(error.status());
        }
        ending => message["errors"] = json!([ending.to_string()]),
    }
    if let Some(answer) = &result.structured_output {
        message["structured_output"] = answer.clone();
    }
    if result.from_task {
        message["origin"] = json!({"kind": "task-notification"});
    }
    message
}
