//! What a cell says, and where a click on it leads.

use super::cells::{Cell, lineage};
use super::file::Sheet;
use crate::allowance::Allowance;
use crate::{Fault, label, markup};

/// In bytes. It keeps the search for a property cheap.
const MAX_PLACEHOLDER_NAME: usize = 100;

#[derive(Default)]
pub struct Content {
    pub text: String,
    pub tooltip: String,
    pub address: Option<String>,
    /// The id of the page that it links to.
    pub page: Option<String>,
}

impl Content {
    pub fn read(cells: &[Cell], index: usize, sheet: &Sheet, allowance: &mut Allowance) -> Result<Self, Fault> {
        let Cell { wrapper, element, style, .. } = &cells[index];
        let mut fill = |text: Option<&str>| match text.unwrap_or_default() {
            text if wrapper.is_set("placeholders") => fill_placeholders(text, cells, index, sheet, allowance),
            text => Ok(text.to_owned()),
        };
        let value = fill(wrapper.get("label").or(element.get("value")).or(wrapper.get("value")))?;
        let (tooltip, link) = (fill(wrapper.get("tooltip"))?, fill(wrapper.get("link"))?);

        let is_html = style.is("html", "1");
        let link = if link.is_empty() && is_html { first_href(&value).unwrap_or_default() } else { link };
        // The page's address may be the whole link, or an action in a `data:action/json` link.
        let page = link.split_once("data:page/id,").and_then(|(_, rest)| rest.split('"').next()).map(str::to_owned);
        allowance.spend(value.len(), wrapper.at)?;
        let text = if is_html { markup::plain_text(&value, wrapper.at, allowance)? } else { label::tidy(&value) };
        let tooltip = markup::plain_text(&tooltip, wrapper.at, allowance)?;
        Ok(Self { text, tooltip, address: markup::ordinary_address(&link), page })
    }

    /// Takes in the content of a cell that is a part of this one.
    pub fn absorb(&mut self, part: Self) {
        add_line(&mut self.text, &part.text);
        add_line(&mut self.tooltip, &part.tooltip);
        self.address = self.address.take().or(part.address);
        self.page = self.page.take().or(part.page);
    }
}

fn add_line(text: &mut String, line: &str) {
    if !text.is_empty() && !line.is_empty() {
        text.push('\n');
    }
    text.push_str(line);
}

fn first_href(html: &str) -> Option<String> {
    let (address, _) = html.split_once(" href=\"")?.1.split_once('"')?;
    Some(html_escape::decode_html_entities(address).into_owned())
}

/// `%name%` stands for a property of the cell or of its nearest ancestor that has it. Unknown names stay.
fn fill_placeholders(
    template: &str,
    cells: &[Cell],
    index: usize,
    sheet: &Sheet,
    allowance: &mut Allowance,
) -> Result<String, Fault> {
    let properties = || lineage(cells, index).map(|index| cells[index].wrapper);
    let search_steps: usize = properties().map(|wrapper| 1 + wrapper.attributes.len()).sum();
    let page_number = sheet.number.to_string();
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('%')
        && let Some((name, after_name)) = after.split_once('%')
    {
        let value = match name {
            "label" | "tooltip" => None,
            _ if name.len() > MAX_PLACEHOLDER_NAME => None,
            "page" => Some(sheet.name.as_str()),
            "pagenumber" => Some(page_number.as_str()),
            _ => properties().find_map(|wrapper| wrapper.get(name)),
        };
        allowance.spend(search_steps + value.map_or(0, str::len), cells[index].at())?;
        text.extend([before, value.unwrap_or("%")]);
        rest = if value.is_some() { after_name } else { after };
    }
    Ok(text + rest)
}
