//! Text as words, marks and numbers. Unlike `Words`, it keeps the signs that comparisons need.

use super::{decimal::decimal, numbers, spelling};
use crate::interpret::english::words::is_in;
use std::ops::Range;

/// More digits than this make a serial number.
const MAX_DIGITS: usize = 15;
/// How far a clause is followed either way, which keeps reading linear.
const CLAUSE_REACH: usize = 12;
const CLAUSE_ENDS: &str = ", . ; : ! ? ( ) - but and so because though although";
/// Words that a value may come with, and that say nothing of what it measures or when.
pub const AROUND_A_VALUE: &str = "i id it its is are was were be would there theres that thats this the a an and or so at \
    now still just only exactly about around roughly approx approximately maybe probably perhaps like ish think guess \
    believe says say said reads read reading shows show showed showing shown get gets got getting see measured \
    measures yes yeah yep no nope not ok okay well um uh oh hmm wait sorry actually mean meant oops right currently \
    already total old steady stable even please thanks";
/// Like the fillers, these may stand beside a value without being what it counts or names.
const FUNCTION_WORDS: &str = "im ive been am has have had do does did will can my you we they me but if when while \
    with without on in of to for from after before since until by as than then today yesterday again never make here \
    left ago flat over under above below between plus tops max more less drops dropped stays each every how many what \
    which";

#[derive(Debug, Clone)]
pub struct Token {
    pub text: String,
    pub number: Option<f64>,
    /// No space stands before it.
    pub glued: bool,
    /// Where it was typed.
    pub bytes: Range<usize>,
}

/// Positions out of range read as an empty word, so looking around needs no checks.
#[derive(Debug)]
pub struct Tokens {
    typed: String,
    pub list: Vec<Token>,
}

impl Tokens {
    pub fn of(text: &str) -> Self {
        let (letters, origins): (Vec<char>, Vec<_>) = spelling::letters(text).into_iter().unzip();
        let mut tokens: Vec<Token> = Vec::new();
        let mut at = 0;
        while at < letters.len() {
            if letters[at].is_whitespace() {
                at += 1;
                continue;
            }
            let glued = at > 0 && !letters[at - 1].is_whitespace();
            let after_number = tokens.last().is_some_and(|token| token.number.is_some());
            let end = token_end(&letters, at, glued, after_number);
            let text: String = letters[at..end].iter().collect();
            let bytes = origins[at].start..origins[end - 1].end;
            tokens.push(Token { number: parse_digits(&text), text, glued, bytes });
            at = end;
        }
        let raw = Self { typed: text.to_owned(), list: tokens };
        Self { list: numbers::fold(&raw), ..raw }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Where the tokens at `place` were typed.
    pub fn bytes(&self, place: Range<usize>) -> Range<usize> {
        let tokens = self.list.get(place).unwrap_or_default();
        tokens.first().zip(tokens.last()).map_or(0..0, |(first, last)| first.bytes.start..last.bytes.end)
    }

    pub fn typed(&self, place: Range<usize>) -> &str {
        &self.typed[self.bytes(place)]
    }

    pub fn starts_line(&self, at: usize) -> bool {
        at > 0 && self.typed(at - 1..at + 1).contains('\n')
    }

    /// Whether it is a number in digits, not in words.
    pub fn has_digits(&self, at: usize) -> bool {
        self.number(at).is_some() && !self.word(at).starts_with(char::is_alphabetic)
    }

    pub fn word(&self, at: usize) -> &str {
        self.list.get(at).map_or("", |token| &token.text)
    }

    pub fn number(&self, at: usize) -> Option<f64> {
        self.list.get(at)?.number
    }

    pub fn glued(&self, at: usize) -> bool {
        self.list.get(at).is_some_and(|token| token.glued)
    }

    pub fn is(&self, at: usize, list: &str) -> bool {
        is_in(list, self.word(at))
    }

    pub fn follows(&self, at: usize, list: &str) -> bool {
        self.is(at.wrapping_sub(1), list)
    }

    pub fn any_in(&self, mut range: Range<usize>, list: &str) -> bool {
        range.any(|at| self.is(at, list))
    }

    /// The position after one optional word of `list`.
    pub fn skip(&self, at: usize, list: &str) -> usize {
        at + usize::from(self.is(at, list))
    }

    /// The position after the first pattern that stands at `at`. Commas part patterns, `|` the choices for a word.
    pub fn after(&self, at: usize, patterns: &str) -> Option<usize> {
        let step = |at, slot: &str| slot.split('|').any(|word| word == self.word(at)).then_some(at + 1);
        patterns.split(',').find_map(|pattern| pattern.split_whitespace().try_fold(at, step))
    }

    pub fn is_content(&self, at: usize) -> bool {
        let is_word = self.number(at).is_none() && self.word(at).starts_with(char::is_alphabetic);
        is_word && !self.is(at, AROUND_A_VALUE) && !self.is(at, FUNCTION_WORDS)
    }

    /// The positions before `at` in its clause, nearest first.
    pub fn clause_before(&self, at: usize) -> impl Iterator<Item = usize> {
        (0..at).rev().take(CLAUSE_REACH).take_while(|&at| !self.is(at, CLAUSE_ENDS))
    }

    pub fn clause_from(&self, at: usize) -> impl Iterator<Item = usize> {
        (at..self.len()).take(CLAUSE_REACH).take_while(|&at| !self.is(at, CLAUSE_ENDS))
    }
}

/// "e14" and "0x1f" are one token each, and "1h30" is three.
fn token_end(letters: &[char], at: usize, glued: bool, after_number: bool) -> usize {
    let digit = |at: usize| letters.get(at).is_some_and(char::is_ascii_digit);
    let run = |goes_on: &dyn Fn(usize) -> bool| (at + 1..letters.len()).find(|&at| !goes_on(at));
    let detached = !glued || "(<>≤≥=~:,-".contains(letters[at - 1]);
    let opens_number = matches!(letters[at], '-' | '.') && digit(at + 1) && detached && !after_number;
    let end = if letters[at].is_alphabetic() || letters[at..].starts_with(&['0', 'x']) {
        run(&|at| letters[at].is_alphabetic() || (digit(at) && !(glued && after_number)))
    } else if digit(at) || opens_number {
        run(&|at| digit(at) || (".,:".contains(letters[at]) && digit(at + 1)))
    } else {
        Some(at + 1)
    };
    end.unwrap_or(letters.len())
}

/// A comma groups thousands in "1,200" and is the decimal mark in "11,8", "0,125" and "1.200,5".
fn parse_digits(text: &str) -> Option<f64> {
    if text.len() > MAX_DIGITS || text.contains(char::is_alphabetic) {
        return None;
    }
    let (dot, comma) = (text.rfind('.'), text.rfind(','));
    if dot.is_some() && (comma > dot || text.find('.') != dot) {
        let whole = text.split(',').next()?;
        let grouped = whole.split('.').skip(1).all(|group| group.len() == 3);
        return decimal(&text.replace('.', "").replace(',', ".")).filter(|_| grouped);
    }
    let whole = text.split('.').next()?;
    let grouped = !whole.trim_start_matches('-').starts_with('0') && whole.split(',').skip(1).all(|it| it.len() == 3);
    decimal(&text.replace(',', if grouped { "" } else { "." }))
}
