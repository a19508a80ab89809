//! Keeps tokens and private keys in tool output from the model.

mod placeholder;
mod sweep;

use tenter_sdk::{Call, Kind, Matcher, Output, OutputVerdict, Plugin};
use tenter_secrets::Rule;

tenter_sdk::guard!(
    Plugin::new("redact")
        .description(env!("CARGO_PKG_DESCRIPTION"))
        .rules(|| Rule::ALL.map(|rule| (rule.id(), rule.description())))
        .rule(
            placeholder::RULE,
            "Writing a placeholder in a secret's place"
        )
        .wants_rewrite_output()
        .post_tool_use(Matcher::any(), redact)
        .pre_tool_use(
            Matcher::from([Kind::Shell, Kind::Write, Kind::Mcp, Kind::Other])
                .mentioning(tenter_secrets::MARK),
            placeholder::judge
        )
);

fn redact(call: &Call, output: &Output) -> Option<OutputVerdict> {
    let mut enabled = [None; Rule::ALL.len()];
    let mut is_enabled = |rule: Rule| {
        *enabled[rule as usize].get_or_insert_with(|| tenter_sdk::rule_enabled(rule.id()))
    };
    let hides_paths = || sweep::hides_paths(call);
    let redacted =
        tenter_secrets::with_placeholders(&output.text(), &mut is_enabled, &hides_paths)?;
    tenter_sdk::add_context(
        "Each [REDACTED:...] in this output stands for a secret, which is still in its place. \
         Edit around it, and never write the placeholder to a file.",
    );
    let reason = match redacted.count {
        1 => "Hid a secret.".to_owned(),
        count => format!("Hid {count} secrets."),
    };
    Some(OutputVerdict::replace(
        redacted.rule.id(),
        reason,
        redacted.text,
    ))
}
