//! A game, a machine with its panel, a debugger: commands in, state out, and no screen.

pub mod game;
