//! Seeded properties of verdict merging, terms, paths and the parsers.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use tenter_policy::*;

/// What a handler says to each of three inputs: 0 to 3 are pass, allow, ask and deny, and 4 to 6
/// rewrite to that input less four.
type Handler = [u8; 3];

fn judge(handlers: &[Handler]) -> Judgement {
    let call = ToolCall {
        id: String::new(),
        name: "Bash".to_owned(),
        input: json!(0),
    };
    let event = Event {
        session: Arc::default(),
        moment: Moment::PreToolUse(Arc::new(call)),
    };
    let mut deliberation = Deliberation::new(event, handlers.len());
    while let Some(seat) = deliberation.next_seat() {
        let input = deliberation.event().call().unwrap().input.as_u64().unwrap();
        let action = match handlers[seat][input as usize] {
            0 => None,
            1 => Some(Action::Allow),
            2 => Some(Action::Ask),
            3 => Some(Action::Deny),
            other => Some(Action::Rewrite(json!(other - 4))),
        };
        let rulings = action
            .map(|action| Ruling::new(action, ""))
            .into_iter()
            .collect();
        deliberation.record(
            Opinion {
                rulings,
                ..Opinion::default()
            },
            Vec::new(),
        );
    }
    deliberation.finish()
}

fn table() -> impl Strategy<Value = PluginTable> {
    let keys = vec![
        vec!["enabled = true", "enabled = false"],
        vec!["mode = 'observe'", "mode = 'enforce'"],
        vec![
            "grants = {}",
            "grants.verdicts = ['allow']",
            "grants.read = ['~']",
        ],
        vec!["rules.r = 'off'", "rules.r = 'ask'", "rules.r = 'deny'"],
        vec!["limits.timeout-ms = 1", "limits.timeout-ms = 99999"],
        vec!["settings.s = 1", "settings.s = 2"],
    ];
    let lines: Vec<_> = keys
        .into_iter()
        .map(|choices| proptest::option::of(proptest::sample::select(choices)))
        .collect();
    lines.prop_map(|lines| {
        toml::from_str(&lines.into_iter().flatten().collect::<Vec<_>>().join("\n")).unwrap()
    })
}

fn assert_no_looser(before: &Terms, after: &Terms) {
    assert_eq!(
        (after.enabled, &after.grants, after.limits, &after.settings),
        (
            before.enabled,
            &before.grants,
            before.limits,
            &before.settings
        )
    );
    assert!(
        after.mode == before.mode
            || (after.mode == Mode::Enforce && after.grants.verdicts.is_empty())
    );
    let level = |terms: &Terms| terms.rules.get("r").copied();
    assert!(
        level(after) == level(before) || level(after) >= Some(level(before).unwrap_or(Level::Deny))
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn without_rewrites_the_strongest_verdict_wins_and_each_handler_runs_once(handlers in vec([0..4_u8, 0..1, 0..1], 0..6)) {
        let judgement = judge(&handlers);
        let strongest = handlers.iter().map(|handler| handler[0]).max().unwrap_or(0);
        assert_eq!(judgement.verdict, [Verdict::Pass, Verdict::Allow, Verdict::Ask, Verdict::Deny][usize::from(strongest)]);
        assert_eq!(judgement.opinions.len(), handlers.len());
    }

    #[test]
    fn what_runs_unasked_was_judged_by_all_but_its_author(handlers in vec([0..7_u8, 0..7, 0..7], 0..5)) {
        let judgement = judge(&handlers);
        assert!(judgement.opinions.len() <= handlers.len() * (handlers.len() + 1));
        if handlers.iter().any(|handler| handler[0] == 3) {
            assert_eq!(judgement.verdict, Verdict::Deny);
        }
        if judgement.verdict < Verdict::Ask {
            let last = judgement.input.as_ref().map_or(0, |input| input.as_u64().unwrap() as u8);
            let objects = |handler: &&Handler| !matches!(handler[usize::from(last)], 0 | 1) && handler[usize::from(last)] != last + 4;
            let objectors: Vec<_> = handlers.iter().filter(objects).collect();
            assert!(objectors.is_empty() || (objectors.len() == 1 && objectors[0].contains(&(last + 4))));
            assert!(handlers.iter().all(|handler| handler[0] != 2));
            assert!(judgement.verdict != Verdict::Allow || handlers.iter().any(|handler| handler[usize::from(last)] == 1));
        }
    }

    #[test]
    fn an_untrusted_project_never_loosens_another_layers_plugin(user in table(), project in table()) {
        let sources = [Source { layer: Layer::User, table: &user, trusted: true }, Source { layer: Layer::Project, table: &project, trusted: false }];
        let settle = |sources| Terms::settle(Layer::User, Standing::Trusted, sources);
        assert_no_looser(&settle(&sources[..1]), &settle(&sources));
    }

    #[test]
    fn no_layer_loosens_what_the_administrator_set(system in table(), user in table(), flag in table()) {
        let sources = [(Layer::System, &system), (Layer::User, &user), (Layer::Flag, &flag)].map(|(layer, table)| Source { layer, table, trusted: true });
        let settle = |sources| Terms::settle(Layer::Bundled, Standing::Trusted, sources);
        assert_no_looser(&settle(&sources[..1]), &settle(&sources));
    }

    #[test]
    fn a_resolved_path_is_absolute_and_plain_even_among_looping_links(path in "(/(a|b|\\.|\\.\\.)){1,8}", links in vec(("(/[ab]){1,2}", "/?((a|b|\\.\\.)/){1,3}"), 0..4)) {
        let read_link = |at: &Path| links.iter().find(|(link, _)| Path::new(link) == at).map(|(_, target)| PathBuf::from(target));
        let resolved = paths::resolve(Path::new(""), Path::new(&path), &read_link);
        assert!(resolved.has_root() && resolved.components().skip(1).all(|part| matches!(part, Component::Normal(_))));
        assert_eq!(paths::resolve(Path::new(""), Path::new(&path), &|_| None), paths::normalise(Path::new(&path)));
    }

    #[test]
    fn a_damaged_configuration_is_read_or_refused_with_a_line_inside_it(at in 0..70_usize, junk in vec(any::<u8>(), 0..4)) {
        let mut bytes = b"[plugin.a]\nenabled = true\ngrants.read = ['~']\n[plugin.a.rules]\nr = 'off'\n".to_vec();
        bytes.splice(at..=at, junk);
        if let Err(error) = Config::parse(&bytes) {
            assert!((1..=bytes.split(|byte| *byte == b'\n').count()).contains(&error.line));
        }
    }

    #[test]
    fn printable_text_holds_nothing_that_a_terminal_obeys(text in ".*(\x1b|\r|\u{9b}).*") {
        assert!(text::printable(&text).chars().all(|c| !c.is_control() || c == '\n' || c == '\t'));
    }
}
