//! Opens files as the first release wrote them. Nothing in `tests/version-1` may ever be made anew.

use std::fs;

use serde_json::json;

use crate::assistant::{Assistant, in_repository, program};

fn path(name: &str) -> String {
    in_repository("tests/version-1").join(name).to_string_lossy().into_owned()
}

#[test]
fn its_chart_rules_weights_and_saved_conversation_work_together() {
    let (weights, chart, rules) = (path("trained"), path("bicycle.json"), path("tone.rules"));
    let mut assistant =
        Assistant::with(&["--wording", "first", "--no-larger-reader", "--trained", &weights, &chart, &rules]);
    let turn = assistant.send(json!({"op": "resume", "saved": fs::read_to_string(path("saved.json")).unwrap()}));
    assert_eq!(turn["trail"], json!(["stops", "noise", "clean", "quiet", "dirty"]));
    assert_eq!(assistant.say("thanks")["text"], "Thank you for choosing Acme.");

    assistant.send(json!({"op": "start"}));
    assistant.say("my bike brakes are bad");
    assert_eq!(assistant.say("it comes to a halt quickly")["node"], "noise");
}

#[test]
fn its_diagram_notes_and_test_script_pass() {
    let output = program().args(["test", &path("charger.mmd"), &path("charger.tests")]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}
