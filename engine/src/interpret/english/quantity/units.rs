//! Units of measure, and nouns that are counted.

use super::{
    decimal::decimal,
    differences::is_direction,
    spelling::{FOOT_MARK, INCH_MARK},
    tokens::Tokens,
};
use crate::interpret::english::words::is_in;
use Dimension::*;

#[derive(Debug, Clone, PartialEq)]
pub enum Dimension {
    Voltage,
    Current,
    Resistance,
    Power,
    Charge,
    Energy,
    Torque,
    Frequency,
    Temperature,
    /// Of an angle, or of a temperature on a scale that is not named.
    Degrees,
    Time,
    Length,
    Pressure,
    Mass,
    Volume,
    Data,
    Percent,
    Decibels,
    Concentration,
    /// Of the noun with this stem.
    Count(String),
    /// So much of a dimension in a second.
    Rate(Box<Dimension>),
}

/// Each entry is a size, then the names of the unit with that size. Plurals need no entry.
const UNITS: [(Dimension, &str); 19] = [
    (Voltage, "1 v volt vdc vac, 1e-3 mv millivolt, 1e3 kv kilovolt"),
    (Current, "1 a amp ampere, 1e-3 ma milliamp, 1e-6 ua microamp"),
    (Resistance, "1 ω ohm, 1e-3 milliohm, 1e3 kω kohm kiloohm kilohm, 1e6 megohm megaohm"),
    (Power, "1 w watt, 1e-3 milliwatt, 1e3 kw kilowatt, 1e6 megawatt, 745.7 hp horsepower"),
    (Charge, "1 ah, 1e-3 mah"),
    (Energy, "1 wh, 1e3 kwh"),
    (Torque, "1 nm, 1.3558179483 ftlb lbft, 0.112984829 inlb"),
    (Frequency, "1 rpm rev, 60 hz hertz, 6e4 khz, 6e7 mhz megahertz, 6e10 ghz gigahertz"),
    (Temperature, "9 c celsius centigrade, 5 f fahrenheit, 9 kelvin"),
    (Degrees, "1 ° deg degree"),
    (
        Time,
        "1e-3 ms millisecond, 1 s sec second, 60 min minute, 3600 h hr hour, 86400 day, 604800 wk week, \
        2629800 mo mth month, 31557600 yr year",
    ),
    (
        Length,
        "1e-6 micron, 1e-3 mm millimeter millimetre, 0.01 cm centimeter centimetre, 1 m meter metre, \
        1e3 km kilometer kilometre, 0.0254 inch inches, 0.3048 ft foot feet, 0.9144 yd yard, 1609.344 mi mile",
    ),
    (
        Pressure,
        "1 pa, 100 hpa mbar millibar, 1e3 kpa, 1e5 bar, 1e6 mpa, 6894.757 psi psig, 101325 atm, 133.322 mmhg, \
        3386.39 inhg",
    ),
    (Mass, "1e-3 mg, 1 g gram, 1e3 kg kilo kilogram, 1e6 tonne, 28.349523125 oz ounce, 453.59237 lb pound"),
    (
        Volume,
        "1e-3 ml cc milliliter millilitre, 0.01 cl, 1 l ltr liter litre, 1e3 m³, 0.0295735295625 floz, \
        0.2365882365 cup, 0.473176473 pint, 0.946352946 qt quart, 3.785411784 gal gallon",
    ),
    (
        Data,
        "1 byte, 1e3 kb kilobyte, 1e6 mb megabyte, 1e9 gb gig gigabyte, 1e12 tb terabyte, 1024 kib, 1048576 mib, \
        1073741824 gib, 0.125 bit, 125 kbit kilobit, 125e3 mbit megabit, 125e6 gbit gigabit",
    ),
    (Percent, "1 % percent pct"),
    (Decibels, "1 db dbm dba decibel"),
    (Concentration, "1 ppm, 1e-3 ppb"),
];
/// Each entry is the name of a rate, then a unit and the time that it is counted over.
const RATES: &str = "kph km h, kmh km h, kmph km h, mph mi h, lpm l min, lph l h, gpm gal min, gph gal h, bps bit s, \
    kbps kbit s, mbps mbit s, gbps gbit s";
const KNOT_IN_KPH: f64 = 1.852;
/// Names in which only the case tells mega from milli. In another case they are unknown.
const CASED: &str = "MW megawatt, mW milliwatt, MΩ megohm, M\u{2126} megohm, MOhm megohm, Mohm megohm, mΩ milliohm, \
    m\u{2126} milliohm, mOhm milliohm";
/// Each entry is a unit's name, then the two words that it is also written in.
const TWO_WORDS: &str = "% per cent, floz fl|fluid oz|ounce|ounces, ah a|amp|ampere h|hr|hour|hours, \
    mah ma|milliamp h|hr|hour|hours, wh w|watt h|hr|hour|hours, kwh kw|kilowatt h|hr|hour|hours, \
    nm n|newton m|meter|meters|metre|metres, ftlb ft|foot lb|lbs|pound|pounds, ftlb lb|lbs|pound ft|foot|feet, \
    inlb in|inch lb|lbs|pound|pounds, mmhg mm hg, inhg in|inch|inches hg|mercury, m³ m ³|3, \
    m³ cubic meter|meters|metre|metres";
/// Each entry is a unit, then another that people call by its name.
const HOMONYMS: &str = "oz floz, lb psi, kbit kbps, mbit mbps, gbit gbps";
/// Before one of these, "in" is no inch: "2 in total".
const AFTER_IN: &str = "the a an my this that it there here total all";
pub const SIZES: &str = "long wide deep thick high tall";
/// Stems of what happens a whole number of times.
const EVENTS: &str = "beep blink click cycl chirp";
const TIMES: &str = "tim";

#[derive(Debug, Clone, PartialEq)]
pub struct Unit {
    pub dimension: Dimension,
    pub size: f64,
    /// What it reads when the dimension's other units read zero. A difference has no such offset.
    zero: Option<f64>,
}

impl Unit {
    pub fn named(word: &str) -> Option<Self> {
        let singular = word.strip_suffix('s').filter(|singular| singular.len() > 1).unwrap_or(word);
        let simple = UNITS.iter().find_map(|(dimension, units)| {
            let (size, names) = entries(units).find(|(_, names)| is_in(names, word) || is_in(names, singular))?;
            let zero = match names {
                _ if is_in(names, "fahrenheit") => 32.0,
                "kelvin" => 273.15,
                _ => 0.0,
            };
            Some(Self { dimension: dimension.clone(), size: decimal(size)?, zero: Some(zero) })
        });
        simple.or_else(|| Self::rate_named(word))
    }

    fn rate_named(word: &str) -> Option<Self> {
        if is_in("knot knots", word) {
            return Self::rate_named("kph").map(|kph| Self { size: kph.size * KNOT_IN_KPH, ..kph });
        }
        let (unit, period) = look_up(RATES, word)?.split_once(' ')?;
        Some(Self::named(unit)?.per(&Self::named(period)?))
    }

    pub fn counting(noun: &str) -> Self {
        Self { dimension: Count(stem(noun)), size: 1.0, zero: Some(0.0) }
    }

    /// The unit that follows a number, and the position after it. Any other noun there is what the number counts.
    pub fn at(tokens: &Tokens, at: usize) -> Option<(Self, usize)> {
        let at = if tokens.glued(at) { tokens.skip(at, "-") } else { at };
        let (unit, end) = Self::in_two_words(tokens, at).or_else(|| Self::in_one_word(tokens, at))?;
        let unknown = |end: usize| (Self::counting(&tokens.typed(at..end).to_lowercase()), end);
        if tokens.glued(end) && tokens.is(end, "² ³ ^") {
            return Some(unknown(end + 1));
        }
        // In "5 l/m" the "m" is a minute.
        let divisor = if unit.dimension == Volume && tokens.is(end + 1, "m") { "min" } else { tokens.word(end + 1) };
        Some(match Self::named(divisor) {
            Some(period) if period.dimension == Time && tokens.is(end, "a an per every each /") => {
                let unit = if unit.dimension == Data { bits_or_bytes(tokens, at) } else { Some(unit) };
                unit.map_or_else(|| unknown(end + 2), |unit| (unit.per(&period), end + 2))
            }
            Some(_) if tokens.is(end, "per /") => unknown(end + 2),
            None if tokens.after(end, "per square|sq").is_some() => unknown((end + 3).min(tokens.len())),
            _ => (unit, end),
        })
    }

    fn in_two_words(tokens: &Tokens, at: usize) -> Option<(Self, usize)> {
        let second = tokens.skip(at + 1, "- . · of");
        let (name, _) = entries(TWO_WORDS).find(|(_, words)| {
            words.split(' ').zip([at, second]).all(|(choices, at)| tokens.after(at, choices).is_some())
        })?;
        // "2 m 3 cm" has no cubic metres.
        let is_apart = tokens.number(second).is_some() && !tokens.glued(second);
        Self::named(name).filter(|_| !is_apart && tokens.number(at).is_none()).map(|unit| (unit, second + 1))
    }

    fn in_one_word(tokens: &Tokens, at: usize) -> Option<(Self, usize)> {
        let scale = tokens.skip(at, "° deg degree degrees");
        if let Some(unit) = Self::named(tokens.word(scale)).filter(|unit| unit.dimension == Temperature) {
            return Some((unit, scale + 1));
        } else if tokens.number(at).is_some() {
            return None;
        }
        let next = tokens.skip(at + 1, SIZES);
        let is_inch =
            tokens.glued(at) || !(tokens.is(next, AFTER_IN) || tokens.is_content(next) || tokens.has_digits(next));
        let has_period = Self::named(tokens.word(at + 1)).is_some_and(|period| period.dimension == Time);
        let unit = match tokens.word(at) {
            // "5 per minute" names nothing that is counted.
            "per" | "/" if has_period => return Some((Self::counting("times"), at)),
            "x" => Self::counting("times"),
            "in" if is_inch => Self::named("inch")?,
            INCH_MARK => Self::named("inch")?,
            FOOT_MARK => Self::named("foot")?,
            word @ ("kbps" | "mbps" | "gbps") => match bits_or_bytes(tokens, at) {
                Some(unit) => unit.per(&Self::named("s")?),
                None => Self::counting(word),
            },
            // These are no content words, and yet the number before them is not bare.
            word @ ("am" | "$" | "€" | "£" | "‰") => Self::counting(word),
            word => {
                let is_counted = tokens.is_content(at) && !is_direction(tokens, at);
                let name = look_up(CASED, tokens.typed(at..at + 1)).unwrap_or(word);
                Self::named(name).or_else(|| is_counted.then(|| Self::counting(word)))?
            }
        };
        Some((unit, at + 1))
    }

    fn per(&self, period: &Self) -> Self {
        // A frequency is counted in revs per minute already.
        let (dimension, size) = match &self.dimension {
            Frequency => (Frequency, self.size * 60.0 / period.size),
            other => (Rate(Box::new(other.clone())), self.size / period.size),
        };
        Self { dimension, size, zero: Some(0.0) }
    }

    /// The same unit for differences: 10 °C warmer is 18 °F warmer, not 50.
    pub fn for_differences(self) -> Self {
        Self { zero: self.zero.filter(|_| self.dimension != Temperature), ..self }
    }

    /// The unit of the same name that converts to `other`: beside litres, an ounce is a fluid ounce.
    pub fn homonym_for(&self, other: &Self) -> Option<Self> {
        let (_, homonym) = entries(HOMONYMS).find(|(name, _)| Self::named(name).as_ref() == Some(self))?;
        Self::named(homonym).filter(|homonym| homonym.converts_to(other))
    }

    /// Whether people give the one for the other, as "50 MB" for a speed or "5 kWh" for a power.
    pub fn is_confused_with(&self, other: &Self) -> bool {
        let mistakes = |one: &Dimension, other: &Dimension| {
            matches!(
                (one, other),
                (Mass, Volume | Pressure) | (Charge, Current | Energy) | (Energy, Power) | (Rate(_), Rate(_))
            ) || matches!(one, Rate(counted) if **counted == *other)
        };
        mistakes(&self.dimension, &other.dimension) || mistakes(&other.dimension, &self.dimension)
    }

    /// Whether it is a unit of measure or counts events, and is not just any word after a number.
    pub fn is_known(&self) -> bool {
        self.noun().is_none() || self.is_event() || self.is_times()
    }

    pub fn noun(&self) -> Option<&str> {
        if let Count(noun) = &self.dimension { Some(noun) } else { None }
    }

    /// Whether it measures something that rises and falls, unlike a time or a count.
    pub fn can_change(&self) -> bool {
        !matches!(self.dimension, Time | Count(_))
    }

    pub fn is_times(&self) -> bool {
        self.noun() == Some(TIMES)
    }

    pub fn is_event(&self) -> bool {
        self.noun().is_some_and(|noun| is_in(EVENTS, noun))
    }

    /// Whether it says too little to differ from `other`, as "degrees" beside °C or "times" beside beeps.
    fn defers_to(&self, other: &Self) -> bool {
        (self.dimension == Degrees && other.dimension == Temperature) || (self.is_times() && other.noun().is_some())
    }

    pub fn converts_to(&self, other: &Self) -> bool {
        self.dimension == other.dimension || self.defers_to(other)
    }

    pub fn convert(&self, value: f64, to: &Self) -> f64 {
        let same = self == to || self.dimension != to.dimension;
        let (own_zero, other_zero) = self.zero.zip(to.zero).unwrap_or_default();
        rounded(if same { value } else { (value - own_zero) * self.size / to.size + other_zero })
    }
}

/// The first word and the rest of each entry of a table that commas part.
fn entries(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.split(',').filter_map(|entry| entry.trim().split_once(' '))
}

fn look_up<'a>(table: &'a str, word: &str) -> Option<&'a str> {
    entries(table).find(|&(name, _)| name == word).map(|(_, rest)| rest)
}

/// What a data rate counts. "MB/s" and "MBps" are bytes, "Mb/s" and "mbps" bits, and "mb/s" or "MBPS" may be either.
fn bits_or_bytes(tokens: &Tokens, at: usize) -> Option<Unit> {
    let (word, typed) = (tokens.word(at), tokens.typed(at..at + 1));
    let Some(prefix) = word.strip_suffix("bps").or(word.strip_suffix('b')).filter(|prefix| prefix.len() == 1) else {
        return Unit::named(word);
    };
    match typed {
        "mb" | "gb" | "kb" => None,
        _ if typed.ends_with("BPS") => None,
        _ if typed.contains('B') => Unit::named(&format!("{prefix}b")),
        _ => Unit::named(&format!("{prefix}bit")),
    }
}

/// Drops the noise of binary arithmetic, so that 12400 mV is exactly 12.4 V.
pub fn rounded(value: f64) -> f64 {
    decimal(&format!("{value:.10e}")).unwrap_or(value)
}

/// The same for "beeps", "beeped" and "beeping", and for blinks and flashes.
pub fn stem(word: &str) -> String {
    let mut stems = ["ing", "ed", "es", "s", "e"].into_iter().filter_map(|ending| word.strip_suffix(ending));
    let stem = stems.find(|stem| stem.len() > 2).unwrap_or(word);
    if stem == "flash" { "blink" } else { stem }.to_owned()
}
