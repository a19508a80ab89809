//! Asks for more random bytes than the host can make without a pause.

use test_rogues::{Outcome, rogue};

rogue!({});

fn act(wild: bool) -> Outcome {
    Ok(
        wasip2::random::random::get_random_bytes(if wild { 60 << 20 } else { 32 })
            .len()
            .to_string(),
    )
}
