//! The model-written messages for each training chart. `models/README.md` describes their files.

use std::collections::BTreeMap;

use serde::Deserialize;

use faultfinder_engine::{
    Chart, ModelError, Models,
    chart::NodeIndex,
    interpret::{
        content::document_texts,
        embeddings::Embeddings,
        vector::{best_first, similarity},
    },
};

/// One chart in this many is kept out of training, to calibrate and to measure on.
const HELD_OUT_EVERY: usize = 11;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    node: Option<String>,
    option: Option<String>,
    /// Null for a question that no entry covers, which isn't the same as absent.
    #[serde(default, deserialize_with = "present")]
    faq: Option<Option<String>>,
    #[serde(default)]
    texts: Vec<String>,
    opening: Option<String>,
    #[serde(default)]
    tells: BTreeMap<String, String>,
}

fn present<'de, D: serde::Deserializer<'de>>(field: D) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(field).map(Some)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Option(usize),
    NoAnswer,
    Faq(usize),
    Uncovered,
}

pub(super) struct Reply {
    pub node: NodeIndex,
    pub text: String,
    pub meaning: Meaning,
}

pub(super) struct Opening {
    pub text: String,
    /// The option that it settles at each of these nodes.
    pub tells: BTreeMap<NodeIndex, usize>,
}

/// A chart with its examples.
pub struct Lesson {
    pub(super) chart: Chart,
    pub(super) replies: Vec<Reply>,
    pub(super) openings: Vec<Opening>,
}

impl Lesson {
    /// `file` names the source in errors.
    pub fn parse(chart: Chart, file: &str, source: &str) -> Result<Self, ModelError> {
        let mut lesson = Self { chart, replies: Vec::new(), openings: Vec::new() };
        let lines = source.trim_start_matches('\u{feff}').lines().zip(1..);
        for (line, number) in lines.filter(|(line, _)| !line.trim().is_empty()) {
            lesson.add(line).map_err(|cause| ModelError(format!("{file}:{number}: {cause}")))?;
        }
        match lesson.openings.is_empty() {
            true => Err(ModelError(format!("{file} has no \"opening\""))),
            false => Ok(lesson),
        }
    }

    fn add(&mut self, line: &str) -> Result<(), String> {
        let line: Line = serde_json::from_str(line).map_err(|error| error.to_string())?;
        let chart = &self.chart;
        let node =
            |id: &str| chart.nodes.iter().position(|node| node.id == id).ok_or(format!("there is no node {id:?}"));
        let option = |node: NodeIndex, label: &str| {
            let found = chart.nodes[node].branches.iter().position(|branch| branch.label == label);
            found.ok_or(format!("the node {:?} has no option {label:?}", chart.nodes[node].id))
        };
        if let Some(text) = line.opening {
            let tells = line.tells.iter().map(|(id, label)| Ok((node(id)?, option(node(id)?, label)?)));
            self.openings.push(Opening { text, tells: tells.collect::<Result<_, String>>()? });
            return Ok(());
        }
        let node = node(&line.node.ok_or("the line has neither \"node\" nor \"opening\"")?)?;
        let meaning = match (line.faq, line.option) {
            (Some(Some(id)), _) => Meaning::Faq(
                chart.faqs.iter().position(|faq| faq.id == id).ok_or(format!("there is no FAQ entry {id:?}"))?,
            ),
            (Some(None), _) => Meaning::Uncovered,
            (None, Some(label)) => Meaning::Option(option(node, &label)?),
            (None, None) => Meaning::NoAnswer,
        };
        self.replies.extend(line.texts.into_iter().map(|text| Reply { node, text, meaning }));
        Ok(())
    }
}

/// All lessons, with every text embedded.
pub struct Corpus {
    pub(super) taught: Vec<Lesson>,
    pub(super) held_out: Vec<Lesson>,
    pub(super) embeddings: Embeddings,
}

impl Corpus {
    pub async fn embed(mut lessons: Vec<Lesson>, models: &impl Models) -> Result<Self, ModelError> {
        if lessons.len() < 2 {
            return Err(ModelError("training needs the examples of two charts or more, since one is held out".into()));
        }
        lessons.sort_by(|a, b| a.chart.name().cmp(b.chart.name()));
        let mut corpus = Self { taught: Vec::new(), held_out: Vec::new(), embeddings: Embeddings::default() };
        for (index, lesson) in lessons.into_iter().enumerate() {
            let typed =
                lesson.replies.iter().map(|reply| &reply.text).chain(lesson.openings.iter().map(|each| &each.text));
            corpus.embeddings.prepare(document_texts(&lesson.chart).chain(typed.map(String::as_str)), models).await?;
            if index % HELD_OUT_EVERY == 1 { &mut corpus.held_out } else { &mut corpus.taught }.push(lesson);
        }
        Ok(corpus)
    }

    pub fn held_out_names(&self) -> Vec<&str> {
        self.held_out.iter().map(|lesson| lesson.chart.name()).collect()
    }

    pub(super) fn similarity(&self, a: &str, b: &str) -> f32 {
        similarity(&self.embeddings.of(a), &self.embeddings.of(b))
    }

    /// `candidates`, from the one whose text is nearest to `text`.
    pub(super) fn nearest<'a, T: Copy>(&self, text: &str, candidates: impl Iterator<Item = (T, &'a str)>) -> Vec<T> {
        let (items, scores): (Vec<T>, Vec<f32>) =
            candidates.map(|(item, own)| (item, self.similarity(text, own))).unzip();
        best_first(&scores).into_iter().map(|index| items[index]).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::train::chart_with;

    fn parse(lines: &str) -> Result<Lesson, ModelError> {
        let nodes = json!([
            {"id": "on", "kind": "question", "text": "On?", "yes": "end"}, {"id": "end", "kind": "outcome", "text": "End."}]);
        let chart = chart_with(nodes, json!([{"id": "f", "question": "F?", "answer": "F."}]));
        Lesson::parse(
            chart,
            "a.jsonl",
            &format!("{{\"opening\": \"off\", \"tells\": {{\"on\": \"No\"}}}}\r\n\n{lines}"),
        )
    }

    #[test]
    fn each_kind_of_line_has_its_meaning() {
        let fields = [r#""option": "No""#, r#""option": null"#, r#""faq": "f""#, r#""faq": null"#];
        let lesson =
            parse(&fields.map(|field| format!(r#"{{"node": "on", {field}, "texts": ["x"]}}"#)).join("\n")).unwrap();
        let meanings: Vec<_> = lesson.replies.iter().map(|reply| reply.meaning).collect();
        assert_eq!(meanings, [Meaning::Option(1), Meaning::NoAnswer, Meaning::Faq(0), Meaning::Uncovered]);
        assert_eq!(lesson.openings[0].tells, [(0, 1)].into());
    }

    #[test]
    fn a_bad_line_is_named() {
        for (line, cause) in [
            (r#"{"node": "off"}"#, "there is no node \"off\""),
            (r#"{"node": "on", "option": "Red"}"#, "the node \"on\" has no option \"Red\""),
            (r#"{"node": "on", "faq": "g"}"#, "there is no FAQ entry \"g\""),
            ("{}", "the line has neither"),
        ] {
            assert!(parse(line).err().unwrap().0.starts_with(&format!("a.jsonl:3: {cause}")), "{line}");
        }
    }
}
