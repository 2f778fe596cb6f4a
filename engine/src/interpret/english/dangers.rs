//! Dangers that a text names outright. This reads charts' questions, and messages while no model can.

use super::{
    question::is_negative,
    shape::{NEGATIONS, negates, opens_as_question},
    statement::statement_of,
    words::{Words, clauses, gist, is_in, sentences},
};
use crate::{chart::Node, interpret::Danger};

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

const CUES: [Cue; 22] = [
    cue(Danger::Fire, &["smoke|smokes|smoking|smouldering|smoldering"], "exhaust tailpipe alarm detector test"),
    cue(
        Danger::Fire,
        &["on|caught|catching|catches|a|theres|is fire, sign|signs of fire, flames|ablaze"],
        "pilot burner burners hob blue",
    ),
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
    cue(Danger::Control, &["loose|missing", "wheel|lug nut|nuts|bolt|bolts"], ""),
    cue(Danger::Trapped, &[PERSON, "locked|trapped|shut|stuck in|inside"], "traffic"),
    cue(
        Danger::Shock,
        &["electric|electrical shock, electrocuted, shocked|zapped me, bare|live|exposed wire|wires"],
        "",
    ),
    cue(
        Danger::Injury,
        &[
            "scalded|injured, burned|burnt|cut myself, burned|burnt|cut my hand|finger|arm|face, im|am bleeding, in my eye|eyes",
        ],
        "",
    ),
    cue(Danger::Swallowed, &["swallowed"], ""),
];

/// Those that `text` states, and doesn't deny or only ask about.
pub fn named_in(text: &str) -> Vec<Danger> {
    let is_a_cry = Words::of(text).any_in("fire") && Words::of(text).all_in("fire help");
    if is_a_cry { vec![Danger::Fire] } else { named_within(text, &Words::of("")) }
}

/// Those that a yes to the question affirms. "Look at the battery. Is it swollen?" names one only with its first sentence.
pub fn affirmed_by_yes(node: &Node) -> Vec<Danger> {
    let as_asked = if is_negative(node) { String::new() } else { statement_of(gist(&node.text)) };
    // An author's statement may turn the question round, so it alone says whether yes is the dangerous answer.
    let is_turned = node.extras.statement.as_deref().is_some_and(negates);
    let stated = node.extras.statement.iter().cloned().chain((!is_turned).then_some(as_asked));
    named_within(&stated.collect::<Vec<_>>().join("\n"), &Words::of(&node.text))
}

/// `scene` may supply the thing that `text` says something of.
fn named_within(text: &str, scene: &Words) -> Vec<Danger> {
    let stated = sentences(text).filter(|sentence| !opens_as_question(sentence));
    let mut named = Vec::new();
    for clause in stated.flat_map(clauses) {
        let words = Words::of(clause);
        for cue in &CUES {
            if !named.contains(&cue.danger) && cue.is_stated_in(&words, scene) {
                named.push(cue.danger);
            }
        }
    }
    named
}

impl Cue {
    fn is_stated_in(&self, words: &Words, scene: &Words) -> bool {
        let first_of =
            |words: &Words, patterns: &str| patterns.split(", ").filter_map(|pattern| words.find(pattern)).min();
        let places: Vec<Option<usize>> = self.all.iter().map(|patterns| first_of(words, patterns)).collect();
        let is_in_scene =
            |entry: usize| self.danger == Danger::Battery && entry > 0 && first_of(scene, self.all[entry]).is_some();
        let has_all = (0..places.len()).all(|entry| places[entry].is_some() || is_in_scene(entry));
        has_all
            && !words.any_in(self.unless)
            && (self.is_negative || !places.into_iter().flatten().any(|at| is_denied(words, at)))
    }
}

/// Whether a negation reaches the word at that index. The one in "it won't start there's smoke" ends at the new clause.
fn is_denied(words: &Words, index: usize) -> bool {
    let before = words.first(index);
    let last = |list: &str| before.iter().enumerate().filter(|(_, word)| is_in(list, word)).map(|(at, _)| at).last();
    last(NEGATIONS) > last("theres its im stop start")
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
            ("I smell gas, what should I do?", Some(Danger::Gas)),
            ("it won't stop smoking", Some(Danger::Fire)),
            ("I can't get out there's smoke everywhere", Some(Danger::Fire)),
            ("FIRE!", Some(Danger::Fire)),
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
