//! How a value lies to a condition's bounds, for a reply to say.

use super::{amounts::Amount, stance::Stance, tokens::Tokens, units::Unit};

/// The bounds are spelt as the chart has them. The value is the parsed number with the chart's unit, so it carries
/// nothing else that the user typed.
#[derive(Debug, Clone, PartialEq)]
pub struct Comparison {
    pub value: String,
    pub bound: String,
    /// With this, the value is between the two.
    pub upper: Option<String>,
    pub is_below: bool,
}

impl Comparison {
    /// `None` unless each text has one amount, in one unit, and the value is off the bounds.
    /// A bare number was read in the unit `assumed`.
    pub(super) fn of(message: &str, condition: &str, assumed: Option<&Unit>) -> Option<Self> {
        let sole = |text| <[Amount; 1]>::try_from(Amount::all_in(&Tokens::of(text))).ok().map(|[amount]| amount);
        let (given, asked) = (sole(message)?, sole(condition).filter(|asked| asked.point().is_none())?);
        let has_one_unit = given.unit == asked.unit || given.unit.is_none() && assumed == asked.unit.as_ref();
        let is_plain = !given.hedged && given.stance == Stance::Stated && has_one_unit;
        let value = given.point().filter(|_| is_plain)?;

        let spellings = asked.bounds().map(|bound| Some((bound, spelling(condition, bound)?)));
        let bounds: Vec<(f64, (&str, &str))> = spellings.collect::<Option<_>>()?;
        let unit = bounds.last()?.1.1;
        let is_spelt = Unit::at(&Tokens::of(unit), 0).map(|(unit, _)| unit) == asked.unit;
        let unit = Some(if asked.unit.is_some() { unit } else { "" }).filter(|_| is_spelt || asked.unit.is_none())?;
        // "1 minutes" and "3 hour" would need more grammar than they are worth.
        let is_word = unit.len() > 4;
        if bounds.iter().any(|&(bound, _)| bound == value || is_word && (bound == 1.0 || value == 1.0)) {
            return None;
        }
        let said = |&(_, (digits, _)): &(f64, (&str, &str))| format!("{digits}{unit}");
        let (bound, upper) = match &bounds[..] {
            [low, high] if low.0 < value && value < high.0 => (low, Some(said(high))),
            [_, high] if high.0 < value => (high, None),
            [first, ..] => (first, None),
            [] => return None,
        };
        Some(Self { value: format!("{value}{unit}"), bound: said(bound), upper, is_below: value < bound.0 })
    }
}

/// The digits of `number` in `text`, and the word after them with its space.
fn spelling(text: &str, number: f64) -> Option<(&str, &str)> {
    let runs = text.split(|letter: char| !letter.is_ascii_digit() && !".,".contains(letter));
    let digits = runs.map(|run| run.trim_matches(['.', ','])).find(|run| Tokens::of(run).number(0) == Some(number))?;
    let after = &text[digits.as_ptr().addr() - text.as_ptr().addr() + digits.len()..];
    let word = after.trim_start_matches(' ');
    let rest = word.trim_start_matches(|letter: char| letter.is_alphabetic() || "°%/".contains(letter));
    Some((digits, &after[..after.len() - rest.len()]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_set_against_the_bounds_as_the_chart_spells_them() {
        for (message, condition, expected) in [
            ("it shows 11.8 volts", "Is it 12.40 V or more?", Some("11.8 V < 12.40 V")),
            ("thirty five", "Below 20%", Some("35% > 20%")),
            ("13.9v", "13.5 to 14.7 V", Some("13.9 V in 13.5 V, 14.7 V")),
            ("15 V", "between 13.5 and 14.7 V", Some("15 V > 14.7 V")),
            ("2500 rpm", "over 1,200 rpm", Some("2500 rpm > 1,200 rpm")),
            ("11", "below 12.4 V", None),
            ("11800 mV", "below 12.4 V", None),
            ("about 11 V", "below 12.4 V", None),
            ("12.4 V", "12.4 V or more", None),
            ("1 minute", "under 5 minutes", None),
            ("3 microwaves", "under 5 minutes", None),
            ("11 V", "Is it 12 V?", None),
            ("-3 °C", "below -5 °C", None),
        ] {
            let said = Comparison::of(message, condition, Unit::named("%").as_ref()).map(
                |Comparison { value, bound, upper, is_below }| match upper {
                    Some(upper) => format!("{value} in {bound}, {upper}"),
                    None => format!("{value} {} {bound}", if is_below { '<' } else { '>' }),
                },
            );
            assert_eq!(said.as_deref(), expected, "{message} against {condition}");
        }
    }
}
