//! Numbers and codes in a message. A model says what a number measures, and code compares it.

use super::{
    english::{
        label::Sides,
        quantity::{Comparison, Fit, Scale, is_only_a_value, restated},
        statement::yes_claim,
        words::gist,
    },
    message::Message,
    models::{ModelError, Models},
    pairs::{Query, Question, answered, answering, settle, telling},
};
use crate::chart::{Kind, Node};

/// A number in a sentence counts from this probability on that it measures what the node asks about.
const MEASURES_IT: f32 = 0.5;

/// What a message's numbers and codes say to a node.
pub enum Measure {
    /// It has none that the node could use.
    Absent,
    /// They measure other things. This is the message without them, for a model to read.
    Irrelevant(Message),
    /// It fits no option, or several.
    Misfit,
    Fits {
        option: usize,
        comparison: Option<Comparison>,
        /// The probability that the value measures what the node asks about.
        relevance: f32,
    },
}

/// A node's numeric conditions or codes.
struct Gauge {
    scale: Scale,
    /// Set if the condition stands in a yes/no question, and not in the labels.
    sides: Option<Sides>,
}

impl Gauge {
    /// The one that `text` gives a value for. The question's own condition goes before the labels'.
    fn for_text(node: &Node, text: &str, is_reply: bool) -> Option<Self> {
        let of_question =
            Sides::of(node).and_then(|sides| Some(Self { scale: Scale::of_question(&node.text)?, sides: Some(sides) }));
        let of_labels = choice_scale(node).map(|scale| Self { scale, sides: None });
        of_question.into_iter().chain(of_labels).find(|gauge| gauge.fit(text, is_reply).is_some())
    }

    fn fit(&self, text: &str, is_reply: bool) -> Option<Fit> {
        match (self.scale.read(text, is_reply)?, &self.sides) {
            (Fit::Option(side), Some(sides)) => sides.sole(Some(side == 0)).map(Fit::Option),
            (fit, _) => Some(fit),
        }
    }

    /// Asks whether `value` is what the node asks for: "The battery is two weeks old."
    fn query(&self, node: &Node, text: &str, value: &str, is_reply: bool) -> Query {
        let in_question = self.sides.as_ref().and_then(|_| restated(&yes_claim(node), value));
        let claim = in_question.unwrap_or_else(|| answered(node, value));
        if is_reply { answering(&node.text, text, &claim) } else { telling(text, &claim).into() }
    }
}

/// `None` unless the node is a choice whose labels hold numbers or codes.
pub fn choice_scale(node: &Node) -> Option<Scale> {
    (node.kind == Kind::Choice).then(|| Scale::of_choice(&node.text, &node.labels())).flatten()
}

/// Whether `text`, said before the node was asked, has a value in a unit that the node uses.
pub fn has_value_for(node: &Node, text: &str) -> bool {
    Gauge::for_text(node, text, false).is_some()
}

/// In a reply to the node, a bare number counts too.
pub async fn measure(
    node: &Node,
    message: &Message,
    is_reply: bool,
    models: &impl Models,
) -> Result<Measure, ModelError> {
    let Some(gauge) = Gauge::for_text(node, &message.text, is_reply) else { return Ok(Measure::Absent) };
    let (mut text, mut relevance) = (message.text.clone(), 1.0);
    if !(is_reply && is_only_a_value(&text)) {
        let values = gauge.scale.values(&text, is_reply);
        let queries: Vec<_> = values.iter().map(|stated| gauge.query(node, &text, &stated.value, is_reply)).collect();
        let verdicts = settle(&queries, if is_reply { Question::Asked } else { Question::Unasked }, models).await?;
        let (relevant, others): (Vec<_>, Vec<_>) =
            values.into_iter().zip(verdicts).partition(|(_, verdict)| verdict.entailment >= MEASURES_IT);
        relevance = relevant.iter().map(|(_, verdict)| verdict.entailment).fold(0.0, f32::max);
        for (other, _) in
            others.iter().filter(|(other, _)| relevant.iter().all(|(kept, _)| kept.clause != other.clause))
        {
            // Blanks keep the other clauses' ranges valid.
            text.replace_range(other.clause.clone(), &" ".repeat(other.clause.len()));
        }
    }
    Ok(match gauge.fit(&text, is_reply) {
        None => Measure::Irrelevant(message.narrowed_to(&text)),
        Some(Fit::Option(option)) => {
            let condition = if gauge.sides.is_some() { gist(&node.text) } else { &node.branches[option].label };
            Measure::Fits { option, comparison: gauge.scale.compare(&text, condition), relevance }
        }
        Some(_) => Measure::Misfit,
    })
}
