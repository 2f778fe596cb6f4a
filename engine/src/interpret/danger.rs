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
}

/// The dangers that an option stands for, as "Yes" does after "Is there smoke?".
pub fn affirmed(chart: &Chart, node: NodeIndex, branch: usize) -> Vec<Danger> {
    let node = &chart.nodes[node];
    let named = match node.kind {
        Kind::Question if branch == 0 => dangers::affirmed_by_yes(node),
        Kind::Choice => dangers::named_in(&node.branches[branch].label),
        _ => Vec::new(),
    };
    // On a chart about a car or a mower, "gas" is petrol.
    let runs_on_fuel = || dangers::is_about_an_engine(&format!("{} {}", chart.title(), chart.about.description));
    named.into_iter().map(|each| if each == Danger::Gas && runs_on_fuel() { Danger::Fuel } else { each }).collect()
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

/// Whether these dangers, which the chart hasn't dealt with, keep the node from being given.
pub fn holds_back(dangers: &[Danger], node: &Node) -> bool {
    // Repair advice on a parked car's brakes harms nobody. Beside a fire, anything but "stop" may.
    let is_harmless = || {
        (dangers.iter().all(|danger| danger.ends_when_parked()) || advice::says_to_stop(&node.text))
            && !advice::allows_use(&node.text)
    };
    !dangers.is_empty() && (node.kind == Kind::Step || node.kind == Kind::Outcome && !is_harmless())
}
