//! Edits the text of a `tenter.toml`, and leaves the rest of it as its author saved it.

use std::collections::HashMap;

use anyhow::{Context, ensure};
use similar::{DiffTag, TextDiff};
use tenter_runtime::policy::{Config, Grants, Mode, PluginTable};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};
use toml_parser::lexer::TokenKind;

const BOM: &str = "\u{feff}";

/// `text` with the `enabled`, `mode` and `grants` of one plugin's table made those of `wanted`.
pub fn with_table(text: &str, name: &str, wanted: &PluginTable) -> anyhow::Result<String> {
    let body = text.strip_prefix(BOM).unwrap_or(text);
    let mut document: DocumentMut = body.replace("\r\n", "\n").parse()?;
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let plugins = child(document.as_table_mut(), "plugin", implicit)?;
    let table = child(plugins, name, Table::new())?;
    set(table, "enabled", wanted.enabled.map(Value::from));
    let mode = wanted.mode.map(|mode| match mode {
        Mode::Observe => "observe",
        Mode::Enforce => "enforce",
    });
    set(table, "mode", mode.map(Value::from));
    match &wanted.grants {
        Some(grants) => set_grants(table, grants)?,
        None => drop(table.remove("grants")),
    }
    if table.is_empty() {
        plugins.remove(name);
    }

    let edited = restore_layout(body, &document.to_string());
    let edited = format!("{}{edited}", &text[..text.len() - body.len()]);
    let mut expected = Config::parse(text.as_bytes())?;
    expected.plugin.insert(name.to_owned(), wanted.clone());
    let mut got = Config::parse(edited.as_bytes()).unwrap_or_default();
    got.plugin.entry(name.to_owned()).or_default();
    ensure!(
        got == expected,
        "its layout cannot be kept; edit [plugin.{name}] by hand"
    );
    Ok(edited)
}

fn child<'a>(
    parent: &'a mut dyn TableLike,
    key: &str,
    new: Table,
) -> anyhow::Result<&'a mut dyn TableLike> {
    if !parent.contains_key(key) {
        parent.insert(key, Item::Table(new));
    }
    let child = parent.get_mut(key).and_then(Item::as_table_like_mut);
    child.with_context(|| format!("`{key}` is not a table"))
}

fn set(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    match (table.get_mut(key).and_then(Item::as_value_mut), value) {
        (Some(old), Some(mut new)) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (None, Some(new)) => drop(table.insert(key, Item::Value(new))),
        (_, None) => drop(table.remove(key)),
    }
}

fn set_grants(plugin: &mut dyn TableLike, grants: &Grants) -> anyhow::Result<()> {
    let mut dotted = Table::new();
    dotted.set_dotted(true);
    let table = child(plugin, "grants", dotted)?;
    let mut wanted = Vec::from_iter(grants.entries());
    for (key, list) in table.iter_mut() {
        let Some(list) = list.as_array_mut() else {
            continue;
        };
        list.retain(|entry| {
            let is_it = |(of, value): &(&str, String)| key == *of && entry.as_str() == Some(value);
            wanted
                .iter()
                .position(is_it)
                .map(|at| wanted.remove(at))
                .is_some()
        });
        if !list.to_string().contains('#') && !list.to_string().contains('\n') {
            list.fmt();
        }
    }
    for (key, value) in wanted {
        let list = table.entry(key).or_insert(toml_edit::value(Array::new()));
        list.as_array_mut()
            .context("a grant is not a list")?
            .push(value);
    }
    // With no key at all, an earlier layer's grants would apply again.
    if table.is_empty() {
        plugin.insert("grants", toml_edit::value(toml_edit::InlineTable::new()));
    }
    Ok(())
}

/// `edited` with the line ends of `original`, and with the comments that went with removed keys.
fn restore_layout(original: &str, edited: &str) -> String {
    let line_end = if original.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let saved = Vec::from_iter(original.split_inclusive('\n'));
    let (old, new) = (
        Vec::from_iter(original.lines()),
        Vec::from_iter(edited.lines()),
    );
    let mut lost: HashMap<&str, isize> = HashMap::new();
    for (text, count) in [(original, 1), (edited, -1)] {
        comments(text).for_each(|comment| *lost.entry(comment).or_default() += count);
    }

    let mut restored = String::new();
    for op in TextDiff::configure().diff_slices(&old, &new).ops() {
        if op.tag() == DiffTag::Equal {
            for line in &saved[op.old_range()] {
                restored.extend([*line, if line.ends_with('\n') { "" } else { line_end }]);
            }
            continue;
        }
        for comment in old[op.old_range()].iter().flat_map(|line| comments(line)) {
            if let Some(count) = lost.get_mut(comment).filter(|count| **count > 0) {
                *count -= 1;
                restored.extend([comment, line_end]);
            }
        }
        restored.extend(new[op.new_range()].iter().flat_map(|line| [line, line_end]));
    }
    restored
}

fn comments(text: &str) -> impl Iterator<Item = &str> {
    let tokens = toml_parser::Source::new(text).lex();
    let comments = tokens.filter(|token| token.kind() == TokenKind::Comment);
    comments.map(move |token| &text[token.span().start()..token.span().end()])
}

#[cfg(test)]
mod tests {
    use super::*;

    const LAYOUTS: &[&str] = &[
        "",
        "# only a comment",
        "# head\n[plugin.a] # table\n# above\nenabled = true # beside\nmode = 'observe'\n",
        "plugin.a.enabled = false # dotted\nplugin.b.mode = 'observe'\nplugin.a.settings.x = '#'\n",
        "plugin = { a = { grants = { env = ['X'] } } } # inline\n",
        "plugin = { b = { enabled = false } }\n",
        "[plugin]\na = { enabled = true }\n",
        "[plugin]\nb.enabled = true\n",
        "[plugin.a.grants] # own\nenv = [\n  'X', # why x\n  'Y', # why y\n]\n[plugin.a.settings]\ns = '''\n# no comment\n'''\n",
        "[plugin.b]\nenabled = false\n\n[plugin.a.rules]\nr = 'off' # rule\n",
        "[plugin.a]\ngrants = {} # none\n",
    ];

    fn grants(names: &[&str]) -> Option<Grants> {
        let env = names.iter().map(|name| name.to_string()).collect();
        Some(Grants {
            env,
            ..Grants::default()
        })
    }

    #[test]
    fn every_edit_of_every_layout_keeps_comments_bom_and_line_ends() {
        let edits = [
            (None, None, None),
            (Some(false), Some(Mode::Enforce), grants(&[])),
            (Some(true), None, grants(&["Y", "a \"#\" b"])),
            (None, Some(Mode::Observe), grants(&["X"])),
        ];
        for (layout, (enabled, mode, grants)) in LAYOUTS
            .iter()
            .flat_map(|it| edits.clone().map(|edit| (it, edit)))
        {
            let text = format!("{BOM}\r\n{}", layout.replace('\n', "\r\n"));
            let mut config = Config::parse(text.as_bytes()).unwrap();
            let table = config.plugin.entry("a".into()).or_default();
            (table.enabled, table.mode, table.grants) = (enabled, mode, grants);
            let edited = with_table(&text, "a", table)
                .unwrap_or_else(|error| panic!("{error}\n{text}\n{table:?}"));
            assert!(
                edited.starts_with(BOM) && !edited.replace("\r\n", "").contains('\n'),
                "{edited:?}"
            );
            let sorted = |text| std::collections::BTreeSet::from_iter(comments(text));
            assert_eq!(sorted(&edited), sorted(&text), "{edited}");
        }
    }

    #[test]
    fn a_new_table_reads_as_a_person_would_write_it() {
        let table = PluginTable {
            mode: Some(Mode::Observe),
            grants: grants(&["X"]),
            ..PluginTable::default()
        };
        let expected = "[plugin.a]\nmode = \"observe\"\ngrants.env = [\"X\"]\n";
        assert_eq!(with_table("", "a", &table).unwrap(), expected);
    }
}
