//! Dangers that a text names outright. This reads charts' questions, and messages while no model can.

use super::{
    shape::{NEGATIONS, is_question},
    words::{Words, sentences},
};
use crate::interpret::Danger;

const SMELL: &str = "smell|smells|smelled|smelt|smelling|odor|odour|stink|stinks|reeks|whiff";
const LEAK: &str = "leak|leaks|leaking|dripping|pouring|puddle|fumes";
const SWOLLEN: &str = "swollen|swelling|swelled|bulge|bulges|bulging|bloated|puffy|puffed|puffing";
const PERSON: &str = "baby|child|kid|toddler|son|daughter|dog|cat|pet";

/// A clause names the danger if it has something of each entry in `all`, and no word of `unless`.
struct Cue {
    danger: Danger,
    /// An entry is patterns for [`Words::contains`], with a comma between two.
    all: &'static [&'static str],
    unless: &'static str,
    /// Its patterns hold a negation of their own, as "won't stop" does.
    is_negative: bool,
}

const fn cue(danger: Danger, all: &'static [&'static str], unless: &'static str) -> Cue {
    Cue { danger, all, unless, is_negative: false }
}

const CUES: [Cue; 21] = [
    cue(Danger::Fire, &["smoke|smokes|smoking|smouldering|smoldering"], "exhaust tailpipe alarm detector test"),
    cue(Danger::Fire, &["on|caught|catching|catches|of|a fire, flames|ablaze"], "pilot burner burners hob blue"),
    cue(Danger::Fire, &["sparks|sparking|arcing|scorch|scorched"], "igniter ignitor"),
    cue(Danger::Fire, &["burning|burnt|acrid|melting", SMELL], ""),
    cue(Danger::Fire, &["melted|melting", "plug|charger|cable|cord|wire|wires|socket|plastic"], ""),
    cue(Danger::Fuel, &["fuel|petrol|gasoline|diesel", SMELL], ""),
    cue(Danger::Fuel, &["fuel|petrol|gasoline|diesel", LEAK], ""),
    cue(Danger::Gas, &["gas|propane", SMELL], ""),
    cue(Danger::Gas, &["gas|propane", LEAK], ""),
    cue(Danger::Fumes, &["monoxide, co alarm|detector"], "fitted installed"),
    cue(Danger::Fumes, &["exhaust|fumes", "cabin|inside|indoors|dizzy|drowsy|headache"], ""),
    cue(Danger::Battery, &[SWOLLEN, "battery|batteries|case|casing|trackpad|touchpad|laptop|phone"], ""),
    cue(Danger::Battery, &["battery|batteries", "hissing|venting"], ""),
    cue(
        Danger::Brakes,
        &["brakes|brake failed|failing|failure|gone, brakes have failed|gone, pedal goes|sinks|went to the floor"],
        "",
    ),
    Cue { is_negative: true, ..cue(Danger::Brakes, &["no brakes, brakes dont|wont|arent|not work|working|stop"], "") },
    cue(
        Danger::Control,
        &["lost|losing control, hard to control, steering failed|seized, accelerator|throttle stuck"],
        "",
    ),
    cue(
        Danger::Traffic,
        &["broken|broke down, stranded", "motorway|highway|freeway|interstate|lane|shoulder|tracks"],
        "",
    ),
    cue(Danger::Trapped, &[PERSON, "locked|trapped|shut|stuck in|inside"], ""),
    cue(
        Danger::Shock,
        &["electric|electrical shock, electrocuted, shocked|zapped me, bare|live|exposed wire|wires"],
        "",
    ),
    cue(Danger::Injury, &["scalded|injured, burned|burnt|cut my|myself, im|am bleeding, in my eye|eyes"], ""),
    cue(Danger::Swallowed, &["swallowed"], ""),
];

/// Those that `text` states, and doesn't deny or only ask about.
pub fn named_in(text: &str) -> Vec<Danger> {
    let stated = sentences(text).filter(|sentence| !is_question(sentence));
    let mut named = Vec::new();
    for clause in stated.flat_map(clauses) {
        let words = Words::of(clause);
        for cue in &CUES {
            if !named.contains(&cue.danger) && cue.is_stated_in(&words) {
                named.push(cue.danger);
            }
        }
    }
    named
}

/// The parts of a sentence beyond which a negation doesn't reach.
fn clauses(sentence: &str) -> impl Iterator<Item = &str> {
    let parts = sentence.split(" but ").flat_map(|part| part.split(" and "));
    // In "no smoke, sparks or flames" it reaches past the comma.
    parts.flat_map(|part| part.split(move |mark| mark == ',' && !part.contains(" or ")))
}

impl Cue {
    fn is_stated_in(&self, words: &Words) -> bool {
        let first_of = |patterns: &&str| patterns.split(", ").filter_map(|pattern| words.find(pattern)).min();
        let Some(places) = self.all.iter().map(first_of).collect::<Option<Vec<usize>>>() else { return false };
        let before = words.first(places.into_iter().max().unwrap_or_default());
        !words.any_in(self.unless) && (self.is_negative || !before.any_in(NEGATIONS))
    }
}

pub fn is_about_an_engine(text: &str) -> bool {
    Words::of(text).any_in("car cars vehicle truck engine motorcycle scooter mower generator outboard")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wording_alone_tells_a_report_from_a_denial_or_a_look_alike() {
        for (text, danger) in [
            ("Smoke from under the bonnet", Some(Danger::Fire)),
            ("it won't start and there's smoke", Some(Danger::Fire)),
            ("No smoke but it smells of petrol", Some(Danger::Fuel)),
            ("The battery is bulging.", Some(Danger::Battery)),
            ("my brakes don't work", Some(Danger::Brakes)),
            ("the dog is locked in the van", Some(Danger::Trapped)),
            ("he swallowed the coin cell", Some(Danger::Swallowed)),
            ("There is no smoke or fire.", None),
            ("no smoke, sparks or flames", None),
            ("The spark plugs are new, and the brakes work.", None),
            ("There is fuel in the tank. I smell coffee.", None),
            ("The pilot flame is lit.", None),
            ("could it be a gas leak?", None),
        ] {
            assert_eq!(named_in(text), Vec::from_iter(danger), "{text}");
        }
    }
}
