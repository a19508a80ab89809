//! HTTP for the model, WebFetch, hooks and MCP servers.

use std::io;
use std::net::{IpAddr, SocketAddr};

use encoding_rs::{Encoding, UTF_8};
use mime::Mime;
use reqwest::header::CONTENT_TYPE;
use reqwest::{Client, ClientBuilder, redirect};
use tenter_runtime::support::{http_client, with_causes};
use url::{Host, Url};

/// A client for `url` that follows no redirect, since that would lead to a host that nobody approved.
pub(crate) fn client(
    url: &str,
    adjust: impl FnOnce(ClientBuilder) -> ClientBuilder,
) -> Result<Client, String> {
    let builder = http_client(!url.starts_with("http://")).map_err(|error| with_causes(&error))?;
    let builder = adjust(builder.redirect(redirect::Policy::none()));
    builder.build().map_err(explain)
}

/// The error with its causes, and without the URL, which may hold a token.
pub(crate) fn explain(error: reqwest::Error) -> String {
    with_causes(&error.without_url())
}

/// What the server says that the body is.
pub(crate) fn media_type(response: &reqwest::Response) -> Option<Mime> {
    response
        .headers()
        .get(CONTENT_TYPE)?
        .to_str()
        .ok()?
        .parse()
        .ok()
}

/// A body of at most `most` bytes, in the encoding that the server names or else in UTF-8.
pub(crate) async fn text(mut response: reqwest::Response, most: usize) -> Result<String, String> {
    let named =
        |kind: Mime| Encoding::for_label(kind.get_param(mime::CHARSET)?.as_ref().as_bytes());
    let encoding = media_type(&response).and_then(named).unwrap_or(UTF_8);
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(explain)? {
        if body.len() + chunk.len() > most {
            return Err(format!("the answer is larger than {} MiB", most >> 20));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(encoding.decode(&body).0.into_owned())
}

/// The host as domain rules see it.
pub(crate) fn host(url: &Url) -> Option<String> {
    Some(url.host_str()?.trim_end_matches('.').to_owned())
}

/// Where to connect for a URL that the model chose.
pub(crate) async fn addresses(url: &Url) -> io::Result<Vec<SocketAddr>> {
    let port = url.port_or_known_default().unwrap_or_default();
    let (mut addresses, is_meant_locally): (Vec<SocketAddr>, bool) = match url.host() {
        Some(Host::Domain(name)) => (
            tokio::net::lookup_host((name, port)).await?.collect(),
            name.rsplit('.').next() == Some("localhost"),
        ),
        _ => (url.socket_addrs(|| None)?, true),
    };
    addresses.retain(|address| is_reachable(address.ip(), is_meant_locally));
    if addresses.is_empty() {
        return Err(io::Error::other(
            "it leads to this machine, or to a link-local address",
        ));
    }
    Ok(addresses)
}

/// Clouds hand out credentials at link-local addresses, and anyone's name can point at loopback.
fn is_reachable(address: IpAddr, is_meant_locally: bool) -> bool {
    let address = address.to_canonical();
    let is_link_local = match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    };
    !is_link_local && (is_meant_locally || !(address.is_loopback() || address.is_unspecified()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loopback_is_reached_only_by_its_own_name_and_link_local_never() {
        let reaches = |address: &str, locally| is_reachable(address.parse().unwrap(), locally);
        assert!(reaches("127.0.0.1", true) && reaches("192.0.2.1", false));
        assert!(!reaches("127.0.0.1", false) && !reaches("::ffff:127.0.0.1", false));
        assert!(!reaches("169.254.1.1", true) && !reaches("fe80::1", true));
    }
}
