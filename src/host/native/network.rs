//! Fetching a file. Only `relive roms download` does.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use ureq::Agent;
use ureq::tls::TlsConfig;

use crate::host::files::MEGABYTE;

const MAX_REDIRECTS: u32 = 5;

/// Refuses a file of more than `limit` bytes.
pub fn get(address: &str, timeout: Duration, limit: u64) -> Result<Vec<u8>> {
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but the files are public and hashed"
    )]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let agent = Agent::config_builder()
        .tls_config(
            TlsConfig::builder()
                .unversioned_rustls_crypto_provider(cryptography)
                .build(),
        )
        .https_only(address.starts_with("https:"))
        .timeout_global(Some(timeout))
        .max_redirects(MAX_REDIRECTS)
        .user_agent(concat!("relive/", env!("CARGO_PKG_VERSION")))
        .build()
        .new_agent();
    let explain = |error| match error {
        ureq::Error::StatusCode(status) => anyhow!("the server answered with status {status}"),
        ureq::Error::Timeout(_) => anyhow!("timed out after {} s", timeout.as_secs()),
        // As text, or a broken connection would pass for a closed standard output.
        error => anyhow!("{error}"),
    };
    let body = agent.get(address).call().map_err(explain)?.into_body();
    let mut bytes = Vec::new();
    (body.into_reader().take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| explain(error.into()).context("the file was cut off"))?;
    ensure!(
        bytes.len() as u64 <= limit,
        "it is larger than the limit of {} MB",
        limit.div_ceil(MEGABYTE)
    );
    Ok(bytes)
}
