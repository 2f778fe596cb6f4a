//! The page around the conversation: its header, the kiosk's start screen, and the dialog.

use yew::prelude::*;

use super::{Extras, about::about, conversation, handover::handover, heading, icon, path, tools};
use crate::words::{word, word_with};
use crate::{
    app::{App, Stage},
    browser,
    follower::Follower,
    site,
    visit::{Msg, Panel, Visit},
};

pub fn page(app: &App) -> Html {
    let (tools, content) = match &app.stage {
        Stage::Loading => (Html::default(), loading()),
        Stage::Broken(cause) => (Html::default(), broken(cause, app.settings.kiosk)),
        Stage::Open(visit) if visit.shows_start_screen() => (Html::default(), start_screen(visit)),
        Stage::Open(visit) => {
            let extras = Extras { at_the_end: at_the_end(visit), privacy: Some(privacy(visit)) };
            (tools(&visit.chat, own_tool(visit)), html! { <>{conversation(&visit.chat, extras)}{path(&visit.chat)}</> })
        }
    };
    // Until the settings are here, the name might be the wrong one.
    let is_loading = matches!(app.stage, Stage::Loading);
    html! {
        <>
            <div class="page">
                <header class={classes!("top", is_loading.then_some("unnamed"))}>
                    {heading(&app.settings.name, app.settings.logo.as_deref())}
                    {tools}
                </header>
                <Follower />
                <main>{content}</main>
            </div>
            if let Stage::Open(visit) = &app.stage {
                {dialog(visit)}
            }
        </>
    }
}

fn loading() -> Html {
    let words = browser::root_data("words-loading");
    html! { <div class="splash"><p role="status">{words.clone()}<progress aria-label={words} /></p></div> }
}

fn broken(cause: &str, is_kiosk: bool) -> Html {
    // In a frame or on a kiosk, the chart was the vendor's choice.
    let may_see_all = site::parameter("chart").is_some() && !is_kiosk && browser::parent().is_none();
    html! {
        <div class="splash" role="alert">
            <h2>{word("page.broken")}</h2>
            <p>{cause}</p>
            <p><a class="retry" href="">{word("button.try_again")}</a></p>
            if may_see_all {
                <p><a href={site::address_without_chart()}>{word("page.all_guides")}</a></p>
            }
        </div>
    }
}

fn start_screen(visit: &Visit) -> Html {
    html! {
        <div class="start">
            <h2>{word("kiosk.heading")}</h2>
            <p>{word("kiosk.invitation")}</p>
            {button(visit, "kiosk.start", || Msg::Start)}
            <p class="hint">{word("kiosk.erased")}</p>
            <p class="hint not-kept">{word("about.not_kept")}</p>
            {languages(visit)}
        </div>
    }
}

pub fn button(visit: &Visit, key: &str, message: fn() -> Msg) -> Html {
    html! { <button onclick={visit.link.reform(move |_| message())}>{word(key)}</button> }
}

fn own_tool(visit: &Visit) -> Html {
    html! {
        if visit.settings.kiosk {
            <button onclick={visit.link.reform(|_| Msg::Finish)}>{icon("", "M6 6l12 12M18 6 6 18")}{word("kiosk.finish")}</button>
        } else {
            <button disabled={visit.chat.is_untouched()} onclick={visit.link.reform(|_| Msg::Show(Some(Panel::Handover)))}>
                {icon("", "M12 15V4M8 8l4-4 4 4M5 13v7h14v-7")}{word("button.share")}
            </button>
        }
    }
}

fn at_the_end(visit: &Visit) -> Html {
    let label = if visit.settings.kiosk { "kiosk.take" } else { "handover.title" };
    html! { <>{button(visit, "handover.note", || Msg::Show(Some(Panel::Note)))}{button(visit, label, || Msg::Show(Some(Panel::Handover)))}</> }
}

fn privacy(visit: &Visit) -> Html {
    html! {
        <>
            {word("page.stays_here")}{" "}
            if let Some(host) = visit.listener() {
                <strong>{word_with("page.is_told", host.name())}</strong>{" "}
            }
            {button(visit, "about.title", || Msg::Show(Some(Panel::About)))}
            {languages(visit)}
        </>
    }
}

/// A button for each other language of the site. Each has a conversation of its own, so none is offered to a kiosk's visitor midway.
fn languages(visit: &Visit) -> Html {
    let (all, current) = (&visit.chat.library.languages, visit.chat.conversation.turn().messages.language());
    let button = |(tag, name): &(String, String)| {
        let wanted = tag.clone();
        html! { <button lang={tag.clone()} onclick={move |_| site::open_in_language(&wanted)}>{name}</button> }
    };
    html! {
        if all.len() > 1 && visit.settings.kiosk == visit.shows_start_screen() {
            <span class="languages" role="group" aria-label={word("language.switch")}>
                {for all.iter().filter(|(tag, _)| tag != current).map(button)}
            </span>
        }
    }
}

/// It stays in the document when closed, so that the browser returns the focus to its opener.
fn dialog(visit: &Visit) -> Html {
    let shown = visit.panel.map(|panel| match panel {
        Panel::Handover if visit.settings.kiosk => ("kiosk.take", "button.close", handover(visit)),
        Panel::Handover => ("handover.title", "button.close", handover(visit)),
        Panel::Note => ("handover.note", "button.close", handover(visit)),
        Panel::About => ("about.title", "button.close", about(visit)),
        Panel::StillThere { seconds_left } => (
            "kiosk.still_there",
            "kiosk.still_here",
            html! {
                <>
                    <p id="warned">{word_with("kiosk.countdown", &seconds_left.to_string())}</p>
                    <div class="options">{button(visit, "button.start_over", || Msg::Finish)}</div>
                </>
            },
        ),
    });
    let is_warning = matches!(visit.panel, Some(Panel::StillThere { .. }));
    html! {
        <dialog ref={&visit.dialog} role={is_warning.then_some("alertdialog")} aria-labelledby="dialog-title" aria-describedby={is_warning.then_some("warned")}
            onclose={visit.link.reform(|_| Msg::Show(None))}>
            if let Some((title, closing, content)) = shown {
                <div class="dialog-top"><h2 id="dialog-title">{word(title)}</h2>{button(visit, closing, || Msg::Show(None))}</div>
                {content}
            }
        </dialog>
    }
}
