//! A vendor's rules, and the two uses of GPT-2.

use std::fs;

use serde_json::{Value, json};

use crate::{
    assistant::{Assistant, in_repository},
    authoring::{assert_runs, folder_with, run},
};

const LAMP: &str = "flowchart TD\n on{Is the lamp on?} -->|yes| dim{Is the bulb dim?}\n on -->|no| plug[Plug it in.]\n\
    dim -->|yes| change[Change the bulb.]\n dim -->|no| fine[All is well.]\n";

#[test]
fn check_places_each_bad_rule_and_chat_takes_good_ones() {
    let bad = "version 1\nOKAY answr -> \"Aye\"\n\nOKAY answer -> \"{lable}\"\n";
    let good = "version 1\nreplace OKAY\nOKAY answer -> \"Aye\"\n";
    let folder = folder_with(&[("lamp.mmd", LAMP), ("bad.rules", bad), ("good.rules", good)]);
    let (code, printed) = run(folder.path(), "check --json --no-models lamp.mmd bad.rules");
    let report: Value = serde_json::from_str(&printed).unwrap();
    let places =
        report["findings"].as_array().unwrap().iter().map(|each| json!([each["code"], each["line"], each["column"]]));
    assert_eq!((code, json!(places.collect::<Vec<_>>())), (1, json!([["bad-rule", 2, 6], ["bad-rule", 4, 16]])));
    assert_runs(folder.path(), "check good.rules", 0, "Errors: 0");
    fs::write(folder.path().join("tests.txt"), "test: tone\nsay: yes\nreply: Aye.").unwrap();
    assert_runs(folder.path(), "test lamp.mmd tests.txt --rules good.rules", 0, "ok      tone");
    assert_runs(folder.path(), "chat lamp.mmd bad.rules", 1, "bad.rules:2:6: there is no kind");
    assert_runs(folder.path(), "chat good.rules bad.rules", 1, "both hold rules");

    let [chart, rules] = ["lamp.mmd", "good.rules"].map(|name| folder.path().join(name).display().to_string());
    let mut assistant = Assistant::with(&["--wording", "constrained", &chart, &rules]);
    assistant.say("it is broken");
    let turn = assistant.say("yes");
    assert!(
        ["Aye", "So the lamp is on."].iter().any(|start| turn["text"].as_str().unwrap().starts_with(start)),
        "{turn}"
    );
}

#[test]
fn the_generator_writes_from_its_document_and_heard_follows_its_likelihoods() {
    let chart = in_repository("tests/charts/bicycle.json");
    let mut assistant = Assistant::with(&["--wording", "generator", chart.to_str().unwrap()]);
    let opening = assistant.say("my brakes are noisy");
    assert!(opening["text"].as_str().unwrap().contains("bicycle stop"), "{opening}");
    assistant.say("no");
    assistant.send(json!({"op": "heard", "text": "And what noise do the brakes make?"}));
    assert_eq!(assistant.say("metal grinding")["act"], "resolve");
}

#[test]
fn transcripts_without_labels_train_the_generator_and_label_answers() {
    let dialog = |answer, reply| {
        let utterances = ["My lamp is faulty.", "Is the lamp on?", answer, reply];
        json!({"flowchart": "lamp", "utterences": utterances.map(|text| json!({"utterance": text}))})
    };
    let dialogs =
        json!({"1": dialog("It glows.", "Is the bulb dim?"), "2": dialog("It is dark.", "Please plug it in.")});
    let folder = folder_with(&[("lamp.mmd", LAMP), ("dialogs.json", &dialogs.to_string())]);
    fs::create_dir(folder.path().join("knowledge-sources")).unwrap();
    fs::write(folder.path().join("knowledge-sources/lamp.json"), run(folder.path(), "convert lamp.mmd").1).unwrap();

    let perplexity = |steps: usize| -> f32 {
        assert_runs(folder.path(), &format!("train generator --transcripts . --steps {steps} --out {steps}"), 0, "");
        let (_, printed) = run(folder.path(), &format!("eval . --wording generator --trained {steps}"));
        printed.split_once("Perplexity: ").unwrap().1.split(',').next().unwrap().parse().unwrap()
    };
    assert!(perplexity(8) < 0.7 * perplexity(1));
    assert_eq!(
        fs::read_to_string(folder.path().join("8/answers.tsv")).unwrap(),
        "sentence1\tsentence2\tlabel\nIs the lamp on?\tIt glows.\tentailment\nIs the lamp on?\tIt is dark.\tcontradiction\n"
    );
}
