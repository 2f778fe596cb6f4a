//! One move of the user's, with the turn and the place that it led to.

use super::{
    Reply, Turn, Why,
    belief::Belief,
    place::Place,
    policy::{Decision, carry_out},
};
use crate::{
    Catalogue,
    respond::{Cause, Draft, Situation},
    understand::{danger::Danger, message::Message, quantity::Fit, reading::fit, told::Told},
};

/// A move and its reply, as a transcript shows them.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    /// What the user typed, or the label that they pressed.
    pub said: Option<String>,
    /// The option that a typed message was taken for.
    pub read_as: Option<String>,
    pub why: Option<Why>,
    pub turn: Turn,
}

#[derive(Debug, Clone)]
pub struct Exchange {
    pub entry: Entry,
    /// `None` while no chart is selected.
    pub place: Option<Place>,
    /// While the buttons name charts, the place that each leads to.
    pub offered: Vec<Place>,
    /// The belief that the move gave (Eq. 3), before our reply settled it.
    pub expected: Option<Belief>,
    pub draft: Draft,
    /// The retriever's best documents for the move, each with its score.
    pub documents: Vec<(usize, f32)>,
    /// In a replay, the reply that took the place of ours.
    pub heard: Option<String>,
}

impl Exchange {
    pub fn new(catalogue: &Catalogue, place: Option<Place>, reply: &Reply) -> Self {
        match place {
            Some(place) => Self::in_chart(catalogue, place, reply, Cause::default()),
            None => {
                let starts = catalogue
                    .charts()
                    .iter()
                    .enumerate()
                    .map(|(index, chart)| Place::at_start(index, chart).shown(chart));
                Self::offering(catalogue, None, starts.collect(), reply)
            }
        }
    }

    /// `place` is where the conversation goes on if none of `offered` is taken.
    pub fn offering(catalogue: &Catalogue, place: Option<Place>, offered: Vec<Place>, reply: &Reply) -> Self {
        let charts = offered.iter().map(|place| &catalogue.charts()[place.chart]);
        Self::with(Turn::among_charts(catalogue.rules(), charts, reply), place, offered)
    }

    pub fn deciding(catalogue: &Catalogue, place: Place, decision: Decision) -> Self {
        Self::deciding_after(catalogue, place, decision, None, &[])
    }

    /// `told` is what the move said of later questions.
    pub fn deciding_after(
        catalogue: &Catalogue,
        mut place: Place,
        decision: Decision,
        message: Option<&Message>,
        told: &[Told],
    ) -> Self {
        let chart = &catalogue.charts()[place.chart];
        let answered = match decision {
            Decision::Follow { .. } => Some(place.passed.len()),
            Decision::Change { step, .. } => Some(step),
            _ => None,
        };
        let (opens, stays) = (matches!(decision, Decision::Begin), matches!(decision, Decision::Stay(_)));
        // A measurement is an answer, even if it points to the branch that was on offer as a guess.
        if let (Decision::Follow { branch, .. }, Some(message)) = (&decision, message)
            && fit(&chart.nodes[place.node], &message.text, true) == Some(Fit::Option(*branch))
            && !message.is(&chart.nodes[place.node].branches[*branch].label)
        {
            place.proposal = None;
        }
        let reply = carry_out(chart, &mut place, decision, told);
        Self::in_chart(catalogue, place.asking(chart), &reply, Cause { message, answered, opens, stays })
    }

    fn in_chart(catalogue: &Catalogue, place: Place, reply: &Reply, cause: Cause) -> Self {
        let situation = Situation { chart: &catalogue.charts()[place.chart], place: &place, cause };
        Self::with(Turn::in_chart(catalogue.rules(), &situation, reply), Some(place), Vec::new())
    }

    pub fn taking_offer(&self, catalogue: &Catalogue, option: usize) -> Self {
        Self::new(catalogue, Some(self.offered[option].clone()), &Reply::Node)
    }

    /// Our own warning goes before any that the chart has.
    pub fn warning_of(mut self, danger: Option<&Danger>) -> Self {
        let warning = &mut self.entry.turn.warning;
        if let Some(danger) = danger {
            *warning =
                Some(warning.take().map_or(danger.warning.to_owned(), |own| format!("{}\n{own}", danger.warning)));
        }
        self
    }

    fn with((turn, draft): (Turn, Draft), place: Option<Place>, offered: Vec<Place>) -> Self {
        let entry = Entry { said: None, read_as: None, why: None, turn };
        Self { entry, place, offered, expected: None, draft, documents: Vec::new(), heard: None }
    }
}
