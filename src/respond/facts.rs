//! Records a turn's computation as a dataflow graph. All text in it is the chart's.

use super::{claim::Claim, graph::Value};
use crate::{
    Chart,
    chart::{Kind, Node},
    dialog::{Passed, Place, Reply, Source},
    understand::{
        message::{MAX_CHARACTERS, Message, Unreadable},
        pairs::{gist, yes_claim},
        polar,
        quantity::Comparison,
        reading::comparison,
    },
};

/// What the user's move did.
#[derive(Clone, Copy, Default)]
pub struct Cause<'a> {
    pub message: Option<&'a Message>,
    /// The step of the trail that it answered.
    pub answered: Option<usize>,
    /// It described the problem.
    pub opens: bool,
    /// It left the conversation where it was.
    pub stays: bool,
}

pub struct Situation<'a> {
    pub chart: &'a Chart,
    pub place: &'a Place,
    pub cause: Cause<'a>,
}

/// `situation` is `None` while the buttons name charts.
pub fn graph(reply: &Reply, situation: Option<&Situation>) -> Value {
    let label = |option: Option<usize>| {
        ("label", situation.zip(option).and_then(|(at, option)| Value::text(&at.node().branches[option].label)))
    };
    let kind = match (reply, situation) {
        (Reply::Node | Reply::Changed, Some(situation)) => return situation.moved(*reply == Reply::Changed),
        (Reply::HandOver, Some(situation)) => return situation.handover(),
        (&Reply::Faq(index), Some(at)) => {
            let asked = Value::flag(at.cause.message.is_some_and(Message::asks));
            return Value::node("faq", [("question", Value::text(&at.chart.faqs[index].question)), ("asked", asked)]);
        }
        (&Reply::Doubtful(option), _) => {
            let question = situation.map(Situation::node).filter(|node| node.kind == Kind::Question);
            let claim = question
                .zip(option)
                .and_then(|(node, option)| Claim::of(node, option == 0))
                .map(|claim| Value::Text(claim.text));
            let yes_means = question.filter(|node| polar::is_negative(node)).map(yes_claim).map(Value::Text);
            return Value::node("doubtful", [label(option), ("claim", claim), ("yes_means", yes_means)]);
        }
        (&Reply::CannotTell(option), _) => return Value::node("cannot_tell", [label(option)]),
        (Reply::Unreadable(Unreadable::TooLong), _) => {
            return Value::node("too_long", [("limit", Some(Value::Number(MAX_CHARACTERS)))]);
        }
        (Reply::Welcome | Reply::Node | Reply::Changed | Reply::HandOver | Reply::Faq(_), _) => "welcome",
        (Reply::WhichChart, _) => "which_chart",
        (Reply::NoChartFits, _) => "no_chart",
        (Reply::OtherChart, _) => "other_chart",
        (Reply::Recheck, _) => "recheck",
        (Reply::NotAnAnswer, _) => "not_an_answer",
        (Reply::StepPending, _) => "step_pending",
        (Reply::StepRefused, _) => "step_refused",
        (Reply::Misfit, _) => "misfit",
        (Reply::NoneFits, _) => "none_fits",
        (Reply::NoSource, _) => "no_source",
        (Reply::NoBranch, _) => "no_branch",
        (Reply::BeyondOutcome, _) => "beyond_outcome",
        (Reply::Goodbye, _) => "goodbye",
        (Reply::Unreadable(Unreadable::NoWords), _) => "no_words",
        (Reply::Unreadable(Unreadable::NotEnglish), _) => "not_english",
    };
    Value::node(kind, [])
}

impl Situation<'_> {
    pub fn node(&self) -> &Node {
        &self.chart.nodes[self.place.node]
    }

    /// The steps of the trail that were gone through without asking, since the last answer.
    pub fn on_the_way(&self) -> std::ops::Range<usize> {
        let passed = &self.place.passed;
        passed.iter().rposition(|passed| passed.source != Source::Told).map_or(0, |step| step + 1)..passed.len()
    }

    fn node_at(&self, step: usize) -> &Node {
        &self.chart.nodes[self.place.passed[step].node]
    }

    fn answers(&self, steps: impl Iterator<Item = usize>) -> Option<Value> {
        Value::answers(
            steps.filter(|&step| !self.node_at(step).kind.is_passed()).map(|step| self.answer(step)).collect(),
        )
    }

    fn moved(&self, has_changed: bool) -> Value {
        let node = self.node();
        let (is_new, is_outcome) = (!self.cause.stays, node.kind == Kind::Outcome);
        let ends = |to: Option<usize>| to.is_some_and(|to| self.chart.nodes[to].kind == Kind::Outcome);
        let next = [
            ("question", node.kind.asks()),
            ("step", node.kind == Kind::Step),
            ("outcome", is_outcome),
            ("last", !is_outcome && node.branches.iter().all(|branch| ends(branch.to))),
        ];
        let on_trial = is_outcome && self.place.passed.iter().any(|passed| passed.source == Source::Tried);
        // A button that was just pressed needs no recap of its own.
        let reasons = self.reasons();
        let is_plain = self.cause.message.is_none() && reasons.len() < 2;
        Value::node(
            "moved",
            [
                ("answer", self.cause.answered.map(|step| self.answer(step))),
                ("skipped", self.answers(self.on_the_way().filter(|_| is_new))),
                ("next", Some(Value::node("node", next.map(|(name, is_set)| (name, Value::flag(is_set)))))),
                ("reasons", self.answers(reasons.into_iter().filter(|_| is_new && is_outcome && !is_plain))),
                ("opening", Value::flag(self.cause.opens)),
                ("changed", Value::flag(has_changed)),
                ("on_trial", Value::flag(on_trial)),
            ],
        )
    }

    /// The last answer, after the earlier ones that found something and still hold: a step may have changed anything.
    fn reasons(&self) -> Vec<usize> {
        let passed = &self.place.passed;
        let since_step = (0..passed.len()).rev().take_while(|&step| self.node_at(step).kind != Kind::Step);
        let mut asked = since_step.filter(|&step| self.node_at(step).kind.asks());
        let Some(last) = asked.next().filter(|&step| passed[step].source != Source::Tried) else { return Vec::new() };
        let found = |&step: &usize| {
            let is_last_pass = passed[step + 1..].iter().all(|later| later.node != passed[step].node);
            passed[step].source != Source::Tried
                && passed[step].branch == 0
                && self.node_at(step).kind == Kind::Question
                && is_last_pass
        };
        let mut reasons: Vec<usize> = std::iter::once(last).chain(asked.filter(found).take(2)).collect();
        reasons.reverse();
        reasons
    }

    fn handover(&self) -> Value {
        let tried = self.node().extras.title.as_deref().unwrap_or(&self.node().text);
        let answers = self.answers(0..self.place.passed.len());
        Value::node(
            "handover",
            [("problem", Value::text(self.chart.title())), ("answers", answers), ("tried", Value::text(tried))],
        )
    }

    fn answer(&self, step: usize) -> Value {
        let (node, Passed { branch, source, .. }) = (self.node_at(step), self.place.passed[step]);
        let (label, is_tried) = (&node.branches[branch].label, source == Source::Tried);
        let message = self.cause.message.filter(|_| self.cause.answered == Some(step));
        let side = (node.kind == Kind::Question).then_some(branch == 0);
        let claim = side.filter(|_| !is_tried).and_then(|yes| Claim::of(node, yes));
        let is_direct = |message: &Message| {
            message.is(label) || side.is_some() && message.leading_answer() == side || message.accepts()
        };
        let comparison = message.filter(|_| !is_tried).and_then(|message| {
            let Comparison { value, bound, upper, is_below } = comparison(node, branch, &message.text)?;
            // A claim with the bound in it would only repeat the comparison.
            let meaning = claim.as_ref().filter(|claim| !claim.text.contains(|letter: char| letter.is_ascii_digit()));
            let sides = [("below", is_below), ("above", !is_below)]
                .map(|(name, is_so)| (name, Value::flag(is_so && upper.is_none())));
            let texts = [
                ("value", Some(value)),
                ("bound", Some(bound)),
                ("upper", upper),
                ("meaning", meaning.map(|claim| claim.text.clone())),
            ];
            Some(Value::node(
                "comparison",
                texts.map(|(name, text)| (name, text.map(Value::Text))).into_iter().chain(sides),
            ))
        });
        Value::node(
            "answer",
            [
                ("question", Value::text(gist(&node.text))),
                ("label", Value::text(label)),
                ("claim", claim.as_ref().and_then(|claim| Value::text(&claim.text))),
                ("fact", claim.filter(|claim| claim.stands_alone).map(|claim| Value::Text(claim.text))),
                ("comparison", comparison),
                ("yes", Value::flag(side == Some(true))),
                ("no", Value::flag(side == Some(false))),
                ("done", Value::flag(node.kind == Kind::Step)),
                ("typed", Value::flag(message.is_some())),
                ("indirect", Value::flag(!is_tried && message.is_some_and(|message| !is_direct(message)))),
                ("tried", Value::flag(is_tried)),
            ],
        )
    }
}
