//! The HTTP client. It looks nothing up itself, uses no proxy and follows no redirect, so a request
//! goes only to an address that was checked.

use std::error::Error;
use std::net::SocketAddr;

use reqwest::{Client, redirect};
use tenter_policy::Destination;

use super::{Fault, HttpResponse, Outgoing, pairs};
use crate::support::{http_client, with_causes};

pub(super) async fn resolve(to: &Destination<'_>) -> Result<Vec<SocketAddr>, Fault> {
    let found = tokio::net::lookup_host((to.host.trim_matches(['[', ']']), to.port)).await;
    found
        .map(Iterator::collect)
        .map_err(|error| Fault::Failed(format!("cannot look up {}: {error}", to.host)))
}

fn client(to: &Destination<'_>, addresses: &[SocketAddr]) -> Result<Client, Fault> {
    http_client(to.tls)
        .map_err(failed)?
        .resolve_to_addrs(to.host, addresses)
        .no_proxy()
        .redirect(redirect::Policy::none())
        .build()
        .map_err(failed)
}

/// Sends a request and reads its response, letting `count` refuse each further piece of the body.
pub(super) async fn exchange(
    to: &Destination<'_>,
    addresses: &[SocketAddr],
    Outgoing {
        method,
        url,
        headers,
        body,
    }: Outgoing,
    count: impl Fn(usize) -> Result<(), Fault>,
) -> Result<HttpResponse, Fault> {
    let request = client(to, addresses)?
        .request(method, url)
        .headers(headers)
        .body(body);
    let mut response = request.send().await.map_err(failed)?;
    let mut body = Vec::new();
    while let Some(piece) = response.chunk().await.map_err(failed)? {
        count(piece.len())?;
        body.extend_from_slice(&piece);
    }
    Ok(HttpResponse {
        status: response.status().as_u16(),
        headers: pairs(response.headers()),
        body,
    })
}

fn failed(error: impl Error + 'static) -> Fault {
    Fault::Failed(with_causes(&error))
}
