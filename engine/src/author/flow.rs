//! Finds the flow in a diagram: which shapes take part in it, and where it starts.

use std::collections::HashSet;

use faultfinder_diagrams::{Arrow, Diagram, Form, Shape};

use super::finding::{Code, Remark};
use crate::{chart::error::Problem, interpret::english::terse};

/// Each costs a search of the diagram.
const MOST_STARTS_TRIED: usize = 50;

pub struct Flow {
    pub title: Option<String>,
    pub shapes: Vec<Shape>,
    /// For each shape, the arrows that leave it.
    pub exits: Vec<Vec<Arrow>>,
    /// For each shape, the warning that a note beside it gives.
    pub warnings: Vec<Option<String>>,
    pub takes_part: Vec<bool>,
    pub start: usize,
    pub remarks: Vec<Remark>,
}

impl Flow {
    pub fn of(diagram: Diagram) -> Result<Self, Problem> {
        let count = diagram.shapes.len();
        let mut flow = Self {
            title: diagram.title,
            shapes: diagram.shapes,
            exits: vec![Vec::new(); count],
            warnings: vec![None; count],
            takes_part: vec![false; count],
            start: 0,
            remarks: diagram
                .slips
                .into_iter()
                .map(|slip| Remark::new(Code::Slip, slip.at, slip.cause, &slip.remedy))
                .collect(),
        };
        let is_comment = flow.comments(&diagram.arrows);
        let mut seen = HashSet::new();
        for arrow in diagram.arrows {
            if is_comment[arrow.from] || is_comment[arrow.to] {
                let [comment, subject] =
                    if is_comment[arrow.from] { [arrow.from, arrow.to] } else { [arrow.to, arrow.from] };
                let text = &flow.shapes[comment].text;
                if terse::warns(text) {
                    flow.warnings[subject] = Some(text.clone());
                }
            } else if seen.insert((arrow.from, arrow.to, arrow.label.clone())) {
                flow.takes_part[arrow.from] = true;
                flow.takes_part[arrow.to] = true;
                flow.exits[arrow.from].push(arrow);
            }
        }
        flow.remark_on_loose_questions();
        let first = flow.shapes.first().map_or(0, |shape| shape.at);
        flow.start = flow.find_start().ok_or(Problem::at(first, "the diagram has no arrows, so it is no flowchart"))?;
        flow.remove_markers();
        Ok(flow)
    }

    /// For each shape, whether it only comments on another.
    fn comments(&self, arrows: &[Arrow]) -> Vec<bool> {
        let (mut into, mut out) = (vec![Vec::new(); self.shapes.len()], vec![Vec::new(); self.shapes.len()]);
        for arrow in arrows {
            into[arrow.to].push(arrow);
            out[arrow.from].push(arrow);
        }
        let heads_are_usual = 2 * arrows.iter().filter(|arrow| arrow.has_head).count() > arrows.len();
        let is_comment = |(index, shape): (usize, &Shape)| {
            let (into, out_of) = (&into[index], &out[index]);
            let is_led_to = into.iter().any(|arrow| {
                let is_needed = !arrow.label.is_empty() || !out_of.is_empty() || out[arrow.from].len() == 1;
                arrow.has_head && is_needed && self.shapes[arrow.from].form != Form::Note
            });
            let has_one_bare_line =
                into.len() + out_of.len() == 1 && into.iter().chain(out_of).all(|arrow| arrow.label.is_empty());
            match shape.form {
                Form::Note => !is_led_to && out_of.len() < 2,
                _ if terse::is_a_comment(&shape.text) => has_one_bare_line && !is_led_to,
                // A line without a head beside a shape's real exits ties a remark to it.
                _ => {
                    has_one_bare_line
                        && heads_are_usual
                        && into.iter().any(|arrow| !arrow.has_head && has_other_exits(&out[arrow.from]))
                }
            }
        };
        self.shapes.iter().enumerate().map(is_comment).collect()
    }

    /// Other loose shapes are taken for titles and legends.
    fn remark_on_loose_questions(&mut self) {
        for (shape, _) in self
            .shapes
            .iter()
            .zip(&self.takes_part)
            .filter(|(shape, takes_part)| !**takes_part && shape.form != Form::Note)
        {
            if !shape.text.is_empty() {
                let code = if shape.form == Form::Decision && shape.text.contains('?') {
                    Code::Unreachable
                } else {
                    Code::Slip
                };
                let message = format!("no arrow touches {}, so it is left out", shape.id);
                let remark = Remark::new(code, shape.at, message, "Connect it, unless it is a title or a legend.");
                self.remarks.push(remark.on_shape(&shape.id, &shape.text));
            }
        }
    }

    /// A loop may return to the start, and a forgotten shape may have no arrow into it, so neither tells alone.
    fn find_start(&self) -> Option<usize> {
        let targets: HashSet<usize> = self.exits.iter().flatten().map(|arrow| arrow.to).collect();
        let leading = || (0..self.shapes.len()).filter(|&shape| !self.exits[shape].is_empty());
        let is_named =
            |shape: &Shape| [&shape.id, &shape.text].into_iter().any(|name| terse::only_marks_the_start(name));
        let half = self.takes_part.iter().filter(|&&takes_part| takes_part).count() / 2;
        let named = leading().filter(|&shape| {
            is_named(&self.shapes[shape]) || self.shapes[shape].form == Form::Marker && !targets.contains(&shape)
        });
        let first = leading().next()?;
        let mut obvious =
            named.take(MOST_STARTS_TRIED).chain([first].into_iter().filter(|first| !targets.contains(first)));
        obvious.find(|&shape| self.reach(shape) > half).or_else(|| {
            let roots = leading().filter(|shape| !targets.contains(shape)).take(MOST_STARTS_TRIED);
            roots.chain([first]).min_by_key(|&shape| std::cmp::Reverse(self.reach(shape)))
        })
    }

    fn reach(&self, origin: usize) -> usize {
        let (mut reached, mut pending) = (HashSet::from([origin]), vec![origin]);
        while let Some(shape) = pending.pop() {
            pending.extend(self.exits[shape].iter().map(|arrow| arrow.to).filter(|&next| reached.insert(next)));
        }
        reached.len()
    }

    fn is_marker(&self, shape: usize) -> bool {
        let Shape { form, text, .. } = &self.shapes[shape];
        *form == Form::Marker || text.is_empty() && !self.exits[shape].is_empty()
    }

    /// A marker stays only where nothing else can stand for it, such as an end that an answer leads straight to.
    fn remove_markers(&mut self) {
        // Where each marker with one exit leads, past others of its kind, and the first label on that way.
        let mut onward: Vec<Option<(usize, String)>> = vec![None; self.shapes.len()];
        let mut is_visited = vec![false; self.shapes.len()];
        for first in 0..self.shapes.len() {
            let (mut chain, mut here) = (Vec::new(), first);
            while self.is_marker(here) && self.exits[here].len() == 1 && !std::mem::replace(&mut is_visited[here], true)
            {
                chain.push(here);
                here = self.exits[here][0].to;
            }
            let (end, mut label) = onward[here].clone().unwrap_or((here, String::new()));
            for marker in chain.into_iter().rev().filter(|&marker| marker != end) {
                label = Some(self.exits[marker][0].label.clone()).filter(|own| !own.is_empty()).unwrap_or(label);
                onward[marker] = Some((end, label.clone()));
            }
        }
        self.start = onward[self.start].as_ref().map_or(self.start, |&(end, _)| end);
        for shape in 0..self.shapes.len() {
            if onward[shape].is_some() {
                self.exits[shape].clear();
            }
            for arrow in &mut self.exits[shape] {
                if let Some((end, label)) = &onward[arrow.to] {
                    arrow.to = *end;
                    arrow.label = Some(&arrow.label).filter(|own| !own.is_empty()).unwrap_or(label).clone();
                }
            }
        }

        // A shape whose only arrow goes to an end or a fork is itself that end or fork.
        let mut arrivals = vec![0; self.shapes.len()];
        self.exits.iter().flatten().for_each(|arrow| arrivals[arrow.to] += 1);
        for shape in 0..self.shapes.len() {
            if let [Arrow { to, label, .. }] = &self.exits[shape][..]
                && let to = *to
                && label.is_empty()
                && self.is_marker(to)
                && to != self.start
                && (self.exits[to].is_empty() || arrivals[to] == 1)
            {
                arrivals[to] -= 1;
                self.exits[shape] = std::mem::take(&mut self.exits[to]);
            }
        }
        for (shape, arrivals) in arrivals.into_iter().enumerate() {
            let is_blank = self.shapes[shape].form == Form::Marker || self.shapes[shape].text.is_empty();
            self.takes_part[shape] &= !is_blank || arrivals > 0 || !self.exits[shape].is_empty() || shape == self.start;
        }
    }
}

fn has_other_exits(arrows: &[&Arrow]) -> bool {
    arrows.iter().any(|arrow| arrow.has_head)
}
