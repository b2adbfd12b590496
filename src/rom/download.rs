//! Fetching an original. Nothing else in relive uses the network.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use super::catalog::Download;
use crate::host::files::MEGABYTE;
use crate::host::network;

const MAX_SIZE: u64 = MEGABYTE;

impl Download {
    /// The pinned address, or that of the file of the same name in a mirror's folder.
    pub fn address(&self, mirror: Option<&str>) -> String {
        match (mirror, self.url.rsplit_once('/')) {
            (Some(mirror), Some((_, file))) => format!("{}/{file}", mirror.trim_end_matches('/')),
            _ => self.url.clone(),
        }
    }

    /// The file, if it arrives in time and has the catalogue's hash.
    pub fn fetch(&self, mirror: Option<&str>, timeout: Duration) -> Result<Vec<u8>> {
        let address = self.address(mirror);
        let bytes = network::get(&address, timeout, MAX_SIZE)
            .with_context(|| format!("cannot download {address}"))?;
        self.check(&address, &bytes).map(|()| bytes)
    }

    pub fn check(&self, address: &str, bytes: &[u8]) -> Result<()> {
        let sha256 = Sha256::digest(bytes);
        ensure!(
            sha256[..] == self.sha256,
            "{address} is not the expected file: its SHA-256 is {} instead of {}",
            hex::encode(sha256),
            hex::encode(&self.sha256)
        );
        Ok(())
    }
}
