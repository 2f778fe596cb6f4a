//! Records a turn's computation as a dataflow graph. All text in it is the chart's.

use super::graph::Value;
use crate::{
    chart::{Basis, Chart, Kind, Node, NodeIndex, Passed, Trail},
    event::{Event, Manner, Reply},
    interpret::{
        MAX_CHARACTERS, Unreadable,
        danger::Restraint,
        english::{claim::Claim, quantity::Comparison, question::is_negative, words::gist},
    },
};

/// What "Yes" means at a negative question that has no statement. Rewriting such a question too often goes wrong.
const AS_ASKED: &str = "It is just as the question says.";

/// An event in a selected chart.
pub struct Scene<'a> {
    pub chart: &'a Chart,
    pub trail: &'a Trail,
    pub manner: &'a Manner,
}

/// `scene` is `None` while the buttons name charts.
pub fn graph(event: &Event, scene: Option<&Scene>) -> Value {
    let in_chart = scene.and_then(|scene| scene.graph(event.reply));
    let kind = match event.reply {
        Reply::Unreadable(Unreadable::TooLong) => {
            return Value::node("too_long", [("limit", Some(Value::Number(MAX_CHARACTERS)))]);
        }
        Reply::WhichChart => "which_chart",
        Reply::NoChartFits => "no_chart",
        Reply::OtherChart => "other_chart",
        Reply::WrongChart if scene.is_none() => "wrong_chart",
        Reply::WrongChart => "only_chart",
        Reply::Danger => "danger",
        Reply::Diverted => "diverted",
        Reply::Withheld => "withheld",
        Reply::Withdrawn => "withdrawn",
        Reply::Rejected => "rejected",
        Reply::Partial => "partial",
        Reply::Person => "person",
        Reply::NotAnAnswer => "not_an_answer",
        Reply::StepPending(_) => "step_pending",
        Reply::StepRefused(_) => "step_refused",
        Reply::Misfit => "misfit",
        Reply::NoneFits => "none_fits",
        Reply::NoSource => "no_source",
        Reply::NoBranch => "no_branch",
        Reply::BeyondOutcome => "beyond_outcome",
        Reply::Solved => "solved",
        Reply::Goodbye => "goodbye",
        Reply::NothingToUndo => "nothing_to_undo",
        Reply::Unreadable(Unreadable::NoWords) => "no_words",
        Reply::Unreadable(Unreadable::NotEnglish) => "not_english",
        _ => "welcome",
    };
    in_chart.unwrap_or_else(|| Value::node(kind, []))
}

/// An outcome's title, or else its first sentence.
pub fn cause_name(node: &Node) -> &str {
    node.extras.title.as_deref().unwrap_or(gist(&node.text))
}

impl Scene<'_> {
    /// `None` for a reply that says nothing of the chart.
    fn graph(&self, reply: Reply) -> Option<Value> {
        let node = self.node();
        let proposed = reply.proposed().and_then(|option| Value::text(&node.branches[option].label));
        let (label, question) = (("label", proposed), ("question", Value::text(gist(&node.text))));
        Some(match reply {
            Reply::Node | Reply::Changed => self.moved(reply == Reply::Changed),
            Reply::HandOver { next_cause } => self.summary(&[self.trail.node], next_cause, Restraint::Nothing),
            Reply::Recheck { next_cause } => Value::node("recheck", [self.cause(next_cause)]),
            Reply::Faq(entry) => Value::node(
                "faq",
                [("question", Value::text(&self.chart.faqs[entry].question)), ("asked", Value::flag(self.manner.asks))],
            ),
            Reply::Doubtful(option) => {
                let is_polar = node.kind == Kind::Question;
                let claim = |yes| Claim::of(node, yes).filter(|_| is_polar).map(|claim| Value::Text(claim.text));
                let meaning = node.extras.statement.as_deref().unwrap_or(AS_ASKED);
                let negative = Value::text(meaning).filter(|_| is_polar && is_negative(node));
                let fields = [("claim", option.and_then(|option| claim(option == 0))), ("yes_means", negative)];
                Value::node("doubtful", [label, question].into_iter().chain(fields))
            }
            Reply::CannotTell(_) => Value::node("cannot_tell", [label, question]),
            _ => return None,
        })
    }

    pub fn node(&self) -> &Node {
        &self.chart.nodes[self.trail.node]
    }

    /// The steps of the trail that were gone through without asking, since the last answer.
    pub fn on_the_way(&self) -> std::ops::Range<usize> {
        let passed = &self.trail.passed;
        passed.len() - passed.iter().rev().take_while(|passed| passed.basis == Basis::Told).count()..passed.len()
    }

    fn node_at(&self, step: usize) -> &Node {
        &self.chart.nodes[self.trail.passed[step].node]
    }

    /// Whether the user gave an answer at that step, in any way.
    pub fn is_answer(&self, step: usize) -> bool {
        !self.node_at(step).kind.is_passed() && self.trail.passed[step].basis != Basis::Bypassed
    }

    fn answers(&self, steps: impl Iterator<Item = usize>) -> Option<Value> {
        Value::answers(steps.filter(|&step| self.is_answer(step)).map(|step| self.answer(step)).collect())
    }

    fn moved(&self, has_changed: bool) -> Value {
        let node = self.node();
        let (is_new, is_outcome) = (!self.manner.stays, node.kind == Kind::Outcome);
        let ends = |to: Option<usize>| to.is_some_and(|to| self.chart.nodes[to].kind == Kind::Outcome);
        let next = [
            ("question", node.kind.asks()),
            ("step", node.kind == Kind::Step),
            ("outcome", is_outcome),
            ("last", !is_outcome && node.branches.iter().all(|branch| ends(branch.to))),
        ];
        let on_trial = is_outcome && self.trail.passed.iter().any(|passed| passed.basis == Basis::Tried);
        // A button that was just pressed needs no recap of its own.
        let reasons = self.reasons();
        let is_plain = !self.manner.is_typed && reasons.len() < 2;
        Value::node(
            "moved",
            [
                ("answer", self.manner.answered.map(|step| self.answer(step))),
                ("skipped", self.answers(self.on_the_way().filter(|_| is_new))),
                ("next", Some(Value::node("node", next.map(|(name, is_set)| (name, Value::flag(is_set)))))),
                ("reasons", self.answers(reasons.into_iter().filter(|_| is_new && is_outcome && !is_plain))),
                ("opening", Value::flag(self.manner.opens)),
                ("changed", Value::flag(has_changed)),
                ("on_trial", Value::flag(on_trial)),
            ],
        )
    }

    /// The answers that explain an outcome, in order: up to two earlier yeses, and then the last answer.
    /// Those before a [`Kind::Step`] are left out, since carrying it out may have changed them.
    fn reasons(&self) -> Vec<usize> {
        let passed = &self.trail.passed;
        let since_step = (0..passed.len()).rev().take_while(|&step| self.node_at(step).kind != Kind::Step);
        let mut asked = since_step.filter(|&step| self.node_at(step).kind.asks() && self.is_answer(step));
        let Some(last) = asked.next().filter(|&step| passed[step].basis != Basis::Tried) else { return Vec::new() };
        let found = |&step: &usize| {
            let is_last_pass = passed.iter().skip(step + 1).all(|later| later.node != passed[step].node);
            passed[step].basis != Basis::Tried
                && passed[step].branch == 0
                && self.node_at(step).kind == Kind::Question
                && is_last_pass
        };
        let mut reasons: Vec<usize> = std::iter::once(last).chain(asked.filter(found).take(2)).collect();
        reasons.reverse();
        reasons
    }

    /// What was found and tried. `failed` are the outcomes that didn't help.
    pub fn summary(&self, failed: &[NodeIndex], next_cause: Option<NodeIndex>, restraint: Restraint) -> Value {
        let named =
            |node: NodeIndex| self.chart.nodes[node].extras.title.as_deref().unwrap_or(&self.chart.nodes[node].text);
        let tried = failed.iter().map(|&node| named(node)).collect::<Vec<_>>().join("; ");
        let is_standing_advice = self.node().kind == Kind::Outcome
            && !failed.contains(&self.trail.node)
            && !restraint.holds_back(self.node());
        Value::node(
            "handover",
            [
                ("problem", Value::text(self.chart.title())),
                ("answers", self.answers(0..self.trail.passed.len())),
                ("tried", Value::text(&tried).filter(|_| !failed.is_empty())),
                ("result", Value::text(cause_name(self.node())).filter(|_| is_standing_advice)),
                self.cause(next_cause),
            ],
        )
    }

    fn cause(&self, cause: Option<NodeIndex>) -> (&'static str, Option<Value>) {
        ("next_cause", cause.and_then(|node| Value::text(cause_name(&self.chart.nodes[node]).trim_end_matches('.'))))
    }

    fn answer(&self, step: usize) -> Value {
        let (node, Passed { branch, basis, .. }) = (self.node_at(step), self.trail.passed[step]);
        let (label, is_tried) = (&node.branches[branch].label, basis == Basis::Tried);
        let is_typed = self.manner.is_typed && self.manner.answered == Some(step);
        let side = (node.kind == Kind::Question).then_some(branch == 0);
        let claim = side.filter(|_| !is_tried).and_then(|yes| Claim::of(node, yes));
        let comparison = self.manner.comparison.clone().filter(|_| is_typed && !is_tried).map(|comparison| {
            let Comparison { value, bound, upper, is_below } = comparison;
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
            Value::node("comparison", texts.map(|(name, text)| (name, text.map(Value::Text))).into_iter().chain(sides))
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
                ("typed", Value::flag(is_typed)),
                ("indirect", Value::flag(is_typed && !is_tried && !self.manner.is_direct)),
                ("tried", Value::flag(is_tried)),
            ],
        )
    }
}
