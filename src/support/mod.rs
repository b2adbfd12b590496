//! Plumbing that every layer uses.

pub mod files;
pub mod lines;
#[cfg(test)]
pub mod testing;
pub mod text;
