//! One of an agent's settings files. A change keeps its comments, order and layout.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::{Map, Value};
use tenter_runtime::files;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::Target;

const MAX_BYTES: u64 = 256 << 20;
const BOM: &str = "\u{feff}";

pub struct Document {
    pub path: PathBuf,
    /// Empty if there is no such file.
    pub text: String,
    /// The settings, which are an object.
    pub value: Value,
    /// Whether it begins with a byte-order mark that its agent cannot read past.
    pub has_fatal_bom: bool,
    format: Format,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Json,
    JsonWithComments,
    Toml,
}

impl Document {
    /// Reads a file as strictly as its agent does. One that does not exist is empty.
    pub fn read(path: &Path, target: Target) -> anyhow::Result<Document> {
        let format = match target {
            _ if path
                .extension()
                .is_some_and(|extension| extension == "toml") =>
            {
                Format::Toml
            }
            Target::Gemini => Format::JsonWithComments,
            Target::ClaudeCode | Target::Codex => Format::Json,
        };
        let read = || -> anyhow::Result<Document> {
            let text = match files::read_bounded(path, MAX_BYTES) {
                Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
                bytes => String::from_utf8(bytes?)?,
            };
            let value = format.parse(text.trim_start_matches(BOM))?;
            Ok(Document {
                path: path.to_owned(),
                has_fatal_bom: text.starts_with(BOM)
                    && format != Format::Toml
                    && target != Target::ClaudeCode,
                text,
                value,
                format,
            })
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// The file's text with as little changed as gives it these settings.
    pub fn text_for(&self, wanted: &Map<String, Value>) -> anyhow::Result<String> {
        let old = self.text.trim_start_matches(BOM);
        let mut new = if self.format == Format::Toml {
            let mut document: DocumentMut = old.parse()?;
            update_table(document.as_table_mut(), &self.value, wanted)?;
            document.to_string()
        } else {
            let root = CstRootNode::parse(old, &ParseOptions::default())?;
            update_object(&root.object_value_or_set(), wanted);
            root.to_string()
        };
        ensure!(
            self.format.parse(&new)?.as_object() == Some(wanted),
            "it has a key twice; remove one"
        );
        if old.contains("\r\n") && !old.replace("\r\n", "").contains('\n') {
            new = new.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        if self.text.starts_with(BOM) && !self.has_fatal_bom {
            new.insert_str(0, BOM);
        }
        Ok(new)
    }

    /// Whether a file with this text holds no setting and no comment.
    pub fn is_void(text: &str) -> bool {
        matches!(&*text.split_whitespace().collect::<String>(), "" | "{}")
    }
}

impl Format {
    fn parse(self, text: &str) -> anyhow::Result<Value> {
        let value = match self {
            _ if text.trim().is_empty() => Value::Object(Map::new()),
            Format::Toml => toml::from_str(text)?,
            Format::Json => serde_json::from_str(text)?,
            Format::JsonWithComments => {
                let only_comments = ParseOptions {
                    allow_loose_object_property_names: false,
                    allow_trailing_commas: false,
                    allow_missing_commas: false,
                    allow_single_quoted_strings: false,
                    ..ParseOptions::default()
                };
                let root = CstRootNode::parse(text, &only_comments)?;
                root.to_serde_value().unwrap_or(Value::Object(Map::new()))
            }
        };
        ensure!(value.is_object(), "it is not a JSON object");
        Ok(value)
    }
}

fn update_object(object: &CstObject, wanted: &Map<String, Value>) {
    for property in object.properties() {
        match property.decoded_name().and_then(|name| wanted.get(&name)) {
            None => property.remove(),
            Some(value)
                if property
                    .value()
                    .is_some_and(|node| update_node(&node, value)) => {}
            Some(value) => property.set_value(input(value)),
        }
    }
    for (key, value) in wanted {
        if object.get(key).is_none() {
            object.append(key, input(value));
        }
    }
}

/// Returns false if the node must be replaced whole.
fn update_node(node: &CstNode, wanted: &Value) -> bool {
    match (wanted, node.as_object(), node.as_array()) {
        _ if holds(node, wanted) => {}
        (Value::Object(fields), Some(object), _) => update_object(&object, fields),
        (Value::Array(items), _, Some(array)) => update_array(&array, items),
        _ => return false,
    }
    true
}

fn update_array(array: &CstArray, wanted: &[Value]) {
    let mut kept = 0;
    for node in array.elements() {
        let next = wanted.get(kept);
        let later = |item: &Value| node.next_siblings().any(|later| holds(&later, item));
        // An element is changed in place, unless the one that belongs here comes further on.
        if next.is_some_and(|item| holds(&node, item) || !later(item) && update_node(&node, item)) {
            kept += 1;
        } else {
            node.remove();
        }
    }
    for item in &wanted[kept..] {
        array.append(input(item));
    }
}

fn holds(node: &CstNode, value: &Value) -> bool {
    // Numbers compare as the settings were read, and a long one may be rounded.
    let text = node.to_string();
    serde_json::from_str(&text)
        .ok()
        .or_else(|| node.to_serde_value())
        .as_ref()
        == Some(value)
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields
                .iter()
                .map(|(key, value)| (key.clone(), input(value)))
                .collect(),
        ),
    }
}

fn update_table(
    table: &mut dyn TableLike,
    old: &Value,
    wanted: &Map<String, Value>,
) -> anyhow::Result<()> {
    let old_keys = old.as_object().into_iter().flat_map(Map::keys);
    for key in old_keys.filter(|key| !wanted.contains_key(*key)) {
        table.remove(key);
    }
    for (key, value) in wanted.iter().filter(|(key, value)| old[*key] != **value) {
        if let Value::Object(fields) = value {
            let mut headless = Table::new();
            headless.set_implicit(true);
            if !table.contains_key(key) {
                table.insert(key, Item::Table(headless));
            }
            let inner = table.get_mut(key).and_then(Item::as_table_like_mut);
            update_table(
                inner.ok_or_else(|| anyhow!("`{key}` is not a table"))?,
                &old[key],
                fields,
            )?;
        } else {
            let value: toml_edit::Value = toml::Value::try_from(value)?.to_string().parse()?;
            table.insert(key, Item::Value(value));
        }
    }
    Ok(())
}
