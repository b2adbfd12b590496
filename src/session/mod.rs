//! A game, a machine with its panel, a debugger: commands in, state out, and no screen.

pub mod console;
pub mod debugger;
pub mod game;
pub mod kim;
pub mod panel;
