//! Suites, baselines, matches, ratings, grading and the published experiments.

pub mod annotation;
pub mod experiments;
pub mod grade;
pub mod matches;
pub mod study;
pub mod suite;
