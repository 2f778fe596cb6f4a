//! Splitting text, and looking words up in lists.

/// Whether `word` is in a list that white space separates.
pub fn is_in(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// Each sentence keeps its closing mark. The dot in "12.4" closes none.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text.trim();
    std::iter::from_fn(move || {
        let mut ends = rest.match_indices(['.', '?', '!', '\n']).map(|(at, _)| at + 1);
        let closes = |&end: &usize| rest[..end].ends_with('\n') || rest[end..].starts_with(char::is_whitespace);
        let (sentence, after) = rest.split_at(ends.find(closes).unwrap_or(rest.len()));
        rest = after.trim_start();
        (!sentence.is_empty()).then_some(sentence.trim_end())
    })
}

/// The parts of a sentence beyond which a negation doesn't reach.
pub fn clauses(sentence: &str) -> impl Iterator<Item = &str> {
    let parts = sentence.split(" but ").flat_map(|part| part.split(" and "));
    // In "no smoke, sparks or flames" the negation reaches past the comma.
    parts.flat_map(|part| part.split(move |mark| mark == ',' && !part.contains(" or ")))
}

/// The sentence that asks, or else the first.
pub fn gist(text: &str) -> &str {
    sentences(text).filter(|sentence| sentence.ends_with('?')).last().or(sentences(text).next()).unwrap_or(text)
}

/// A text's words in lower case and without apostrophes, since people often leave both out.
#[derive(Debug, Clone, PartialEq)]
pub struct Words(Vec<String>);

impl Words {
    pub fn of(text: &str) -> Self {
        let text = text.to_lowercase().replace(['\'', '’', '`'], "");
        let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(words.map(str::to_owned).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn without_leading(mut self, list: &str) -> Self {
        self.0.drain(..self.iter().take_while(|word| is_in(list, word)).count());
        self
    }

    pub fn without_trailing(mut self, list: &str) -> Self {
        while self.0.pop_if(|word| is_in(list, word)).is_some() {}
        self
    }

    pub fn first(&self, count: usize) -> Self {
        Self(self.0.iter().take(count).cloned().collect())
    }

    pub fn any_in(&self, list: &str) -> bool {
        self.iter().any(|word| is_in(list, word))
    }

    pub fn all_in(&self, list: &str) -> bool {
        self.iter().all(|word| is_in(list, word))
    }

    /// Whether the words open with `pattern`: words in order, each with alternatives after `|`.
    pub fn starts_with(&self, pattern: &str) -> bool {
        self.matches_at(0, pattern)
    }

    /// Whether `pattern`, as for [`Self::starts_with`], stands anywhere.
    pub fn contains(&self, pattern: &str) -> bool {
        self.find(pattern).is_some()
    }

    /// The index of the word where `pattern` first stands.
    pub fn find(&self, pattern: &str) -> Option<usize> {
        (0..self.len()).find(|&at| self.matches_at(at, pattern))
    }

    /// Whether the words are `pattern`, and no more.
    pub fn is(&self, pattern: &str) -> bool {
        self.len() == pattern.split(' ').count() && self.starts_with(pattern)
    }

    fn matches_at(&self, at: usize, pattern: &str) -> bool {
        let mut words = self.iter().skip(at);
        pattern.split(' ').all(|slot| words.next().is_some_and(|word| slot.split('|').any(|option| option == word)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_end_at_marks_and_lines_but_not_in_numbers() {
        let found: Vec<_> = sentences(" It reads 12.4 V.  Really?! Oh\nwhy ").collect();
        assert_eq!(found, ["It reads 12.4 V.", "Really?!", "Oh", "why"]);
    }

    #[test]
    fn patterns_match_whole_words_in_any_spelling_of_the_apostrophe() {
        for text in ["I don’t know", "i DONT know!", "I don't, know"] {
            assert!(Words::of(text).contains("dont|not know"));
        }
        assert!(!Words::of("I dont knowingly").contains("dont know"));
        assert!(!Words::of("well no").starts_with("no"));
    }
}
