//! Tests of the `faultfinder` program, with the real weights.

mod assistant;
mod authoring;
mod calibration;
mod personas;
mod protocol;
mod terminal;
mod truthfulness;
mod understanding;
mod wording;
