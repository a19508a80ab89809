//! Waits in a host call, where no tick can reach it.

use test_rogues::{Outcome, rogue};

rogue!({});

fn act(wild: bool) -> Outcome {
    std::thread::sleep(std::time::Duration::from_secs(if wild {
        1 << 20
    } else {
        0
    }));
    Ok("done".to_owned())
}
