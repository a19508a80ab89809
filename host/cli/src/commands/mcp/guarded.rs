//! A call to a plugin's tool, with the guards before and after it: the client may have no hooks.

use std::sync::Arc;

use tenter_runtime::policy::{Event, Moment, Session, ToolCall, Verdict};
use tenter_runtime::{Host, PluginTool};

use crate::ui;

/// What the model is to be shown.
pub struct Outcome {
    /// The result or the refusal, and then whatever guards had to say.
    pub texts: Vec<String>,
    pub failed: bool,
}

pub async fn call(
    host: &Host,
    tool: &PluginTool,
    session: Arc<Session>,
    mut call: ToolCall,
) -> Outcome {
    let judge = async |moment| {
        let judgement = host
            .dispatch(&Event {
                session: session.clone(),
                moment,
            })
            .await;
        judgement
            .warnings
            .iter()
            .for_each(|warning| ui::note(warning));
        judgement
    };
    let before = judge(Moment::PreToolUse(Arc::new(call.clone()))).await;
    if before.verdict >= Verdict::Ask {
        let refusal = [Some(before.reason()), before.allow_hint()];
        return Outcome {
            texts: refusal.into_iter().flatten().collect(),
            failed: true,
        };
    }
    call.input = before.input.unwrap_or(call.input);
    let reply = host
        .call_tool(tool, session.clone(), call.input.clone())
        .await;
    let (output, failed): (Arc<str>, _) = (reply.text.into(), reply.failed);
    let after = judge(Moment::PostToolUse {
        call: Arc::new(call),
        output: output.clone(),
        failed,
    })
    .await;

    let feedback = Some(after.reasons_for(Verdict::Feedback)).filter(|text| !text.is_empty());
    let mut texts = vec![after.output.unwrap_or(output).to_string()];
    texts.extend(
        feedback
            .into_iter()
            .chain(before.context)
            .chain(after.context),
    );
    Outcome { texts, failed }
}
