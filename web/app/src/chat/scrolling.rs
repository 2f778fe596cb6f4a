//! Which part of the conversation is in view.

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::Chat;

/// What a user must have seen before they answer.
const NOT_TO_BE_MISSED: &str = ".warning, .faq, .given, .outcome, .prompt";
const MARGIN: i32 = 6;

impl Chat {
    /// Shows the latest exchange from its top. If its buttons would then be out of view, the user's own message and our
    /// remark give way, but never a warning or the question.
    pub(super) fn scroll_to_latest(&self) {
        let Some(scroller) = self.scroller.cast::<HtmlElement>() else { return };
        let Some(latest) = self.latest.cast::<HtmlElement>().filter(|_| self.waiting.is_empty()) else {
            return scroller.set_scroll_top(scroller.scroll_height());
        };
        let find = |within: &HtmlElement, selector| within.query_selector(selector).ok().flatten();
        let top = |element| JsCast::unchecked_into::<HtmlElement>(element).offset_top();
        let start = if self.conversation.transcript().len() == 1 { 0 } else { latest.offset_top() };
        let limit = find(&latest, NOT_TO_BE_MISSED).map_or(start, |first| top(first) - MARGIN);
        let end = find(&scroller, ".offer").map_or(0, |offer| offer.client_height() + top(offer) + MARGIN);
        scroller.set_scroll_top((end - scroller.client_height()).min(limit).max(start));
    }
}
