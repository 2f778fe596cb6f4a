//! Numbers that take words: "twelve point four", "1.2k", "half an hour".

use super::{
    decimal::decimal,
    tokens::{Token, Tokens},
    units::Unit,
};

const ONES: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
    sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const MULTIPLIERS: [(&str, f64); 4] = [("dozen", 12.0), ("hundred", 1e2), ("thousand k", 1e3), ("million", 1e6)];
const SHARES: [(&str, f64); 5] =
    [("half", 2.0), ("third thirds", 3.0), ("quarter quarters", 4.0), ("eighth eighths", 8.0), ("tenth tenths", 10.0)];
/// Before these, "a" is the number one. "A meter" and "a second" are mostly something else.
const COUNTED_BY_A: &str =
    "dozen hundred thousand million minute hour day week month year inch foot mile litre liter gallon";
/// Over other numbers a slash rather means "or" or "out of", as in "12/24 V" and "2/5".
const DENOMINATORS: &str = "2 3 4 8 16 32 64";

/// Makes each number one token, which keeps the text of its first word.
pub fn fold(raw: &Tokens) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(token) = raw.list.get(at) {
        let number = |value, end| Token { number: Some(value), bytes: raw.bytes(at..end), ..token.clone() };
        let implied = |text: &str| Token { text: text.to_owned(), number: None, glued: false, ..token.clone() };
        if let Some(times) = repetitions(raw, at) {
            tokens.extend([number(times, at + 1), implied("times")]);
            at += 1;
        } else if let Some(end) = raw.after(at, "a couple, couple") {
            let (value, end) = multiplied(raw, 2.0, raw.skip(end, "of"));
            tokens.extend([implied("~"), Token { text: "couple".to_owned(), glued: false, ..number(value, end) }]);
            at = end;
        } else if let Some((value, end)) = signed(raw, at) {
            tokens.push(number(value, end));
            at = end;
        } else {
            tokens.push(token.clone());
            at += 1;
        }
    }
    tokens
}

/// The number at `at` with its fraction in digits, as in "3/4", "1 1/2" or "1-1/2", and the position after it.
///
/// These are not folded, since among codes a slash makes a list.
pub fn with_fraction(tokens: &Tokens, at: usize) -> Option<(f64, usize)> {
    let whole = tokens.number(at)?;
    let next = if tokens.glued(at + 1) { tokens.skip(at + 1, "-") } else { tokens.skip(at + 1, "and") };
    if let Some(part) = slashed(tokens, next).filter(|_| whole.fract() == 0.0) {
        return Some((whole + part.copysign(whole), next + 3));
    }
    // "2/3 days" is two or three days.
    let is_choice =
        tokens.number(at + 2) == Some(whole + 1.0) && tokens.is(at + 3, "mins minutes days weeks months years times");
    Some(match slashed(tokens, at).filter(|_| !is_choice) {
        Some(part) => {
            let unit = tokens.after(at + 3, "of a|an, a|an").filter(|&unit| Unit::named(tokens.word(unit)).is_some());
            (part, unit.unwrap_or(at + 3))
        }
        None => (whole, at + 1),
    })
}

fn slashed(tokens: &Tokens, at: usize) -> Option<f64> {
    let (count, parts) = (tokens.number(at)?, tokens.number(at + 2)?);
    let is_fraction = tokens.is(at + 1, "/") && tokens.is(at + 2, DENOMINATORS) && !tokens.is(at + 3, "bars /");
    (is_fraction && count < parts).then_some(count / parts)
}

fn repetitions(raw: &Tokens, at: usize) -> Option<f64> {
    let no_count = raw.follows(at, "at") || raw.is(at + 1, "it its i the you they we warm hot in");
    position("once twice thrice", raw.word(at)).filter(|&index| index > 0.0 || !no_count).map(|index| index + 1.0)
}

fn signed(raw: &Tokens, at: usize) -> Option<(f64, usize)> {
    let start = raw.skip(at, "minus negative");
    let (value, end) = fraction(raw, 1.0, raw.skip(start, "a")).or_else(|| unsigned(raw, start))?;
    Some((if start > at { -value } else { value }, end))
}

fn unsigned(raw: &Tokens, at: usize) -> Option<(f64, usize)> {
    let idiom = raw.follows(at, "wait me on") && raw.is(at + 1, "minute");
    if raw.is(at, "a an") && raw.is(at + 1, COUNTED_BY_A) {
        return (!idiom).then(|| multiplied(raw, 1.0, at + 1));
    }
    if raw.is(at, "point") && !raw.follows(at, "that this one some which") {
        return decimals(raw, at);
    }
    let (whole, end) = spaced_digits(raw, at).or_else(|| below_hundred(raw, at))?;
    let at_one_point = raw.follows(at, "at") && raw.is(at, "one");
    let (part, end) =
        added_share(raw, end).or_else(|| decimals(raw, end).filter(|_| !at_one_point)).unwrap_or((0.0, end));
    let value = whole + part.copysign(whole);
    fraction(raw, value, end).or_else(|| Some(multiplied(raw, value, end)))
}

/// A space groups thousands in "12 000". Before other digits than a zero it may as well part two numbers.
fn spaced_digits(raw: &Tokens, at: usize) -> Option<(f64, usize)> {
    let first = raw.number(at)?;
    let group = raw.word(at + 1);
    let is_group = group.len() == 3 && group.starts_with('0') && group.bytes().all(|it| it.is_ascii_digit());
    let rest = raw.number(at + 1).filter(|_| is_group);
    Some(rest.map_or((first, at + 1), |rest| (first * 1e3 + rest.copysign(first), at + 2)))
}

/// The end of "two and a half" or "an hour and three quarters".
pub fn added_share(tokens: &Tokens, at: usize) -> Option<(f64, usize)> {
    let next = tokens.after(at, "and")?;
    let count = if tokens.is(next, "a an") { 1.0 } else { position(ONES, tokens.word(next))? };
    Some((count * share(tokens, next + 1)?, next + 2))
}

fn share(tokens: &Tokens, at: usize) -> Option<f64> {
    SHARES.iter().find(|(names, _)| tokens.is(at, names)).map(|(_, parts)| parts.recip())
}

/// "Half" alone is no number, since it does not say of what. "The third day" is none either.
fn fraction(raw: &Tokens, count: f64, at: usize) -> Option<(f64, usize)> {
    let share = share(raw, at)?;
    let next = raw.skip(at + 1, "of -");
    let has_unit = raw.is(at, "half quarter quarters") && Unit::named(raw.word(next)).is_some();
    (raw.is(next, "a an") || has_unit).then(|| multiplied(raw, count * share, raw.skip(next, "a an")))
}

fn multiplied(raw: &Tokens, mut value: f64, mut at: usize) -> (f64, usize) {
    for (names, factor) in MULTIPLIERS {
        if !raw.is(at, names) {
            continue;
        }
        (value, at) = (value * factor, at + 1);
        // In "one hundred and two hundred" a second number starts.
        if let Some((rest, end)) = below_hundred(raw, raw.skip(at, "and")).filter(|&(_, end)| !raw.is(end, names)) {
            let (rest, end) =
                if raw.is(end, "hundred") && factor > 1e2 { hundreds(raw, rest, end) } else { (rest, end) };
            (value, at) = (value + rest, end);
        }
    }
    (value, at)
}

fn hundreds(raw: &Tokens, count: f64, at: usize) -> (f64, usize) {
    let (rest, end) = below_hundred(raw, raw.skip(at + 1, "and")).unwrap_or((0.0, at + 1));
    (count * 1e2 + rest, end)
}

fn below_hundred(raw: &Tokens, at: usize) -> Option<(f64, usize)> {
    let Some(tens) = position(TENS, raw.word(at)) else { return Some((position(ONES, raw.word(at))?, at + 1)) };
    let next = raw.skip(at + 1, "-");
    let ones = position(ONES, raw.word(next)).filter(|ones| (1.0..10.0).contains(ones));
    Some((tens * 10.0 + 20.0 + ones.unwrap_or(0.0), if ones.is_some() { next + 1 } else { at + 1 }))
}

fn decimals(raw: &Tokens, at: usize) -> Option<(f64, usize)> {
    let mut end = raw.after(at, "point")?;
    let mut digits = String::from("0.");
    for _ in 0..4 {
        let typed = raw.number(end).map(|_| (raw.word(end).to_owned(), end + 1));
        let spelled = below_hundred(raw, end).or(raw.is(end, "oh").then_some((0.0, end + 1)));
        let Some((more, next)) = typed.or(spelled.map(|(value, next)| (value.to_string(), next))) else { break };
        digits += &more;
        end = next;
    }
    Some((decimal(&digits).filter(|_| end > at + 1)?, end))
}

fn position(list: &str, word: &str) -> Option<f64> {
    list.split_whitespace().position(|listed| listed == word).map(|index| index as f64)
}
