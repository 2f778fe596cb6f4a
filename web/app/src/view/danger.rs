//! Warnings. A danger that the user reported looks unlike a chart's routine caution, and stays in view.

use faultfinder::{Danger, Session, Turn};
use yew::prelude::*;

use super::{controls::on_press, icon};
use crate::chat::{Chat, Press};

const TRIANGLE: &str = "M12 3 2 20h20L12 3zm0 7v4m0 3h.01";
const OCTAGON: &str = "M8 3h8l5 5v8l-5 5H8l-5-5V8l5-5zm4 5v5m0 3h.01";

/// A reply shows only the dangers that `earlier`, the reply before it, didn't have. The banner keeps the rest in view.
pub fn warnings(turn: &Turn, earlier: Option<&Turn>) -> Html {
    let (known, (dangers, notes)) = (earlier.map(|turn| turn.warnings().0).unwrap_or_default(), turn.warnings());
    let alarm = |danger: Danger| {
        html! { <p class="warning danger">{icon("", OCTAGON)}<span><strong>{heading(danger)}</strong>{"\n"}{danger.warning()}</span></p> }
    };
    html! {
        <>
            {for dangers.into_iter().filter(|danger| !known.contains(danger)).map(alarm)}
            if !notes.is_empty() {
                <p class="warning">{icon("", TRIANGLE)}<span><span class="unseen">{"Safety: "}</span>{notes}</span></p>
            }
        </>
    }
}

pub fn banner(chat: &Chat) -> Html {
    let Some(danger) = chat.conversation.turn().danger else { return Html::default() };
    html! {
        <div class="alarm danger" role="group" aria-label="Danger">
            <details><summary>{heading(danger)}</summary>{danger.warning()}</details>
            <button onclick={on_press(Press::WithdrawDanger, chat)}>{Session::NO_DANGER}</button>
        </div>
    }
}

fn heading(danger: Danger) -> String {
    format!("Danger: {}", danger.name())
}
