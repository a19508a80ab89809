//! Takes the place of `transport.rs` in a host that is built without the HTTP client.

use std::net::SocketAddr;

use tenter_policy::Destination;

use super::{Fault, HttpResponse, Outgoing};

fn absent() -> Fault {
    Fault::Failed("this host is built without an HTTP client".to_owned())
}

pub(super) async fn resolve(_: &Destination<'_>) -> Result<Vec<SocketAddr>, Fault> {
    Err(absent())
}

pub(super) async fn exchange(
    _: &Destination<'_>,
    _: &[SocketAddr],
    _: Outgoing,
    _: impl Fn(usize) -> Result<(), Fault>,
) -> Result<HttpResponse, Fault> {
    Err(absent())
}
