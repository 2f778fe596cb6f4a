//! Options that error codes or version numbers tell apart.

use super::{
    Mention,
    amounts::Amount,
    decimal::decimal,
    questions::{MEASURES, is_sole_point},
    span::Span,
    stance::Stance,
    tokens::Tokens,
    units::Unit,
};
use crate::interpret::english::words::is_in;
use std::ops::Range;

const MARKERS: &str = "error errors err code codes fault status http";
const HEX: &str = "0x";
/// All that may follow the code in a question that asks for nothing else.
const SHOWN: &str = "? shown showing displayed appear appears present stored on in the your display screen error code";
const SHOWING: &str =
    "is show shows showing display displays say says see get getting report have run running use using";
/// They make a bound of a number, or of a version: "Android 12 or newer".
const BOUNDS: &str = "< > ≤ ≥ + than least most newer older later earlier above below over under up higher lower";

#[derive(Debug, Clone)]
struct Code {
    /// "e" in "E14", "windows" in "Windows 11", and empty in "error 14" and "404".
    family: String,
    numbers: Span,
    suffix: String,
    /// Its form or a word beside it shows that it is a code.
    marked: bool,
    place: Range<usize>,
}

impl Code {
    /// `is_family` says whether the word at a position opens a code when a number follows it.
    fn all_in(tokens: &Tokens, is_family: &dyn Fn(usize) -> bool) -> Vec<Self> {
        let mut codes: Vec<Self> = Vec::new();
        let mut at = 0;
        while at < tokens.len() {
            let Some(mut code) = Self::at(tokens, at, is_family) else {
                at += 1;
                continue;
            };
            at = code.place.end;
            if let Some(last) = codes.last_mut().filter(|last| last.place.end + 1 == code.place.start) {
                if code.family.is_empty() && tokens.is(last.place.end, "or and / , - to") {
                    (code.family, code.marked) = (last.family.clone(), code.marked || last.marked);
                }
                if tokens.is(last.place.end, "- to")
                    && last.family == code.family
                    && last.numbers.low < code.numbers.low
                {
                    (last.numbers.high, last.place.end) = (code.numbers.high, at);
                    continue;
                }
            }
            codes.push(code);
        }
        codes
    }

    fn at(tokens: &Tokens, start: usize, is_family: &dyn Fn(usize) -> bool) -> Option<Self> {
        let marker = (0..2).fold(start, |at, _| tokens.skip(at, MARKERS));
        let at = if marker > start { tokens.skip(tokens.skip(marker, "is number says"), ": #") } else { start };
        let word = tokens.word(at);
        let letter = word.len() == 1 && word.starts_with(char::is_alphabetic) && !is_in("a i", word);
        let (family, number, suffix, end) = if let Some(digits) = word.strip_prefix(HEX) {
            (HEX, u64::from_str_radix(digits, 16).ok()? as f64, "", at + 1)
        } else if let Some(split) = word.find(|it: char| it.is_ascii_digit()).filter(|_| tokens.is_content(at)) {
            let (family, rest) = word.split_at(split);
            let suffix = rest.trim_start_matches(|it: char| it.is_ascii_digit());
            (family, decimal(rest.strip_suffix(suffix)?)?, suffix, at + 1)
        } else {
            let named = tokens.number(at).is_none() && (letter || is_family(at)) && !tokens.is(at, MARKERS);
            let digits = if named { tokens.skip(at + 1, "- :") } else { at };
            // "The orange one" is no code.
            if tokens.is(digits, "one") && at == start && !letter {
                return None;
            }
            let suffixed = tokens.glued(digits + 1) && tokens.word(digits + 1).starts_with(char::is_alphabetic);
            let suffix = if suffixed { tokens.word(digits + 1) } else { "" };
            (if named { word } else { "" }, tokens.number(digits)?.abs(), suffix, digits + 1 + usize::from(suffixed))
        };
        let wildcards = suffix.len() < 4 && suffix.bytes().all(|letter| letter == b'x');
        let step = if wildcards { 10f64.powi(suffix.len() as i32) } else { 1.0 };
        Some(Self {
            family: match family {
                "win" => "windows".to_owned(),
                family if is_in(MARKERS, family) => String::new(),
                family => family.to_owned(),
            },
            numbers: Span { low: number * step, high: number * step + (step - 1.0) },
            suffix: if wildcards { "" } else { suffix }.to_owned(),
            marked: at > start || !family.is_empty() || step > 10.0 || tokens.is(end, MARKERS),
            place: start..end,
        })
    }

    fn is_bounded(&self, text: &Tokens) -> bool {
        let Range { start, end } = self.place;
        let after = text.is(end, "+") || (text.is(end, "or and") && text.is(end + 1, BOUNDS));
        after || text.follows(start, BOUNDS) || text.is(start, BOUNDS)
    }

    fn is_error(&self) -> bool {
        self.family.len() < 2 || self.family == HEX
    }

    /// Whether a user's code is this one. "Error 14" may be E14 or F14, but E14 is never F14.
    fn takes(&self, said: &Self) -> bool {
        let family = match said.family.as_str() {
            "" => !said.marked || self.is_error(),
            family => family == self.family || (family == "e" && self.family.is_empty()),
        };
        family && said.suffix == self.suffix && said.numbers.meets(&[self.numbers])
    }

    /// Whether a code that it does not take may still be meant as this one, as "iOS 17.2" for "iOS 17".
    fn resembles(&self, said: &Self) -> bool {
        let family = self.family == said.family || self.family.is_empty() || said.family.is_empty();
        family && Span::around(said.numbers.low.floor(), 0.0).meets(&[self.numbers])
    }
}

#[derive(Debug, Clone)]
pub struct Codes(Vec<Vec<Code>>);

impl Codes {
    pub fn of_choice(question: &Tokens, labels: &[Tokens]) -> Option<Self> {
        let options = labels.iter().map(written_in).collect::<Option<Vec<_>>>()?;
        let marked = options.iter().flatten().any(|code| code.marked);
        let counts = |label: &Tokens| {
            Amount::all_in(label).iter().any(|amount| amount.unit.as_ref().is_some_and(Unit::is_known))
        };
        let asks_for_code = question.any_in(0..question.len(), MARKERS) && !question.any_in(0..question.len(), "many");
        // "4C" is a code where a code is asked for, and "4 beeps" is a count anywhere.
        let measured = labels.iter().zip(&options).any(|(label, codes)| {
            counts(label)
                && !codes.iter().all(|code| code.marked && code.is_error() || asks_for_code && !code.suffix.is_empty())
        });
        ((marked || asks_for_code) && !measured).then_some(Self(options))
    }

    pub fn of_question(asking: &Tokens) -> Option<Self> {
        let codes = written_in(asking)?;
        let first = codes.first()?;
        let place = first.place.start..codes.last()?.place.end;
        let shown = place.start == 0 || asking.any_in(0..place.start, SHOWING);
        let tail = if first.is_error() { SHOWN } else { "? installed" };
        let nothing_else =
            (place.end..asking.len()).all(|at| asking.is(at, tail)) && !asking.follows(asking.len() - 1, "on in");
        let listed =
            codes.windows(2).all(|pair| (pair[0].place.end..pair[1].place.start).all(|at| asking.is(at, "or , /")));
        let plain = !asking.follows(place.start, "no in on at to with for") && is_sole_point(asking, &place);
        let measured = !first.is_error() && (!first.suffix.is_empty() || asking.any_in(0..place.end, MEASURES));
        (first.marked && shown && nothing_else && listed && plain && !measured).then_some(Self(vec![codes]))
    }

    pub fn holds(&self, option: usize) -> bool {
        self.0.get(option).is_some_and(|codes| !codes.is_empty())
    }

    pub fn is_single(&self) -> bool {
        matches!(&self.0.concat()[..], [code] if code.numbers.low == code.numbers.high)
    }

    pub fn overlap(&self, one: usize, other: usize) -> bool {
        self.0[one].iter().any(|code| self.0[other].iter().any(|other| code.takes(other) || other.takes(code)))
    }

    pub fn mentions(&self, message: &Tokens, asked: bool) -> Vec<Mention> {
        let known = || self.0.iter().flatten();
        let is_family = |at| message.is(at, "win") || known().any(|code| code.family == message.word(at));
        let relevant = |said: &Code| {
            let Range { start, end } = said.place;
            let fits = known().any(|code| code.takes(said));
            if !said.marked {
                let alone = !message.is_content(start.wrapping_sub(1)) && Unit::at(message, end).is_none();
                return asked
                    && alone
                    && (fits || (said.suffix.is_empty() && !message.follows(start, "a the my that")));
            }
            // A code of another family may be a model, as in "my A4".
            let announced = message.is(start, MARKERS) || (asked && !message.follows(start, "my our the"));
            let kindred =
                known().any(|code| code.family == said.family || (code.is_error() && said.is_error() && announced));
            let counted =
                message.number(end - 1).is_some() && Unit::at(message, end).is_some_and(|(unit, _)| unit.is_known());
            (fits || kindred) && !counted
        };
        Code::all_in(message, &is_family)
            .into_iter()
            .filter(relevant)
            .map(|said| self.mention(&said, message))
            .collect()
    }

    fn mention(&self, said: &Code, message: &Tokens) -> Mention {
        let taking =
            || self.0.iter().enumerate().flat_map(|(option, codes)| codes.iter().map(move |code| (option, code)));
        let taking = || taking().filter(|(_, code)| code.takes(said));
        let options: Vec<usize> = taking().map(|(option, _)| option).collect();
        let stance = match Stance::toward(message, &said.place) {
            _ if options.is_empty() && self.0.iter().flatten().any(|code| code.resembles(said)) => Stance::Unclear,
            _ if said.is_bounded(message) => Stance::Unclear,
            Stance::Stated if message.follows(said.place.start, "no") => {
                // "No E15" may lack a comma, where "no E14" to a question about E14 cannot.
                if options.is_empty() { Stance::Unclear } else { Stance::Denied }
            }
            stance => stance,
        };
        let rest = said.numbers.without(taking().map(|(_, code)| code.numbers));
        let spills = options.is_empty() || rest.iter().any(|gap| gap.whole_numbers().is_some());
        Mention { options, spills, stance, place: said.place.clone() }
    }
}

/// The codes in a chart's text, or `None` if it bounds or negates them.
fn written_in(text: &Tokens) -> Option<Vec<Code>> {
    let codes = Code::all_in(text, &|at| text.is_content(at) && text.number(at + 1).is_some());
    let stated =
        |code: &Code| Stance::toward(text, &code.place) == Stance::Stated && !text.follows(code.place.start, "no");
    codes.iter().all(|code| stated(code) && !code.is_bounded(text)).then_some(codes)
}

/// Where a message has what can only be an error code, whatever the chart.
pub fn error_codes(message: &Tokens) -> impl Iterator<Item = Range<usize>> {
    let codes = Code::all_in(message, &|_| false).into_iter();
    codes.filter(|code| code.marked && code.is_error()).map(|code| code.place)
}
