//! Reads a message as an answer to one node.

use super::{
    choice,
    content::ContentScorer,
    label::{self, Sides},
    message::Message,
    pairs::gist,
    polar::{self, TO_CONFIRM},
    quantity::{Comparison, Fit, Scale},
    step,
    vector::best_first,
};
use crate::{
    ModelError, Models,
    chart::{Kind, Node},
};

/// How probable an answer is that was given in so many words.
pub(super) const EXPLICIT: f32 = 0.99;
/// The NLI model reads about this much of a message beside its hypothesis. The rest might reverse it.
const LONGEST_TRUSTED: usize = 400;

/// The probability of each of a node's options. What is left over is "none of these".
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Reading {
    pub options: Vec<f32>,
    /// The message gives a value that fits no option, or several.
    pub is_misfit: bool,
}

impl Reading {
    pub fn of(options: Vec<f32>) -> Self {
        Self { options, is_misfit: false }
    }

    pub(super) fn explicit(node: &Node, option: usize) -> Self {
        Self::single(node, option, EXPLICIT)
    }

    fn single(node: &Node, option: usize, probability: f32) -> Self {
        Self::of((0..node.branches.len()).map(|each| if each == option { probability } else { 0.0 }).collect())
    }

    pub fn none(&self) -> f32 {
        (1.0 - self.options.iter().sum::<f32>()).max(0.0)
    }

    pub fn best(&self) -> Option<(usize, f32)> {
        best_first(&self.options).first().map(|&option| (option, self.options[option]))
    }
}

pub async fn read(
    node: &Node,
    message: &Message,
    scorer: &ContentScorer<'_>,
    models: &impl Models,
) -> Result<Reading, ModelError> {
    if let Some(named) = named(node, message) {
        return Ok(Reading::explicit(node, named));
    }
    if message.only_asks() {
        return Ok(Reading::default());
    }
    if let Some(reading) = by_value(node, message) {
        return Ok(reading);
    }
    if let Some(result) = step::result_at(node, message).filter(|_| message.leading_answer().is_none()) {
        return Ok(Reading::explicit(node, result));
    }
    let position = message.position_among(node.branches.len());
    let mut reading = match (node.kind, Sides::of(node).filter(|_| position.is_none())) {
        (Kind::Question, _) => Reading::of(polar::read(node, message, models).await?.into()),
        (Kind::Choice, Some(sides)) if !message.is_unsure() => {
            polar::read_with_details(node, &sides, message, scorer.embeddings, models).await?
        }
        (Kind::Choice, _) => choice::read(node, message, scorer, models).await?,
        (Kind::Step, _) if step::is_done(node, message, scorer) => Reading::explicit(node, 0),
        _ => Reading::default(),
    };
    if message.text.chars().count() > LONGEST_TRUSTED {
        reading.options.iter_mut().for_each(|probability| *probability /= 2.0);
    }
    Ok(reading)
}

/// The option of a choice or a step whose label was typed.
fn named(node: &Node, message: &Message) -> Option<usize> {
    // Without their marks, "< 5" and "> 5" would be the same.
    let has_digits = message.text.contains(|letter: char| letter.is_ascii_digit());
    let is_typed = |label: &str| {
        message.text.eq_ignore_ascii_case(label)
            || !has_digits && !message.asks() && (message.is(label) || message.is(label::detail(label)))
    };
    let mut typed = (0..node.branches.len()).filter(|&option| is_typed(&node.branches[option].label));
    typed.next().filter(|_| node.kind != Kind::Question && typed.next().is_none())
}

/// What the numbers or codes in the message settle, if it has any that bear on the node.
fn by_value(node: &Node, message: &Message) -> Option<Reading> {
    let Fit::Option(option) = fit(node, &message.text, true)? else {
        return Some(Reading { options: Vec::new(), is_misfit: true });
    };
    let side = Sides::of(node).and_then(|sides| sides.0[option]);
    let is_contradicted = side.zip(message.leading_answer()).is_some_and(|(side, said)| side != said);
    Some(Reading::single(node, option, if is_contradicted || message.is_unsure() { TO_CONFIRM } else { EXPLICIT }))
}

/// `asked` tells whether `text` is a reply to the node.
pub fn fit(node: &Node, text: &str, asked: bool) -> Option<Fit> {
    let by_question = Sides::of(node).and_then(|sides| match Scale::of_question(&node.text)?.read(text, asked)? {
        Fit::Option(side) => sides.sole(Some(side == 0)).map(Fit::Option),
        unclear => Some(unclear),
    });
    by_question.or_else(|| choice_scale(node)?.read(text, asked))
}

/// The comparison by which a reply to the node led to `option`, if one did.
pub fn comparison(node: &Node, option: usize, text: &str) -> Option<Comparison> {
    fit(node, text, true).filter(|fit| *fit == Fit::Option(option))?;
    match Sides::of(node).and(Scale::of_question(&node.text)).filter(|scale| scale.read(text, true).is_some()) {
        Some(scale) => scale.compare(text, gist(&node.text)),
        None => choice_scale(node)?.compare(text, &node.branches[option].label),
    }
}

/// `None` unless the node is a choice whose labels hold numbers or codes.
pub fn choice_scale(node: &Node) -> Option<Scale> {
    (node.kind == Kind::Choice).then(|| Scale::of_choice(&node.text, &node.labels())).flatten()
}

/// Whether codes tell the node's options apart. Unlike a number, a code can't be about something else.
pub fn has_codes(node: &Node) -> bool {
    Scale::of_choice(&node.text, &node.labels())
        .or_else(|| Scale::of_question(&node.text))
        .is_some_and(|scale| scale.has_codes())
}
