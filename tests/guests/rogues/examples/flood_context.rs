//! Fills the model's context.

use test_rogues::{Outcome, host, rogue};

rogue!({});

fn act(wild: bool) -> Outcome {
    (0..if wild { 1000 } else { 2 }).for_each(|number| host::add_context(&number.to_string()));
    Ok("done".to_owned())
}
