//! `relive roms import`.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Status, each};
use crate::host;
use crate::host::files::{is_folder, read_bytes};
use crate::rom::import::{self, Recognised, Unrelated};
use crate::rom::store;
use crate::support::text::printable;

pub fn run(path: &Path) -> Result<Status> {
    if !is_folder(path) {
        return import_file(path);
    }
    let files = import::files_in(path)?;
    let mut unrelated = 0;
    let status = each(&files, |file| match import_file(file) {
        Err(error) if error.is::<Unrelated>() => {
            unrelated += 1;
            Ok(Status::Done)
        }
        done => done,
    });
    ensure!(
        unrelated < files.len(),
        "{} holds no original that relive knows",
        path.display()
    );
    Ok(status)
}

fn import_file(path: &Path) -> Result<Status> {
    import_bytes(
        &read_bytes(path, import::MAX_FILE_SIZE)?,
        &path.display().to_string(),
    )
}

pub fn import_bytes(bytes: &[u8], source: &str) -> Result<Status> {
    let found = import::recognise(bytes).with_context(|| format!("{source} is refused"))?;
    for Recognised {
        original, image, ..
    } in &found
    {
        store::save(original, image)?;
    }
    for Recognised {
        original, restored, ..
    } in found
    {
        let note = if restored.is_empty() {
            String::new()
        } else {
            format!("; set back as published: {}", restored.join(", "))
        };
        writeln!(
            host::stdout(),
            "imported {} from {}{note}",
            original.name,
            printable(source)
        )?;
    }
    Ok(Status::Done)
}
