//! Reads an answer to a yes/no question.

use super::{
    Reading,
    choice::SIMILARITY_WEIGHT,
    embeddings::Embeddings,
    english::{
        label::{self, Sides},
        question, shape,
        statement::yes_claim,
        stock::Stock,
    },
    message::Message,
    models::{ModelError, Models},
    pairs::{Question, answered, answering, log_odds, settle},
    reading::{EXPLICIT, TO_CONFIRM},
    vector::{probabilities_beside, similarity},
};
use crate::chart::Node;

/// An opening yes or no takes this share of the probability that the message answers nothing…
const LEADING_SHARE: f32 = 0.95;
/// …and multiplies its side's odds against the other's by this.
const LEADING_ODDS: f32 = 2.0;
/// Keeps a clear detail able to outweigh a reading of the question that all but rules its side out.
const LEAST_SIDE: f32 = 0.03;
/// A detail speaks for its option from this log-odds on…
const NEUTRAL_DETAIL: f32 = -1.0;
/// …and for its side by this share of that.
const DETAIL_WEIGHT: f32 = 0.5;

/// The probabilities of yes and of no.
pub async fn read(node: &Node, message: &Message, models: &impl Models) -> Result<[f32; 2], ModelError> {
    match message.stock {
        Some(Stock::Yes) => return Ok([EXPLICIT, 0.0]),
        Some(Stock::No) => return Ok([0.0, if question::no_is_ambiguous(node) { TO_CONFIRM } else { EXPLICIT }]),
        Some(Stock::NoneOfThem) | None => {}
        Some(_) => return Ok([0.0; 2]),
    }
    let verdict = settle(&[answering(&node.text, &message.text, &yes_claim(node))], Question::Asked, models).await?[0];
    let mut sides = [verdict.entailment, verdict.contradiction];
    if question::is_negative(node) {
        return Ok(sides);
    }
    if let Some(said) = shape::leading_answer(&message.text).map(|yes| usize::from(!yes)) {
        let (own, other) = (LEADING_ODDS * (sides[said] + LEADING_SHARE * verdict.neutral), sides[1 - said]);
        let total = own + other + (1.0 - LEADING_SHARE) * verdict.neutral;
        // The rest of the message can cast doubt on its yes or no, but only the user can overrule it.
        (sides[said], sides[1 - said]) = (own / total, (other / total).min(TO_CONFIRM));
    } else if shape::opens_with_no(&message.text) {
        // "No tires are fine" may lack a comma, and then means the opposite of what it says.
        sides[0] = sides[0].min(TO_CONFIRM / 2.0);
    }
    Ok(sides)
}

/// For options such as "Yes - solid green", "No - blinking" and "No - off": the question gives the side, and the
/// details tell the options apart.
pub async fn read_with_details(
    node: &Node,
    sides: &Sides,
    message: &Message,
    embeddings: &Embeddings,
    models: &impl Models,
) -> Result<Reading, ModelError> {
    let [yes, no] = read(node, message, models).await?;
    let none = (1.0 - yes - no).max(0.0);
    let details = node.branches.iter().map(|branch| label::detail(&branch.label)).enumerate();
    let (detailed, queries): (Vec<usize>, Vec<_>) = details
        .filter(|(_, detail)| message.stock.is_none() && !detail.is_empty())
        .map(|(option, detail)| (option, answering(&node.text, &message.text, &answered(node, detail))))
        .unzip();

    let mut evidence = vec![0.0; node.branches.len()];
    for (option, verdict) in detailed.into_iter().zip(settle(&queries, Question::Asked, models).await?) {
        evidence[option] = log_odds(verdict.entailment) - NEUTRAL_DETAIL;
    }
    let near = |option: usize| similarity(&embeddings.of(&node.branches[option].label), &message.embedding);
    let claim_on_side = |option: usize| (evidence[option] + SIMILARITY_WEIGHT * near(option)).exp();
    let odds_of = |option: usize| {
        let side = sides.0[option];
        let rivals = || (0..evidence.len()).filter(move |&rival| sides.0[rival] == side);
        let support = rivals().map(|rival| evidence[rival]).fold(0.0, f32::max);
        let by_question = side.map_or(none, |side| if side { yes } else { no });
        let of_side =
            if support > 0.0 { by_question.max(LEAST_SIDE) * (DETAIL_WEIGHT * support).exp() } else { by_question };
        of_side * claim_on_side(option) / rivals().map(claim_on_side).sum::<f32>()
    };
    let odds: Vec<f32> = (0..evidence.len()).map(odds_of).collect();
    Ok(Reading::of(probabilities_beside(odds, none)))
}
