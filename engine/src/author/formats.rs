//! Which format a file has, and the diagrams in it.

use faultfinder_diagrams::{Diagram, Fault, dot, drawio, markdown, mermaid, plantuml};

use crate::{chart::error::Problem, interpret::english::words::is_in};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    Json,
    Mermaid,
    Drawio,
    Dot,
    PlantUml,
    Markdown,
}

/// File endings, and the languages of Markdown fences.
const NAMES: [(&str, Format); 6] = [
    ("json", Format::Json),
    ("mmd mermaid", Format::Mermaid),
    ("drawio dio xml svg", Format::Drawio),
    ("dot gv graphviz", Format::Dot),
    ("puml plantuml pu iuml wsd uml", Format::PlantUml),
    ("md markdown mdx", Format::Markdown),
];

impl Format {
    /// By the file's ending, or else by its text, as a pasted diagram has no name.
    pub fn of(file: &str, text: &str) -> Result<Self, Problem> {
        let is_json = text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
        let by_ending = file.rsplit_once('.').and_then(|(_, ending)| Self::named(&ending.to_lowercase()));
        is_json.then_some(Self::Json).or(by_ending).or_else(|| Self::by_text(text)).ok_or_else(|| {
            Problem::at(
                0,
                "this is none of Mermaid, draw.io, DOT, PlantUML, Markdown with one of those, or a JSON chart",
            )
        })
    }

    fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(names, _)| is_in(names, name)).map(|&(_, format)| format)
    }

    fn by_text(text: &str) -> Option<Self> {
        let opens_with = |openings: &str| {
            let opens = |line: &str, opening: &str| {
                line.get(..opening.len()).is_some_and(|start| start.eq_ignore_ascii_case(opening))
            };
            text.lines().find(|line| openings.split(' ').any(|opening| opens(line.trim_start(), opening)))
        };
        match opens_with("digraph strict graph flowchart").map(str::trim) {
            _ if opens_with("```").is_some() => Some(Self::Markdown),
            _ if opens_with("@startuml").is_some() => Some(Self::PlantUml),
            _ if text.contains("<mxfile") || text.contains("<mxGraphModel") => Some(Self::Drawio),
            Some(header) if header.ends_with('{') || header.starts_with(['d', 'D', 's', 'S']) => Some(Self::Dot),
            Some(_) => Some(Self::Mermaid),
            None => None,
        }
    }

    pub fn read(self, text: &str) -> Result<Vec<Diagram>, Problem> {
        self.diagrams(text).map_err(|Fault { at, cause }| Problem::at(at, cause))
    }

    fn diagrams(self, text: &str) -> Result<Vec<Diagram>, Fault> {
        match self {
            Self::Mermaid => Ok(vec![mermaid::read(text)?]),
            Self::Drawio => drawio::read(text),
            Self::Dot => dot::read(text),
            Self::PlantUml => plantuml::read(text),
            Self::Markdown => fenced(text),
            Self::Json => Ok(Vec::new()),
        }
    }
}

fn fenced(text: &str) -> Result<Vec<Diagram>, Fault> {
    let mut diagrams = Vec::new();
    for fence in markdown::fences(text) {
        let format =
            if fence.language.is_empty() { Format::by_text(&fence.text) } else { Format::named(&fence.language) };
        // A manual has other fences too: sequence diagrams, and settings in XML.
        let format = format.filter(|format| match format {
            Format::Mermaid => mermaid::is_flowchart(&fence.text),
            Format::PlantUml => plantuml::is_activity(&fence.text),
            Format::Drawio => Format::by_text(&fence.text) == Some(Format::Drawio),
            Format::Dot => true,
            Format::Json | Format::Markdown => false,
        });
        let Some(format) = format else { continue };
        for mut diagram in format.diagrams(&fence.text).map_err(|fault| Fault { at: fence.place(fault.at), ..fault })? {
            let shapes = diagram.shapes.iter_mut().map(|shape| &mut shape.at);
            let arrows = diagram.arrows.iter_mut().map(|arrow| &mut arrow.at);
            let slips = diagram.slips.iter_mut().map(|slip| &mut slip.at);
            shapes.chain(arrows).chain(slips).for_each(|at| *at = fence.place(*at));
            diagram.title = diagram.title.take().or(fence.heading.clone());
            diagrams.push(diagram);
        }
    }
    Ok(diagrams)
}
