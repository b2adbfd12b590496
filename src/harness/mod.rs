//! Suites, baselines, matches, ratings and the published experiments.

pub mod annotation;
pub mod experiments;
pub mod matches;
pub mod study;
pub mod suite;
