//! A kiosk that is never reloaded.

use std::fs;

use crate::{
    in_repository,
    page::Page,
    read,
    server::{Instead, Server},
};

const BATCH: usize = 20;

/// Lets [`wasm_memory`] ask the workers.
pub fn watch_memory(server: &Server) {
    let code = read("dist/index.html").split("data-code=\"").nth(1).unwrap().split('"').next().unwrap().to_owned();
    let loader = fs::read_to_string(in_repository("dist").join(code).join("worker-cpu_loader.js")).unwrap();
    server.replace("worker-cpu_loader.js", Instead::Bytes((read("tests/site/scripts/memory.js") + &loader).into()));
}

/// The bytes of the "page", or the sum over that many of "worker".
pub fn wasm_memory(page: &Page, side: &str, count: usize) -> usize {
    let sum = format!(
        "new Promise(done => {{
            const [channel, sizes] = [new BroadcastChannel('memory'), []];
            channel.onmessage = ({{data}}) => sizes.push(data) === {count} && (channel.close(), done(sizes.reduce((a, b) => a + b)));
            channel.postMessage('{side}');
        }})"
    );
    page.evaluate(&sum).parse().unwrap()
}

/// The script heap, the nodes, the listeners, and the WebAssembly memory of the page and of its workers.
fn measure(page: &Page) -> Vec<f64> {
    let in_wasm = [wasm_memory(page, "page", 1), wasm_memory(page, "worker", 2)];
    page.memory().into_iter().chain(in_wasm.map(|bytes| bytes as f64)).collect()
}

#[test]
#[ignore = "slow: the real models read a message in each"]
fn memory_is_flat_over_a_thousand_conversations() {
    let server = Server::start();
    watch_memory(&server);
    server.replace("bicycle.json", Instead::Bytes(read("tests/charts/bicycle.json").into()));
    let page =
        Page::blank(&server).with_script("memory").with_script("soak").visiting("?chart=bicycle.json&kiosk=1").ready();
    let converse = |count: usize| -> usize {
        (0..count / BATCH).map(|_| page.evaluate(&format!("converse({BATCH})")).parse::<usize>().unwrap()).sum()
    };

    let (early_outcomes, early) = (converse(100), measure(&page));
    let (late_outcomes, late) = (converse(900), measure(&page));
    println!("after 100: {early:?}\nafter 1000: {late:?}\noutcomes: {}", early_outcomes + late_outcomes);
    assert!(early_outcomes + late_outcomes > 900);
    // A leak of one node, one listener or a kilobyte in each conversation would exceed these.
    for ((early, late), allowance) in early.iter().zip(&late).zip([500_000.0, 100.0, 20.0, 500_000.0, 500_000.0]) {
        assert!(late - early <= allowance, "from {early} to {late}");
    }
}
