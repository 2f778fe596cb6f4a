//! Whether the writer stands by a value or a code.

use crate::interpret::english::shape::{NEGATIONS, NONE};

use super::tokens::Tokens;
use std::ops::Range;

/// Words across which a negation still applies to the value, as in "never gets above 11 V".
const BRIDGES: &str = "even quite yet ever any a an the to be been get gets got getting go goes going went gone rise \
    rises climb climbs drop drops fall falls reach reaches reached hit hits last lasts lasted take takes read reads \
    show shows showing see seen say says have had";
const SUPPOSITIONS: &str = "if whether unless should shouldnt supposed expect expected expecting rated need needs \
    manual spec used yesterday previously than cleared fixed typical usual nominal";
const RETRACTIONS: &str = "is|was|has not|never|gone|missing|cleared, isnt|wasnt|hasnt|doesnt|never|gone|missing, \
    not shown|showing|there|present|displayed|anymore, no longer, is no longer, went away, would|disappeared|cleared, \
    yesterday";
const CORRECTIONS: &str = "no wait sorry actually mean meant oops correction scratch make rather";
const AROUND_CORRECTIONS: &str = ", . ! - ( ) i it its is was that thats oh um er or says reads";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stance {
    Stated,
    Denied,
    /// Supposed, past, or near a negation that may be about something else.
    Unclear,
}

impl Stance {
    pub fn toward(tokens: &Tokens, place: &Range<usize>) -> Self {
        let mut before = tokens.clause_before(place.start).skip_while(|&at| tokens.is(at, BRIDGES)).peekable();
        let denied = before.next_if(|&at| negates_at(tokens, at)).is_some();
        // "Colder than the room by 10 °C" states its value, and "colder than the usual 10 °C" does not.
        let is_margin = |at| tokens.is(at, "than") && tokens.follows(place.start, "by");
        let supposed = before.any(|at| tokens.is(at, SUPPOSITIONS) && !is_margin(at) || negates_at(tokens, at));
        if supposed || tokens.after(place.end, RETRACTIONS).is_some() {
            Self::Unclear
        } else if denied {
            Self::Denied
        } else {
            Self::Stated
        }
    }
}

/// Whether the words between two values take the first back.
pub fn corrects(tokens: &Tokens, mut between: Range<usize>) -> bool {
    // "5 V, no 12 V" may as well deny the second.
    tokens.any_in(between.clone(), CORRECTIONS)
        && !tokens.follows(between.end, "no")
        && between.all(|at| tokens.is(at, CORRECTIONS) || tokens.is(at, AROUND_CORRECTIONS))
}

/// Whether the token negates a value after it. "No" and "zero" don't: they are an answer and a number.
pub fn negates_at(tokens: &Tokens, at: usize) -> bool {
    tokens.is(at, "without") || tokens.is(at, NEGATIONS) && !tokens.is(at, NONE)
}
