//! Files that hold other files: archives and the images of disks.

mod archive;
mod ccvf;
mod cpm_disk;
#[cfg(test)]
mod tests;

use anyhow::Result;

/// Gives the files inside, or None if the bytes are not of its format.
type Open = fn(&[u8]) -> Result<Option<Vec<Vec<u8>>>>;

const FORMATS: &[(&str, Open)] = &[
    ("ZIP archive", archive::files),
    ("Compucolor disk", ccvf::files),
    ("CP/M disk", cpm_disk::files),
];

pub struct Container {
    pub format: &'static str,
    pub files: Vec<Vec<u8>>,
}

/// None if the bytes are no container.
pub fn open(bytes: &[u8]) -> Result<Option<Container>> {
    for &(format, open) in FORMATS {
        if let Some(files) = open(bytes)? {
            return Ok(Some(Container { format, files }));
        }
    }
    Ok(None)
}
