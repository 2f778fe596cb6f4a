//! What has been said.

use faultfinder::{
    Turn,
    internal::{
        Block, Entry, Part,
        body::{links_in, pictures_in},
    },
};
use yew::prelude::*;

use super::{answers, body, danger, link, why::why};
use crate::chat::Chat;
use crate::words::word;

/// A bubble shows this much of a message that was too long to be read.
const LONGEST_SHOWN: usize = 2000;

pub fn transcript(chat: &Chat) -> Html {
    let entries: Vec<&Entry> = chat.conversation.transcript().collect();
    let count = entries.len();
    let exchange = |(index, entry): (usize, &Entry)| {
        let node_ref = if index + 1 == count { chat.latest.clone() } else { NodeRef::default() };
        html! {
            <div class="exchange" key={index} ref={node_ref}>
                {said(entry.said.as_deref().unwrap_or_default())}
                if let Some(label) = chat.conversation.unspoken_reading(index) {
                    <p class="read-as">{word("page.understood")}<strong>{label}</strong></p>
                }
                {reply(&entry.turn, index.checked_sub(1).map(|before| &entries[before].turn), chat)}
                {entry.why.as_ref().map(why)}
            </div>
        }
    };
    // A waiting message has the key of the exchange that it will become, so that its bubble stays.
    let waiting = |(text, index): (&String, usize)| html! { <div class="exchange" key={index}>{said(text)}</div> };
    let exchanges: Html = entries
        .iter()
        .copied()
        .enumerate()
        .map(exchange)
        .chain(chat.waiting.iter().zip(count..).map(waiting))
        .collect();
    html! {
        <>
            <div class="log" role="log" tabindex="-1" aria-label={word("page.transcript")} aria-relevant="additions" aria-busy={(!chat.waiting.is_empty()).to_string()}>{exchanges}</div>
            <p class="unseen reminder" aria-live="polite">{&chat.reminder}</p>
            if chat.awaited.is_some() {
                <p class="thinking" role="status">{word("page.opening")}</p>
            } else if !chat.waiting.is_empty() {
                <p class="thinking">{word(if chat.is_reading() { "models.reading" } else { "models.waiting" })}</p>
            } else if !chat.unchecked.is_empty() && !chat.is_reading() {
                <p class="thinking unchecked">{word("models.unchecked")}</p>
            }
        </>
    }
}

fn said(text: &str) -> Html {
    let shown =
        text.char_indices().nth(LONGEST_SHOWN).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]));
    html! {
        if !text.trim().is_empty() {
            <p class="said" dir="auto" aria-live="off"><span class="unseen">{word("page.you")}</span>{shown}</p>
        }
    }
}

fn reply(turn: &Turn, earlier: Option<&Turn>, chat: &Chat) -> Html {
    let is_outcome = turn.parts.iter().any(|part| matches!(part, Part::Outcome { .. }));
    html! {
        <div class={classes!("reply", is_outcome.then_some("outcome"))}>
            {danger::warnings(turn, earlier)}
            {for (0..turn.parts.len()).map(|index| part(index, turn, chat))}
            if is_outcome && !turn.answers.is_empty() {
                <h3>{word("card.answers")}</h3>
                {answers::plain(&turn.answers)}
            }
        </div>
    }
}

fn body_of(part: &Part) -> Option<&[Block]> {
    if let Part::Body(blocks) = part { Some(blocks) } else { None }
}

fn part(index: usize, turn: &Turn, chat: &Chat) -> Html {
    let words = |text: &str, class: Option<&'static str>| match turn.parts.get(index + 1).and_then(body_of) {
        Some(blocks) => html! { <div class={classes!("body", class)}>{body::blocks(blocks, turn, chat)}</div> },
        None => html! { <p class={class}>{text}</p> },
    };
    let mut bodies = turn.parts.iter().filter_map(body_of);
    match &turn.parts[index] {
        Part::Remark(text) => words(text, None),
        Part::Given(given) => {
            html! { <div class="given"><p class="asked">{word("page.given")}</p>{answers::changeable(given, chat)}</div> }
        }
        Part::Summary(text) => {
            html! { <div class="faq"><p class="asked">{word("page.summary")}</p><p>{text}</p></div> }
        }
        Part::Prompt(text) => words(text, Some("prompt")),
        Part::Faq { question, answer } => {
            html! { <div class="faq"><p class="asked">{question}</p>{words(answer, None)}</div> }
        }
        Part::Outcome { title, text } => {
            html! { <><h2>{title.clone().unwrap_or_else(|| word("card.what_to_do"))}</h2>{words(text, None)}</> }
        }
        Part::Verdict { urgency, question, answer } => html! {
            <p class="verdict" data-urgency={urgency.name()}><strong>{question}</strong>{" "}{answer}</p>
        },
        Part::Steps(steps) => {
            html! { <><h3>{word("card.what_to_do")}</h3><ol class="steps">{for steps.iter().map(|step| html! { <li>{step}</li> })}</ol></> }
        }
        Part::Detail { label, text } => {
            html! { <p class="detail"><strong>{label}</strong>{" "}<span>{text}</span></p> }
        }
        Part::Picture(each) if !bodies.any(|blocks| pictures_in(blocks).any(|own| own == each)) => {
            body::enlarging(each, turn, chat)
        }
        Part::Link(each) if !bodies.any(|blocks| links_in(blocks).any(|own| own == each)) => {
            html! { <p>{link(each, chat)}</p> }
        }
        // A body is drawn in the place of its text, with its pictures and links.
        Part::Body(_) | Part::Picture(_) | Part::Link(_) => Html::default(),
    }
}
