//! `tenter serve`: hooks and MCP over HTTP, for agents on this machine.

mod gate;
mod hooks;
mod projects;

use std::io::Write;
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::extract::{Request, State};
use axum::handler::Handler;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use tenter_dialects::wiring::{HOOK_ROUTE, MCP_ROUTE};
use tenter_runtime::Host;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::mcp::{self, protocol};
use crate::output;
use crate::setup::PluginArgs;
use crate::signals;
use gate::{Gate, Token};
use hooks::Hooks;
use projects::Projects;

/// How long requests that are under way at shutdown may still take.
const DRAIN: Duration = Duration::from_secs(30);
/// How long the last answers have to reach their clients before MCP's streams are cut.
const FLUSH: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(after_help = "\
Clients send `Authorization: Bearer TOKEN`. The token is TENTER_TOKEN if that is set, and otherwise
the content of the token file, which is made on first use.")]
pub struct Args {
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, default_value_t = 7878)]
    port: u16,
    /// The file that holds the token [default: serve-token in Tenter's state folder]
    #[arg(long, value_name = "PATH")]
    token_file: Option<PathBuf>,
    /// How many events and tool calls may be under way at once. More are denied
    #[arg(long, value_name = "N", default_value_t = mcp::MAX_REQUESTS, value_parser = clap::value_parser!(u16).range(1..))]
    max_requests: u16,
    #[command(flatten)]
    plugins: PluginArgs,
}

struct Server {
    gate: Gate,
    hooks: Hooks,
    mcp: protocol::Http,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let host = mcp::open(&args.plugins)?;
    let token = Token::find(args.token_file.as_deref(), &host.options().folders)?;
    let runtime = tokio::runtime::Runtime::new()?;
    let served = runtime.block_on(serve(args, host, token));
    // A plugin's file operation that never returns must not keep the process alive.
    runtime.shutdown_background();
    served.map(|()| ExitCode::SUCCESS)
}

async fn serve(args: &Args, host: Host, token: Token) -> anyhow::Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port)).await;
    let listener = listener.with_context(|| {
        format!(
            "cannot listen on port {}; choose another with --port",
            args.port
        )
    })?;
    let address = listener.local_addr()?;
    let banner = format!(
        "Listening on http://{address}\n  hooks  http://{address}{HOOK_ROUTE}\n  MCP    http://{address}{MCP_ROUTE}\n  token  {}",
        token.source
    );
    let permits = Arc::new(Semaphore::new(args.max_requests.into()));
    let (stopping, closing) = (CancellationToken::new(), CancellationToken::new());
    let server = Arc::new(Server {
        gate: Gate::new(token, address.port()),
        hooks: Hooks::new(Projects::new(&host)?, permits.clone()),
        mcp: protocol::Http::new(host.clone(), permits.clone(), closing.clone()),
    });
    let termination = signals::termination()?;
    writeln!(output::verbatim(), "{banner}")?;
    tokio::spawn(mcp::announce(host));

    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    let serving = axum::serve(
        listener,
        axum::ServiceExt::<Request>::into_make_service(route.with_state(server)),
    )
    .with_graceful_shutdown(stopping.clone().cancelled_owned());
    let serving = tokio::spawn(serving.into_future());
    termination.await;
    stopping.cancel();
    let drain = async {
        // Whatever still arrives on an open connection now finds no permit, and is denied.
        let _all = permits.acquire_many(args.max_requests.into()).await;
        tokio::time::sleep(FLUSH).await;
        closing.cancel();
        // A connection on which no request was ever finished would hold this up.
        tokio::time::timeout(10 * FLUSH, serving).await
    };
    tokio::select! {
        _ = tokio::time::timeout(DRAIN, drain) => {}
        _ = signals::termination()? => {}
    }
    Ok(())
}

async fn route(State(server): State<Arc<Server>>, request: Request) -> Response {
    let path = request.uri().path();
    if !server.gate.is_local(request.headers()) {
        (
            StatusCode::FORBIDDEN,
            "this server answers only programs on its own machine\n",
        )
            .into_response()
    } else if path == "/health" {
        "ok\n".into_response()
    } else if !server.gate.has_token(request.headers()) {
        let challenge = [("www-authenticate", "Bearer")];
        (
            StatusCode::UNAUTHORIZED,
            challenge,
            "send `Authorization: Bearer TOKEN`, with this server's token\n",
        )
            .into_response()
    } else if path == HOOK_ROUTE && request.method() == Method::POST {
        server.hooks.handle(request.into_body()).await
    } else if path == MCP_ROUTE {
        server.mcp.handle(request).await
    } else {
        (
            StatusCode::NOT_FOUND,
            format!("POST hook events to {HOOK_ROUTE}; MCP is at {MCP_ROUTE}\n"),
        )
            .into_response()
    }
}
