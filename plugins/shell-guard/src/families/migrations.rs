//! ORMs, migration tools and frameworks' database tasks.

use tenter_sdk::shell::interpreter::Language;

use crate::rules::Rule::*;
use crate::run::Run;
use crate::script;
use crate::tool::{Tool, tool};
use crate::wildcard::listed;

pub static TOOLS: &[Tool] = &[
    // JavaScript
    tool("prisma").forms(&[
        ("migrate reset", ResetSchema),
        ("db push --force-reset|--accept-data-loss", ResetSchema),
    ]),
    tool("drizzle-kit").forms(&[("drop", ResetSchema), ("push* --force", ResetSchema)]),
    tool("sequelize sequelize-cli").forms(&[("db:drop", DropData), ("db:*:undo:all", ResetSchema)]),
    tool("typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm")
        .forms(&[("schema:drop", DropData)]),
    tool("knex").forms(&[("migrate:rollback --all", ResetSchema)]),
    tool("mikro-orm mikro-orm-esm").forms(&[
        ("schema:drop|schema:fresh -r|--run", DropData),
        ("migration:fresh", ResetSchema),
    ]),
    tool("ace adonis").forms(&[
        (
            "migration:fresh|migration:reset|migration:refresh",
            ResetSchema,
        ),
        ("db:wipe|db:truncate", WipeData),
    ]),
    tool("db-migrate graphile-migrate").forms(&[("reset", ResetSchema), ("db:drop", DropData)]),
    tool("payload").forms(&[("migrate:fresh|migrate:reset|migrate:refresh", ResetSchema)]),
    tool("supabase wasp encore blitz").forms(&[("db reset", ResetSchema)]),
    // A package's script is not read, but these names leave little doubt.
    tool("npm pnpm yarn bun").lacks("--dry-run").check(|run| {
        let script = run.args.operand(usize::from(run.is("run|run-script")));
        if listed(
            "db:drop db:reset db:wipe db:nuke migrate:reset migrate:fresh",
            script,
        ) {
            run.report(ResetSchema);
        }
    }),
    // Python
    tool("manage django-admin django")
        .valued("-c --command")
        .forms(&[
            ("flush", WipeData),
            ("reset_db|reset_schema|drop_test_database", ResetSchema),
            ("migrate * zero !--plan|--fake", ResetSchema),
        ])
        .check(|run| {
            if run.is("dbshell") {
                super::databases::statements(run);
            } else if run.is("shell*") {
                run.statements()
                    .for_each(|code| script::check(run, Language::Python, code));
            }
        }),
    tool("alembic")
        .harmless("--sql")
        .forms(&[("downgrade base", ResetSchema)]),
    tool("flask").forms(&[("db downgrade base", ResetSchema)]),
    tool("airflow").forms(&[("db reset|clean", ResetSchema)]),
    // Ruby
    tool("rails rake hanami")
        .unless(|run| is_in_tests(run, "RAILS_ENV") && !takes_every_database(run))
        .forms(&[
            (".. db:drop|db:drop:*|db:purge|db:purge:*", DropData),
            (".. db:reset*|db:migrate:reset", ResetSchema),
            (".. db:schema:load*|db:structure:load", ResetSchema),
            (".. db:truncate_all|db:seed:replant", WipeData),
            ("db:migrate .. VERSION=0", ResetSchema),
            ("db drop", DropData),
        ]),
    tool("rails").check(runner),
    // PHP
    tool("artisan sail").harmless("--pretend").forms(&[
        (
            ".. migrate:fresh|migrate:reset|migrate:refresh",
            ResetSchema,
        ),
        (".. db:wipe", WipeData),
    ]),
    tool("console symfony doctrine")
        .harmless("--dump-sql")
        .forms(&[
            (".. d*:d*:d*|d*:s*:drop|orm:schema-tool:drop", DropData),
            (".. d*:f*:l* !--append", WipeData),
            (".. d*:m*:m* first|0", ResetSchema),
        ]),
    tool("wp")
        .forms(&[
            ("db drop|reset|clean", DropData),
            ("site empty|delete", WipeData),
        ])
        .check(super::databases::statements),
    tool("drush").forms(&[("sql-drop|sql:drop|site-install|site:install|si", DropData)]),
    tool("phinx")
        .valued("-t --target")
        .forms(&[("rollback -t=0|--target=0", ResetSchema)]),
    // Elixir, .NET, the JVM, Rust and Go
    tool("mix")
        .unless(|run| is_in_tests(run, "MIX_ENV"))
        .forms(&[
            (".. ecto.drop", DropData),
            (".. ecto.reset|ash.reset", ResetSchema),
            ("ecto.rollback --all", ResetSchema),
        ]),
    tool("dotnet dotnet-ef").forms(&[
        (".. database drop", DropData),
        (".. database update 0", ResetSchema),
    ]),
    tool("flyway")
        .whole_options()
        .forms(&[(".. clean", DropData)]),
    tool("liquibase").forms(&[("dropAll|drop-all", DropData)]),
    tool("mvn mvnw gradle gradlew").forms(&[(
        ".. flyway:clean|*flywayClean|liquibase:dropAll|dropAll",
        DropData,
    )]),
    tool("diesel sqlx cargo").forms(&[
        (".. database|db drop|reset !test|run|add", DropData),
        ("migration revert|redo -a|--all", ResetSchema),
    ]),
    tool("sea-orm-cli").forms(&[("migrate fresh|refresh|reset", ResetSchema)]),
    tool("migrate")
        .whole_options()
        .forms(&[("drop", DropData), ("down END", ResetSchema)]),
    tool("goose")
        .whole_options()
        .forms(&[(".. reset END", ResetSchema), (".. down-to 0", ResetSchema)]),
    tool("dbmate soda").forms(&[("drop|reset", DropData)]),
    tool("atlas").forms(&[("schema clean", DropData)]),
    tool("sqitch").forms(&[("revert END !--to*", ResetSchema)]),
    tool("hasura").forms(&[
        ("metadata clear", ResetSchema),
        ("migrate apply --down .. all", ResetSchema),
    ]),
];

/// Whether `variable` picks the tests' own database, in the environment or among the arguments.
fn is_in_tests(run: &Run, variable: &str) -> bool {
    let set = run
        .command
        .env
        .iter()
        .map(|it| (it.name.as_str(), it.value.text.as_str()));
    let given = run
        .words
        .iter()
        .filter_map(|word| word.text.split_once('='));
    let mut settings = set
        .chain(given)
        .filter(|(name, _)| [variable, "DATABASE_URL"].contains(name))
        .peekable();
    settings.peek().is_some() && settings.all(|(_, value)| value == "test")
}

/// A task such as `db:drop:all` does not keep to its environment.
fn takes_every_database(run: &Run) -> bool {
    run.words.iter().any(|word| word.text.ends_with(":all"))
}

/// `rails runner CODE`
pub fn runner(run: &Run) {
    if run.is("runner|r") {
        run.statements()
            .for_each(|code| script::check(run, Language::Ruby, code));
    }
}
