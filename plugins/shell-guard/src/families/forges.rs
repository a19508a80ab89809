//! Code hosts, CI services and package registries.

use crate::rules::Rule::*;
use crate::run::Run;
use crate::tool::{Tool, tool};
use crate::wildcard::listed;

pub static TOOLS: &[Tool] = &[
    tool("gh glab tea")
        .valued(
            "-R --repo -X --method -f -F --field --raw-field -H --header -t --title -b --body \
            -q --jq --visibility",
        )
        .forms(&[
            ("repo|repos|project delete|rm|transfer", ForgeDelete),
            ("repo edit --visibility", ForgeDelete),
            ("repo sync --force", ForcePush),
            ("repo deploy-key delete", ForgeDelete),
            ("release|releases delete|delete-asset|rm", ForgeDelete),
            (
                "issue|gist|mr|run|ci|label|codespace|schedule|milestone delete",
                ForgeDelete,
            ),
            (
                "secret|variable|ssh-key|gpg-key|deploy-key delete|remove|rm",
                ForgeDelete,
            ),
            ("cache delete -a|--all", ForgeDelete),
        ])
        .check(api),
    tool("git-delete").forms(&[("*", ForgeDelete)]),
    tool("gitlab-rails").check(super::migrations::runner),
    tool("gitlab-rake").forms(&[(
        ".. gitlab:backup:restore|gitlab:setup|db:drop|db:reset",
        ResetSchema,
    )]),
    tool("gitlab-runner").forms(&[("unregister", ForgeDelete)]),
    tool("circleci").forms(&[(
        "context|orb|namespace|pipeline delete|remove-secret",
        ForgeDelete,
    )]),
    tool("jenkins-cli").forms(&[(".. delete-*|clear-queue", ForgeDelete)]),
    tool("npm pnpm yarn vsce").forms(&[("unpublish", Unpublish)]),
    tool("cargo gem poetry").forms(&[("yank !--undo", Unpublish)]),
    tool("dotnet").forms(&[("nuget delete", Unpublish)]),
    tool("nuget crane gcrane skopeo").forms(&[("delete", Unpublish)]),
    tool("oras regctl").forms(&[("manifest|blob|tag|image delete|rm", Unpublish)]),
];

fn api(run: &Run) {
    if !run.is("api") {
        return;
    }
    let path = run.args.operand(1);
    let method = run.args.value("-X --method").unwrap_or_default();
    // Taking back a reaction, a label or a comment is part of reviewing.
    let is_light = listed(
        "*/reactions/* */issues/*/labels/* */comments/* */requested_reviewers */assignees",
        path,
    );
    if method.eq_ignore_ascii_case("DELETE") && !is_light {
        run.report(ForgeDelete);
    }
    if path == "graphql"
        && run
            .texts()
            .any(|text| listed("query=*mutation*delete*(input*", text))
    {
        run.report(ForgeDelete);
    }
}
