//! The reader's work as one ZIP archive, to keep or to take to another browser.

use std::io::{Cursor, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use wasm_bindgen::prelude::*;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::Refusal;
use crate::host::files::MEGABYTE;

/// The archive's comment is this and the number of its format.
const MARK: &str = "relive work, format ";
const FORMAT: u32 = 1;
const MAX_FILES: usize = 10_000;
const MAX_MEGABYTES: u64 = 256;

#[wasm_bindgen(getter_with_clone)]
pub struct WorkFile {
    pub path: String,
    pub bytes: Vec<u8>,
}

/// An archive of these files, whose paths are absolute.
#[wasm_bindgen]
pub fn work_pack(paths: Vec<String>) -> Result<Vec<u8>, Refusal> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.set_comment(format!("{MARK}{FORMAT}"))?;
    for path in paths {
        archive.start_file(path.trim_start_matches('/'), SimpleFileOptions::default())?;
        archive.write_all(&super::disk::read(Path::new(&path))?)?;
    }
    Ok(archive.finish()?.into_inner())
}

#[wasm_bindgen]
pub fn work_unpack(bytes: &[u8]) -> Result<Vec<WorkFile>, Refusal> {
    Ok(unpack(bytes)?)
}

fn unpack(bytes: &[u8]) -> Result<Vec<WorkFile>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).context("it is no ZIP archive")?;
    // An archive that was unpacked and packed again has lost its comment.
    let comment = String::from_utf8_lossy(archive.comment());
    let format = comment.strip_prefix(MARK).and_then(|n| n.parse().ok());
    ensure!(format <= Some(FORMAT), "a newer relive wrote it");
    ensure!(
        archive.len() <= MAX_FILES,
        "it holds more than the limit of {MAX_FILES} files"
    );
    let mut room = MAX_MEGABYTES * MEGABYTE;
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let Some(path) = entry.enclosed_name().filter(|_| entry.is_file()) else {
            continue;
        };
        let mut bytes = Vec::new();
        let length = entry.take(room + 1).read_to_end(&mut bytes)?;
        room = room.checked_sub(length as u64).with_context(|| {
            format!("unpacked, it is larger than the limit of {MAX_MEGABYTES} MB")
        })?;
        let path = format!("/{}", path.display());
        files.push(WorkFile { path, bytes });
    }
    Ok(files)
}
