//! The HTTP client. It looks nothing up itself, uses no proxy and follows no redirect, so a request
//! goes only to an address that was checked.

use std::error::Error;
use std::net::SocketAddr;
use std::sync::{Arc, LazyLock};

use reqwest::{Client, redirect};
use rustls::{ClientConfig, ConfigBuilder, RootCertStore, WantsVerifier};
use rustls_platform_verifier::BuilderVerifierExt;
use tenter_policy::Destination;

use super::{Fault, HttpResponse, Outgoing, pairs};

/// Reading the system's certificates is slow, so it is done once, and only for `https`.
static TLS: LazyLock<Result<ClientConfig, rustls::Error>> = LazyLock::new(|| {
    Ok(tls_builder()?
        .with_platform_verifier()?
        .with_no_client_auth())
});

pub(super) async fn resolve(to: &Destination<'_>) -> Result<Vec<SocketAddr>, Fault> {
    let found = tokio::net::lookup_host((to.host.trim_matches(['[', ']']), to.port)).await;
    found
        .map(Iterator::collect)
        .map_err(|error| Fault::Failed(format!("cannot look up {}: {error}", to.host)))
}

fn client(to: &Destination<'_>, addresses: &[SocketAddr]) -> Result<Client, Fault> {
    let unused = |builder: ConfigBuilder<_, WantsVerifier>| {
        ConfigBuilder::<ClientConfig, _>::with_root_certificates(builder, RootCertStore::empty())
            .with_no_client_auth()
    };
    let tls = if to.tls {
        TLS.clone()
    } else {
        tls_builder().map(unused)
    };
    Client::builder()
        .tls_backend_preconfigured(tls.map_err(failed)?)
        .resolve_to_addrs(to.host, addresses)
        .no_proxy()
        .redirect(redirect::Policy::none())
        .user_agent(concat!("tenter/", env!("CARGO_PKG_VERSION")))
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

#[allow(deprecated, reason = "the other provider is much slower to build")]
fn tls_builder() -> Result<ConfigBuilder<ClientConfig, WantsVerifier>, rustls::Error> {
    ClientConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .with_safe_default_protocol_versions()
}

fn failed(error: impl Error + 'static) -> Fault {
    let causes = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source());
    Fault::Failed(
        causes
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join(": "),
    )
}
