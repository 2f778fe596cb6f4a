//! The state of a conversation, and what each decision does to it.

use std::rc::Rc;

use super::{
    danger::{Alarm, diverted, reported},
    place::{Place, Proposal},
    policy::{Decision, aside, asks},
};
use crate::{
    chart::Chart,
    event::{Event, Manner, Reply},
    interpret::{Danger, Interpretation, Problem, danger::holds_back, english::advice::allows_use},
};

#[derive(Debug, Clone, Default)]
pub struct State {
    /// `None` while no chart is selected.
    pub place: Option<Place>,
    /// While the buttons name charts, the place that each leads to.
    pub offered: Vec<Place>,
    /// The latest last.
    pub alarms: Vec<Alarm>,
}

impl State {
    /// Every danger that stands, the latest first. Of those that one answer affirms, the first stands for all.
    pub fn dangers(&self) -> Vec<Danger> {
        let mut dangers: Vec<Danger> = self.alarms.iter().rev().map(|alarm| alarm.danger).collect();
        let affirmed = self.place.as_ref().map_or(&[][..], |place| &place.affirmed);
        for by_one_answer in affirmed.chunk_by(|a, b| a.0 == b.0).rev() {
            if by_one_answer.iter().all(|(_, danger)| !dangers.contains(danger)) {
                dangers.push(by_one_answer[0].1);
            }
        }
        dangers
    }

    /// The reported dangers that no answer on the trail has told the chart about.
    pub fn unhandled(&self) -> Vec<Danger> {
        let is_handled =
            |danger| self.place.iter().flat_map(|place| &place.affirmed).any(|&(_, known)| known == danger);
        self.alarms.iter().rev().map(|alarm| alarm.danger).filter(|&danger| !is_handled(danger)).collect()
    }

    /// Whether the message reports a danger that doesn't stand already.
    pub fn is_alarmed_by(&self, message: &Interpretation) -> bool {
        !self.new_dangers(message).is_empty()
    }

    fn new_dangers(&self, message: &Interpretation) -> Vec<Danger> {
        let standing = self.dangers();
        reported(&message.intents).into_iter().filter(|danger| !standing.contains(danger)).collect()
    }

    /// The reply that shows this state when no move led to it.
    pub fn plain_reply(&self, charts: &[Chart]) -> Reply {
        match self.place.as_ref().filter(|_| self.offered.is_empty()) {
            Some(Place { trail, .. }) if holds_back(&self.unhandled(), &charts[trail.chart].nodes[trail.node]) => {
                Reply::Withheld
            }
            Some(_) => Reply::Node,
            None => Reply::Welcome,
        }
    }

    /// Whether the buttons are another chart and the way back.
    pub fn offers_to_leave(&self) -> bool {
        self.place.is_some() && self.offered.len() == 2 && self.offered[1].trail.chart == self.own_chart()
    }

    fn own_chart(&self) -> usize {
        self.place.as_ref().map_or(usize::MAX, |place| place.trail.chart)
    }

    /// Whether the last reply asked for a yes or a no to a proposal.
    pub fn is_confirming(&self) -> bool {
        self.offers_to_leave() || self.place.as_ref().is_some_and(|place| place.proposal.is_some())
    }

    /// The state and the event that a decision leads to. `message` is `None` for a button.
    pub fn after(&self, charts: &[Chart], decision: Decision, message: Option<&Interpretation>) -> (Self, Event) {
        let mut next = Self { offered: Vec::new(), ..self.clone() };
        let new_dangers = message.map(|message| self.new_dangers(message)).unwrap_or_default();
        next.alarms.extend(new_dangers.iter().rev().map(|&danger| Alarm { danger, diverted_from: None }));
        let mut manner = Manner { is_typed: message.is_some(), asks: message.is_some_and(asks), ..Manner::default() };
        let problems = message.map_or(&[][..], |message| &message.problems);
        let opened = |problem: &Problem| {
            let mut place = Place::at_start(problem.chart, &charts[problem.chart]);
            place.note_message(message);
            place.begin(&charts[problem.chart], &problem.opening);
            place
        };
        let reply = match decision {
            Decision::TakeOffer(option) => {
                next.place = Some(self.offered[option].clone());
                Reply::Node
            }
            Decision::Enter => {
                (next.place, manner.opens, manner.enters) = (problems.first().map(opened), true, true);
                // A first message that only asks gets its FAQ entry.
                manner.aside = problems.first().and_then(|best| aside(&best.opening));
                Reply::Node
            }
            Decision::Offer => {
                let way_back = self.place.as_ref().map(|place| place.shown(&charts[place.trail.chart]));
                let others = problems.iter().take(if way_back.is_some() { 1 } else { problems.len() });
                next.offered = others.map(opened).chain(way_back).collect();
                if self.place.is_some() { Reply::OtherChart } else { Reply::WhichChart }
            }
            Decision::Withdraw => next.withdraw(charts),
            Decision::Back => Reply::NothingToUndo,
            _ => match (&mut next.place, decision) {
                (Some(place), _) => place.carry_out(&charts[place.trail.chart], decision, message, &mut manner),
                (None, Decision::Stay(reply)) => reply,
                (None, _) => Reply::Welcome,
            },
        };
        if matches!(decision, Decision::Change { .. }) {
            next.drop_alarms_denied_since(self);
        }
        let reply = next.heed_dangers(charts, reply, !new_dangers.is_empty(), &mut manner);
        next.prepare_for_next_move(charts, reply, decision);
        let event = next.event(reply, manner);
        (next, event)
    }

    /// The event that shows this state with that reply.
    pub fn event(&self, reply: Reply, manner: Manner) -> Event {
        let trail = self.place.as_ref().filter(|_| self.offered.is_empty()).map(|place| place.trail.clone());
        Event { reply, trail, dangers: self.dangers(), unhandled: self.unhandled(), manner }
    }

    /// Puts every chart on the buttons.
    pub fn offer_all(&mut self, charts: &[Chart]) {
        let own = self.place.iter().map(|place| place.shown(&charts[place.trail.chart]));
        let others = charts.iter().enumerate().filter(|&(index, _)| index != self.own_chart());
        // The way back comes first, so that a yes can't be taken for the offer of one other chart.
        self.offered = own.chain(others.map(|(index, chart)| Place::at_start(index, chart).shown(chart))).collect();
    }

    fn prepare_for_next_move(&mut self, charts: &[Chart], reply: Reply, decision: Decision) {
        if self.offered.is_empty() && (self.place.is_none() || reply == Reply::WrongChart && charts.len() > 1) {
            self.offer_all(charts);
        }
        let Some(place) = &mut self.place else { return };
        let chart = &charts[place.trail.chart];
        match (decision, reply) {
            // The problem may still be untold.
            (Decision::TakeOffer(_), Reply::Node) | (_, Reply::Unreadable(_) | Reply::NothingToUndo) => {
                *place = place.shown(chart)
            }
            _ => place.note_asked(chart),
        }
        place.proposal = match reply {
            Reply::Doubtful(option) => option.map(Proposal::Confirm),
            Reply::CannotTell(option) => option.map(Proposal::Try),
            _ => None,
        };
    }

    /// Diverts to the chart's outcome for a danger, or else holds back what mustn't be said beside it.
    fn heed_dangers(&mut self, charts: &[Chart], reply: Reply, is_new: bool, manner: &mut Manner) -> Reply {
        let unhandled = self.unhandled();
        let Some(place) = self.place.as_mut().filter(|_| !unhandled.is_empty() && self.offered.is_empty()) else {
            return reply;
        };
        let chart = &charts[place.trail.chart];
        // One diversion is enough. A second danger would only lead away from the advice on the first.
        let is_diverted = self.alarms.iter().any(|alarm| alarm.diverted_from.is_some());
        for alarm in self.alarms.iter_mut().rev().filter(|alarm| unhandled.contains(&alarm.danger) && !is_diverted) {
            if let Some(at_outcome) = diverted(chart, place, alarm.danger) {
                alarm.diverted_from = Some(Rc::new(std::mem::replace(place, at_outcome)));
                *manner = Manner { enters: manner.enters, ..Manner::default() };
                return Reply::Diverted;
            }
        }
        let is_allowed = |entry: &usize| !allows_use(&chart.faqs[*entry].answer);
        manner.aside = manner.aside.filter(is_allowed);
        let node = &chart.nodes[place.trail.node];
        match reply {
            _ if is_new && manner.answered.is_none() => Reply::Danger,
            Reply::Faq(entry) if !is_allowed(&entry) => Reply::Withheld,
            Reply::Faq(_) | Reply::Person | Reply::Danger | Reply::Unreadable(_) => reply,
            _ if holds_back(&unhandled, node) => Reply::Withheld,
            _ => reply,
        }
    }

    /// Takes back the latest danger: a report, or else the answer that affirmed one.
    fn withdraw(&mut self, charts: &[Chart]) -> Reply {
        let alarm = self.alarms.pop();
        let danger = alarm.as_ref().map(|alarm| alarm.danger).or(self.dangers().first().copied());
        if let Some(before) = alarm.and_then(|alarm| alarm.diverted_from) {
            self.place = Some(Place::clone(&before));
        }
        let Some(place) = &mut self.place else { return Reply::Welcome };
        if let Some(&(step, _)) = place.affirmed.iter().find(|(_, affirmed)| Some(*affirmed) == danger) {
            place.reopen(&charts[place.trail.chart], step);
        }
        Reply::Withdrawn
    }

    /// Whoever changes "Is there smoke?" to No has withdrawn the smoke.
    fn drop_alarms_denied_since(&mut self, before: &Self) {
        let (was_unhandled, is_unhandled) = (before.unhandled(), self.unhandled());
        let was_answered = |alarm: &Alarm| alarm.diverted_from.is_none() && !was_unhandled.contains(&alarm.danger);
        self.alarms.retain(|alarm| !(was_answered(alarm) && is_unhandled.contains(&alarm.danger)));
        // The change has left the outcome that a danger led to, so that danger may divert again.
        self.alarms
            .iter_mut()
            .filter(|alarm| is_unhandled.contains(&alarm.danger))
            .for_each(|alarm| alarm.diverted_from = None);
    }
}
