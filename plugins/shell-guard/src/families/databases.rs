//! SQL clients and their administration tools.

use crate::rules::Rule::*;
use crate::run::Run;
use crate::sql;
use crate::tool::{Tool, tool};
use crate::wildcard::listed;
use crate::zones::Zone;

pub static TOOLS: &[Tool] = &[
    tool("psql pgcli ysqlsh usql vsql")
        .valued("-c --command")
        .check(statements),
    tool("mysql mariadb mycli mysqlsh cqlsh ycqlsh beeline hive spark-sql cockroach trino presto")
        .valued("-e --execute")
        .check(statements),
    tool("sqlcmd mssql-cli osql snowsql snow clickhouse clickhouse-client impala-shell dolt")
        .valued("-Q -q --query")
        .check(statements),
    tool("sqlplus sql isql db2 cypher-shell influx bq turso wrangler pscale supabase prisma")
        .check(statements),
    tool("sqlite3 sqlite duckdb litecli sqlite-utils")
        .whole_options()
        .valued("-cmd -c -s -init -separator -newline -nullvalue")
        .harmless("-readonly")
        .forms(&[("drop-table", DropData)])
        .check(embedded),
    tool("dropdb dropuser pg_dropcluster")
        .harmless("-V|--version")
        .forms(&[("", DropData)]),
    tool("pg_restore").forms(&[("-c|--clean -d|--dbname", DropData)]),
    tool("pg_resetwal").harmless("-n").forms(&[("", WipeData)]),
    tool("mysqladmin mariadb-admin").forms(&[(".. drop", DropData)]),
];

/// Judges every argument and the input as SQL. Whatever is not SQL matches no statement.
pub fn statements(run: &Run) {
    for text in run.statements() {
        sql::check(run, text);
    }
}

/// A database in memory or in a temp folder is scratch.
fn embedded(run: &Run) {
    let Some(file) = run.args.operands.first() else {
        return;
    };
    if !listed(":memory: file::memory:*", &file.text) && run.target(file).zone != Zone::Temp {
        statements(run);
    }
}
