//! Files that hold other files: archives, the images of disks, and ROMs written as text.

mod archive;
mod byte_list;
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
    ("C source", byte_list::c_arrays),
    ("list of hex bytes", byte_list::hex_bytes),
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
