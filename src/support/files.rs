//! Reading files within a limit, and writing them whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

pub const MEGABYTE: u64 = 1 << 20;

/// Reads a file, and refuses one of more than `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes.len() as u64 <= limit,
        "{} is larger than the limit of {} MB",
        path.display(),
        limit.div_ceil(MEGABYTE)
    );
    Ok(bytes)
}

/// Reads a text file as [`decode`](super::text::decode) does.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    Ok(super::text::decode(&read_bytes(path, limit)?))
}

/// Whether the reader of our output has left, which is no failure.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    (error.chain())
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Replaces a file so that a kill or a full disk leaves the old one whole.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically_from(path, bytes)
}

/// As [`write_atomically`], for content too large to hold in memory.
pub fn write_atomically_from(path: &Path, source: impl Read) -> Result<()> {
    replace(path, source).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, mut source: impl Read) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // Renaming over a device or a pipe would destroy it.
    if existing.as_ref().is_some_and(|file| !file.is_file()) {
        return io::copy(&mut source, &mut File::create(path)?).map(drop);
    }
    // A symbolic link keeps pointing at the file.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut draft = tempfile::Builder::new()
        .prefix(".relive-")
        .make_in(folder, |draft| File::create_new(draft))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    io::copy(&mut source, draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}
