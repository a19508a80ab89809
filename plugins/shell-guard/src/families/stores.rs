//! Key-value and document stores, search engines, queues and secret stores.

use tenter_sdk::shell::interpreter::Language;

use crate::rules::Rule::*;
use crate::run::Run;
use crate::script;
use crate::tool::{Tool, tool};
use crate::wildcard::listed;

pub static TOOLS: &[Tool] = &[
    tool("redis-cli valkey-cli keydb-cli iredis")
        .whole_options()
        .valued("-h -p -a -n -u -s -r -i --user --pass --cluster --pattern --cacert --cert --key")
        .check(redis),
    tool("mongosh mongo").valued("--eval").check(|run| {
        for text in run.statements() {
            script::check(run, Language::JavaScript, text);
        }
    }),
    tool("mongorestore").forms(&[("--drop !--dryRun", DropData)]),
    tool("memcflush memflush").forms(&[("", WipeData)]),
    tool("etcdctl").forms(&[
        ("del|rm --prefix|--from-key|-r|--recursive", WipeData),
        ("member remove", ClusterDisrupt),
    ]),
    tool("consul")
        .whole_options()
        .forms(&[("kv delete -recurse", WipeData)]),
    tool("zkcli zookeeper-shell").forms(&[(".. deleteall|rmr", WipeData)]),
    tool("nodetool").forms(&[(
        "decommission|removenode|assassinate|clearsnapshot",
        DropData,
    )]),
    tool("influx").forms(&[("delete", WipeData), ("bucket|org delete", DropData)]),
    tool("neo4j-admin").forms(&[("--overwrite-destination", WipeData)]),
    tool("kafka-topics kafka-consumer-groups").forms(&[
        ("--delete|--delete-offsets", DropData),
        ("--reset-offsets --execute", WipeData),
    ]),
    tool("kafka-delete-records").forms(&[("", WipeData)]),
    tool("kafka-storage").forms(&[("format", WipeData)]),
    tool("rpk kaf kafkactl pulsar-admin").forms(&[
        (
            "topic*|group*|namespaces|tenants delete|trim-prefix|truncate",
            DropData,
        ),
        ("delete", DropData),
    ]),
    tool("rabbitmqctl rabbitmqadmin").forms(&[
        ("reset|force_reset|purge*", WipeData),
        ("delete*|forget_cluster_node", DropData),
    ]),
    tool("nats").forms(&[(
        "stream|str|s|kv|object|consumer rm|del|delete|purge",
        DropData,
    )]),
    tool("celery").forms(&[("purge", WipeData)]),
    tool("vault bao").whole_options().forms(&[
        ("delete", CloudDelete),
        ("kv|policy delete|destroy", CloudDelete),
        ("kv metadata delete", CloudDelete),
        ("secrets|auth|audit disable", CloudDelete),
        ("lease revoke -prefix", CloudDelete),
    ]),
];

fn redis(run: &Run) {
    let words: Vec<&str> = run
        .args
        .operands
        .iter()
        .map(|word| word.text.as_str())
        .collect();
    let typed = run.command.input().map_or("", |input| &input.text);
    for line in typed.lines().chain([words.join(" ").as_str()]) {
        let line = line.trim().to_ascii_lowercase();
        let name = line.split(' ').next().unwrap_or_default();
        let flushes = listed("flushall flushdb", name)
            || (name == "eval" && listed("*flushall* *flushdb*", &line))
            || line.starts_with("cluster reset");
        // Keys that come from a listing are as good as all that match it.
        let deletes_listed = listed("del unlink", name)
            && run.args.operands.iter().any(|word| !word.fed_by.is_empty());
        if flushes || deletes_listed {
            run.report_with(WipeData, name);
        } else if name == "shutdown" {
            run.report_with(Services, name);
        }
    }
    if run.is("--cluster=call .. flushall|FLUSHALL") {
        run.report(WipeData);
    }
}
