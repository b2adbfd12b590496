//! Terminal screens, tables, progress, HTML and SVG.

pub mod annotation;
pub mod board;
pub mod console;
pub mod debug;
pub mod explain;
pub mod findings;
pub mod grade;
pub mod html;
pub mod kim;
pub mod matches;
pub mod play;
pub mod pokes;
pub mod report;
mod section;
pub mod sheet;
pub mod table;
pub mod terminal;
