//! The report as one HTML file, which needs nothing else and runs no script.

use std::collections::BTreeMap;

use tenter_runtime::policy::{Verdict, text};

use super::findings::{Finding, Group, Totals};
use crate::ui;

pub const FIRST_LINE: &str = "<!doctype html><!-- tenter replay -->";

const STYLE: &str = include_str!("page.css");
const MOST_IN_A_GROUP: u64 = 200;
const MOST_BYTES: usize = 16 << 20;

/// Each group's findings so far, as HTML, and how many they are.
#[derive(Default)]
pub struct Page {
    groups: BTreeMap<Group, (String, u64)>,
    bytes: usize,
}

impl Page {
    pub fn add(&mut self, finding: &Finding) {
        for group in finding.groups() {
            let (html, shown) = self.groups.entry(group.clone()).or_default();
            if *shown < MOST_IN_A_GROUP && self.bytes < MOST_BYTES {
                let item = item(finding, &group);
                self.bytes += item.len();
                *html += &item;
                *shown += 1;
            }
        }
    }

    pub fn render(&self, totals: &Totals) -> String {
        let ranking = totals.ranking();
        let most = ranking.first().map_or(1, |(_, count)| *count);
        let mut body = String::new();
        for caveat in totals.caveats() {
            body += &format!("<p class=caveat>{}</p>\n", escape(&caveat));
        }
        for (index, (group, count)) in ranking.iter().enumerate() {
            let (items, shown) = self.groups.get(*group).cloned().unwrap_or_default();
            let more = match count - shown {
                0 => String::new(),
                more => {
                    format!("<li class=more>And {more} more; <code>--json</code> lists all.</li>")
                }
            };
            body += &format!(
                "<details{open}><summary><span class=rule>{rule}</span><span class=\"verdict {tone}\">{label}</span>\
                 <meter max={most} value={count}></meter><span class=count>{count}</span></summary>\n\
                 <ul>{items}{more}</ul></details>\n",
                open = if index == 0 && *count <= 10 {
                    " open"
                } else {
                    ""
                },
                rule = escape(&group.rule),
                tone = tone(group.verdict),
                label = escape(&group.label()),
            );
        }
        format!(
            "{FIRST_LINE}\n<html lang=en><meta charset=utf-8>\n\
             <meta name=viewport content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>Tenter replay</title>\n<style>{STYLE}</style>\n\
             <main><p class=kicker>Tenter replay</p><h1>{}</h1>\n{body}\
             <footer>Nothing was run. Secrets are masked, and file contents and outputs are left out.</footer></main></html>\n",
            escape(&totals.headline())
        )
    }
}

fn item(finding: &Finding, group: &Group) -> String {
    let cause = finding
        .causes()
        .iter()
        .find(|cause| cause.name() == group.rule);
    let time = finding
        .time
        .map_or_else(String::new, |time| format!("{time:.0} · "));
    let place = format!(
        "{time}in {} · {}:{}",
        finding.cwd, finding.file, finding.line
    );
    format!(
        "<li><pre><b>{}</b> {}</pre><p>{}</p><p class=place>{}</p></li>\n",
        escape(&finding.tool),
        escape(&finding.gist(2000)),
        escape(cause.map_or("", |cause| &cause.reason)),
        escape(&place)
    )
}

fn tone(verdict: Verdict) -> &'static str {
    match ui::style_of(verdict) {
        style if style == ui::GOOD => "good",
        style if style == ui::BAD => "bad",
        _ => "warning",
    }
}

/// For the content of an element. No outside text goes into an attribute.
fn escape(text: &str) -> String {
    let text = text::printable(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}
