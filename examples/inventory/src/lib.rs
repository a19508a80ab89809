//! Gives the model a `get_stock` tool, which reads a CSV file through a read grant.

use std::path::Path;

use serde::Deserialize;
use tenter_sdk::{Plugin, Result, Tool};

const SCHEMA: &str = r#"{
    "type": "object",
    "properties": {
        "sku": { "type": "string", "description": "The item's code" },
        "file": { "type": "string", "description": "A CSV file with sku, name and stock columns; data/inventory.csv by default" }
    },
    "required": ["sku"],
    "additionalProperties": false
}"#;

#[derive(Deserialize)]
struct Query {
    sku: String,
    file: Option<String>,
}

#[derive(Deserialize)]
struct Item {
    sku: String,
    name: String,
    stock: u64,
}

fn get_stock(query: Query) -> Result<String> {
    let file = query.file.as_deref().unwrap_or("data/inventory.csv");
    let path = Path::new(&tenter_sdk::session().project).join(file);
    let reader = csv::ReaderBuilder::new()
        .trim(csv::Trim::All)
        .from_path(path);
    for item in reader
        .map_err(|error| format!("cannot read {file}: {error}"))?
        .deserialize()
    {
        let item: Item = item.map_err(|error| format!("{file}: {error}"))?;
        if item.sku == query.sku {
            return Ok(format!(
                "{} ({}): {} in stock",
                item.name, item.sku, item.stock
            ));
        }
    }
    Err(format!("{file} has no item {}", query.sku).into())
}

tenter_sdk::plugin!(
    Plugin::new("inventory")
        .description("Looks up stock in the project's inventory")
        .wants_read("{project}/data")
        .tool(
            Tool::new(
                "get_stock",
                "How many of an item are in stock.",
                SCHEMA,
                get_stock
            )
            .read_only()
        )
);
