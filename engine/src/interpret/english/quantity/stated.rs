//! Values as they were typed, so that a language model can check what they measure before code compares them.

use super::{
    amounts::Amount,
    codes::error_codes,
    differences::is_direction,
    tokens::{AROUND_A_VALUE, Tokens},
    units::{SIZES, Unit},
};
use std::ops::Range;

/// What a comparative leaves behind once its bound is replaced: "older than 2 years" becomes "18 months old".
const ADJECTIVES: [(&str, &str); 5] = [
    ("old", "old older younger newer"),
    ("long", "longer shorter"),
    ("thick", "thicker thinner"),
    ("wide", "wider narrower"),
    ("deep", "deeper shallower"),
];

#[derive(Debug, Clone, PartialEq)]
pub struct Stated {
    /// As typed, with its unit and comparator. A negation is put in front: "never gets above 5" is "not above 5".
    pub value: String,
    /// The bytes of the message's clause that holds the value, without the mark or word that ends it.
    pub clause: Range<usize>,
}

impl Stated {
    pub(super) fn at(message: &Tokens, amounts: &[Amount], place: &Range<usize>) -> Self {
        let negation = amounts.iter().find(|amount| amount.place == *place).and_then(|amount| amount.negation);
        let ends_clause =
            |at: usize| message.is(at, ". ! ? , ; but and") && !amounts.iter().any(|amount| amount.place.contains(&at));
        let start = (1..=place.start).rev().find(|&at| ends_clause(at - 1) || message.starts_line(at)).unwrap_or(0);
        let end = (place.end..message.len()).find(|&at| ends_clause(at) || message.starts_line(at));
        let typed = message.typed(place.clone());
        Self {
            value: negation.map_or(typed.to_owned(), |negation| format!("{negation} {typed}")),
            clause: message.bytes(start..end.unwrap_or(message.len())),
        }
    }
}

/// Whether the whole message is a value or a code, with no word that names what it is of.
pub fn is_only_a_value(message: &str) -> bool {
    let message = Tokens::of(message);
    // An unknown word after a number may be its subject: "12.6 alternator".
    let amounts = Amount::all_in(&message)
        .into_iter()
        .filter(|amount| amount.unit.as_ref().is_none_or(Unit::is_known) && !amount.is_pronoun(&message));
    let places: Vec<_> = amounts.map(|amount| amount.place).chain(error_codes(&message)).collect();
    !places.is_empty() && holds_only(&message, &places)
}

/// Whether all that stands outside `places` is marks and fillers.
pub(super) fn holds_only(message: &Tokens, places: &[Range<usize>]) -> bool {
    (0..message.len()).all(|at| {
        places.iter().any(|place| place.contains(&at))
            || !message.word(at).starts_with(char::is_alphanumeric)
            || message.is(at, AROUND_A_VALUE)
            || (message.is(at, SIZES) || is_direction(message, at)) && places.iter().any(|place| place.end == at)
    })
}

/// The statement with `value` in the place of its one numeric condition. `None` if it has none, or several.
pub fn restated(statement: &str, value: &str) -> Option<String> {
    let tokens = Tokens::of(statement);
    let mut amounts = Amount::all_in(&tokens);
    amounts.retain(|amount| !amount.is_name(&tokens));
    // Beside a bound, a single value only sets the scene: "above 13 V at 2000 rpm".
    if amounts.iter().any(|amount| amount.point().is_none()) {
        amounts.retain(|amount| amount.point().is_none());
    }
    let (first, last) = (amounts.first()?, amounts.last()?);
    let is_negated_here = tokens.follows(first.place.start, "no not");
    if !Amount::are_alternatives(&amounts, &tokens) || first.negation.is_some() && !is_negated_here {
        return None;
    }
    let place = first.place.start - usize::from(is_negated_here)..last.place.end;

    let said = Tokens::of(value);
    let is_bare = Amount::all_in(&said).last().is_some_and(|amount| amount.unit.is_none());
    let unit = if is_bare { typed_unit(&tokens, &last.place) } else { "" };
    let preposition = if tokens.is(place.start, "within") && !said.is(0, "within") { "in " } else { "" };
    // "It lasts longer than an hour" needs no adjective.
    let is_described = tokens.clause_before(place.start).any(|at| tokens.is(at, "is are was were"));
    let adjective = ADJECTIVES
        .iter()
        .find(|(_, words)| is_described && tokens.any_in(place.clone(), words) && !said.any_in(0..said.len(), words));
    let adjective = adjective.map_or(String::new(), |(adjective, _)| format!(" {adjective}"));
    let Range { start, end } = tokens.bytes(place);
    Some(format!("{}{preposition}{value}{unit}{adjective}{}", &statement[..start], &statement[end..]))
}

/// The unit of the amount at `place` with the space before it, or nothing.
fn typed_unit<'a>(tokens: &'a Tokens, place: &Range<usize>) -> &'a str {
    let number = place.clone().rfind(|&at| tokens.number(at).is_some());
    let unit = number.and_then(|at| {
        let (_, end) = Unit::at(tokens, at + 1)?;
        tokens.typed(at..end).strip_prefix(tokens.typed(at..at + 1))
    });
    unit.unwrap_or_default()
}
