//! What decided a reply, and the figures behind that, folded away until they are asked for.

use faultfinder::internal::{Chance, Scored, Why};
use yew::prelude::*;

pub fn why(why: &Why) -> Html {
    let chance = |each: &Chance| {
        html! { <tr><th scope="row">{&each.text}</th><td><meter value={each.value.to_string()} aria-hidden="true" /></td>{percent(each.value)}</tr> }
    };
    let section = |(heading, chances): (String, &[Chance])| {
        html! { <table><caption>{heading}</caption><tbody>{for chances.iter().map(chance)}</tbody></table> }
    };
    let scored = |each: &Scored| {
        html! { <tr><th scope="row">{&each.text}</th>{for [each.content, each.structure, each.score].map(percent)}</tr> }
    };
    html! {
        <details class="why" aria-live="off">
            <summary>{"Why?"}</summary>
            <div>
                <p>{&why.decided}</p>
                {for why.sections().into_iter().map(section)}
                if !why.documents.is_empty() {
                    <table>
                        <caption>{"The best-scoring parts of the guide"}</caption>
                        <thead><tr><th scope="col"><span class="unseen">{"Part"}</span></th>{for ["Content", "Structure", "Both"].map(|name| html! { <th scope="col">{name}</th> })}</tr></thead>
                        <tbody>{for why.documents.iter().map(scored)}</tbody>
                    </table>
                }
            </div>
        </details>
    }
}

fn percent(value: f32) -> Html {
    html! { <td>{format!("{:.0}%", 100.0 * value)}</td> }
}
