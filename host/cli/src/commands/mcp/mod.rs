//! `tenter mcp`: plugins' tools for any MCP client, over standard input and output.

mod guarded;
pub mod protocol;

use std::process::ExitCode;
use std::sync::Arc;

use tenter_runtime::{Host, Lifetime};
use tokio::sync::Semaphore;

use crate::setup::{self, PluginArgs};
use crate::ui;

/// How many calls may run or wait at once.
pub const MAX_REQUESTS: u16 = 256;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    plugins: PluginArgs,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let host = open(&args.plugins)?;
    let _watcher = host.watch()?;
    setup::block_on(async {
        tokio::spawn(announce(host.clone()));
        protocol::serve_stdio(host, Arc::new(Semaphore::new(MAX_REQUESTS.into()))).await
    })?;
    Ok(ExitCode::SUCCESS)
}

/// A host that stays running and logs its verdicts.
pub fn open(plugins: &PluginArgs) -> anyhow::Result<Host> {
    let mut options = plugins.options(Lifetime::Resident)?;
    options.live = true;
    Ok(Host::open(options)?)
}

/// Writes what each reload changes to standard error.
pub async fn announce(host: Host) {
    let mut rosters = host.subscribe();
    loop {
        ui::notices(&host.take_notices());
        if rosters.changed().await.is_err() {
            return;
        }
    }
}
