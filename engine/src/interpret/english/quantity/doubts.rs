//! Values that can't be compared with a scale as they were typed, so that the user is asked again.

use super::{
    amounts::Amount,
    stated::holds_only,
    tokens::Tokens,
    units::{Dimension, SIZES, Unit},
};
use std::ops::Range;

/// A value right after one of these is given as what something measures.
const READING: &str = "is its was reads read reading shows showing says measures measured get getting got holds";

/// Whether the value is given as a reading: "the gauge shows 30 kgf", unlike "I tried 3 cables".
pub fn is_reading(amount: &Amount, message: &Tokens) -> bool {
    let opens_clause = message.clause_before(amount.place.start).next().is_none();
    let start = amount.place.start - usize::from(message.follows(amount.place.start, "at only just"));
    let next = message.skip(amount.place.end, SIZES);
    let is_last = !message.is_content(next) || Unit::named(message.word(next)).is_some();
    (opens_clause || message.follows(start, READING)) && is_last
}

/// Whether a unit that doesn't convert to the scale's may still be meant as an answer.
pub fn may_be_meant(unit: &Unit, scale: Option<&Unit>) -> bool {
    scale.is_some_and(|scale| scale.noun().is_none() && (!unit.is_known() || unit.is_confused_with(scale)))
}

/// Whether digits run on beside the amount, as in "1 200 rpm", "12v6" or "3/10".
pub fn runs_on(amount: &Amount, message: &Tokens) -> bool {
    let (before, after) = (amount.place.start.wrapping_sub(1), amount.place.end);
    let splits_digits = message.is(before, "/") || message.is_content(before) && message.glued(amount.place.start);
    message.has_digits(before)
        || message.has_digits(if amount.unit.is_none() { message.skip(after, "/") } else { after })
        || splits_digits && message.has_digits(before.wrapping_sub(1))
}

/// Whether it is a fraction that doesn't say of what: "1/2" may be of a tank, and a length of "1 1/2" in inches.
pub fn is_bare_fraction(amount: &Amount, message: &Tokens, scale: &Unit) -> bool {
    let is_open = scale.dimension == Dimension::Length || amount.bounds().any(|value| value.abs() < 1.0);
    is_open && amount.unit.is_none() && message.any_in(amount.place.clone(), "/")
}

/// The place of digits that make no number, as in "1:30" or "12.4.1", if the message holds nothing else.
pub fn garbled(message: &Tokens) -> Option<Range<usize>> {
    let is_garbled = |&at: &usize| message.number(at).is_none() && message.word(at).starts_with(char::is_numeric);
    // "At 12:30" is a time of day.
    let at = (0..message.len()).find(is_garbled).filter(|&at| !message.follows(at, "at"))?;
    Some(at..at + 1).filter(|place| holds_only(message, std::slice::from_ref(place)))
}

/// Whether the dash before the amount may be a minus: "it's cold - 5 °C".
pub fn may_be_negative(amount: &Amount, message: &Tokens) -> bool {
    message.follows(amount.place.start, "-") && message.number(amount.place.start).is_some_and(|value| value > 0.0)
}

/// What the value is multiplied by if it is read the other way.
///
/// "1.200" may be 1200, "2,200" may be 2.2, and the "K" in "80 K" may be a unit instead of a thousand.
pub fn other_reading(amount: &Amount, message: &Tokens) -> Option<f64> {
    if amount.unit.is_none() && message.typed(amount.place.clone()).ends_with(['k', 'K']) {
        return Some(1e-3);
    }
    amount.place.clone().filter(|&at| message.has_digits(at)).find_map(|at| {
        let word = message.word(at).trim_start_matches('-');
        let (whole, rest) = word.split_once(['.', ','])?;
        let is_open = (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3;
        is_open.then_some(if word.contains('.') { 1e3 } else { 1e-3 })
    })
}
