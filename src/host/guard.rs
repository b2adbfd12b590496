//! The one check that no output replaces an input: a ledger of the files that this command has
//! read and those that it means to write. Every reader and writer in [`super::files`] uses it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};

use super::files::{is_folder, is_stream};
use super::fs::identity;

struct Ledger {
    inputs: BTreeSet<PathBuf>,
    outputs: BTreeSet<PathBuf>,
    warned: BTreeSet<String>,
}

const EMPTY: Ledger = Ledger {
    inputs: BTreeSet::new(),
    outputs: BTreeSet::new(),
    warned: BTreeSet::new(),
};

fn ledger() -> MutexGuard<'static, Ledger> {
    static LEDGER: Mutex<Ledger> = Mutex::new(EMPTY);
    LEDGER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// None for a pipe or a device, which writing does not replace.
fn key(path: &Path) -> Option<PathBuf> {
    identity(path).filter(|_| !is_stream(path))
}

fn check_apart(path: &Path, is_both: bool) -> Result<()> {
    ensure!(
        !is_both,
        "{} is an input, and an output would overwrite it; write to another file",
        path.display()
    );
    Ok(())
}

/// Starts a new command. A browser runs many in one process.
pub fn forget_inputs() {
    *ledger() = EMPTY;
}

/// Marks a file as an input. Reading does so itself; this is for one that is only run.
pub fn protect(path: &Path) -> Result<()> {
    let Some(key) = key(path) else { return Ok(()) };
    let mut ledger = ledger();
    check_apart(path, ledger.outputs.contains(&key))?;
    ledger.inputs.insert(key);
    Ok(())
}

/// Finds before a long run what would go wrong after it: a missing folder, one file named twice,
/// or an input, even one that is read later.
pub fn check_outputs<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Result<()> {
    let mut planned = BTreeSet::new();
    for path in paths {
        let path = path.as_ref();
        check_writable(path)?;
        ensure!(
            key(path).is_none_or(|key| planned.insert(key)),
            "{} is named for two outputs, and one would overwrite the other",
            path.display()
        );
    }
    ledger().outputs.append(&mut planned);
    Ok(())
}

/// For a file of our own naming, such as a journal: the user may have given its name too.
pub fn check_unclaimed(path: &Path) -> Result<()> {
    ensure!(
        key(path).is_none_or(|key| !ledger().outputs.contains(&key)),
        "{} is needed for the run itself, and an output would overwrite it",
        path.display()
    );
    Ok(())
}

/// Refuses an input, a folder, and a place whose folder is missing.
pub fn check_writable(path: &Path) -> Result<()> {
    let name = path.display();
    ensure!(!is_folder(path), "cannot write {name}: it is a folder");
    ensure!(
        !name.to_string().ends_with(std::path::is_separator),
        "cannot write {name}: it is the name of a folder"
    );
    let Some(key) = key(path) else { return Ok(()) };
    // In a browser a folder comes to be with its first file.
    ensure!(
        cfg!(target_family = "wasm") || key.parent().is_none_or(is_folder),
        "cannot write {name}: there is no such folder"
    );
    check_apart(path, ledger().inputs.contains(&key))
}

/// For a remark on an input, which every job may read again.
pub fn warn_once(message: &str) {
    if ledger().warned.insert(message.to_owned()) {
        super::warn(message);
    }
}
