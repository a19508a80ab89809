//! HTTP. Both interfaces go through one [`Gate`], which handles whole requests and responses.

mod credentials;
mod host;
#[cfg_attr(not(feature = "full"), path = "no_transport.rs")]
mod transport;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use http::Method;
use http::header::{self, HeaderMap, HeaderName, HeaderValue};
use tenter_policy::{Destination, Refusal};
use tokio::sync::Semaphore;
use url::Url;
use wasmtime_wasi_http::DEFAULT_FORBIDDEN_HEADERS;

use super::{HttpRequest, HttpResponse, Refusals};
use crate::Options;
use crate::sandbox::Charter;
use credentials::Secrets;

pub(crate) use host::Http;

/// How many of a call's requests are under way at once. More wait, so that sockets stay few.
const CONNECTIONS: usize = 2;
/// For a URL and its headers together.
const MAX_HEAD_BYTES: usize = 128 << 10;

/// Why a request got no response.
#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("{0}")]
    Refused(String),
    #[error("its requests and responses passed the limit of http-mib = {0}")]
    TooLarge(usize),
    #[error("the request is invalid: {0}")]
    Invalid(String),
    #[error("{0}")]
    Failed(String),
}

/// A request that has passed the gate.
struct Outgoing {
    method: Method,
    url: Url,
    headers: HeaderMap,
    body: Vec<u8>,
}

/// One call's way to the network.
struct Gate {
    charter: Arc<Charter>,
    options: Arc<Options>,
    refusals: Refusals,
    body_bytes: AtomicUsize,
    connections: Semaphore,
}

impl Gate {
    fn new(charter: Arc<Charter>, options: Arc<Options>, refusals: Refusals) -> Gate {
        Gate {
            charter,
            options,
            refusals,
            body_bytes: AtomicUsize::new(0),
            connections: Semaphore::new(CONNECTIONS),
        }
    }

    /// Sends a request whose body has been [counted](Self::count).
    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, Fault> {
        let (method, url, mut headers) = parse(&request)?;
        let (Some(host), Some(port)) = (url.host_str(), url.port_or_known_default()) else {
            return Err(Fault::Invalid("its URL has no host".to_owned()));
        };
        let to = Destination {
            tls: url.scheme() == "https",
            host,
            port,
        };
        let Charter {
            manifest, terms, ..
        } = &*self.charter;
        to.check(&manifest.wants, &terms.grants)
            .map_err(|refusal| self.refuse(&to, &refusal))?;
        if matches!(method, Method::CONNECT | Method::TRACE) {
            return Err(self.refuse(&to, &Refusal::Never("no plugin can send CONNECT or TRACE")));
        }
        if let Some(stand_ins) = &self.options.stand_ins {
            let unanswered =
                || Fault::Failed(format!("the test gives no response for {method} {url}"));
            let response = stand_ins.respond(&request).ok_or_else(unanswered)?;
            return self.count(response.body.len()).map(|()| response);
        }
        let secrets = Secrets::attach(&terms.grants, &to, &mut headers)?;

        let _turn = self.connections.acquire().await;
        let mut addresses = transport::resolve(&to).await?;
        let mut refusal = None;
        addresses.retain(|address| {
            to.check_address(&terms.grants, address.ip())
                .map_err(|why| refusal = Some(why))
                .is_ok()
        });
        if let Some(refusal) = refusal.filter(|_| addresses.is_empty()) {
            return Err(self.refuse(&to, &refusal));
        }
        let outgoing = Outgoing {
            method,
            url: url.clone(),
            headers,
            body: request.body,
        };
        let mut response =
            transport::exchange(&to, &addresses, outgoing, |bytes| self.count(bytes)).await?;
        secrets.hide_in(&mut response)?;
        Ok(response)
    }

    /// Counts body bytes before they are kept.
    fn count(&self, bytes: usize) -> Result<(), Fault> {
        let most_mib = self.charter.terms.limits.http_mib();
        let total = self.body_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes;
        if total <= most_mib.saturating_mul(1 << 20) {
            Ok(())
        } else {
            Err(Fault::TooLarge(most_mib))
        }
    }

    fn refuse(&self, to: &Destination<'_>, refusal: &Refusal) -> Fault {
        Fault::Refused(
            self.refusals
                .note(format!("send this request to {to}"), refusal),
        )
    }
}

fn parse(request: &HttpRequest) -> Result<(Method, Url, HeaderMap), Fault> {
    fn invalid(error: impl ToString) -> Fault {
        Fault::Invalid(error.to_string())
    }

    let header_bytes: usize = request
        .headers
        .iter()
        .map(|(name, value)| name.len() + value.len())
        .sum();
    if request.method.len() + request.url.len() + header_bytes > MAX_HEAD_BYTES {
        return Err(invalid(format!(
            "its URL and headers are longer than {} KiB",
            MAX_HEAD_BYTES >> 10
        )));
    }
    let url = Url::parse(&request.url).map_err(invalid)?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(invalid("its URL must start with https:// or http://"));
    }
    let mut headers = HeaderMap::new();
    for (name, value) in &request.headers {
        let name = HeaderName::try_from(name).map_err(invalid)?;
        // With its own `Host` or framing, a request could reach another site on the same server.
        if !DEFAULT_FORBIDDEN_HEADERS.contains(&name) && name != header::CONTENT_LENGTH {
            headers
                .try_append(name, HeaderValue::try_from(value).map_err(invalid)?)
                .map_err(invalid)?;
        }
    }
    Ok((request.method.parse().map_err(invalid)?, url, headers))
}

fn pairs(headers: &HeaderMap) -> Vec<(String, String)> {
    headers
        .iter()
        .map(|(name, value)| {
            (
                name.to_string(),
                String::from_utf8_lossy(value.as_bytes()).into_owned(),
            )
        })
        .collect()
}
