//! Our own JSON format, as `docs/chart-format.md` describes it.

use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;

use super::{
    About, Branch, Contact, Extras, Faq, Kind, Link, Node, Picture,
    draft::{Draft, Placed},
    error::Problem,
    json::{self, Text},
};

const VERSION: u8 = 1;

// Unknown fields are refused throughout: a misspelt "safety" must not vanish in silence.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", expecting = "a chart")]
struct ChartFile<'a> {
    #[serde(rename = "$schema")]
    _schema: Option<IgnoredAny>,
    #[serde(rename = "version")]
    _version: IgnoredAny,
    name: Text<'a>,
    title: Option<Text<'a>>,
    category: Option<Text<'a>>,
    description: Text<'a>,
    #[serde(default)]
    examples: Vec<Text<'a>>,
    notice: Option<Text<'a>>,
    contact: Option<ContactEntry<'a>>,
    start: Text<'a>,
    nodes: Vec<NodeEntry<'a>>,
    #[serde(default)]
    faqs: Vec<FaqEntry<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", expecting = "a node with an id, a kind and a text")]
struct NodeEntry<'a> {
    id: Text<'a>,
    kind: Kind,
    text: Text<'a>,
    yes: Option<Text<'a>>,
    no: Option<Text<'a>>,
    statement: Option<Text<'a>>,
    options: Option<Vec<OptionEntry<'a>>>,
    next: Option<Text<'a>>,
    title: Option<Text<'a>>,
    safety: Option<Text<'a>>,
    link: Option<LinkEntry<'a>>,
    picture: Option<PictureEntry<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", expecting = "an option with a label")]
struct OptionEntry<'a> {
    label: Text<'a>,
    to: Option<Text<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", expecting = "an entry with an id, a question and an answer")]
struct FaqEntry<'a> {
    id: Text<'a>,
    question: Text<'a>,
    answer: Text<'a>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", expecting = "a contact with a text")]
struct ContactEntry<'a> {
    text: Text<'a>,
    link: Option<LinkEntry<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", expecting = "a link with a label and a url")]
struct LinkEntry<'a> {
    label: Text<'a>,
    url: Text<'a>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a", expecting = "a picture with a src and an alt")]
struct PictureEntry<'a> {
    src: Text<'a>,
    alt: Text<'a>,
}

pub fn read(source: &str, version: &RawValue) -> Result<Draft, Problem> {
    if serde_json::from_str(version.get()).ok() != Some(f64::from(VERSION)) {
        let cause = format!("the chart has version {version}, and this release reads version {VERSION}");
        return Err(Problem::at(json::offset(version, source), cause));
    }
    let file: ChartFile = json::parse(source)?;
    let faqs = file.faqs.into_iter().map(|faq| {
        let Placed { text: id, offset } = faq.id.placed(source);
        (offset, Faq { id, question: faq.question.into(), answer: faq.answer.into() })
    });
    Ok(Draft {
        about: About {
            name: file.name.into(),
            title: file.title.map(Into::into),
            category: file.category.map(Into::into),
            description: file.description.into(),
            examples: file.examples.into_iter().map(Into::into).collect(),
            notice: file.notice.map(Into::into),
            contact: file.contact.map(|contact| contact.read(source)).transpose()?,
        },
        start: file.start.placed(source),
        nodes: file.nodes.into_iter().map(|node| node.read(source)).collect::<Result<_, _>>()?,
        faqs: faqs.collect(),
    })
}

impl NodeEntry<'_> {
    fn read(self, source: &str) -> Result<(usize, Node<Placed>), Problem> {
        let misplaced = self.misplaced_field();
        let Placed { text: id, offset } = self.id.placed(source);
        let problem = |cause: &str| Problem::at(offset, format!("node {id:?} {cause}"));
        if let Some((field, kind)) = misplaced {
            let kind = format!("{kind:?}").to_lowercase();
            return Err(problem(&format!("has {field:?}, which belongs to the kind {kind:?}")));
        }

        let target = |id: Option<Text>| id.map(|id| id.placed(source));
        let branches = match self.kind {
            Kind::Question => match (target(self.yes), target(self.no)) {
                (None, None) => return Err(problem("is a question, so it needs \"yes\" or \"no\"")),
                (yes, no) => Branch::yes_and_no(yes, no),
            },
            Kind::Choice => match self.options {
                Some(options) if options.len() > 1 => options
                    .into_iter()
                    .map(|option| Branch { label: option.label.into(), to: target(option.to) })
                    .collect(),
                _ => return Err(problem("is a choice, so it needs two or more \"options\"")),
            },
            Kind::Step | Kind::Note | Kind::Label => {
                let cause = format!("is a {:?}, so it needs \"next\"", self.kind).to_lowercase();
                Branch::done(target(self.next).ok_or_else(|| problem(&cause))?)
            }
            Kind::Outcome => Vec::new(),
        };
        let extras = Extras {
            title: self.title.map(Into::into),
            statement: self.statement.map(Into::into),
            safety: self.safety.map(Into::into),
            link: self.link.map(|link| link.read(source)).transpose()?,
            picture: self.picture.map(|picture| picture.read(source)).transpose()?,
        };
        Ok((offset, Node { id, kind: self.kind, text: self.text.into(), branches, extras }))
    }

    /// A field of another kind of node, and that kind.
    fn misplaced_field(&self) -> Option<(&'static str, Kind)> {
        [
            ("yes", Kind::Question, self.yes.is_some()),
            ("no", Kind::Question, self.no.is_some()),
            ("statement", Kind::Question, self.statement.is_some()),
            ("options", Kind::Choice, self.options.is_some()),
            ("next", Kind::Step, self.next.is_some() && !self.kind.is_passed()),
            ("title", Kind::Outcome, self.title.is_some()),
        ]
        .into_iter()
        .find_map(|(field, kind, present)| (present && kind != self.kind).then_some((field, kind)))
    }
}

impl ContactEntry<'_> {
    fn read(self, source: &str) -> Result<Contact, Problem> {
        Ok(Contact { text: self.text.into(), link: self.link.map(|link| link.read(source)).transpose()? })
    }
}

impl LinkEntry<'_> {
    fn read(self, source: &str) -> Result<Link, Problem> {
        let Placed { text: url, offset } = self.url.placed(source);
        Link::new(self.label.into(), url).map_err(|cause| Problem::at(offset, cause))
    }
}

impl PictureEntry<'_> {
    fn read(self, source: &str) -> Result<Picture, Problem> {
        let Placed { text: src, offset } = self.src.placed(source);
        Picture::new(src, self.alt.into()).map_err(|cause| Problem::at(offset, cause))
    }
}
