//! Stores new keys without end.

use test_rogues::{Outcome, done, rogue, state};

rogue!({});

fn act(wild: bool) -> Outcome {
    let store = |key: usize| {
        state::set(
            state::Scope::Project,
            &key.to_string(),
            Some(&"x".repeat(100_000)),
        )
    };
    done((0..if wild { usize::MAX } else { 5 }).try_for_each(store))
}
