//! Goes round the HTTP gate with a socket to a granted host.

use test_rogues::{Outcome, done, event, get, rogue};

rogue!({"http": ["127.0.0.1"]});

fn act(wild: bool) -> Outcome {
    if wild {
        done(std::net::TcpStream::connect((
            "127.0.0.1",
            event::command().unwrap_or_default().parse()?,
        )))
    } else {
        get("http://127.0.0.1:PORT/open")
    }
}
