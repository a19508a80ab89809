//! Gets a component from a file or a URL.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tenter_runtime::policy::Manifest;
use tenter_runtime::{Options, Specimen, support};

use crate::{setup, ui};

const LONGEST_SILENCE: Duration = Duration::from_secs(30);

pub fn is_url(source: &str) -> bool {
    source.starts_with("https://") || source.starts_with("http://")
}

pub fn obtain(source: &str) -> anyhow::Result<Specimen> {
    if is_url(source) {
        let wasm = setup::block_on(download(source));
        Ok(Specimen::new(wasm.context("cannot download the plugin")?))
    } else {
        Ok(Specimen::read(Path::new(source))?)
    }
}

/// Compiles a component ahead, and returns its manifest. `label` names it in an error.
pub fn describe(specimen: &Specimen, label: &str, options: &Options) -> anyhow::Result<Manifest> {
    let label = tenter_runtime::log::mask(label);
    ui::while_busy("Compiling", || specimen.describe(options))
        .map_err(|why| anyhow!("{label} does not load: {why}"))
}

async fn download(url: &str) -> anyhow::Result<Vec<u8>> {
    let client = support::http_client(true)?
        .connect_timeout(LONGEST_SILENCE)
        .read_timeout(LONGEST_SILENCE)
        .build()?;
    // A signed URL is a credential, so errors leave it out.
    let sent = client.get(url).send().await;
    let answered = sent.and_then(reqwest::Response::error_for_status);
    let mut response = answered.map_err(reqwest::Error::without_url)?;

    let announced = response.content_length().unwrap_or(0);
    let style = ProgressStyle::with_template("Downloading {bytes} of {total_bytes} {wide_bar}")?;
    let bar = ProgressBar::new(announced).with_style(style);
    let bar = bar.with_finish(ProgressFinish::AndClear);
    let mut wasm = Vec::new();
    loop {
        ensure!(
            announced.max(wasm.len() as u64) <= Specimen::MAX_BYTES,
            "it is larger than the limit of {} MiB",
            Specimen::MAX_BYTES >> 20
        );
        match response
            .chunk()
            .await
            .map_err(reqwest::Error::without_url)?
        {
            Some(chunk) => wasm.extend_from_slice(&chunk),
            None => return Ok(wasm),
        }
        bar.set_position(wasm.len() as u64);
    }
}
