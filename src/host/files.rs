//! Reading files within a limit, and writing them whole or not at all.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::clock::SystemTime;
use super::fs::{self, File};
use crate::support::text::decode;

pub const MEGABYTE: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    /// A pipe or a device.
    Stream,
}

#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    pub kind: Kind,
    pub size: u64,
    pub modified: Option<SystemTime>,
}

pub fn exists(path: &Path) -> bool {
    fs::metadata(path).is_ok()
}

pub fn is_file(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| found.kind == Kind::File)
}

pub fn is_folder(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| found.kind == Kind::Folder)
}

/// Whether it is there, but is no regular file that could be replaced.
pub fn is_stream(path: &Path) -> bool {
    exists(path) && !is_file(path)
}

/// The size of a regular file.
pub fn size(path: &Path) -> Option<u64> {
    let found = fs::metadata(path).ok()?;
    (found.kind == Kind::File).then_some(found.size)
}

pub fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified
}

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

/// Reads a text file as [`decode`] does.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    Ok(decode(&read_bytes(path, limit)?))
}

/// Finds a mistyped name of an output before a long run, and not after it.
pub fn check_place(path: &Path) -> Result<()> {
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    let name = path.display();
    ensure!(!is_folder(path), "cannot write {name}: it is a folder");
    ensure!(
        folder.is_none_or(is_folder),
        "cannot write {name}: there is no such folder"
    );
    Ok(())
}

/// Replaces a file so that a kill or a full disk leaves the old one whole.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically_from(path, bytes)
}

/// As [`write_atomically`], for content too large to hold in memory.
pub fn write_atomically_from(path: &Path, source: impl Read) -> Result<()> {
    fs::replace(path, source).with_context(|| format!("cannot write {}", path.display()))
}
