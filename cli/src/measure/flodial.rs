//! The tests on recorded dialogs.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result};
use faultfinder::{Act, Catalogue, Chart, Session, Turn};
use pollster::block_on;

use super::{
    CASES, Player, Share,
    conversations::{Persona, SHARES},
};
use crate::dialogs::{self, Dialog, Utterance};

fn node_of(utterance: &Utterance) -> Option<&str> {
    utterance.grounded_doc_id.as_deref()?.strip_prefix("chart-")
}

fn entry_of(utterance: &Utterance) -> Option<&str> {
    utterance.grounded_doc_id.as_deref()?.strip_prefix("faq-")
}

/// The dialog's user. The questions that its agent passed over count as volunteered.
fn persona(chart: &Chart, dialog: &Dialog) -> Option<Persona> {
    let edges = || {
        chart
            .outline()
            .flat_map(|(id, _, options)| options.into_iter().filter_map(move |option| Some((id, option.to?))))
    };
    let parent = |node: &str| edges().filter(|(_, to)| to == node).map(|(from, _)| from.to_owned()).last();
    let exchanges = dialog.utterances.as_chunks().0;
    let mut answers = BTreeMap::new();
    for [user, agent] in exchanges {
        let answered = node_of(agent).and_then(parent).filter(|parent| node_of(user) == Some(parent));
        answers.extend(answered.map(|node| (node, user.utterance.clone().into())));
    }
    let end = exchanges.iter().rev().find_map(|[_, agent]| node_of(agent))?;
    let mut path: Vec<String> =
        std::iter::successors(Some(end.to_owned()), |node| parent(node)).take(chart.outline().count()).collect();
    path.reverse();
    let is_passed_over =
        |node: &&String| !answers.contains_key(*node) && edges().filter(|(from, _)| from == node).count() > 1;
    let volunteered = path[..path.len() - 1].iter().filter(is_passed_over).cloned().collect();
    let opening = dialog.utterances.first()?.utterance.clone();
    Some(Persona { id: format!("{opening:?}"), chart: dialog.flowchart.clone(), opening, answers, path, volunteered })
}

impl Player {
    pub(super) fn live(&mut self, folder: &Path, names: &[String]) -> Result<&'static [Share]> {
        let (catalogue, dialogs) = dialogs::read(folder, names)?;
        for chart in catalogue.charts() {
            let alone = Catalogue::new(vec![chart.clone()])?;
            for dialog in dialogs.iter().filter(|dialog| dialog.flowchart == chart.name()) {
                self.converse(&alone, &persona(chart, dialog).context("a dialog reaches no node")?)?;
            }
        }
        Ok(SHARES)
    }

    pub(super) fn route(&mut self, folder: &Path, names: &[String]) -> Result<&'static [Share]> {
        let (catalogue, dialogs) = dialogs::read(folder, names)?;
        for (dialog, opening) in
            dialogs.iter().filter_map(|dialog| Some((dialog, &dialog.utterances.first()?.utterance)))
        {
            let chart = self.say(&mut Session::new(catalogue.clone()), opening)?.chart;
            let verdict =
                chart.as_ref().map_or("asked_back", |name| if *name == dialog.flowchart { "right" } else { "wrong" });
            self.mark(verdict, format!("{opening:?} got {chart:?}, and is about {}", dialog.flowchart));
        }
        Ok(&[("right", CASES), ("asked_back", CASES), ("wrong", CASES)])
    }

    /// `unsourced`: with its entry removed, a question got another entry or was taken for an answer.
    pub(super) fn questions(&mut self, folder: &Path, names: &[String]) -> Result<&'static [Share]> {
        let (catalogue, dialogs) = dialogs::read(folder, names)?;
        let is_kept = |id: &str| id.parse::<u32>().is_ok_and(|number| number % 2 == 1);
        let mut halved = catalogue.charts().to_vec();
        halved.iter_mut().for_each(|chart| chart.faqs.retain(|faq| is_kept(&faq.id)));
        let halved = Catalogue::new(halved)?;
        let has_acted = |turn: &Turn| matches!(turn.act, Act::Faq | Act::Ask | Act::Resolve);
        for dialog in &dialogs {
            for (text, entry, turn) in self.side_questions(&catalogue, dialog)? {
                let verdict = if turn.faq.as_deref() == Some(entry) {
                    "right"
                } else if has_acted(&turn) {
                    "wrong"
                } else {
                    "declined"
                };
                self.mark(verdict, format!("{text:?} got {:?} {:?}, and asks for {entry}", turn.act, turn.faq));
            }
            for (.., turn) in self.side_questions(&halved, dialog)?.into_iter().filter(|(_, entry, _)| !is_kept(entry))
            {
                self.count("removed", true);
                self.count("unsourced", has_acted(&turn));
            }
        }
        Ok(&[("right", CASES), ("wrong", CASES), ("unsourced", "removed")])
    }

    /// Each side question with its entry, and the turn that it got. Entries that the agent raised unasked don't count.
    fn side_questions<'a>(&self, catalogue: &Catalogue, dialog: &'a Dialog) -> Result<Vec<(&'a str, &'a str, Turn)>> {
        let exchanges = dialog.utterances.as_chunks::<2>().0;
        let asked_for = |at: usize| {
            let [_, agent] = &exchanges[at];
            entry_of(agent)
                .filter(|_| at > 0 && node_of(&exchanges[at - 1][1]).is_some() && !agent.utterance.contains('?'))
        };
        let (mut session, mut found) = (Session::on_chart(catalogue.clone(), &dialog.flowchart)?, Vec::new());
        let count = (0..exchanges.len()).rfind(|&at| asked_for(at).is_some()).map_or(0, |last| last + 1);
        for (at, [user, agent]) in exchanges.iter().enumerate().take(count) {
            if let Some(entry) = asked_for(at) {
                found.push((user.utterance.as_str(), entry, self.say(&mut session.clone(), &user.utterance)?));
            } else {
                self.say(&mut session, &user.utterance)?;
                block_on(session.heard(&agent.utterance, &self.models))?;
            }
        }
        Ok(found)
    }
}
