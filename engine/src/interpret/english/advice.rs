//! What the wording of a chart's advice shows. While a danger stands, this decides what is held back.

use super::{
    shape::NEGATIONS,
    words::{Words, sentences},
};

const STOPS: [&str; 7] = [
    "not|dont|never drive|ride|use|start|run|touch|charge|light",
    "stop driving|using|riding|charging|now|immediately",
    "stop at once",
    "emergency|evacuate|tow|towed",
    "everyone|everybody out|away",
    "leave the house|building|room",
    "unplug it immediately|now",
];
const USES: [&str; 4] = [
    "drive|driving|ride|riding|drivable",
    "to|keep|can|may|continue use|using|run|running",
    "use it",
    "as usual|normal",
];
/// In a clause with one of these, using it is a risk or lies ahead, and isn't allowed.
const RESERVATIONS: &str = "stop before until unsafe avoid while when";

/// Whether it tells the user to stop, to get away or to call for rescue.
pub fn says_to_stop(text: &str) -> bool {
    let words = Words::of(text);
    STOPS.iter().any(|pattern| words.contains(pattern))
}

/// Whether some part of it may allow driving or using the thing. In doubt, it does.
pub fn allows_use(text: &str) -> bool {
    sentences(text).flat_map(|sentence| sentence.split([',', ';'])).any(|clause| {
        let words = Words::of(clause);
        let Some(at) = USES.iter().filter_map(|pattern| words.find(pattern)).min() else { return false };
        let before = words.first(at);
        !before.any_in(NEGATIONS) && !before.any_in(RESERVATIONS)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_to_stop_is_told_from_leave_to_go_on() {
        for (text, stops, allows) in [
            ("Do not drive, and have the car towed.", true, false),
            ("Stop using the laptop.", true, false),
            ("It is fine to keep using.", false, true),
            ("You can drive until it is repaired, but not far.", false, true),
            ("Have it tested before you drive.", false, false),
            ("Replace the pads.", false, false),
        ] {
            assert_eq!((says_to_stop(text), allows_use(text)), (stops, allows), "{text}");
        }
    }
}
