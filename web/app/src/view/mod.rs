//! Draws the page. Text from users and charts only ever becomes text nodes.

mod about;
mod answers;
mod body;
mod controls;
mod danger;
mod frame;
mod handover;
mod help_desk;
mod qr;
mod transcript;
mod why;

use faultfinder::{
    Chart, Turn,
    internal::{Link, Picture},
};
use yew::prelude::*;

use crate::browser;
use crate::chat::{Chat, Msg, Press};
use crate::words::{word, word_with};
pub(crate) use frame::page;

/// What the page adds to a conversation, and the studio doesn't.
#[derive(Default)]
pub struct Extras {
    /// Buttons for when there is nothing left to answer.
    pub at_the_end: Html,
    pub privacy: Option<Html>,
}

pub fn heading(name: &str, logo: Option<&str>) -> Html {
    let logo = match logo {
        Some(address) => html! { <img class="own-logo" src={address.to_owned()} alt="" /> },
        None => icon("logo", "M12 5v7m0 0H6v7m6-7h6v7M12 5h.01M6 19h.01M18 19h.01"),
    };
    html! { <h1>{logo}<span>{name}</span></h1> }
}

pub fn tools(chat: &Chat, more: Html) -> Html {
    let press = |press| chat.link.reform(move |_| Msg::Press(press));
    html! {
        <nav aria-label={word("page.conversation")}>
            <button disabled={chat.is_untouched() && chat.restarted.is_none()} onclick={press(Press::Back)}>{icon("", "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3")}{word("button.back")}</button>
            <button disabled={chat.is_fresh()} onclick={press(Press::Restart)}>{icon("", "M4 4v5h5M4.6 9A8 8 0 1 1 4 13")}{word("button.restart")}</button>
            {more}
            <button class="path-toggle" aria-controls="path" aria-expanded={chat.path_open.to_string()} onclick={chat.link.reform(|_| Msg::TogglePath)}>
                {icon("", "M9 6h11M9 12h11M9 18h11M4 6h.01M4 12h.01M4 18h.01")}{word("button.path")}
            </button>
        </nav>
    }
}

/// In a window that is lower, the small print scrolls with the messages and leaves them its room.
const ROOMY_HEIGHT: f64 = 600.0;

pub fn conversation(chat: &Chat, extras: Extras) -> Html {
    let privacy = extras.privacy.unwrap_or_else(|| word("page.stays_here").into());
    let small_print = html! { <p class="small-print">{small_print(chat)}{" "}{privacy}</p> };
    let (mut in_dock, mut in_scroller) = ([Some(controls::status(chat)), Some(small_print)], [None, None]);
    if browser::window_height() < ROOMY_HEIGHT {
        // On a chart that no model reads, the status is a standing hint.
        in_scroller = [in_dock[0].take_if(|_| !chat.conversation.is_read_by_models()), in_dock[1].take()];
    }
    let [status, small_print] = in_dock;
    html! {
        <section class="chat" aria-label={word("page.conversation")}>
            {danger::banner(chat)}
            <div class="scroller" ref={&chat.scroller} tabindex="0" role="group" aria-label={word("page.messages")}>
                {controls::undo(chat)}
                {covered_problem(chat)}
                {transcript::transcript(chat)}
                {controls::options(chat, extras.at_the_end)}
                {controls::larger_reader(chat)}
                {for in_scroller.into_iter().flatten()}
            </div>
            <div class="dock">
                {controls::notices(chat)}
                {status}
                {controls::composer(chat)}
                {small_print}
            </div>
        </section>
    }
}

/// A conversation that begins in a chart has no remark that names it.
fn covered_problem(chat: &Chat) -> Html {
    let first = chat.conversation.transcript().next().and_then(|opening| opening.turn.chart.as_deref());
    let chart = chat.library.catalogue.charts().iter().find(|chart| Some(chart.name()) == first);
    // Without a title, a chart's name may be that of its file.
    let problem = chart.map(|chart| chart.about.title.as_ref().unwrap_or(&chart.about.description));
    html! {
        if let Some(problem) = problem {
            <p class="covers">{word_with("page.covers", problem)}</p>
        }
    }
}

/// A kiosk shows where a link leads, and doesn't follow it.
fn link(link: &Link, chat: &Chat) -> Html {
    html! {
        if chat.links_work {
            <a href={link.url.clone()} target="_blank" rel="noopener noreferrer">{&link.label}</a>
        } else {
            {&link.label}{": "}{link.url.trim_start_matches("mailto:").trim_start_matches("tel:")}
        }
    }
}

/// Its description stands in until it has arrived.
fn picture(picture: &Picture, turn: &Turn, chat: &Chat) -> Html {
    let own = chat.pictures.get(&(turn.chart.clone().unwrap_or_default(), picture.src.clone()));
    // A note's picture may belong to the chart that a link has just left.
    match own.or_else(|| chat.pictures.iter().find(|((_, src), _)| *src == picture.src).map(|(_, address)| address)) {
        Some(address) => html! { <img src={address.clone()} alt={picture.alt.clone()} /> },
        None => html! { <span class="hint">{word_with("picture", &picture.alt)}</span> },
    }
}

/// The selected chart's notice, or until then those of all charts.
fn small_print(chat: &Chat) -> String {
    let charts = chat.conversation.chart().map_or(chat.library.catalogue.listed(), std::slice::from_ref);
    distinct(charts.iter().filter_map(Chart::notice)).join(" ")
}

pub fn path(chat: &Chat) -> Html {
    let answers = &chat.conversation.turn().answers;
    html! {
        <aside id="path" class={classes!("path", chat.path_open.then_some("open"))} aria-label={word("path.title")} tabindex="0">
            <h2>{word("path.title")}</h2>
            if let Some(chart) = chat.conversation.chart() {
                <p class="chart-title">{chart.title()}</p>
            }
            if answers.is_empty() {
                <p class="hint">{word("path.empty")}</p>
            } else {
                {answers::changeable(answers, chat)}
            }
        </aside>
    }
}

pub fn icon(class: &'static str, outline: &'static str) -> Html {
    html! { <svg class={classes!("icon", class)} viewBox="0 0 24 24" aria-hidden="true"><path d={outline} /></svg> }
}

/// Each value once, in the order of its first appearance.
fn distinct<T: PartialEq>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for value in values {
        if !seen.contains(&value) {
            seen.push(value);
        }
    }
    seen
}
