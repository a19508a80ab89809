//! The one place where TLS is set up.

use std::sync::{Arc, LazyLock};

use reqwest::{Client, ClientBuilder};
use rustls::{ClientConfig, ConfigBuilder, RootCertStore, WantsVerifier};
use rustls_platform_verifier::BuilderVerifierExt;

static VERIFYING: LazyLock<Result<ClientConfig, rustls::Error>> = LazyLock::new(|| {
    Ok(tls_builder()?
        .with_platform_verifier()?
        .with_no_client_auth())
});

/// A client that names itself as Tenter. Reading the system's certificates takes longer than a local
/// request, so it is done once, and only for a client that `needs_tls`. Any other trusts no server.
pub fn http_client(needs_tls: bool) -> Result<ClientBuilder, rustls::Error> {
    let tls = if needs_tls {
        VERIFYING.clone()?
    } else {
        tls_builder()?
            .with_root_certificates(RootCertStore::empty())
            .with_no_client_auth()
    };
    Ok(Client::builder()
        .tls_backend_preconfigured(tls)
        .user_agent(concat!("tenter/", env!("CARGO_PKG_VERSION"))))
}

#[allow(deprecated, reason = "the other provider is much slower to build")]
fn tls_builder() -> Result<ConfigBuilder<ClientConfig, WantsVerifier>, rustls::Error> {
    ClientConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .with_safe_default_protocol_versions()
}
