//! Brings the many ways to type a sign to one, and remembers where each letter was typed.

use std::ops::Range;

pub const FOOT_MARK: &str = "′";
pub const INCH_MARK: &str = "″";
/// Each entry is what is typed, a colon, and what is read. A bare "um" is a hesitation, so "µm" is spelt out.
const SPELLINGS: &str = "–:- —:- −:- >=:≥ =>:≥ <=:≤ =<:≤ +/-:± +-:± ≈:~ º:° ˚:° ℃:°c ℉:°f µm:micron μm:micron µ:u \
    μ:u ⁄:/ ½:1/2 ⅓:1/3 ⅔:2/3 ¼:1/4 ¾:3/4 ⅕:1/5 ⅙:1/6 ⅛:1/8 ⅜:3/8 ⅝:5/8 ⅞:7/8";
const APOSTROPHES: [char; 4] = ['\'', '’', '‘', '`'];
const QUOTES: [char; 3] = ['"', '“', '”'];

/// The letters of `text` in lower case and without apostrophes, each with the bytes that it came from.
pub fn letters(text: &str) -> Vec<(char, Range<usize>)> {
    let spellings: Vec<_> = SPELLINGS.split_whitespace().filter_map(|entry| entry.split_once(':')).collect();
    let mut letters = Vec::new();
    let (mut at, mut is_quoting) = (0, false);
    while let Some(letter) = text[at..].chars().next() {
        let (before, rest) = text.split_at(at);
        let after = &rest[letter.len_utf8()..];
        let after_digit = letters.last().is_some_and(|(last, _): &(char, _)| last.is_ascii_digit());
        let mut length = letter.len_utf8();
        let read = if let Some((typed, read)) = spellings.iter().find(|(typed, _)| rest.starts_with(typed)) {
            length = typed.len();
            // "2½" must not run together as "21/2".
            let gap = if after_digit && letter.is_numeric() { " " } else { "" };
            format!("{gap}{read}")
        } else if APOSTROPHES.contains(&letter) || QUOTES.contains(&letter) {
            let is_measure = after_digit && !is_quoting;
            if !after.starts_with(char::is_alphanumeric) {
                is_quoting = false;
            } else if !before.ends_with(char::is_alphanumeric) {
                is_quoting = true;
            }
            // In "1'200" the apostrophe groups thousands, and in "90's" it makes a plural.
            let joins =
                after.starts_with(char::is_alphabetic) || after.bytes().take_while(u8::is_ascii_digit).count() == 3;
            match QUOTES.contains(&letter) {
                true if is_measure => INCH_MARK,
                true => "\"",
                false if is_measure && rest.starts_with("''") => {
                    length = 2;
                    INCH_MARK
                }
                false if is_measure && !joins => FOOT_MARK,
                false => "",
            }
            .to_owned()
        } else {
            letter.to_lowercase().collect()
        };
        letters.extend(read.chars().map(|letter| (letter, at..at + length)));
        at += length;
    }
    letters
}
