//! The ways to answer: buttons and the text box.

use faultfinder::{Button, Chart};
use yew::prelude::*;

use super::{distinct, icon, picture};
use crate::chat::{Chat, Msg, OfferState, Press, Typing};
use crate::words::{word, word_with};

/// More charts than this are folded away under their categories.
const MOST_SHOWN_AT_ONCE: usize = 12;

/// The second click of a double click would answer a question that nobody has read.
pub fn on_press(press: Press, chat: &Chat) -> Callback<MouseEvent> {
    let link = chat.link.clone();
    Callback::from(move |event: MouseEvent| {
        if event.detail() < 2 {
            link.emit(Msg::Press(press));
        }
    })
}

pub fn options(chat: &Chat, at_the_end: Html) -> Html {
    let turn = chat.conversation.turn();
    let button = |label: &str, press| {
        let is_proposed = matches!(press, Press::Option(index) if turn.proposed == Some(index));
        let shown = match press {
            Press::Option(index) => turn.options[index].picture.as_ref().map(|each| picture(each, turn, chat)),
            _ => None,
        };
        html! { <button class={is_proposed.then_some("proposed")} onclick={on_press(press, chat)}>{shown}{label}</button> }
    };
    let category = |option: &Button| {
        let named = |chart: &&Chart| turn.chart.is_none() && option.to.as_deref() == Some(chart.name());
        chat.library.catalogue.charts().iter().find(named).and_then(Chart::category)
    };
    let is_folded = turn.chart.is_none() && turn.options.len() > MOST_SHOWN_AT_ONCE;
    let way_back = chat.conversation.way_back();
    let others = turn.options.iter().enumerate().filter(|&(index, _)| Some(index) != way_back);
    let group = |heading: Option<&str>| {
        let members = others.clone().filter(|(_, option)| category(option) == heading);
        let buttons = html! {
            <div class="options" role="group" aria-label={heading.map_or_else(|| word("page.answers"), str::to_owned)}>
                if let Some(heading) = heading.filter(|_| !is_folded) {
                    <h2>{heading}</h2>
                }
                {for members.clone().map(|(index, _)| button(&turn.button_label(index).unwrap_or_default(), Press::Option(index)))}
            </div>
        };
        if !is_folded {
            return buttons;
        }
        html! {
            <details name="charts">
                <summary>{heading.map_or_else(|| word("page.more_problems"), str::to_owned)}{" "}<span class="hint">{word_with("page.guides", &members.count().to_string())}</span></summary>
                {buttons}
            </details>
        }
    };
    html! {
        <div class={classes!("offer", turn.chart.is_none().then_some("charts"), is_folded.then_some("folded"))} tabindex="-1">
            if turn.options.is_empty() {
                if chat.conversation.asks_if_fixed() {
                    <div class="options is-fixed" role="group" aria-labelledby="is-fixed">
                        <p id="is-fixed">{word("card.is_fixed")}</p>
                        {button(&word("button.fixed"), Press::Fixed)}
                        {button(&word("button.not_fixed"), Press::NotFixed)}
                    </div>
                }
                <div class="options">
                    if chat.conversation.may_report_failure() && !chat.conversation.asks_if_fixed() {
                        {button(&word("button.not_fixed"), Press::NotFixed)}
                    }
                    {button(&word("button.start_over"), Press::Restart)}
                    {at_the_end}
                </div>
            } else {
                {for distinct(others.clone().map(|(_, option)| category(option))).into_iter().map(group)}
                if let Some(index) = way_back {
                    <div class="options stay">{button(&word("button.stay"), Press::Option(index))}</div>
                }
            }
            {questions(chat)}
        </div>
    }
}

/// Without the models, only its own words find an FAQ entry, so the questions are listed.
fn questions(chat: &Chat) -> Html {
    let unread =
        chat.conversation.chart().filter(|chart| !chat.conversation.is_read_by_models() && !chart.faqs.is_empty());
    let Some(chart) = unread else { return Html::default() };
    let button = |question: &String| {
        let asked = question.clone();
        html! { <button onclick={chat.link.reform(move |_| Msg::Ask(asked.clone()))}>{question}</button> }
    };
    html! {
        <details class="questions">
            <summary>{word("page.questions")}</summary>
            <div class="options">{for chart.faqs.iter().map(|faq| button(&faq.question))}</div>
        </details>
    }
}

pub fn undo(chat: &Chat) -> Html {
    html! {
        if chat.restarted.is_some() {
            <p class="aside undo">{word("page.restarted")}<button onclick={on_press(Press::Back, chat)}>{word("button.undo")}</button></p>
        }
    }
}

pub fn larger_reader(chat: &Chat) -> Html {
    let Some(offer) = chat.offer.as_ref().filter(|_| chat.conversation.is_read_by_models()) else {
        return Html::default();
    };
    html! {
        <p class="aside larger-reader">
            if let OfferState::Loading(share) = offer.state {
                {word("models.fetching")}{progress(share)}
            } else {
                {word(if offer.state == OfferState::Failed { "models.not_fetched" } else { "models.offer" })}
                <button onclick={chat.link.reform(|_| Msg::TakeOffer)}>{word_with("models.fetch", &offer.megabytes().to_string())}</button>
            }
        </p>
    }
}

/// Without a value, the bar moves by itself.
fn progress(share: f32) -> Html {
    html! { <progress aria-live="off" aria-label={word("models.progress")} value={(share > 0.0 && share < 1.0).then(|| share.to_string())} /> }
}

pub fn notices(chat: &Chat) -> Html {
    let shown: Vec<_> = chat.notices.iter().filter(|(_, is_dismissed)| !is_dismissed).collect();
    html! {
        <div class="notices" role="status">
            if !shown.is_empty() {
                <div>{for shown.iter().map(|(text, _)| html! { <p>{text}</p> })}</div>
                <button onclick={chat.link.reform(|_| Msg::DismissNotices)}>{word("button.ok")}</button>
            }
        </div>
    }
}

pub fn status(chat: &Chat) -> Html {
    let content = match &chat.typing {
        _ if !chat.conversation.is_read_by_models() => html! { <span>{word("typing.literal")}</span> },
        Typing::Literal => Html::default(),
        Typing::Loading(share) => html! {
            <>
                <span>{word("models.loading")}</span>
                {progress(*share)}
            </>
        },
        Typing::Failed(cause) => html! {
            <>
                <span>{word_with("models.failed", cause)}</span>
                <button onclick={chat.link.reform(|_| Msg::Retry)}>{word("button.try_again")}</button>
            </>
        },
        Typing::Ready(understanding) => {
            understanding.remark.iter().map(|remark| html! { <span>{remark}</span> }).collect()
        }
    };
    html! { <div class="status" role="status">{content}</div> }
}

pub fn composer(chat: &Chat) -> Html {
    // A sandboxed frame may not submit forms, and then fires no event for it.
    let link = chat.link.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.is_composing() && !event.repeat() {
            link.emit(Msg::Send);
        }
    };
    let turn = chat.conversation.turn();
    let placeholder = match (&turn.chart, turn.options.is_empty()) {
        _ if !chat.conversation.is_read_by_models() => word("typing.short"),
        (None, _) => word("typing.describe"),
        (_, false) => word("typing.answer"),
        (_, true) => word("typing.ask"),
    };
    // Some browsers check spelling on a server, so that is off.
    html! {
        <div class="composer">
            <input type="text" ref={&chat.text_box} aria-label={word("typing.label")} {placeholder} {onkeydown} oninput={chat.link.reform(|_| Msg::Drafted)} autocomplete="off" spellcheck="false" enterkeyhint="send" dir="auto" />
            <button onclick={chat.link.reform(|_| Msg::Send)} aria-label={word("button.send")}>{icon("", "M12 19V5m-6 6 6-6 6 6")}</button>
        </div>
    }
}
