//! Lets a language model word the latest reply, before the host shows it.

use super::{Session, Turn};
use crate::{
    interpret::english::claim::Claim,
    respond::{Part, Task, plain_text},
};

impl Session {
    /// False after a typed "go back": the earlier reply has been shown, and so must stay as it is.
    #[doc(hidden)]
    pub fn may_be_reworded(&self) -> bool {
        self.may_be_reworded
    }

    /// The choice that there is in wording the reply to the latest move.
    #[doc(hidden)]
    pub fn wording_task(&self) -> Task {
        self.last().draft.task(&self.before_last().draft.remark, self.last().entry.said.as_deref().unwrap_or_default())
    }

    /// How the message at this index of the transcript was taken, unless the reply says so itself.
    #[doc(hidden)]
    pub fn unspoken_reading(&self, index: usize) -> Option<&str> {
        let (entry, before) = (&self.exchanges[index].entry, self.exchanges.get(index.checked_sub(1)?)?);
        let label = entry.read_as.as_deref()?;
        let asked = before.state.place.as_ref().map(|at| &self.catalogue.charts()[at.trail.chart].nodes[at.trail.node]);
        let claim = asked.and_then(|node| {
            Claim::of(node, node.side(node.branches.iter().position(|branch| branch.label == label)?)?)
        });
        let ways = [format!("“{label}”"), format!(" a {label}."), format!(" a {label},")];
        let ways = Vec::from_iter(ways.into_iter().chain(claim.map(|claim| claim.text)).map(|way| way.to_lowercase()));
        let says_it = |part: &Part| match part {
            Part::Remark(remark) => ways.iter().any(|way| remark.to_lowercase().contains(way)),
            _ => false,
        };
        (!entry.turn.parts.iter().any(says_it)).then_some(label)
    }

    /// `remark` is what decoding that task gave.
    #[doc(hidden)]
    pub fn reword(&mut self, remark: String) -> &Turn {
        let last = self.last_mut();
        last.draft.reword(remark, &mut last.entry.turn.parts);
        last.entry.turn.text = plain_text(&last.entry.turn.parts, &last.entry.turn.messages);
        self.show_last()
    }
}
