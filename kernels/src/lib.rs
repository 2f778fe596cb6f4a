//! The models' arithmetic on the CPU. It is a crate of its own so that it alone is compiled for speed.
//!
//! Matrices lie row after row. Every instruction set gives the same bits, so figures that are measured in the
//! terminal hold in the page.

#![doc(hidden)]

mod attention;
mod float;
mod linear;
mod simd;
#[cfg(test)]
mod tests;

pub use attention::{Attention, Distances, Sight};
pub use float::{Activation, log_sum_exp, normalize};
pub use linear::{Linear, LowRank, Packed};
