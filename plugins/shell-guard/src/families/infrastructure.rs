//! Infrastructure as code, and configuration management.

use tenter_sdk::shell::Input;

use crate::rules::Rule::*;
use crate::run::{Run, push_escaped};
use crate::tool::{Tool, tool};

pub static TOOLS: &[Tool] = &[
    tool("terraform tofu terragrunt tf terramate")
        .whole_options()
        .valued("-var -var-file -target -state")
        .harmless(".. plan|validate|show|output|fmt")
        .forms(&[
            (
                ".. destroy|destroy-all !workspace|state|import",
                InfraDestroy,
            ),
            (".. apply -destroy", InfraDestroy),
            // With a saved plan, what it does has been shown.
            (
                ".. apply END -auto-approve !-destroy|-refresh-only",
                InfraUnreviewed,
            ),
            ("state rm|push", InfraState),
            ("workspace delete", InfraState),
            ("force-unlock|taint", InfraState),
        ])
        .check(|run| {
            // Its question is answered for it.
            if run.command.stdin != Input::Inherited
                && run.is(".. apply END !-destroy|-refresh-only")
            {
                run.report(InfraUnreviewed);
            }
        }),
    tool("pulumi").harmless("--preview-only").forms(&[
        ("destroy|down|dn", InfraDestroy),
        ("up|update -y|--yes|-f|--skip-preview", InfraUnreviewed),
        ("stack|env rm", InfraState),
        ("state delete", InfraState),
    ]),
    tool("cdk aws-cdk cdktf kops kitchen").forms(&[("destroy", InfraDestroy)]),
    tool("serverless sls sst").forms(&[("remove", InfraDestroy)]),
    tool("sam chalice sceptre").forms(&[("delete", InfraDestroy)]),
    tool("zappa").forms(&[("undeploy", InfraDestroy)]),
    tool("kamal").forms(&[
        ("remove", InfraDestroy),
        ("app|accessory remove", InfraDestroy),
    ]),
    tool("juju").forms(&[("destroy-*|kill-controller|remove-*", InfraDestroy)]),
    tool("nomad").whole_options().forms(&[
        ("-purge", InfraDestroy),
        ("volume|namespace delete", InfraDestroy),
    ]),
    tool("knife").forms(&[(".. delete", InfraDestroy)]),
    tool("ansible")
        .valued("-m --module-name -a --args -i --inventory")
        .harmless("-C|--check|--list-hosts")
        .forms(&[
            ("-a=*state=absent*|--args=*state=absent*", InfraDestroy),
            ("-m=*reboot", Power),
        ])
        .check(ansible),
    tool("salt salt-call salt-ssh").check(|run| {
        if run.is(".. cmd.run|cmd.shell *") {
            on_hosts(run, run.args.operands.last().map_or("", |word| &word.text));
        }
    }),
];

fn ansible(run: &Run) {
    let runs_text = !run.args.has("-m --module-name")
        || run.is("-m=*shell|-m=*command|-m=*raw|--module-name=*shell");
    if let Some(text) = run.args.value("-a --args").filter(|_| runs_text) {
        on_hosts(run, text);
    }
}

/// Judges shell text that runs on other machines.
fn on_hosts(run: &Run, text: &str) {
    let mut command = String::from("ssh hosts ");
    push_escaped(&mut command, text, "");
    run.judge_text(&command);
}
