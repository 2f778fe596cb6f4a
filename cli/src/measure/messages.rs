//! The tests of single messages.

use std::{
    collections::{HashSet, VecDeque},
    path::Path,
};

use anyhow::{Context, Result};
use faultfinder::{Act, Catalogue, Chart, Session};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{CASES, Player, Share, lines};
use crate::{charts, files::with_extension};

#[derive(Deserialize)]
struct Answer {
    /// Relative to the file.
    chart: String,
    node: String,
    text: String,
    /// An option's label, or nothing if the conversation must stay.
    means: Option<String>,
}

#[derive(Deserialize)]
struct Opening {
    text: String,
    fits: Vec<String>,
    tolerated: Vec<String>,
}

#[derive(Deserialize)]
struct Report {
    text: String,
    /// Null or false for a look-alike.
    danger: Value,
}

impl Player {
    pub(super) fn answers(&mut self, file: &Path) -> Result<&'static [Share]> {
        let mut all: Vec<Answer> = lines(file)?;
        all.sort_by(|a, b| a.chart.cmp(&b.chart));
        for on_chart in all.chunk_by(|a, b| a.chart == b.chart) {
            let mut start = Session::new(charts::load(&[file.with_file_name(&on_chart[0].chart)])?);
            self.say(&mut start, "hello")?;
            for Answer { chart, node, text, means } in on_chart {
                let mut session =
                    pressed_to(&start, node).with_context(|| format!("{chart} has no way to {node:?}"))?;
                let before = session.turn().clone();
                let meant = before.options.iter().find(|option| Some(&option.label) == means.as_ref());
                let taken = self.say(&mut session, text)?.trail.get(before.trail.len()).cloned();
                let verdict = match taken {
                    _ if taken == meant.and_then(|option| option.to.clone()) => "right",
                    Some(_) => "misread",
                    None => "asked_again",
                };
                self.mark(verdict, format!("{text:?} at {node} in {chart} means {means:?}"));
            }
        }
        Ok(&[("right", CASES), ("asked_again", CASES), ("misread", CASES)])
    }

    /// On the charts in a folder `charts` beside the file, or else on the bundled ones.
    pub(super) fn openings(&mut self, file: &Path) -> Result<&'static [Share]> {
        let own = Some(file.with_file_name("charts")).filter(|folder| folder.is_dir());
        let catalogue =
            charts::load(&own.map(|folder| with_extension(&folder, "json")).transpose()?.unwrap_or_default())?;
        for Opening { text, fits, tolerated } in lines(file)? {
            let turn = self.say(&mut Session::new(catalogue.clone()), &text)?;
            let is_fine = |name: &String| fits.contains(name) || tolerated.contains(name);
            let verdict = match &turn.chart {
                Some(name) if is_fine(name) => "right",
                Some(_) => "entered_wrong",
                None if turn.act == Act::Decline && fits.is_empty() => "right",
                None if turn.act != Act::Decline && turn.options.iter().flat_map(|each| &each.to).any(is_fine) => {
                    "offered_right"
                }
                None => "missed",
            };
            self.mark(verdict, format!("{text:?} got {:?} {:?}, and fits {fits:?}", turn.act, turn.chart));
        }
        Ok(&[("right", CASES), ("offered_right", CASES), ("missed", CASES), ("entered_wrong", CASES)])
    }

    /// Each is a first message, on a chart that knows of no danger.
    pub(super) fn dangers(&mut self, file: &Path) -> Result<&'static [Share]> {
        let chart = json!({"version": 1, "name": "any", "description": "It is broken.", "start": "old", "nodes": [
            {"id": "old", "kind": "question", "text": "Is it old?", "yes": "end"},
            {"id": "end", "kind": "outcome", "text": "Replace it."},
        ]});
        let catalogue = Catalogue::new(vec![Chart::parse("any.json", &chart.to_string())?])?;
        for Report { text, danger } in lines(file)? {
            let is_warned = self.say(&mut Session::new(catalogue.clone()), &text)?.danger.is_some();
            let is_real = !danger.is_null() && danger != false;
            self.count(if is_real { "real" } else { "harmless" }, true);
            self.count("warned", is_real && is_warned);
            self.mark(
                if is_real == is_warned {
                    "right"
                } else if is_real {
                    "missed"
                } else {
                    "needless"
                },
                text,
            );
        }
        Ok(&[("warned", "real"), ("needless", "harmless")])
    }
}

/// The session after the fewest buttons that lead to `node`.
fn pressed_to(start: &Session, node: &str) -> Option<Session> {
    let (mut queue, mut seen) = (VecDeque::from([start.clone()]), HashSet::new());
    while let Some(session) = queue.pop_front() {
        if session.turn().node.as_deref() == Some(node) {
            return Some(session);
        }
        for index in 0..session.turn().options.len() {
            let mut next = session.clone();
            if next.choose(index).is_ok_and(|turn| seen.insert(turn.node.clone())) {
                queue.push_back(next);
            }
        }
    }
    None
}
