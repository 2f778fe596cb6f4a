//! A typed message while it is being interpreted.

use std::rc::Rc;

use super::{
    Unreadable,
    english::{
        shape::{self, is_question},
        stock::Stock,
        words::{Words, sentences},
    },
    models::{ModelError, Models},
};

pub const MAX_CHARACTERS: usize = 2000;
/// The NLI model reads about this many characters beside its hypothesis. The rest might reverse them.
pub const LONGEST_TRUSTED: usize = 400;

/// The text up to the limit. Finding it takes no longer for a text of megabytes.
pub fn readable_part(text: &str) -> &str {
    text.char_indices().nth(MAX_CHARACTERS).map_or(text, |(end, _)| &text[..end])
}

/// Why the models shouldn't see `text` at all. They would score it, and their scores would mean nothing.
pub fn unreadable(text: &str) -> Option<Unreadable> {
    if readable_part(text).len() < text.len() {
        Some(Unreadable::TooLong)
    } else if Words::of(text).is_empty() {
        Some(Unreadable::NoWords)
    } else {
        shape::is_foreign(text).then_some(Unreadable::NotEnglish)
    }
}

pub async fn embed(text: &str, models: &impl Models) -> Result<Rc<[f32]>, ModelError> {
    let embedding = models.embed(&[text.to_owned()]).await?.pop();
    embedding.map(Rc::from).ok_or_else(|| ModelError("the encoder returned nothing".into()))
}

#[derive(Clone)]
pub struct Message {
    pub text: String,
    pub embedding: Rc<[f32]>,
    /// Set if the whole message is a stock phrase, such as "yes".
    pub stock: Option<Stock>,
}

impl Message {
    pub async fn read(text: &str, models: &impl Models) -> Result<Self, ModelError> {
        let text = text.trim();
        Ok(Self { text: text.to_owned(), embedding: embed(text, models).await?, stock: Stock::of(text) })
    }

    /// A part of the message, to be read in its place.
    pub fn narrowed_to(&self, text: &str) -> Self {
        Self { text: text.trim().to_owned(), embedding: self.embedding.clone(), stock: Stock::of(text) }
    }

    /// Whether the message is `text`, but for letter case and punctuation.
    pub fn is(&self, text: &str) -> bool {
        Words::of(&self.text) == Words::of(text)
    }

    pub fn is_long(&self) -> bool {
        self.text.chars().count() > LONGEST_TRUSTED
    }

    pub fn has_question(&self) -> bool {
        sentences(&self.text).any(is_question)
    }

    pub fn without_questions(&self) -> Self {
        self.narrowed_to(&sentences(&self.text).filter(|sentence| !is_question(sentence)).collect::<Vec<_>>().join(" "))
    }

    /// An opening yes or no belongs to whatever was asked last, and says nothing of any other question.
    pub fn without_leading_answer(&self) -> Self {
        self.narrowed_to(&shape::after_leading_answer(&self.text))
    }

    /// What it states that could settle another question than the pending one. It may be empty.
    pub fn statements(&self) -> Self {
        let stated = self.without_questions().without_leading_answer().text;
        let certain = sentences(&stated).filter(|sentence| !shape::sounds_unsure(sentence));
        let text = certain.collect::<Vec<_>>().join(" ");
        self.narrowed_to(if self.stock.is_some() || Words::of(&text).len() < 2 { "" } else { &text })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::WordModels;

    #[test]
    fn statements_leave_out_the_leading_answer_and_any_question() {
        let statements = |text| pollster::block_on(Message::read(text, &WordModels)).unwrap().statements().text;
        assert_eq!(statements("Well, yes, it spins. Is that bad?"), "it spins.");
        assert_eq!(statements("no smoke at all"), "no smoke at all");
        assert_eq!(statements("nope"), "");
    }

    #[test]
    fn unreadable_messages_are_told_from_odd_english() {
        assert_eq!(unreadable(" \n?! 🙂"), Some(Unreadable::NoWords));
        assert_eq!(unreadable(&"é".repeat(MAX_CHARACTERS + 1)), Some(Unreadable::TooLong));
        for text in ["我的电脑很烫", "экран не работает", "der Motor wird zu heiß", "mi coche no arranca por la mañana"]
        {
            assert_eq!(unreadable(text), Some(Unreadable::NotEnglish), "{text}");
        }
        for text in ["12", "my Citroën died", "it reads 4 Ω", "a 2004 Buick Le Sabre", "<b>no</b>"] {
            assert_eq!(unreadable(text), None, "{text}");
        }
    }
}
