//! Beam search over a language model, within a grammar.
//!
//! A step is a *stretch*: whole words, up to the grammar's next choice. GPT-2's tokens never run across the space
//! before a word, so each stretch has the one tokenization that the model knows, whatever terminals it is made of.

use serde::{Deserialize, Serialize};

use super::{earley::Parser, grammar::Grammar};
use crate::interpret::models::ModelError;

const BEAM_WIDTH: usize = 3;
/// A candidate whose log-probability is this far below the best one's isn't worth a pass of the model.
const HOPELESS: f32 = 4.0;
/// Log-probabilities are divided by the length to this power, or the shortest wording would always win.
const LENGTH_POWER: f32 = 0.6;
/// Ends a wording, for the model.
pub const END: &str = "\n";
/// These bound the work that any rules can cause.
const MOST_CANDIDATES: usize = 12;
const MOST_LETTERS: usize = 600;
const MOST_WORDS_TRIED: usize = 200;
const MOST_PARSER_WORK: usize = 5_000_000;

/// A token. `after` is the index of the token that it follows, among all the tokens that the model has read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Token {
    pub id: u32,
    pub after: Option<usize>,
}

impl Token {
    /// Tokens that each follow the one before. `first` is the index that the first of them will have.
    pub fn chain(ids: &[u32], after: Option<usize>, first: usize) -> Vec<Self> {
        let before = std::iter::once(after).chain((first..).map(Some));
        ids.iter().zip(before).map(|(&id, after)| Self { id, after }).collect()
    }
}

#[expect(async_fn_in_trait)]
pub trait LanguageModel {
    /// What it keeps of the tokens that it has read.
    type Memory: Default;

    fn tokenize(&self, text: &str) -> Result<Vec<u32>, ModelError>;

    /// Reads `tokens`, and returns the log-probability of each of `wanted`, which follow tokens among them.
    async fn read(&self, memory: &mut Self::Memory, tokens: &[Token], wanted: &[Token])
    -> Result<Vec<f32>, ModelError>;

    /// The likeliest tokens after `prompt`, free of any grammar, to the end of the line.
    async fn write_line(&self, prompt: &str, most_tokens: usize) -> Result<String, ModelError>;
}

/// A choice of wording for a language model to make.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Task {
    pub prompt: String,
    pub grammar: Grammar,
}

/// On one line, and cut to so many bytes, which bounds its tokens too.
pub fn clipped(text: &str, most: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    line[..line.floor_char_boundary(most)].to_owned()
}

#[derive(Clone)]
struct Prefix<'a> {
    text: String,
    parser: Parser<'a>,
    is_finished: bool,
}

/// A prefix whose last stretch the model has yet to read. The score counts that stretch's first token.
struct Candidate<'a> {
    prefix: Prefix<'a>,
    stretch: Vec<u32>,
    after: Option<usize>,
    log_probability: f32,
    length: usize,
}

impl Candidate<'_> {
    fn score(&self) -> f32 {
        self.log_probability / (self.length as f32).powf(LENGTH_POWER)
    }
}

impl Task {
    /// The wording that the model likes best. `None` once `is_late` says so, or if the wordings are too long or too tangled.
    pub async fn decode<M: LanguageModel>(
        &self,
        model: &M,
        is_late: impl Fn() -> bool,
    ) -> Result<Option<String>, ModelError> {
        let prefix = Prefix { text: String::new(), parser: Parser::new(&self.grammar), is_finished: false };
        if let [only] = &prefix.stretches()[..]
            && only.is_finished
        {
            return Ok(Some(only.text.clone()));
        }
        let stretch = model.tokenize(&self.prompt)?;
        let mut beam = vec![Candidate { prefix, stretch, after: None, log_probability: 0.0, length: 0 }];
        let (mut memory, mut count, mut finished) = (M::Memory::default(), 0, Vec::new());
        while !beam.is_empty() {
            if is_late() || beam[0].prefix.parser.work() > MOST_PARSER_WORK {
                return Ok(None);
            }
            let mut next = advance(beam, model, &mut memory, &mut count).await?;
            finished
                .extend(next.extract_if(.., |candidate| candidate.stretch.len() == 1 && candidate.prefix.is_finished));
            let best = next.iter().chain(&finished).map(|each| each.log_probability).fold(f32::MIN, f32::max);
            next.retain(|candidate| candidate.log_probability > best - HOPELESS);
            next.sort_by(|a, b| b.score().total_cmp(&a.score()));
            // Stretches that open with the same token tie until they are read, so they count as one.
            let alike = next.chunk_by(|a, b| (a.after, a.stretch[0]) == (b.after, b.stretch[0]));
            next.truncate(alike.take(BEAM_WIDTH).map(<[_]>::len).sum::<usize>().min(MOST_CANDIDATES));
            beam = next;
        }
        Ok(finished.into_iter().max_by(|a, b| a.score().total_cmp(&b.score())).map(|best| best.prefix.text))
    }
}

/// Reads each candidate's stretch, all in one pass, and returns what may follow. A finished candidate comes back
/// with only its last token left, which needs no reading.
async fn advance<'a, M: LanguageModel>(
    beam: Vec<Candidate<'a>>,
    model: &M,
    memory: &mut M::Memory,
    count: &mut usize,
) -> Result<Vec<Candidate<'a>>, ModelError> {
    let (mut tokens, mut wanted, mut next) = (Vec::new(), Vec::new(), Vec::new());
    for Candidate { prefix, mut stretch, mut after, log_probability, length } in beam {
        let successors = match prefix.is_finished {
            true => vec![(stretch.split_off(stretch.len() - 1), prefix)],
            false => prefix
                .stretches()
                .into_iter()
                .map(|longer| Ok((longer.tokens_after(&prefix, model)?, longer)))
                .collect::<Result<_, _>>()?,
        };
        let (start, is_prompt) = (wanted.len(), after.is_none());
        for (at, &id) in stretch.iter().enumerate() {
            let token = Token { id, after };
            let shared = tokens.iter().position(|&each| each == token);
            after = Some(*count + shared.unwrap_or(tokens.len()));
            tokens.extend(shared.is_none().then_some(token));
            wanted.extend((at > 0 && !is_prompt).then_some(token));
        }
        let own = start..wanted.len();
        for (stretch, prefix) in successors {
            let length = length + own.len() + 1;
            next.push((
                own.clone(),
                wanted.len(),
                Candidate { prefix, after, log_probability, length, stretch: stretch.clone() },
            ));
            wanted.push(Token { id: stretch[0], after });
        }
    }
    let scores = if wanted.is_empty() { Vec::new() } else { model.read(memory, &tokens, &wanted).await? };
    *count += tokens.len();
    let scored = next.into_iter().map(|(own, first, mut candidate)| {
        candidate.log_probability += scores[own].iter().sum::<f32>() + scores[first];
        candidate
    });
    Ok(scored.collect())
}

impl Prefix<'_> {
    /// Each way to go on, up to the next choice.
    fn stretches(&self) -> Vec<Self> {
        let mut stretches = self.with_next_word();
        for stretch in &mut stretches {
            while let Ok([only]) = <[Self; 1]>::try_from(stretch.with_next_word()) {
                *stretch = only;
            }
        }
        stretches
    }

    fn with_next_word(&self) -> Vec<Self> {
        if self.is_finished {
            return Vec::new();
        }
        let mut longer = Vec::from_iter(self.parser.is_complete().then(|| Self { is_finished: true, ..self.clone() }));
        let opening = self.parser.next_letters().into_iter().filter(|&letter| letter == ' ' || self.text.is_empty());
        let mut pending: Vec<Self> = opening.map(|letter| self.with(letter)).collect();
        let mut tried = 0;
        while let Some(prefix) =
            pending.pop().filter(|_| tried < MOST_WORDS_TRIED && self.parser.work() <= MOST_PARSER_WORK)
        {
            let mut letters = prefix.parser.next_letters();
            let ends_word = letters.remove(&' ') || prefix.parser.is_complete();
            let fits = prefix.text.len() < MOST_LETTERS;
            pending.extend(letters.into_iter().filter(|_| fits).map(|letter| prefix.with(letter)));
            tried += usize::from(ends_word || !fits);
            longer.extend((ends_word && fits).then_some(prefix));
        }
        longer
    }

    fn with(&self, letter: char) -> Self {
        let mut longer = self.clone();
        longer.text.push(letter);
        longer.parser.read(letter);
        longer
    }

    fn tokens_after(&self, shorter: &Self, model: &impl LanguageModel) -> Result<Vec<u32>, ModelError> {
        let space = if shorter.text.is_empty() && !self.text.is_empty() { " " } else { "" };
        model.tokenize(&format!(
            "{space}{}{}",
            &self.text[shorter.text.len()..],
            if self.is_finished { END } else { "" }
        ))
    }
}
