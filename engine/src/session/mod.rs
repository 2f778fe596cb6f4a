//! The one way into the engine, for the terminal, the line protocol and the page alike.

mod catalogue;
mod early;
mod error;
mod exchange;
pub mod generated;
mod heard;
mod report;
mod saved;
mod signal;
#[cfg(test)]
mod tests;
mod turn;
mod typed;
mod wording;

use std::rc::Rc;

pub use catalogue::Catalogue;
pub use error::Error;
pub use exchange::Entry;
use exchange::Exchange;
pub use report::Report;
pub use signal::Signal;
pub use turn::{Act, Button, Turn};

pub use crate::dialog::Scorers;
use crate::{
    chart::{Basis, Chart, ENGLISH, Kind, Urgency},
    dialog::{Decision, Place, State},
    event::{Manner, Reply},
    interpret::{
        Stage,
        english::{stock::Stock, words::gist},
        literal, readable_part,
    },
    respond::Why,
};

/// One user's conversation on a [`Catalogue`]: the list of their moves, and the reply to each.
///
/// Each move returns the next [`Turn`] for the host to draw. A move that fails changes nothing. Only [`Self::say`] and
/// [`Self::heard`] need models, so buttons work before any has loaded. Clones are cheap, and go on independently.
#[derive(Debug, Clone)]
pub struct Session {
    catalogue: Catalogue,
    /// Never empty: the first is the opening, which no move caused.
    exchanges: Vec<Rc<Exchange>>,
    /// The last exchange's turn, with the trail and the buttons that earlier ones don't keep.
    turn: Rc<Turn>,
    /// The latest reply is to a typed message, and hasn't been shown before.
    may_be_reworded: bool,
    scorers: Scorers,
}

impl Session {
    /// The English words for a button that calls [`Self::not_fixed`]. The transcript has them as the user's.
    pub const NOT_FIXED: &str = "That didn't fix it";
    /// Likewise for [`Self::withdraw_danger`].
    pub const NO_DANGER: &str = "There's no such danger";

    /// A sole chart is selected at once. Among several, the first move selects one.
    /// Either way, a first typed message is taken to describe the problem.
    pub fn new(catalogue: Catalogue) -> Self {
        let sole_chart = (catalogue.listed().len() == 1).then_some(0);
        Self::open(catalogue, sole_chart, false)
    }

    /// Starts on the chart of that name.
    pub fn on_chart(catalogue: Catalogue, name: &str) -> Result<Self, Error> {
        let index = catalogue.index_of(name)?;
        Ok(Self::open(catalogue, Some(index), false))
    }

    /// Starts over, for a host that shows the opening turn: there the first message may answer it.
    pub fn with_opening_shown(self) -> Self {
        let chart = self.exchanges[0].state.place.as_ref().map(|place| place.trail.chart);
        Self::open(self.catalogue, chart, true)
    }

    fn open(catalogue: Catalogue, chart: Option<usize>, is_shown: bool) -> Self {
        let place = chart.map(|index| {
            let chart = &catalogue.charts()[index];
            let place = Place::at_start(index, chart);
            if is_shown { place.shown(chart) } else { place }
        });
        let opening = Exchange::showing(&catalogue, State { place, ..State::default() });
        Self::of(catalogue, vec![Rc::new(opening)])
    }

    fn of(catalogue: Catalogue, exchanges: Vec<Rc<Exchange>>) -> Self {
        let turn = exchanges.last().expect("there is an opening").whole_turn(&catalogue).into();
        Self { catalogue, exchanges, turn, may_be_reworded: false, scorers: Scorers::Whole }
    }

    /// For the ablations of `faultfinder eval`.
    #[doc(hidden)]
    pub fn ranking_by(self, scorers: Scorers) -> Self {
        Self { scorers, ..self }
    }

    /// The latest turn.
    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    #[doc(hidden)]
    pub fn transcript(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.exchanges.iter().map(|exchange| &exchange.entry)
    }

    #[doc(hidden)]
    pub fn chart(&self) -> Option<&Chart> {
        self.state().place.as_ref().map(|place| &self.catalogue.charts()[place.trail.chart])
    }

    /// What decided the latest turn, if that took a model or the belief.
    #[doc(hidden)]
    pub fn why(&self) -> Option<&Why> {
        self.last().entry.why.as_ref()
    }

    /// The user pressed this one of the latest turn's options.
    pub fn choose(&mut self, index: usize) -> Result<&Turn, Error> {
        let options = &self.turn.options;
        let label = options.get(index).ok_or(Error::NoSuchOption { index, count: options.len() })?.label.clone();
        let label =
            if self.way_back() == Some(index) { self.turn.messages.get("button.stay").to_owned() } else { label };
        let decision = match self.place() {
            Some((_, place)) => {
                Decision::Follow { branch: index, basis: place.basis_of_pressing(index), certainty: 1.0 }
            }
            None => Decision::TakeOffer(index),
        };
        Ok(self.press(label, decision))
    }

    /// While other charts are on offer, the option that stays in the present one.
    #[doc(hidden)]
    pub fn way_back(&self) -> Option<usize> {
        let own = self.state().place.as_ref()?.trail.chart;
        self.state().offered.iter().position(|place| place.trail.chart == own)
    }

    /// The user gave another answer at this step of the trail, counted from 0. Later answers that still apply are kept.
    /// After a link, the count goes on from the earlier chart's trail.
    pub fn change(&mut self, step: usize, index: usize) -> Result<&Turn, Error> {
        let (_, place) = self.place().ok_or(Error::NoSuchStep { step, count: 0 })?;
        let steps = place.trail.steps(self.catalogue.charts());
        let node =
            steps.get(step).filter(|step| !step.ends_leg).ok_or(Error::NoSuchStep { step, count: steps.len() })?.node;
        let label = &node.branches.get(index).ok_or(Error::NoSuchOption { index, count: node.branches.len() })?.label;
        Ok(self.press(format!("{} {label}", gist(&node.text)), Decision::Change { step, branch: index }))
    }

    /// Undoes the user's last message or choice, and returns the earlier turn.
    pub fn back(&mut self) -> Result<&Turn, Error> {
        if self.exchanges.len() == 1 {
            return Err(Error::NothingToUndo);
        }
        self.exchanges.pop();
        self.drop_outdated();
        Ok(self.show_last())
    }

    /// Whether the conversation stands at advice that the user could report as no help.
    pub fn may_report_failure(&self) -> bool {
        let is_untried = |(chart, place): (&Chart, &Place)| {
            let has_bypassed = place.trail.passed.iter().any(|passed| passed.basis == Basis::Bypassed);
            chart.nodes[place.trail.node].kind == Kind::Outcome
                && !place.failed.contains(&place.trail.node)
                && !has_bypassed
        };
        self.place().is_some_and(is_untried) && self.state().unhandled().is_empty()
    }

    /// The user says that the advice didn't help.
    pub fn not_fixed(&mut self) -> Result<&Turn, Error> {
        match self.may_report_failure() {
            true => Ok(self.press(self.turn.messages.get("button.not_fixed").to_owned(), Decision::NotFixed)),
            false => Err(Error::NoAdvice),
        }
    }

    /// Whether the user has yet to say if the advice helped.
    #[doc(hidden)]
    pub fn asks_if_fixed(&self) -> bool {
        let is_here = |entry: &&Entry| (&entry.turn.chart, &entry.turn.node) == (&self.turn.chart, &self.turn.node);
        let mut here = self.exchanges.iter().rev().map(|exchange| &exchange.entry).take_while(is_here);
        // In danger there is no fix to try, and "it works" would lift no warning.
        let is_safe = self.turn.danger.is_none() && self.turn.urgency != Some(Urgency::Emergency);
        is_safe && self.may_report_failure() && !here.any(|entry| entry.turn.signals.contains(&Signal::Solved))
    }

    /// The user says that the advice helped.
    #[doc(hidden)]
    pub fn solved(&mut self) -> Result<&Turn, Error> {
        match self.may_report_failure() {
            true => Ok(self.press(self.turn.messages.get("button.fixed").to_owned(), Decision::Stay(Reply::Solved))),
            false => Err(Error::NoAdvice),
        }
    }

    /// The yes or no that is all a message says, for a host that has asked a question of its own.
    #[doc(hidden)]
    pub fn bare_answer(&self, text: &str) -> Option<bool> {
        match Stock::of(readable_part(text)).filter(|_| self.is_read_by_models()) {
            Some(Stock::Yes) => Some(true),
            Some(Stock::No) => Some(false),
            _ => literal::bare_answer(readable_part(text), &self.turn.messages),
        }
    }

    /// Otherwise the chart isn't in English, and [`Self::say_without_models`] reads every message.
    #[doc(hidden)]
    pub fn is_read_by_models(&self) -> bool {
        self.catalogue.language_of(self.state().place.as_ref().map(|place| place.trail.chart)) == ENGLISH
    }

    /// The user withdraws the turn's [`danger`](Turn::danger).
    pub fn withdraw_danger(&mut self) -> Result<&Turn, Error> {
        match self.turn.danger {
            Some(_) => Ok(self.press(self.turn.messages.get("button.no_danger").to_owned(), Decision::Withdraw)),
            None => Err(Error::NoDanger),
        }
    }

    /// Any warning, the problem, the findings, what was tried and what to ask for, for whoever takes over. It has
    /// nothing that the user typed.
    pub fn summary(&self) -> String {
        let state = State { offered: Vec::new(), ..self.state().clone() };
        let failed = &state.failures(self.catalogue.charts());
        let event = state.event(Reply::Node, Manner::default());
        let responder = self.catalogue.responder(&event);
        let warnings = event.dangers.iter().map(|danger| responder.messages.of("warning", danger).to_owned());
        let found = Some(responder.summary(&event, failed, None)).filter(|found| !found.is_empty());
        warnings.chain(found).collect::<Vec<_>>().join("\n\n")
    }

    /// The [summary](Self::summary), after the complaint in the user's own words if they typed one.
    #[doc(hidden)]
    pub fn shop_note(&self) -> String {
        let is_untold = |state: &State| state.place.as_ref().is_none_or(|place| place.stage != Stage::Underway);
        let has_led_on = |entry: &Entry| entry.turn.chart.is_some() || entry.turn.act == Act::Confirm;
        let openings = self.exchanges.windows(2).filter(|pair| is_untold(&pair[0].state)).map(|pair| &pair[1].entry);
        let typed =
            openings.filter(|entry| entry.why.is_some() && has_led_on(entry)).filter_map(|entry| entry.said.as_ref());
        let complaint = typed.filter(|said| Stock::of(said).is_none()).max_by_key(|said| said.len());
        complaint.map_or(String::new(), |said| self.turn.messages.with("note.own_words", said.trim()) + "\n\n")
            + &self.summary()
    }

    fn press(&mut self, label: String, decision: Decision) -> &Turn {
        let (state, event) = self.state().after(self.catalogue.charts(), decision, None);
        let mut exchange = Exchange::new(&self.catalogue, state, &event);
        if decision == Decision::NotFixed && self.is_read_by_models() {
            exchange.entry.why = Some(Why::new(&typed::grounds(self.catalogue.charts(), &exchange.state, &event)));
        }
        self.record(label, exchange)
    }

    fn record(&mut self, said: String, mut exchange: Exchange) -> &Turn {
        exchange.entry.said = Some(said);
        self.exchanges.push(Rc::new(exchange));
        self.show_last()
    }

    fn show_last(&mut self) -> &Turn {
        (self.turn, self.may_be_reworded) = (self.last().whole_turn(&self.catalogue).into(), false);
        &self.turn
    }

    /// `None` while the buttons name charts.
    fn place(&self) -> Option<(&Chart, &Place)> {
        self.chart().zip(self.state().place.as_ref()).filter(|_| self.state().offered.is_empty())
    }

    fn state(&self) -> &State {
        &self.last().state
    }

    fn last(&self) -> &Exchange {
        self.exchanges.last().expect("the opening is never removed")
    }

    /// The opening, if there is no other.
    fn before_last(&self) -> &Exchange {
        &self.exchanges[self.exchanges.len().saturating_sub(2)]
    }

    fn last_mut(&mut self) -> &mut Exchange {
        Rc::make_mut(self.exchanges.last_mut().expect("the opening is never removed"))
    }
}
