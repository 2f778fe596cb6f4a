//! The kinds of danger, and what a chart's own wording says of them. Buttons need this, so it takes no model.

use serde::{Deserialize, Serialize};

use super::english::{advice, dangers};
use crate::chart::{Chart, Faq, Kind, Node, NodeIndex};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
/// A danger that the user has reported. It serializes as its name in lower case.
pub enum Danger {
    /// Flames, smoke, sparks, melting or a burning smell.
    Fire,
    /// A smell or leak of petrol or diesel.
    Fuel,
    /// A smell or leak of household gas.
    Gas,
    /// Exhaust fumes, or other signs of carbon monoxide.
    Fumes,
    /// A swollen, venting or leaking battery.
    Battery,
    Brakes,
    /// Failed steering, a stuck throttle or a loose wheel.
    Control,
    /// People who are stopped in or beside traffic.
    Traffic,
    /// A person or an animal that is shut in.
    Trapped,
    /// An electric shock, or live parts within reach.
    Shock,
    Injury,
    /// A swallowed battery or magnet.
    Swallowed,
}

impl Danger {
    pub(crate) const ALL: [Self; 12] = [
        Self::Fire,
        Self::Fuel,
        Self::Gas,
        Self::Fumes,
        Self::Battery,
        Self::Brakes,
        Self::Control,
        Self::Traffic,
        Self::Trapped,
        Self::Shock,
        Self::Injury,
        Self::Swallowed,
    ];

    /// Whether a parked vehicle with this fault is safe to look at and to repair.
    pub(crate) fn ends_when_parked(self) -> bool {
        matches!(self, Self::Brakes | Self::Control)
    }

    /// Whether a spark, a running engine or a touch can turn it into an accident.
    fn is_set_off_by_work(self) -> bool {
        matches!(self, Self::Fuel | Self::Gas | Self::Fumes | Self::Battery | Self::Shock)
    }
}

/// The dangers that an option stands for, as "Yes" does after "Is there smoke?".
pub fn affirmed(chart: &Chart, node: NodeIndex, branch: usize) -> Vec<Danger> {
    let node = &chart.nodes[node];
    let named = match node.kind {
        Kind::Question if branch == 0 => dangers::affirmed_by_yes(node),
        Kind::Choice => dangers::named_in(&node.branches[branch].label),
        _ => Vec::new(),
    };
    named.into_iter().map(|each| if each == Danger::Gas && gas_is_fuel(chart) { Danger::Fuel } else { each }).collect()
}

/// On a chart about a car or a mower, "gas" is petrol.
pub(super) fn gas_is_fuel(chart: &Chart) -> bool {
    dangers::is_about_an_engine(&format!("{} {}", chart.title(), chart.about.description))
}

/// Whether the node is an outcome with a safety note, or one that says to stop.
pub fn is_grave(node: &Node) -> bool {
    node.kind == Kind::Outcome && (node.extras.safety.is_some() || advice::says_to_stop(&node.text))
}

/// Whether the option affirms a danger, or can end only at grave outcomes.
pub fn is_alarming(chart: &Chart, node: NodeIndex, branch: usize) -> bool {
    let ends_gravely = |next: NodeIndex| {
        let paths = chart.paths_from(next);
        let mut ends = (0..chart.nodes.len())
            .filter(|&each| paths.reaches(each) && chart.nodes[each].kind == Kind::Outcome)
            .peekable();
        ends.peek().is_some() && ends.all(|end| is_grave(&chart.nodes[end]))
    };
    !affirmed(chart, node, branch).is_empty() || chart.nodes[node].branches[branch].to.is_some_and(ends_gravely)
}

/// Whether these dangers keep the FAQ entry from being given: it allows use, or tells how to do something else.
pub fn holds_back_entry(dangers: &[Danger], entry: &Faq) -> bool {
    let is_about_them = || dangers::named_in(&entry.answer).iter().any(|named| dangers.contains(named));
    let is_procedure = advice::instructs(&entry.answer) && !advice::says_to_stop(&entry.answer) && !is_about_them();
    dangers.iter().any(|danger| advice::allows_use(&entry.answer) || is_procedure && !danger.ends_when_parked())
}

/// How much is held back by the dangers that the chart hasn't dealt with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Restraint {
    #[default]
    Nothing,
    /// Steps, and any advice that allows driving or use. A diagnosis may still be given.
    Steps,
    /// Also every outcome that doesn't say to stop.
    Repairs,
}

impl Restraint {
    /// `is_symptom`: the danger was part of the problem's description, so its cause is what the user came to find.
    pub fn by(danger: Danger, is_symptom: bool) -> Self {
        let allows_diagnosis = danger.ends_when_parked() || is_symptom && !danger.is_set_off_by_work();
        if allows_diagnosis { Self::Steps } else { Self::Repairs }
    }

    pub fn holds_back(self, node: &Node) -> bool {
        match node.kind {
            _ if self == Self::Nothing => false,
            Kind::Outcome => {
                advice::allows_use(&node.text) || self == Self::Repairs && !advice::says_to_stop(&node.text)
            }
            kind => kind == Kind::Step,
        }
    }
}
