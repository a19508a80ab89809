//! The `http` interface and `wasi:http`.

use std::sync::Arc;

use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use wasmtime_wasi_http::{
    Error, RequestOptions, WasiBody, WasiHttpCtx, WasiHttpCtxView, WasiHttpHooks, WasiHttpView,
};

use super::{Fault, Gate, HttpRequest, HttpResponse, pairs};
use crate::sandbox::Guest;
use crate::sandbox::bindings::http as wit;

type Pending<T> = Box<dyn Future<Output = Result<T, Error>> + Send>;

/// One call's use of HTTP.
pub(crate) struct Http {
    hooks: Hooks,
    context: WasiHttpCtx,
}

struct Hooks(Arc<Gate>);

impl Guest {
    fn take_http(&mut self) -> Http {
        self.http.take().unwrap_or_else(|| {
            let gate = Gate::new(
                self.charter.clone(),
                self.subject.options.clone(),
                self.refusals().clone(),
            );
            Http {
                hooks: Hooks(Arc::new(gate)),
                context: WasiHttpCtx::new(),
            }
        })
    }
}

impl wit::Host for Guest {
    async fn send(
        &mut self,
        wit::Request {
            method,
            url,
            headers,
            body,
        }: wit::Request,
    ) -> Result<wit::Response, String> {
        let http = self.take_http();
        let gate = &self.http.insert(http).hooks.0;
        let headers = headers
            .into_iter()
            .map(|header| (header.name, header.value))
            .collect();
        let exchange = async {
            gate.count(body.len())?;
            gate.send(HttpRequest {
                method,
                url,
                headers,
                body,
            })
            .await
        };
        let HttpResponse {
            status,
            headers,
            body,
        } = exchange.await.map_err(|fault| fault.to_string())?;
        let headers = headers
            .into_iter()
            .map(|(name, value)| wit::Header { name, value })
            .collect();
        Ok(wit::Response {
            status,
            headers,
            body,
        })
    }
}

impl WasiHttpView for Guest {
    fn http(&mut self) -> WasiHttpCtxView<'_> {
        let http = self.take_http();
        let Http { hooks, context } = self.http.insert(http);
        WasiHttpCtxView {
            hooks,
            table: &mut self.table,
            ctx: context,
        }
    }
}

impl WasiHttpHooks for Hooks {
    fn send_request(
        &mut self,
        request: http::Request<WasiBody>,
        options: Option<RequestOptions>,
        _: Pending<()>,
    ) -> Pending<(http::Response<WasiBody>, Pending<()>)> {
        let gate = self.0.clone();
        Box::new(async move {
            let (head, mut pieces) = request.into_parts();
            let mut body = Vec::new();
            while let Some(frame) = pieces.frame().await {
                let piece = frame?.into_data().unwrap_or_default();
                gate.count(piece.len())?;
                body.extend_from_slice(&piece);
            }
            let exchange = gate.send(HttpRequest {
                method: head.method.to_string(),
                url: head.uri.to_string(),
                headers: pairs(&head.headers),
                body,
            });
            let response = match options.and_then(|options| options.first_byte_timeout) {
                Some(patience) => tokio::time::timeout(patience, exchange)
                    .await
                    .or(Err(Error::HttpResponseTimeout))?,
                None => exchange.await,
            }?;
            let mut builder = http::Response::builder().status(response.status);
            for (name, value) in response.headers {
                builder = builder.header(name, value);
            }
            let body = Full::new(Bytes::from(response.body))
                .map_err(Error::from)
                .boxed_unsync();
            let nothing_left: Pending<()> = Box::new(async { Ok(()) });
            Ok((
                builder.body(body).or(Err(Error::HttpProtocolError))?,
                nothing_left,
            ))
        })
    }

    /// What a guest can leave unsent in each of its handles.
    fn p2_outgoing_body_chunk_size(&mut self) -> usize {
        64 << 10
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        match fault {
            Fault::Refused(_) => Error::HttpRequestDenied,
            fault => Error::InternalError(Some(fault.to_string())),
        }
    }
}
