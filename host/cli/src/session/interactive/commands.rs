//! The lines that start with `/`.

use std::collections::BTreeMap;

use anyhow::bail;
use tenter_agent::Handle;
use tenter_policy::text::shorten;

use super::account::Account;
use super::screen::columns;
use crate::commands::plugin::list;
use crate::ui::{self, BOLD, one_line, paint};

const OWN: [(&str, &str); 7] = [
    ("cost", "What the session has cost, by model"),
    ("exit", "Leave"),
    ("help", "This list"),
    ("mode", "Show the permission mode, or change it: /mode plan"),
    ("model", "Show the model, or change it: /model sonnet"),
    ("plugins", "The plugins in force"),
    ("stop", "Stop the subagents in the background"),
];

const KEYS: [(&str, &str); 6] = [
    ("Ctrl-C", "Interrupt the turn, or clear the line"),
    ("Ctrl-D", "Leave"),
    ("\\ Enter", "Go on in a new line. A paste is one prompt"),
    ("Up, Down", "Earlier prompts"),
    ("Ctrl-R", "Search them"),
    ("Tab", "Complete a command"),
];

/// What is left to do about a line.
pub enum Next {
    /// It is a prompt, or a command of the session's.
    Send,
    Nothing,
    Leave,
}

/// Each command's name and description. A project cannot replace Tenter's own.
pub fn all(handle: &Handle) -> BTreeMap<String, String> {
    let mut all = handle.commands();
    all.extend(OWN.map(|(name, about)| (name.to_owned(), about.to_owned())));
    all
}

/// Carries out `line`, if it is one of the front end's commands.
pub fn run(line: &str, handle: &Handle, account: &mut Account) -> anyhow::Result<Next> {
    let Some(command) = line.strip_prefix('/') else {
        return Ok(Next::Send);
    };
    let (name, argument) = command
        .split_once(char::is_whitespace)
        .unwrap_or((command, ""));
    match (name, argument.trim()) {
        ("exit" | "quit", _) => return Ok(Next::Leave),
        ("help" | "", _) => account.write(&help(handle)),
        ("cost", _) => account.write(&costs(handle)?),
        ("plugins", _) => {
            let mut table = Vec::new();
            list::write_live(&mut table, handle.host())?;
            account.write(&String::from_utf8_lossy(&table));
        }
        ("mode", mode) => {
            if !mode.is_empty() {
                handle.set_permission_mode(mode.parse()?)?;
            }
            account.note(&format!("{} mode", handle.permission_mode()));
        }
        ("model", "") => account.note(&handle.context_usage().model),
        ("model", model) => account.note(&handle.set_model(model)),
        ("stop", _) => {
            let stopped = (account.background.iter()).filter(|id| handle.stop_task(id));
            let stopped = ui::count(stopped.count() as u64, "subagent");
            account.note(&format!("stopping {stopped}"));
        }
        // A prompt may well start with a path.
        _ if name.contains(['/', '.']) || handle.commands().contains_key(name) => {
            return Ok(Next::Send);
        }
        _ => bail!("/{name} is no command; see /help. To send it as a prompt, put a space first"),
    }
    Ok(Next::Nothing)
}

fn help(handle: &Handle) -> String {
    let row = |name: &str, about: &str| {
        let name = format!("{:12}", one_line(name));
        let mut about = one_line(about.lines().next().unwrap_or_default());
        shorten(&mut about, columns().saturating_sub(name.len() + 5).max(20));
        format!("  {} {about}\n", paint(BOLD, name))
    };
    let commands = all(handle).into_iter();
    let commands = commands.map(|(name, about)| row(&format!("/{name}"), &about));
    let keys = KEYS.map(|(key, about)| row(key, about));
    format!("{}\n{}", String::from_iter(commands), keys.concat())
}

fn costs(handle: &Handle) -> anyhow::Result<String> {
    let costs = handle.costs();
    let rows = costs.by_model.iter().map(|(model, cost)| {
        let cached = cost.cache_read_input_tokens + cost.cache_creation_input_tokens;
        [
            one_line(model),
            (cost.input_tokens + cached).to_string(),
            cost.output_tokens.to_string(),
            format!("${:.4}", cost.cost_usd),
        ]
    });
    let mut table = format!("${:.4} in all\n", costs.total_usd).into_bytes();
    let headings = ["MODEL", "TOKENS IN", "TOKENS OUT", "COST"];
    ui::table(&mut table, headings, &Vec::from_iter(rows))?;
    Ok(String::from_utf8(table)?)
}
