//! Tells a difference ("5 °C colder", "a drop of 1 V") from a level ("5 °C").

use super::tokens::Tokens;
use std::ops::Range;

pub const LESSER: &str =
    "less fewer lower shorter smaller colder cooler slower younger newer thinner narrower shallower lighter";
pub const GREATER: &str =
    "more greater higher longer larger bigger hotter warmer faster older thicker wider deeper taller heavier";
/// These are nouns as well as verbs.
const FALL: &str = "drop fall decrease loss";
const RISE: &str = "rise increase gain";
const GAP: &str = "difference differential delta";
const FALLING: &str = "drops dropped dropping falls fell fallen decreases decreased lose loses losing lost down";
const RISING: &str = "rises rose risen rising increases increased gains gained up";
/// After "drop" or "rise" these name the level that is reached.
const TO_A_LEVEL: &str = "to above below over under past beyond outside between";
/// After one of these, "drop" and "rise" are verbs.
const BEFORE_VERBS: &str = "do does did doesnt didnt can will would wont to not never";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Direction {
    Down,
    Up,
    Either,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Difference {
    pub direction: Direction,
    /// It sets one thing against another, as "colder than the room" does, and names no rise or drop.
    pub compares: bool,
}

impl Difference {
    /// Of the amount at `place`. Only what `can_change` is read with a verb: "drops 3 times" is no difference.
    pub fn of_amount(tokens: &Tokens, place: &Range<usize>, can_change: bool) -> Option<Self> {
        let Range { start, end } = *place;
        if let Some(direction) = comparative(tokens, end) {
            return Some(Self { direction, compares: true });
        } else if tokens.follows(start, "by") {
            let named = tokens.clause_before(start).find_map(|at| change(tokens, at).or(comparative(tokens, at)));
            return Some(Self::change(named.unwrap_or(Direction::Either)));
        }
        let noun_after = noun(tokens, end).filter(|_| !tokens.is(end + 1, TO_A_LEVEL));
        let verb_before = change(tokens, start.wrapping_sub(1)).filter(|_| !tokens.is(start, TO_A_LEVEL));
        let direction = noun_after.or(verb_before).or_else(|| noun_before(tokens, start));
        direction.filter(|_| can_change).map(Self::change)
    }

    /// Of a choice's question: "What is the temperature rise?", "How much colder is it?"
    pub fn asked_by(question: &Tokens) -> Option<Self> {
        let end = (0..question.len()).find(|&at| question.is(at, "? (")).unwrap_or(question.len());
        let how_much = question.clause_before(end).find_map(|at| question.after(at, "how much|far, how many degrees"));
        let Some(next) = how_much else { return noun_before(question, end).map(Self::change) };
        let verb = (next..end).filter(|&at| !question.is(at + 1, TO_A_LEVEL) && !question.is(at, "up down"));
        let compared = comparative(question, next).map(|direction| Self { direction, compares: true });
        compared.or_else(|| verb.filter_map(|at| change(question, at)).map(Self::change).next())
    }

    fn change(direction: Direction) -> Self {
        Self { direction, compares: false }
    }

    pub fn opposes(self, other: Self) -> bool {
        self.direction != other.direction && ![self.direction, other.direction].contains(&Direction::Either)
    }
}

/// Whether the word says which way a value differs, and nothing else.
pub fn is_direction(tokens: &Tokens, at: usize) -> bool {
    comparative(tokens, at).or(noun(tokens, at)).is_some()
}

fn comparative(tokens: &Tokens, at: usize) -> Option<Direction> {
    let says = |list, patterns| tokens.is(at, list) || tokens.after(at, patterns).is_some();
    let down = says(LESSER, "below|short, under the|what|normal|ambient, too low");
    let up = says(GREATER, "above, over the|what|normal|ambient, too high");
    down.then_some(Direction::Down).or(up.then_some(Direction::Up))
}

fn noun(tokens: &Tokens, at: usize) -> Option<Direction> {
    direction(tokens, at, &[(FALL, Direction::Down), (RISE, Direction::Up), (GAP, Direction::Either)])
}

fn change(tokens: &Tokens, at: usize) -> Option<Direction> {
    noun(tokens, at).or_else(|| direction(tokens, at, &[(FALLING, Direction::Down), (RISING, Direction::Up)]))
}

fn direction(tokens: &Tokens, at: usize, lists: &[(&str, Direction)]) -> Option<Direction> {
    lists.iter().find(|(list, _)| tokens.is(at, list)).map(|&(_, direction)| direction)
}

/// The noun in "the temperature rise is", but not the verb in "does the temperature rise above".
fn noun_before(tokens: &Tokens, place: usize) -> Option<Direction> {
    let is_verb = |at: usize| {
        let has_subject = tokens.word(at.wrapping_sub(1)).ends_with('s') && !tokens.follows(at, "is was its");
        !tokens.is(at, GAP) && (has_subject || tokens.clause_before(at).any(|at| tokens.is(at, BEFORE_VERBS)))
    };
    tokens.clause_before(place).filter(|&at| !is_verb(at)).find_map(|at| noun(tokens, at))
}
