use super::{Fit, Scale, is_only_a_value, restated};

fn choice(question: &str, labels: &str) -> Scale {
    Scale::of_choice(question, &labels.split(" | ").collect::<Vec<_>>()).unwrap_or_else(|| panic!("no scale: {labels}"))
}

fn question(text: &str) -> Scale {
    Scale::of_question(text).unwrap_or_else(|| panic!("no scale: {text}"))
}

/// Each case is a fit, then messages between bars. "1" is that option, "0 1?" several, "gap" nothing, "-" no value.
#[track_caller]
fn check_as(scale: &Scale, asked: bool, cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for &(expected, messages) in cases {
        for message in messages.split(" | ") {
            let found = match scale.read(message, asked) {
                Some(Fit::Option(option)) => option.to_string(),
                Some(Fit::Several(options)) => options.iter().map(usize::to_string).collect::<Vec<_>>().join(" ") + "?",
                Some(Fit::Nothing) => "gap".to_owned(),
                None => "-".to_owned(),
            };
            if found != expected {
                wrong.push(format!("{message}: {found}, not {expected}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[track_caller]
fn check(scale: &Scale, cases: &[(&str, &str)]) {
    check_as(scale, true, cases);
}

fn battery() -> Scale {
    choice("What does the battery read?", "Below 12.4 V | 12.4 V or more | I don't have a meter")
}

#[test]
fn values_are_read_as_people_type_them() {
    check(
        &battery(),
        &[
            (
                "0",
                "11.8 | about 11.8 | 11,8 volts | 11.8V. | it's at 11.8 I think | eleven point eight | 11800 mV | .5",
            ),
            (
                "0",
                "point five volts | twelve point oh five | zero | 11.8ish | no, 11.8 | no it's 11.8 | multimeter 11.8",
            ),
            ("1", "12.4 | 12400mV | twelve point four | twelve and a half | 12 point 6 | at one point 13 volts"),
            ("0 1?", "about 12.4 | 12.4 or so | ~12.45 | 12.4-ish"),
            ("-", "no idea | the orange one | the second one | one of them | twelve six | half | it's a 2015"),
            ("gap", "3 amps"),
        ],
    );
}

#[test]
fn bounds_and_ranges_must_fall_in_one_option() {
    check(
        &battery(),
        &[
            ("0", "11.8-12.1 | less than 10 | just under 12.4 | never gets above 11 V | no more than 12 | 12 or less"),
            ("0", "between 11 and 12 | doesn't even reach 12.4 | it never gets up to 12 V | over 11 but under 12"),
            ("1", "over 12.4 | at least 12.4 | never drops below 12.5 | 13+ | not under 12.4 | 12.6 or 12.7"),
            ("0 1?", "12-13 | under 13 | over 12 | up to 12.4 | drops from 12.6 to 9 | 12 or 13"),
        ],
    );
}

#[test]
fn only_the_value_that_is_meant_counts() {
    assert_eq!(battery().read("it is 0.9 V over the usual 12 V", true), None);
    check(
        &battery(),
        &[
            ("0", "12.8, no wait, 11.8 | 12.8 sorry I meant 11.8 | after 2 hours it's at 11.8 V | 11.8 not 12.8"),
            ("1", "I tried 3 times, 12.6 | my 2015 Civic shows 12.6 | my 12V battery reads 12.6 | pin 2 has 12.6 V"),
            ("0 1?", "12.6 V off and 9 V cranking | 12.8, no 11.8 | should be 12.6 but I get 11.8"),
            ("-", "I tried 3 times | my 2015 Civic | it should be 12.6 | what if it's below 12? | it isn't 12.6"),
            ("-", "it dropped by 2 V | 2 volts lower | I don't think it's above 12.4 | it was 12.6 yesterday"),
        ],
    );
    check_as(
        &battery(),
        false,
        &[("0", "it won't start and I measured 11.8 V"), ("-", "11.8 | the 12V battery is flat")],
    );
}

#[test]
fn temperatures_convert_without_moving_boundaries() {
    let scale = choice("How warm is it?", "Below -10 °C | -10 to 5 °C | 15–30 °C | Over 30 C");
    check(
        &scale,
        &[
            ("0", "-11 | minus twenty | 0F | 15 below zero"),
            ("1", "minus five | -5°C | 41 F | 14 degrees Fahrenheit | −10 | -8 to -2"),
            ("2", "72f | 86°F | 59 f | 20 degrees | twenty-five"),
            ("3", "72 | 72 degrees | 86.1 F"),
            ("gap", "10"),
            ("2?", "10-20"),
            ("0 1?", "below zero"),
        ],
    );
    check(&choice("Temperature (°F)?", "Under 32 degrees | 32 or more"), &[("1", "0 C | 40"), ("0", "-1c")]);
}

#[test]
fn durations_add_up() {
    check(
        &choice("How long does it last?", "Under 30 minutes | 30 min to 2 hours | Over 2 hours"),
        &[
            ("0", "not even 5 minutes | 90s | a quarter of an hour | 10 | a minute | 2 or 3 minutes | 1/4 hour"),
            ("1", "half an hour | an hour and a half | 1h30 | 90 mins | 1 hour and 20 minutes | 2h | 1h 30m"),
            ("1", "three quarters of an hour | 2 hours, sorry, 1 | an hour or two"),
            ("2", "two and a half hours | a couple of days | 2h05 | 2 hours 1 minute | 3 or 4 hours | a week"),
            ("1 2?", "a couple of hours | over an hour"),
            ("-", "wait a minute | one sec | since 2019 | at 12:30 | a few hours"),
            ("gap", "twice a day"),
        ],
    );
}

#[test]
fn counts_are_whole_and_of_the_right_noun() {
    for scale in [
        choice("What do you hear?", "None | 1 beep | 2 beeps | Three or more"),
        choice("How many times does it beep?", "No beeps | Once | Twice | 3+"),
    ] {
        check(
            &scale,
            &[
                ("0", "none | no beeps at all | 0"),
                ("1", "one | just one | once | one long beep | it beeps once"),
                ("2", "twice | 2x | two beeps | I tried 3 times and it beeped twice"),
                ("3", "a dozen | more than 2 | it beeped 3 times | 3 or 4 | five short beeps"),
                ("1 2?", "once or twice | 1 long and 2 short beeps"),
                ("-", "it beeps after I tried 3 times | the orange one beeps | once it warms up"),
                ("gap", "3 blinks"),
                ("-", "none of those"),
            ],
        );
        check_as(&scale, false, &[("2", "it beeps twice"), ("-", "twice | I restarted it twice")]);
    }
    let signal = choice("How strong is the signal?", "No bars | 1-2 bars | 3 or more");
    check(&signal, &[("1", "one bar | 2"), ("2", "more than 2 bars"), ("0", "no bars")]);
}

#[test]
fn labels_are_read_as_vendors_write_them() {
    let pressure = choice("Tyre pressure?", "Low (under 30 psi) | Normal | High (over 36)");
    check(&pressure, &[("0", "28 | 1.8 bar"), ("1", "30 | 2.3 bar | 31-35"), ("2", "300 kPa"), ("0 1?", "28-32")]);
    let cycles = choice("Worn?", "NO - under 400 cycles | YES - 400+");
    check(&cycles, &[("0", "three hundred | three hundred and ninety nine"), ("1", "1.2k | 1,200 cycles | over 500")]);
    let rail = choice("Reading?", "0 V | ~5 V | 12 V ±5% | Anything else");
    check(&rail, &[("0", "0.02"), ("1", "4.8 | about 5"), ("2", "11.4 | 12.6"), ("3", "8 | 12.7")]);
    for outside in ["outside 10-14 V", "<10 V or >14 V", "not between 10 and 14 V"] {
        let scale = choice("Reading?", &format!("{outside} | 12 V ± 2"));
        check(&scale, &[("0", "9 | 15 | over 14"), ("1", "10 | 14")]);
    }
    let idle = choice("Idle speed in rpm?", "< 600 | 600-1000 | 1000 to 1,500 | ≥ 2k");
    check(&idle, &[("2", "1,200 rpm | twelve hundred | one thousand two hundred"), ("1 2?", "1000"), ("gap", "1700")]);
    let charge = choice("Charge?", "0-20% | 21-79% | 80-100%");
    check(&charge, &[("2", "80% | eighty percent | over 90 per cent"), ("0", "less than 10")]);
    check(&choice("Speed?", "up to 50 km/h | faster than 50 km/h"), &[("1", "40 miles an hour"), ("0", "30mph")]);
    check(&choice("Coil?", "under 1 kΩ | at least 1 kΩ"), &[("1", "2 MΩ | 4.7k ohms"), ("0", "2 mΩ | 470 ohm")]);
    check(&choice("Rate?", "<= 25 Mbps | > 25 Mbps"), &[("1", "10 MB/s"), ("0", "10 Mb/s"), ("gap", "10 GB")]);
    check(&choice("When?", "Within 5 minutes | After 5 minutes"), &[("0", "5"), ("1", "after an hour")]);
    check(
        &choice("Age?", "Less than a year | 1.0 to 1.5 years | 2 years or older"),
        &[("0", "6 months"), ("1", "18 months"), ("2", "3 years old"), ("-", "bought it in 2024")],
    );
    check(
        &choice("Signal (dBm)?", "-67 or higher | -80 to -68 | below -80"),
        &[("0", "-50dBm"), ("1", "minus 70"), ("2", "it's -85")],
    );
    check(
        &choice("Pressure?", "< 1 | between 1 and 2 bar | > 2"),
        &[("0", "0,5 bar"), ("1", "one and a half bar | 200 kPa")],
    );
    check(&choice("Band?", "2.4 GHz | 5 GHz"), &[("1", "I'm on the 5GHz network"), ("0", "2.4")]);
    check(&choice("Sound?", "1 click | 2 clicks | Rapid clicking"), &[("0", "one click"), ("-", "ten clicks")]);
}

#[test]
fn labels_without_comparable_conditions_make_no_scale() {
    for labels in [
        &["Red", "Green"][..],
        &["Clicks once", "Silence"],
        &["1 long beep", "3 short beeps"],
        &["Under 5 V", "Over 2 hours"],
        &["The orange one", "The green one"],
        &[],
    ] {
        assert!(Scale::of_choice("Which?", labels).is_none(), "{labels:?}");
    }
}

#[test]
fn questions_hold_one_condition() {
    check(&question("Tank below 20%?"), &[("0", "about 10 percent"), ("1", "75%")]);
    for (text, yes, no) in [
        ("Cycles estimated > 400?", "401 | 500 cycles", "400 | a couple hundred"),
        ("Is the voltage above 12.4 V?", "12.6", "12.4 | 11,8"),
        ("Measure it. With the engine off, is the 12 V battery above 12.4 V?", "12.6", "12"),
        ("Is the voltage below 10 V when you crank?", "9", "10"),
        ("Temp between 15 and 30 °C?", "72f | 15", "35 | minus five"),
        ("Pressure < 1 bar?", "10 psi", "100 kPa"),
        ("Is there 12 V at the plug?", "12 | 12.4 volts", "0 | 5 V"),
        ("Is the battery older than 3 years?", "it's a 5-year-old battery", "36 months"),
        ("Does it start within 30 s?", "half a minute", "2 mins"),
        ("Does it beep 3 times?", "three beeps", "twice | 4"),
        ("Is it below 11 V or above 15 V?", "10 | 16", "12"),
        ("Is it no more than 5 mm?", "5", "1 cm"),
    ] {
        check(&question(text), &[("0", yes), ("1", no)]);
    }
    check(&question("Is there 12 V at the plug?"), &[("gap", "10.5"), ("-", "no 12 V | 12 V is not there")]);
}

#[test]
fn names_and_scenes_are_no_conditions() {
    for text in [
        "Router has a 2.4 GHz band available?",
        "Is pin 2 connected?",
        "Is LED 2 on?",
        "After 10 seconds, is the LED on?",
        "Does it start within 5 seconds when it is below 0 °C?",
        "Does it shut down when it is above 30 °C?",
        "Does it shut down above 30 °C?",
        "Above 30 °C, does it shut down?",
        "Is it noisy at over 60 mph?",
        "Is it noisy above 60 mph?",
        "Is it under 5 V and blinking?",
        "Is it not above 5 V?",
        "Are all tyres above 30 psi?",
        "Did you hold the button for 10 seconds?",
        "Is the 12 V socket working?",
        "Does it shake at 60 mph?",
        "Did error 14 go away?",
        "Is the PS5 on?",
        "Is it plugged in?",
    ] {
        assert!(Scale::of_question(text).is_none(), "{text}");
    }
}

#[test]
fn codes_match_by_family_and_number() {
    let washer = choice("Which code?", "E14 | F21 / F22 | E1-E4 | P0420 | 0x8007 | Other");
    check(
        &washer,
        &[
            ("0", "it says e-14 | error 14 | code fourteen | 14 | E41, sorry, E14 | not F21, E14 | error code: E14"),
            ("1", "f22 | F 21"),
            ("2", "E 04 | e2"),
            ("3", "p0420 | P420"),
            ("4", "0x00008007"),
            ("5", "E41 | F14 | error 99"),
            ("0 1?", "E14 and F21"),
            ("-", "no E14 | I tried 14 times | my A4 | the orange one | E14 is gone"),
        ],
    );
    check_as(&washer, false, &[("0", "it stopped with E14"), ("-", "14")]);
    let web = choice("Status?", "404 Not Found | 5xx | Error 12 or 14");
    check(&web, &[("0", "404 not found | a 404 error"), ("1", "503"), ("2", "E12 | error 14"), ("gap", "403")]);
    let system = choice("Which system?", "Windows 11 | Windows 10");
    check(&system, &[("0", "windows 11 I think | win11 | 11"), ("gap", "Windows 7"), ("-", "error 10")]);
    check(&choice("Which code?", "4C | 5C"), &[("0", "4c"), ("1", "error 5C")]);
    check(&choice("Version?", "Android 12+ | Android 11 or lower"), &[("0", "android 13"), ("1", "9")]);
}

#[test]
fn a_question_about_a_code_takes_only_that_code_as_yes() {
    check(
        &question("Error 14 shown?"),
        &[
            ("0", "error 14 | yes, E14 | 14"),
            ("1", "error 41 | no it's E15 | no error 14 | haven't seen E14 | E15 not E14"),
            ("-", "F14 | my PS5 shows an error | I don't think it was E14 | E14 isn't shown"),
        ],
    );
    check(&question("Are you running Windows 11?"), &[("0", "win 11"), ("1", "windows 10")]);
    check(&question("Does the display show E1 or E2?"), &[("0", "e2"), ("1", "E3"), ("-", "not E1")]);
}

#[test]
fn overlaps_need_a_shared_value() {
    for (labels, pairs) in [
        ("Below 12.4 V | 12.4 V or more | Other", &[][..]),
        ("up to 1 min | 60-90 s | over 90 s", &[[0, 1]]),
        ("1 beep | 2+ | more than 3", &[[1, 2]]),
        ("E1-E4 | E5 | E04 | F4", &[[0, 2]]),
    ] {
        assert_eq!(choice("Which?", labels).overlaps(), pairs, "{labels}");
    }
}

/// Each row is a question, then the replies that mean yes, that mean no, and that must be asked about.
#[track_caller]
fn check_questions(rows: &[[&str; 4]]) {
    let mut wrong = Vec::new();
    for [text, replies @ ..] in rows {
        let scale = question(text);
        for (expected, messages) in [Some(0), Some(1), None].into_iter().zip(replies) {
            for message in messages.split(" | ").filter(|message| !message.is_empty()) {
                let found = scale.read(message, true);
                let side = found.as_ref().map(|fit| if let Fit::Option(side) = fit { Some(*side) } else { None });
                if side != Some(expected) {
                    wrong.push(format!("{text} {message}: {found:?}"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn fractions_and_imperial_lengths_are_read_whole() {
    check_questions(&[
        [
            "Is the slack more than 20 mm?",
            "2 in | 2 in I think | 1\" | 1'' | 1½in | 1-1/4 inch | 7/8” | an inch | it has 1 in of play | one and a quarter inches",
            "¾ inch | 3/4 of an inch | half inch | 5/16\" | three eighths of an inch | 15 in total | it says \"15\"",
            "30 mm² | 1/2 | 1/10 inch | ⅕ inch | 40 thou | 25 sq mm",
        ],
        [
            "Is the hose longer than 1.8 m?",
            "6' | 5'11\" | 6 ft 2 | five foot eleven | 5′ 11″ | 2 yards | it's a 10 ft hose | 5 ft 10 7/8 in",
            "5'10\" | 5ft10in | 5’ | 70 in | 1/2 a metre | '1.5' | 5 feet 6 inches",
            "1m90 | 2 paces",
        ],
        [
            "Is the belt older than 18 months?",
            "1¾ years | 1 and 3/4 years",
            "1¼ yrs | ⅔ year | 6 mo",
            "2/3 years | 1:30",
        ],
        ["Is the wait over 40 minutes?", "3/4 hour | an hour and a quarter", "1/2 an hour | a third of an hour", ""],
    ]);
}

#[test]
fn case_tells_mega_from_milli_and_bytes_from_bits() {
    check_questions(&[
        [
            "Is the download faster than 100 Mbps?",
            "50 MBps | 20 MB/s | 1 Gb/s | 0.2 GB per second | 300 megabits | 15 MiB/s | 200 Mbit/s",
            "50 Mbps | 50 mbps | 90 Mb/s | 900 kB/s | 20 megabits a second",
            "50 MBPS | 50 mb/s | 50 MB | the speed test says 50 MB",
        ],
        ["Is the power above 1 W?", "3 MW | 1500 mW", "3 mW", "3 mw | 3 Wh | 3 watt hours"],
        ["Is the capacity below 3000 mAh?", "2.5 Ah | 2 amp hours", "4,000mAh | 5 amp-hours", "2000 mA | 11 Wh"],
    ]);
}

#[test]
fn rates_and_shared_names_convert_by_the_charts_dimension() {
    check_questions(&[
        [
            "Is the flow above 10 l/min?",
            "3 gpm | 700 litres an hour | 1 l/s | 12 lpm | 1 m³/h | 12 L/m",
            "300 l/h | 2 gallons per minute | 100 ml a second",
            "20 litres | 20 per hour | 20/min | 20 cfm | 2.5 gpm | 20 litres in 5 minutes",
        ],
        [
            "Is the speed over 60 km/h?",
            "40 mph | 20 m/s | 35 knots",
            "55 km/hr | 50 kilometres per hour",
            "70 km | 70 k",
        ],
        ["Does it drop out more than 3 times a day?", "twice an hour", "10 times a week", ""],
        [
            "Is there more than 500 ml?",
            "20 oz | 20 fl. oz | I poured in 20 ounces of water | 2 pints",
            "12 fluid ounces",
            "3 scoops | 600 g",
        ],
        ["Is the load heavier than 5 kg?", "12 lbs | 11 lb 4 oz", "100 oz | 10 pounds", "100 fl oz | 2 stone"],
        [
            "Is the pressure below 2 bar?",
            "25 psi | 180kPa | 25 lbs | 1,8 | 29 in Hg",
            "32 pounds | 0.3 MPa | 2¼",
            "3 kg/cm2 | the gauge on the pump shows 3 kgf | 1,800 bar | 3 bar, sorry, 3 volts",
        ],
        ["Is the torque above 30 Nm?", "25 ft-lbs | 25 lb ft", "200 in-lb", "40 ft | 40 lbs"],
    ]);
}

#[test]
fn differences_convert_without_an_offset_and_are_no_levels() {
    check_questions(&[
        [
            "Is the outlet more than 10 °C warmer than the inlet?",
            "20 °F warmer | 12 degrees higher | it's hotter than the inlet by 25 F",
            "15 °F warmer | only 5 warmer",
            "15 °C colder | 40 °C | the outlet is 45 °C and the inlet 40 °C",
        ],
        [
            "Is the temperature drop at least 18 °F?",
            "10 °C | it fell by 12 C | a 20 degree drop | 11 kelvin",
            "8 °C | the drop is 9 °C",
            "it went from 75 to 55 | it rose 20 °F | 5 K | -20",
        ],
        ["Does the temperature rise above 30 °C?", "90 °F", "80 °F | it rises to 25", "35 degrees warmer | up by 40"],
        ["Does the voltage drop by more than 1 V?", "it drops 2 V | 1.5", "0.3 V lower", "it drops to 11.9 V"],
    ]);
    check(&choice("How much warmer is it?", "Under 10 °C | 10 °C or more"), &[("1", "20 °F warmer")]);
    check(&choice("What is the temperature rise?", "Under 10 °C | 10 °C or more"), &[("1", "20 °F")]);
}

#[test]
fn separators_and_signs_are_read_or_asked_about() {
    check_questions(&[
        [
            "Is the speed above 1000 rpm?",
            "1,200 | 1'200 | 2 000 rpm | 1.200,5 | 1.200.000",
            "950,5",
            "1.200 | 1 200 rpm",
        ],
        ["Is the voltage above 12.4 V?", "12,6 | 12.650", "1.250", "12,300 | 12v6"],
        ["Is it colder than -15 °C?", "−18 | -15½ | 0 °F | 250 kelvin", "-10,5 | 18", "- 18 | 18 below | 255 K"],
    ]);
}

#[test]
fn a_value_of_something_else_is_left_to_the_model_unless_it_is_the_reply() {
    let scale = question("Is the voltage above 12.4 V?");
    check(
        &scale,
        &[
            ("-", "yes, had it 3 years | no, I tried 2 chargers | the battery is 4 years old | it cost $90"),
            ("-", "one moment | I checked at 7 am"),
            ("gap", "13 wibbles | about 40% | it reads 13 amps | the meter says 13 vlts"),
        ],
    );
    check_as(&scale, false, &[("-", "13 amps | 13 wibbles")]);
}

#[test]
fn values_come_as_typed_with_their_clause() {
    let scale = question("Is the pump more than 3 years old?");
    for (message, expected) in [
        ("The boiler’s 10 years old but the pump is new", &[("10 years", "The boiler’s 10 years old")][..]),
        ("pump hums, has done for two weeks.", &[("two weeks", "has done for two weeks")]),
        ("it leaks and it's between 1 and 2 years", &[("between 1 and 2 years", "it's between 1 and 2 years")]),
        ("No. Two and a half years\nI think", &[("Two and a half years", "Two and a half years")]),
        ("tank 2½ yrs; pump under a year", &[("2½ yrs", "tank 2½ yrs"), ("under a year", "pump under a year")]),
        ("it isn't over 2 years", &[("not over 2 years", "it isn't over 2 years")]),
        ("5 years, sorry, a couple of years", &[("a couple of years", "a couple of years")]),
        ("4 winters", &[("4 winters", "4 winters")]),
        ("it runs on 12 V", &[]),
    ] {
        let values = scale.values(message, true);
        let found: Vec<_> = values.iter().map(|it| (it.value.as_str(), &message[it.clause.clone()])).collect();
        assert_eq!(found, expected);
    }
    assert!(scale.values("4", false).is_empty() && question("Error 14 shown?").values("14", true).is_empty());
}

#[test]
fn a_message_is_only_a_value_if_it_names_no_subject() {
    let alone = "12.4 V | about 11.8 | it reads 12.1 volts | yes, 3 years old | 5 °C colder | less than ten | \
        error E14 | 2 or 3 days, I think | 6' long | twice | F21!";
    let more = "the car is 10 years old | had it 3 years | for two weeks | 12.6 alternator | yes | that one | \
        I'm 70 | my PS5 | E14 on the dryer | ?";
    for (messages, expected) in [(alone, true), (more, false)] {
        for message in messages.split(" | ") {
            assert_eq!(is_only_a_value(message), expected, "{message}");
        }
    }
}

#[test]
fn a_value_takes_the_place_of_a_statements_condition() {
    for (statement, value, expected) in [
        ("The pump is more than 3 years old.", "two weeks", Some("The pump is two weeks old.")),
        ("The pressure is above 2.2 bar.", "30 psi", Some("The pressure is 30 psi.")),
        ("The belt is older than 2 years.", "18 months", Some("The belt is 18 months old.")),
        ("The belt is 2 years or older.", "five", Some("The belt is five years old.")),
        ("The cable is longer than 3 m.", "under 6'", Some("The cable is under 6' long.")),
        ("It runs longer than an hour.", "5 minutes", Some("It runs 5 minutes.")),
        ("It starts within 30 s.", "a minute", Some("It starts in a minute.")),
        ("My 12 V battery is above 13 V at 2000 rpm.", "12.1", Some("My 12 V battery is 12.1 V at 2000 rpm.")),
        ("The gap is no more than 5 mm.", "1 cm", Some("The gap is 1 cm.")),
        ("It is below 11 V or above 15 V.", "12 V", Some("It is 12 V.")),
        ("The air is at least 15 °F colder.", "5 °C", Some("The air is 5 °C colder.")),
        ("It never gets above 11 V.", "12 V", None),
        ("It is above 5 V and below 2 A.", "6 V", None),
        ("The 12 V socket works.", "11 V", None),
    ] {
        assert_eq!(restated(statement, value).as_deref(), expected);
    }
}

#[test]
fn no_text_panics() {
    let pieces: Vec<&str> =
        "0 1 14 12.4 1,200 99999999999999 1e999 - . , : / ± % < ≥ ~ + ( ? ° İ ß Ω 😀 \u{301} 0x xx e \
        k v h m f a an one half point hundred million minus couple once and or to no not between outside under than \
        error windows beeps times per hour wait is the none \
        ' \" ½ MB mW in ft oz colder drop by older \n K"
            .split(' ')
            .collect();
    let mut random = fastrand::Rng::with_seed(7);
    let mut text = || -> String {
        (0..random.usize(..7))
            .flat_map(|_| [pieces[random.usize(..pieces.len())], [" ", " ", ""][random.usize(..3)]])
            .collect()
    };
    let fixed = [battery(), question("Error 14 shown?"), question("Does it beep twice?")];
    for round in 0..500 {
        let made = [Scale::of_choice(&text(), &[&text(), &text()]), Scale::of_question(&text())];
        for scale in made.iter().flatten().chain(&fixed) {
            scale.overlaps();
            let message = text();
            scale.read(&message, round % 2 == 0);
            assert!(scale.values(&message, true).iter().all(|stated| message.get(stated.clause.clone()).is_some()));
        }
        is_only_a_value(&text());
        restated(&text(), &text());
    }
}
