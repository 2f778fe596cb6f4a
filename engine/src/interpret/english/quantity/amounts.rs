//! Values, bounds and ranges, which charts and users word alike.

use super::{
    differences::{Difference, GREATER, LESSER, is_direction},
    numbers::{added_share, with_fraction},
    span::Span,
    stance::{Stance, corrects},
    tokens::Tokens,
    units::{Dimension, Unit, rounded},
};
use Comparison::*;
use std::ops::{
    Bound::{self, Excluded, Included, Unbounded},
    Range,
};

#[derive(Clone, Copy, PartialEq)]
enum Comparison {
    Below,
    AtMost,
    Above,
    AtLeast,
    JustBelow,
    JustAbove,
    Between,
    Outside,
    EitherSide,
}

const BEFORE: [(Comparison, &str); 9] = [
    (JustBelow, "just|slightly|barely under|below, just shy|short of, a bit|little under|below, almost|nearly"),
    (JustAbove, "just|slightly|barely over|above, a bit|little over|above"),
    (Outside, "outside of, outside the range, outside"),
    (Between, "between"),
    (EitherSide, "within ±, ±"),
    (AtMost, "≤, at most, up to, less than or equal to, at or below|under, max|maximum of, within|max|maximum"),
    (AtLeast, "≥, at least, greater|more than or equal to, at or above|over, minimum of, minimum"),
    (Below, "<|below|under"),
    (Above, ">|above|over|beyond|past|exceed|exceeds|exceeding, upwards of"),
];
const AFTER: [(Comparison, &str); 2] = [
    (AtLeast, "+|plus|minimum, at least, or|and above|over|up"),
    (AtMost, "max|maximum|tops, at most, or|and below|under"),
];
const HEDGES: &str = "~|about|around|roughly|approximately|approx|circa|maybe|near|like, close to";
const HEDGES_AFTER: &str = "ish|roughly|approx, - ish, or so|thereabouts, give or take";
/// They stand between a count and its noun.
pub const QUALIFIERS: &str = "long short quick slow fast loud red green amber orange blue white yellow";
/// After a negation they make a bound of a value, as in "not even 5 minutes".
const REACHING: &str = "even quite yet reach reaches reached hit hits last lasts lasted";
const NAMING: &str =
    "the my our your which pin step port slot number # $ € £ model version error code fault cylinder page";
/// Things that are known by a rating, as in "12 V battery".
pub const RATED: &str = "battery socket outlet adapter charger supply bulb fuse system band network";
/// How far "just under" reaches, as a share of the value.
const JUST: f64 = 0.02;

#[derive(Debug, Clone)]
pub struct Amount {
    low: Bound<f64>,
    high: Bound<f64>,
    /// It stands for all that is not between the ends.
    inverted: bool,
    pub unit: Option<Unit>,
    pub hedged: bool,
    pub stance: Stance,
    /// What stands for the negation that was worked into the bounds, which lies outside `place`.
    pub negation: Option<&'static str>,
    pub difference: Option<Difference>,
    pub place: Range<usize>,
}

impl Amount {
    pub fn all_in(tokens: &Tokens) -> Vec<Self> {
        let mut amounts: Vec<Self> = Vec::new();
        let mut at = 0;
        while at < tokens.len() {
            let Some(mut amount) = Self::at(tokens, at) else {
                at += 1;
                continue;
            };
            at = amount.place.end;
            if !amounts.last_mut().is_some_and(|last| last.absorb(&mut amount, tokens)) {
                amounts.push(amount);
            }
        }
        amounts
    }

    pub fn exactly(value: f64, unit: Option<Unit>, place: Range<usize>) -> Self {
        let (low, high) = (Included(value), Included(value));
        Self {
            low,
            high,
            inverted: false,
            unit,
            hedged: false,
            stance: Stance::Stated,
            negation: None,
            difference: None,
            place,
        }
    }

    fn at(tokens: &Tokens, start: usize) -> Option<Self> {
        let particle = tokens.is(start, "over") && tokens.follows(start, "turn turns turned turning cranks cranked");
        let before = comparison_before(tokens, start).filter(|_| !particle);
        let at = before.map_or(start, |(_, end)| end);
        let hedge = tokens.after(at, HEDGES);
        let (value, unit, end) = measure(tokens, hedge.unwrap_or(at))?;
        let mut amount = Self::exactly(value, unit, start..end);
        let before = before.map(|(comparison, _)| comparison);
        if amount.extend_to_range(tokens, value, before == Some(Between)).is_some() {
            amount.inverted = before == Some(Outside);
        } else if let Some(comparison) = before.or_else(|| amount.comparison_after(tokens)) {
            (amount.low, amount.high) = comparison.bounds(value)?;
        }
        let hedge_after = tokens.after(amount.place.end, HEDGES_AFTER);
        if let Some(end) = hedge_after {
            amount.end_with_unit(tokens, end);
        }
        amount.hedged = hedge.or(hedge_after).is_some();
        amount.take_stance(tokens, value);
        let can_change = amount.unit.as_ref().is_none_or(Unit::can_change);
        amount.difference = Difference::of_amount(tokens, &amount.place, can_change);
        Some(amount)
    }

    fn extend_to_range(&mut self, tokens: &Tokens, first: f64, between: bool) -> Option<()> {
        let tolerance = tokens.after(self.place.end, "±, plus or minus");
        let link = tokens.after(self.place.end, if between { "and|to|-" } else { "to|-|through|~|…" });
        let (second, unit, end) = measure(tokens, tolerance.or(link)?)?;
        let relative = tolerance.is_some() && unit == Unit::named("%") && unit != self.unit;
        let second = match (&unit, &self.unit) {
            _ if relative => first * second / 100.0,
            (Some(unit), Some(own)) if unit.dimension == own.dimension && tolerance.is_some() => {
                unit.clone().for_differences().convert(second, own)
            }
            (Some(unit), Some(own)) if unit.dimension == own.dimension => unit.convert(second, own),
            (Some(unit), Some(own)) if !own.converts_to(unit) => return None,
            _ => {
                self.unit = unit.or(self.unit.take());
                second
            }
        };
        let (one, other) = if tolerance.is_some() { (first - second, first + second) } else { (first, second) };
        (self.low, self.high, self.place.end) = (Included(one.min(other)), Included(one.max(other)), end);
        Some(())
    }

    fn comparison_after(&mut self, tokens: &Tokens) -> Option<Comparison> {
        // In "5 or over 10" the word opens the next amount.
        let at = tokens.skip(self.place.end, "old");
        let worded = by_comparative(tokens, at + 1, [AtMost, AtLeast]).filter(|_| tokens.is(at, "or and"));
        let (comparison, end) = comparison(&AFTER, tokens, at)
            .or(worded.map(|comparison| (comparison, at + 2)))
            .filter(|&(_, end)| tokens.number(tokens.skip(end, "than")).is_none())?;
        self.end_with_unit(tokens, end);
        Some(comparison)
    }

    fn end_with_unit(&mut self, tokens: &Tokens, at: usize) {
        self.place.end = at;
        if let Some((unit, end)) = Unit::at(tokens, at).filter(|_| self.unit.is_none()) {
            (self.unit, self.place.end) = (Some(unit), end);
        }
    }

    fn take_stance(&mut self, tokens: &Tokens, value: f64) {
        let Range { start, end } = self.place;
        let says = |list| tokens.clause_before(start).any(|at| tokens.is(at, list));
        let after_no = tokens.follows(start, "no");
        // "Twelve six" may be 12.6, and "2 of 5 bars" is no 5.
        let beside_number = [start.wrapping_sub(1), end].into_iter().any(|at| tokens.number(at).is_some())
            || (tokens.follows(start, "of /") && tokens.clause_before(start).any(|at| tokens.number(at).is_some()));
        self.stance = match Stance::toward(tokens, &self.place) {
            _ if beside_number => Stance::Unclear,
            Stance::Stated if after_no && tokens.is(start + 1, "than") => Stance::Denied,
            Stance::Stated if after_no && self.point().is_some() => Stance::Unclear,
            stance => stance,
        };
        if self.stance != Stance::Denied {
            return;
        }
        if tokens.is(start, "up") || (self.point().is_some() && says(REACHING) && !says("drop drops fall falls")) {
            (self.low, self.high, self.stance) = (Unbounded, Excluded(value), Stance::Stated);
            self.negation = Some("not even");
        } else if self.point().is_none() {
            (self.inverted, self.stance) = (!self.inverted, Stance::Stated);
            self.negation = Some("not");
        }
    }

    /// Shares a unit as in "2 or 3 days", and returns whether `next` only closes a range as in "over 5 but under 9".
    fn absorb(&mut self, next: &mut Self, tokens: &Tokens) -> bool {
        let between = self.place.end..next.place.start;
        let only = |list| between.clone().all(|at| tokens.is(at, list));
        let closes = only("and but ,") && self.high == Unbounded && next.low == Unbounded;
        if closes || (!between.is_empty() && only("or")) || corrects(tokens, between.clone()) {
            self.unit = self.unit.take().or(next.unit.clone());
            next.unit = next.unit.take().or(self.unit.clone());
        }
        let plain = |amount: &Self| !amount.inverted && amount.stance == Stance::Stated;
        let joins = closes && self.unit == next.unit && plain(self) && plain(next);
        let joins = joins && self.spans(None).iter().any(|span| span.meets(&next.spans(None)));
        if joins {
            (self.high, self.place.end) = (next.high, next.place.end);
        }
        joins
    }

    /// Whether nothing but "or" stands between them.
    pub fn are_alternatives(amounts: &[Self], tokens: &Tokens) -> bool {
        amounts.windows(2).all(|pair| tokens.after(pair[0].place.end, "or") == Some(pair[1].place.start))
    }

    pub fn point(&self) -> Option<f64> {
        if let Included(value) = self.low { (self.low == self.high && !self.inverted).then_some(value) } else { None }
    }

    /// The numbers that it names, the lower first.
    pub fn bounds(&self) -> impl Iterator<Item = f64> {
        [self.low, self.high]
            .into_iter()
            .filter_map(|end| if let Included(at) | Excluded(at) = end { Some(at) } else { None })
    }

    /// The numbers it stands for in `unit`.
    pub fn spans(&self, unit: Option<&Unit>) -> Vec<Span> {
        let end = |bound: Bound<f64>, inward: fn(f64) -> f64, open| match bound
            .map(|value| self.unit.as_ref().zip(unit).map_or(rounded(value), |(own, to)| own.convert(value, to)))
        {
            Included(value) => value,
            Excluded(value) => inward(value),
            Unbounded => open,
        };
        let span = Span { low: end(self.low, f64::next_up, f64::MIN), high: end(self.high, f64::next_down, f64::MAX) };
        if self.inverted { Span::ALL.without([span]) } else { vec![span] }
    }

    /// Makes "after 5 minutes" the bound that it is beside "within 5 minutes".
    pub fn open_upward(&mut self) {
        if let Some(value) = self.point() {
            (self.low, self.high) = (Excluded(value), Unbounded);
        }
    }

    /// Whether it names a thing and measures none: "pin 2", "my 12 V battery", "the orange one".
    pub fn is_name(&self, tokens: &Tokens) -> bool {
        let Range { start, end } = self.place;
        let attribute = tokens.follows(start, "a an this") && (tokens.is_content(end) || !self.is_measured());
        let named = self.is_pronoun(tokens) || attribute || tokens.follows(start, NAMING) || tokens.is(end, RATED);
        self.point().is_some() && named && !tokens.is(tokens.skip(end, "-"), "old") && !is_direction(tokens, end)
    }

    pub fn is_pronoun(&self, tokens: &Tokens) -> bool {
        let start = self.place.start;
        let determined = tokens.clause_before(start).take(2).any(|at| tokens.is(at, "the that this my a no"));
        let described = self.unit.is_none() && tokens.is_content(start.wrapping_sub(1));
        let continued = tokens.is(start + 1, "of is was that with on sec");
        tokens.is(start, "one") && (continued || described || (determined && !self.is_measured()))
    }

    fn is_measured(&self) -> bool {
        self.unit.as_ref().is_some_and(|unit| unit.noun().is_none())
    }
}

impl Comparison {
    fn bounds(self, value: f64) -> Option<(Bound<f64>, Bound<f64>)> {
        let margin = if value == 0.0 { 1.0 } else { value.abs() * JUST };
        Some(match self {
            Below => (Unbounded, Excluded(value)),
            AtMost => (Unbounded, Included(value)),
            Above => (Excluded(value), Unbounded),
            AtLeast => (Included(value), Unbounded),
            JustBelow => (Included(value - margin), Excluded(value)),
            JustAbove => (Excluded(value), Included(value + margin)),
            EitherSide => (Included(-value.abs()), Included(value.abs())),
            Between | Outside => return None,
        })
    }
}

fn comparison_before(tokens: &Tokens, at: usize) -> Option<(Comparison, usize)> {
    let worded = by_comparative(tokens, at, [Below, Above]).filter(|_| tokens.is(at + 1, "than then"));
    comparison(&BEFORE, tokens, at).or(worded.map(|comparison| (comparison, at + 2)))
}

fn by_comparative(tokens: &Tokens, at: usize, [lesser, greater]: [Comparison; 2]) -> Option<Comparison> {
    tokens.is(at, LESSER).then_some(lesser).or(tokens.is(at, GREATER).then_some(greater))
}

fn comparison(table: &[(Comparison, &str)], tokens: &Tokens, at: usize) -> Option<(Comparison, usize)> {
    table.iter().find_map(|&(comparison, patterns)| Some((comparison, tokens.after(at, patterns)?)))
}

/// A number with its unit, and the position after them.
fn measure(tokens: &Tokens, at: usize) -> Option<(f64, Option<Unit>, usize)> {
    let (value, mut end) = with_fraction(tokens, at)?;
    end = tokens.skip(end, QUALIFIERS);
    let found = Unit::at(tokens, end);
    end = found.as_ref().map_or(end, |&(_, end)| end);
    let unit = found.map(|(unit, _)| unit);
    let (value, end) = match tokens.after(end, "below zero|0") {
        Some(end) => (-value, end),
        None => unit
            .as_ref()
            .and_then(|unit| remainder(tokens, end, unit))
            .map_or((value, end), |(more, end)| (value + more, end)),
    };
    Some((value, unit, end))
}

/// The smaller part of "1h30", "5 ft 10", "2 hours and 5 minutes" or "an hour and a half", in the unit of the larger.
fn remainder(tokens: &Tokens, at: usize, unit: &Unit) -> Option<(f64, usize)> {
    if let Some(share) = added_share(tokens, at) {
        return Some(share);
    }
    let next = tokens.skip(at, "and");
    let (value, end) = with_fraction(tokens, next)?;
    let goes_on = |name| next == at && Unit::named(name).as_ref() == Some(unit);
    let (smaller, end) = match Unit::at(tokens, end) {
        found if goes_on("h") && (found.is_none() || tokens.is(end, "m")) => {
            (Unit::named("min")?, tokens.skip(end, "m"))
        }
        None if goes_on("ft") => (Unit::named("inch")?, end),
        found => found?,
    };
    let splits = matches!(unit.dimension, Dimension::Time | Dimension::Length | Dimension::Mass);
    let part = smaller.convert(value, unit);
    (splits && smaller.dimension == unit.dimension && smaller.size < unit.size && part < 1.0).then_some((part, end))
}
