//! Clouds, hosting platforms and object stores. Most need only the reading in [`verbs`].

use super::databases::statements;
use super::deletion::check_loss;
use super::verbs;
use crate::rules::Rule::*;
use crate::run::Run;
use crate::tool::{Tool, tool};

pub static TOOLS: &[Tool] = &[
    tool("aws")
        .valued(
            "--profile --region --output --endpoint-url --query --exclude --include \
            --query-string --sql --acl --cache-control --storage-class",
        )
        .harmless("--generate-cli-skeleton")
        .check(aws),
    tool("gcloud")
        .valued("--project --account --configuration")
        .check(|run| {
            if run.is(".. storage rm") || run.is("storage rsync --delete-unmatched-*") {
                run.report(StorageDelete);
            } else {
                verbs::after_service(run);
            }
        }),
    tool("gsutil").valued("-o -h -u -i").forms(&[
        ("rm|rb|del|delete|remove", StorageDelete),
        ("rsync -d !-n", StorageDelete),
    ]),
    tool("az")
        .harmless("--what-if")
        .valued("--mode")
        .forms(&[("deployment .. create --mode=?omplete", InfraUnreviewed)])
        .check(verbs::cloud),
    tool("azcopy").forms(&[
        ("remove|rm", StorageDelete),
        ("sync --delete-destination", StorageDelete),
    ]),
    tool("bq").forms(&[("rm|truncate", DropData)]),
    tool("cbt").whole_options().forms(&[("delete*", DropData)]),
    tool("s3cmd s4cmd s5cmd mcli ossutil b2").forms(&[
        ("rb|rm|del|delete-*", StorageDelete),
        ("bucket|file delete", StorageDelete),
        ("sync|mirror --delete*|--remove", StorageDelete),
    ]),
    tool("mc").forms(&[
        ("rb|rm *", StorageDelete),
        ("mirror --remove", StorageDelete),
    ]),
    tool("rclone")
        .valued(
            "--config --exclude --include --filter --filter-from --exclude-from --transfers \
            --checkers --min-age --max-age --bwlimit --log-file --log-level --backup-dir",
        )
        .harmless("-n")
        .check(rclone),
    tool("hdfs hadoop").whole_options().forms(&[
        ("dfs|fs -rm|-rmr|-expunge", StorageDelete),
        ("namenode -format", StorageDelete),
    ]),
    tool(
        "doctl hcloud linode-cli linode vultr-cli vultr scw civo exo upctl oci ibmcloud aliyun \
        openstack nova ovhcloud yc azd cf",
    )
    .check(verbs::cloud),
    tool(
        "heroku fly flyctl vercel netlify ntl railway render koyeb dokku eb amplify copilot \
        firebase wrangler cloudflared fastly platform upsun clever scalingo modal aptible",
    )
    .harmless("--local")
    .check(verbs::cloud),
    tool(
        "supabase neon neonctl pscale turso atlas upstash xata convex confluent ccloud avn \
        databricks snow doppler stripe auth0 twilio sentry-cli datadog-ci algolia",
    )
    .check(|run| {
        // Here, `down` takes back one migration.
        if !run.is("migration|migrate down") {
            verbs::cloud(run);
        }
    }),
    tool("heroku").forms(&[("pg:reset", ResetSchema)]),
    tool("heroku gcloud fly flyctl")
        .valued("-c --command --sql")
        .check(|run| {
            if run.is(".. pg:psql|execute-sql|connect") {
                statements(run);
            }
        }),
    tool("neon neonctl").forms(&[("branches reset|restore", ResetSchema)]),
    tool("aws-nuke cloud-nuke").forms(&[("", CloudDelete)]),
];

fn aws(run: &Run) {
    if run
        .args
        .operands
        .last()
        .is_some_and(|word| word.text == "help")
    {
        return;
    }
    if run.is("s3 rm|rb") || run.is("s3api delete-bucket|delete-object|delete-objects") {
        run.report(StorageDelete);
    } else if run.is("s3 sync * * --delete") {
        mirror(run, "s3://");
    } else if run
        .is("* deregister-*|schedule-key-deletion|close-account|release-address|disable-key")
    {
        run.report(CloudDelete);
    } else if run.is("athena|redshift-data|rds-data *") && !run.is("* delete-*") {
        statements(run);
    } else if !run.is("s3") {
        verbs::straight_after_service(run);
    }
}

fn rclone(run: &Run) {
    if run.is("purge|delete|deletefile|cleanup|dedupe|sync") {
        mirror(run, ":");
    }
}

/// Judges the last operand as a place where files are deleted. `mark` tells one that is remote.
fn mirror(run: &Run, mark: &str) {
    match run.args.operands.last() {
        Some(word) if !word.text.contains(mark) => check_loss(run, &run.target(word), true),
        _ => run.report(StorageDelete),
    }
}
