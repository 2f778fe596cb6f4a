//! Privacy, the device in use, and credit for the models and their data.

use yew::prelude::*;

use crate::words::word;
use crate::{chat::Typing, understanding::CPU, visit::Visit};

const CREDITS: [&str; 6] = [
    "Faultfinder, under the Apache License 2.0. Its method is SA-FloNet, by Raghu, Joshi, Joshi and Mausam (2022).",
    "The models cross-encoder/nli-deberta-v3-xsmall and -base, quantized and adapted, under the Apache License 2.0.",
    "The model sentence-transformers/all-MiniLM-L6-v2, quantized, under the Apache License 2.0.",
    "The model distilbert/distilgpt2, quantized and adapted, under the Apache License 2.0. It picks among true wordings.",
    "Training data from FloDial, by Raghu, Agarwal, Joshi and Mausam (2021) with crowd workers, under CDLA-Sharing-1.0.",
    "Training data from Circa, by Louis, Roth and Radlinski (2020) with crowd workers, under CC BY 4.0.",
];

pub fn about(visit: &Visit) -> Html {
    let device = word(match &visit.chat.typing {
        Typing::Ready(understanding) if understanding.device == CPU => "models.cpu",
        Typing::Ready(_) => "models.gpu",
        _ => "models.idle",
    });
    html! {
        <>
            <p>{word("about.kept")}</p>
            <p class="not-kept">{word("about.not_kept")}</p>
            if visit.chat.conversation.is_read_by_models() {
                <p>{word("models.local")}{" "}{device}</p>
                <h3>{word("about.made_with")}</h3>
                <ul tabindex="0" aria-label={word("models.credits")}>{for CREDITS.map(|credit| html! { <li>{credit}</li> })}</ul>
            } else {
                <p>{word("language.origin")}</p>
                <h3>{word("about.made_with")}</h3>
                <p>{word("about.licence")}</p>
            }
        </>
    }
}
