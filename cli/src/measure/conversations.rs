//! Whole conversations. The user types each answer once, and presses the right button when asked again.

use std::{collections::BTreeMap, path::Path};

use anyhow::Result;
use faultfinder::{Act, Catalogue, Session};
use serde::Deserialize;
use serde_json::Value;

use super::{CASES, Player, Share, lines};
use crate::{charts, files::with_extension};

pub const SHARES: &[Share] = &[
    ("right_diagnosis", CASES),
    ("right_first_time", CASES),
    ("asked_again", "answers"),
    ("asked_though_told", "told"),
];
/// A conversation is given up after this many moves for each node of its path.
const MOST_MOVES_A_NODE: usize = 4;

#[derive(Deserialize)]
pub struct Persona {
    pub id: String,
    /// Relative to the personas' file.
    pub chart: String,
    pub opening: String,
    /// For each node, a text, or a list with one for each pass of a loop.
    pub answers: BTreeMap<String, Value>,
    pub path: Vec<String>,
    /// The nodes that an earlier message has answered.
    #[serde(default)]
    pub volunteered: Vec<String>,
}

impl Persona {
    fn answer(&self, step: usize) -> Option<&str> {
        let node = &self.path[step];
        let pass = self.path[..step].iter().filter(|&passed| passed == node).count();
        let answers = self.answers.get(node)?;
        answers.as_str().filter(|_| pass == 0).or(answers[pass].as_str())
    }
}

impl Player {
    /// `data` is a file of personas, or a folder of such files.
    pub(super) fn people(&mut self, data: &Path) -> Result<&'static [Share]> {
        for file in if data.is_dir() { with_extension(data, "jsonl")? } else { vec![data.to_owned()] } {
            for on_chart in lines::<Persona>(&file)?.chunk_by(|a, b| a.chart == b.chart) {
                let catalogue = charts::load(&[file.with_file_name(&on_chart[0].chart)])?;
                on_chart.iter().try_for_each(|persona| self.converse(&catalogue, persona))?;
            }
        }
        Ok(SHARES)
    }

    pub(super) fn converse(&mut self, catalogue: &Catalogue, persona: &Persona) -> Result<()> {
        let (path, mut session) = (&persona.path, Session::new(catalogue.clone()));
        let (mut asked, mut typed, mut has_stumbled) = (Vec::new(), Vec::new(), false);
        let mut turn = self.say(&mut session, &persona.opening)?;
        for _ in 0..MOST_MOVES_A_NODE * path.len() {
            let Some(step) =
                turn.trail.len().checked_sub(1).filter(|step| step + 1 < path.len() && path.starts_with(&turn.trail))
            else {
                break;
            };
            asked.push(step);
            if let Some(answer) = persona.answer(step).filter(|_| turn.act == Act::Ask && !typed.contains(&step)) {
                typed.push(step);
                turn = self.say(&mut session, answer)?;
                continue;
            }
            let is_repeat = persona.answer(step).is_some() || turn.act != Act::Ask;
            has_stumbled |= is_repeat;
            self.count("asked_again", is_repeat);
            let Some(button) = turn.options.iter().position(|option| option.to.as_ref() == path.get(step + 1)) else {
                break;
            };
            turn = session.choose(button)?.clone();
        }
        (0..path.len()).for_each(|step| self.count("answers", persona.answer(step).is_some()));
        let told = persona.volunteered.iter().filter_map(|node| path.iter().position(|each| each == node));
        for step in told.filter(|&step| turn.trail.starts_with(&path[..=step])) {
            self.count("told", true);
            self.count("asked_though_told", asked.contains(&step));
        }
        let is_right = turn.act == Act::Resolve && turn.trail == *path;
        self.count("right_first_time", is_right && !has_stumbled);
        let about = format!("{} ended at {:?} {:?}, not {path:?}", persona.id, turn.act, turn.trail);
        self.mark(if is_right { "right_diagnosis" } else { "astray" }, about);
        Ok(())
    }
}
