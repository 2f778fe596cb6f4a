//! All that is particular to English: its word lists, grammar, numbers and units.
//!
//! These functions see a text's form and a chart's own wording. What a user's sentence means is left to the models.

pub mod advice;
pub mod claim;
pub mod dangers;
pub mod hypotheses;
pub mod label;
pub mod quantity;
pub mod question;
pub mod shape;
pub mod statement;
pub mod stock;
#[cfg(feature = "author")]
pub mod terse;
pub mod words;
