//! Whether a yes/no question asks for a value, or only mentions one.

use super::{
    amounts::{Amount, RATED},
    stance::negates_at,
    tokens::Tokens,
    units::{Dimension, Unit},
};
use crate::interpret::english::statement::{AUXILIARIES, is_verb};
use crate::interpret::english::words::sentences;
use std::ops::Range;

pub const SUBORDINATORS: &str = "when whenever while if after before once during until unless since that";
/// With these, one value does not settle the question.
const COMPOUNDS: &str = "and or but all both each every any either only what which how why where";
pub const MEASURES: &str = "voltage current resistance power frequency temp temperature pressure speed level reading \
    value count charge usage load capacity health age time weight size space signal depth thickness gap humidity rpm";
/// What follows these is the point of the question and not its scene.
const BEFORE_A_CONDITION: &str = "it there is are be been read reads reading show shows showing measure measures say says get \
    see have has last lasts take takes drop drops fall falls rise rises go goes stay stays reach reaches still now \
    exactly estimated for";
/// "Does it shake above 60 mph?" asks about shaking.
const SCENE_PREPOSITIONS: &str = "above below over under between beyond past outside up";

/// The one sentence that asks, without the instructions around it.
pub fn asking_sentence(question: &str) -> Option<Tokens> {
    let mut asking = sentences(question).filter(|sentence| sentence.ends_with('?'));
    let sentence = asking.next().unwrap_or(question);
    asking.next().is_none().then(|| Tokens::of(sentence))
}

/// Whether the words at `place` stand in the main clause, and nothing else is asked beside them.
pub fn is_sole_point(tokens: &Tokens, place: &Range<usize>) -> bool {
    let rest = || tokens.clause_before(place.start).chain(place.end..tokens.len());
    let mut main_clause_after = (place.end..tokens.len()).take_while(|&at| !tokens.is(at, SUBORDINATORS));
    !rest().any(|at| tokens.is(at, COMPOUNDS) || negates_at(tokens, at))
        && !tokens.clause_before(place.start).any(|at| tokens.is(at, SUBORDINATORS))
        && !tokens.any_in(0..place.start, "and or but")
        && !main_clause_after.any(|at| tokens.is(at, AUXILIARIES))
}

/// The amounts for which the answer is yes.
pub fn condition(tokens: &Tokens) -> Option<Vec<Amount>> {
    let mut amounts = Amount::all_in(tokens);
    amounts.retain(|amount| !amount.is_name(tokens) && !tokens.follows(amount.place.start, "after"));
    let first = amounts.first()?;
    let (start, end) = (first.place.start, amounts.last()?.place.end);
    let before = |list| tokens.clause_before(start).any(|at| tokens.is(at, list));
    let linked = tokens.follows(start, BEFORE_A_CONDITION) || tokens.clause_before(start).next().is_none();
    let subject =
        tokens.follows(start.saturating_sub(1), "the your") && !tokens.word(start.wrapping_sub(1)).ends_with("ing");
    // A diagram's "Tank below 20%?" has no verb that the amount could set a scene for.
    let may_be_verb = |word: &str| is_verb(word) || ["s", "ing", "ed"].iter().any(|ending| word.ends_with(ending));
    let is_terse = start <= 2
        && end + 1 >= tokens.len()
        && (0..start).all(|at| tokens.is_content(at) && !may_be_verb(tokens.word(at)));
    let described = !before("do does did")
        && (before(MEASURES) || subject || is_terse && first.point().is_none() || tokens.follows(start, RATED));
    let asked = match (first.point(), &first.unit) {
        (None, _) => linked || described || !tokens.is(start, SCENE_PREPOSITIONS),
        // "Did you wait 10 minutes?" is about waiting, and "Have you tried twice?" is met by three tries.
        (_, Some(Unit { dimension: Dimension::Time, .. })) | (_, None) => false,
        (_, Some(unit)) if unit.noun().is_some() => unit.is_event() || (unit.is_times() && !before("you")),
        _ => (linked || described) && !tokens.follows(start, "for") && !tokens.is_content(end),
    };
    let scene = tokens.follows(start, "at in on with from of to no") && !tokens.is(start + 1, "than");
    let alternatives = Amount::are_alternatives(&amounts, tokens);
    // "Is it above or below 5 V?" and "Is it 5 V or 12 V?" are no yes/no questions.
    let either_end = amounts.len() == 1 || amounts.iter().all(|amount| amount.point().is_none());
    (asked && !scene && alternatives && either_end && is_sole_point(tokens, &(start..end))).then_some(amounts)
}
