//! Puts a reply together: our own remark, as the rules word it, and then the chart's texts as they are.

use super::{
    Grammar, Rules, Situation, Task, clipped,
    facts::graph,
    graph::Value,
    rules::{REPLY, SUMMARY},
};
use crate::{
    chart::{Kind, Link, Node, Picture},
    dialog::{Answer, Reply},
};

/// How many bytes of the last remark, of the message and of the facts the model is shown.
const PROMPTED: [usize; 3] = [24, 160, 400];

/// A piece of a reply. All text in it is plain text.
#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    Remark(String),
    /// The entry's question is shown too, so that the user can see whether it is theirs.
    Faq {
        question: String,
        answer: String,
    },
    /// Questions that were passed over, since the user had answered them already. The remark names them; this is for
    /// hosts that offer to change them.
    Given(Vec<Answer>),
    /// What was found and tried, for whoever takes over.
    Summary(String),
    /// The pending question or step.
    Prompt(String),
    Outcome {
        title: Option<String>,
        text: String,
    },
    Picture(Picture),
    Link(Link),
}

/// A reply's opening remark, with the other ways to word it.
#[derive(Debug, Clone)]
pub struct Draft {
    /// It may be empty, and is then no part.
    pub remark: String,
    grammar: Grammar,
    /// The graph, as the model reads it.
    facts: String,
}

impl Draft {
    /// Also returns the whole reply, in the first wording. `situation` is `None` while the buttons name charts.
    pub fn new(rules: &Rules, reply: &Reply, situation: Option<(&Situation, &[Answer])>) -> (Self, Vec<Part>) {
        let root = graph(reply, situation.map(|(situation, _)| situation));
        let draft = Self::worded(rules, REPLY, &root);
        let mut parts = Vec::from_iter(draft.part());
        let Some((situation, answers)) = situation else { return (draft, parts) };
        let (chart, node, has_moved) =
            (situation.chart, situation.node(), matches!(reply, Reply::Node | Reply::Changed));

        for step in situation.on_the_way().filter(|_| has_moved) {
            let passed = &chart.nodes[situation.place.passed[step].node];
            match (answers.iter().find(|answer| answer.step == step), parts.last_mut()) {
                (Some(answer), Some(Part::Given(given))) => given.push(answer.clone()),
                (Some(answer), _) => parts.push(Part::Given(vec![answer.clone()])),
                (None, _) if passed.kind == Kind::Note => {
                    parts.push(Part::Remark(passed.text.clone()));
                    parts.extend(attachments(passed));
                }
                (None, _) => {}
            }
        }
        let contact = || match chart.about.contact.clone() {
            Some(contact) => std::iter::once(Part::Remark(contact.text)).chain(contact.link.map(Part::Link)).collect(),
            None => Vec::from_iter(Self::worded(rules, REPLY, &Value::node("contact", [])).part()),
        };
        match *reply {
            Reply::Faq(index) => {
                let faq = &chart.faqs[index];
                parts.push(Part::Faq { question: faq.question.clone(), answer: faq.answer.clone() });
            }
            Reply::NoBranch | Reply::CannotTell(None) | Reply::StepRefused | Reply::NoneFits | Reply::BeyondOutcome => {
                parts.extend(contact())
            }
            Reply::HandOver => {
                parts.extend(contact().into_iter().chain([Part::Summary(Self::worded(rules, SUMMARY, &root).remark)]))
            }
            _ => {}
        }
        let text = node.text.clone();
        parts.push(match node.kind {
            Kind::Outcome if has_moved => Part::Outcome { title: node.extras.title.clone(), text },
            _ if node.kind == Kind::Outcome || *reply == Reply::NoBranch => return (draft, parts),
            _ => Part::Prompt(text),
        });
        parts.extend(attachments(node));
        (draft, parts)
    }

    /// Where a vendor's rules leave a turn without words, the built-in ones step in.
    fn worded(rules: &Rules, head: &str, root: &Value) -> Self {
        let by = |rules: &Rules| {
            let (grammar, values) = rules.transduce(head, root);
            (grammar.first(), grammar, values)
        };
        let (remark, grammar, values) =
            Some(by(rules)).filter(|(first, ..)| first.is_some()).unwrap_or_else(|| by(Rules::built_in()));
        Self {
            remark: remark.unwrap_or_default(),
            grammar,
            facts: format!("{} | {}", root.outline(), values.join(" | ")),
        }
    }

    fn part(&self) -> Option<Part> {
        (!self.remark.is_empty()).then(|| Part::Remark(self.remark.clone()))
    }

    /// The model sees how the last remark began, so that it needn't begin each one alike.
    pub fn task(&self, last_remark: &str, message: &str) -> Task {
        let [before, message, facts] =
            [0, 1, 2].map(|at| clipped([last_remark, message, &self.facts][at], PROMPTED[at]));
        let before = before.split([',', '.']).next().unwrap_or_default();
        Task {
            prompt: format!("Before: {before}\nUser: {message}\nFacts: {facts}\nReply:"),
            grammar: self.grammar.clone(),
        }
    }

    pub fn reword(&mut self, remark: String, parts: &mut Vec<Part>) {
        let old = ..usize::from(!self.remark.is_empty());
        self.remark = remark;
        parts.splice(old, self.part());
    }
}

fn attachments(node: &Node) -> impl Iterator<Item = Part> {
    node.extras.picture.clone().map(Part::Picture).into_iter().chain(node.extras.link.clone().map(Part::Link))
}

pub fn plain_text(parts: &[Part]) -> String {
    let paragraph = |part: &Part| match part {
        Part::Remark(text)
        | Part::Prompt(text)
        | Part::Summary(text)
        | Part::Faq { answer: text, .. }
        | Part::Outcome { title: None, text } => Some(text.clone()),
        Part::Outcome { title: Some(title), text } => Some(format!("{title}\n{text}")),
        Part::Given(_) => None,
        Part::Picture(picture) => Some(format!("Picture: {}", picture.alt)),
        Part::Link(link) => Some(format!("{}: {}", link.label, link.url)),
    };
    parts.iter().filter_map(paragraph).collect::<Vec<_>>().join("\n\n")
}
