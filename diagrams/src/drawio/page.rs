//! Turns one page's cells into shapes and arrows.

use std::collections::{HashMap, HashSet};

use super::captions;
use super::cells::{self, Cell};
use super::file::Sheet;
use super::geometry::Point;
use super::lines::{self, Line};
use super::style::Kind;
use crate::allowance::Allowance;
use crate::{Arrow, Fault, Form, Shape, Slip, label};

/// In pixels.
const MAX_MARKER_SIZE: f64 = 50.0;
/// "Page" in the languages of draw.io's menus, as in "Page-1".
const PAGE_WORDS: &str = "page seite página pagina pàgina strona strana stránka sida side sivu oldal sayfa halaman \
    trang страница сторінка σελίδα ページ 페이지 第页 第頁 頁 页";

#[derive(Default)]
pub struct Page {
    pub id: String,
    pub title: Option<String>,
    pub figures: Vec<Figure>,
    /// Their ends are indices of figures.
    pub arrows: Vec<Arrow>,
    pub slips: Vec<Slip>,
}

/// A shape, with what it takes to join its page to another.
pub struct Figure {
    pub shape: Shape,
    pub corner: Point,
    pub is_off_page_connector: bool,
    /// The id of the page that it links to.
    pub page_link: Option<String>,
    pub has_entrance: bool,
    pub has_exit: bool,
}

pub fn read(sheet: &Sheet, allowance: &mut Allowance) -> Result<Page, Fault> {
    let mut page = Page { id: sheet.id.clone(), title: title(&sheet.name), ..Page::default() };
    let mut cells = cells::read(sheet, allowance)?;
    let mut lines = lines::trace(&cells, &mut page.slips, allowance)?;
    captions::merge(&mut cells, &mut lines, allowance)?;
    drop_repeats(&mut lines, &cells);

    let touched: HashSet<usize> = lines.iter().flat_map(|line| [line.from, line.to]).collect();
    let parents: HashSet<usize> = cells.iter().filter(|cell| cell.is_vertex()).filter_map(|cell| cell.parent).collect();
    let mut figure_of = vec![0; cells.len()];
    for (index, cell) in cells.iter().enumerate().filter(|(_, cell)| cell.is_vertex()) {
        let is_container = matches!(cell.kind, Kind::Group | Kind::Container) || parents.contains(&index);
        let is_invisible = cell.kind == Kind::Text && cell.content.text.is_empty();
        if touched.contains(&index) || !(is_container || is_invisible) {
            figure_of[index] = page.figures.len();
            page.figures.push(figure(cell));
        }
    }
    for line in &lines {
        let (from, to, edge) = (figure_of[line.from], figure_of[line.to], &cells[line.edge]);
        for (from, to) in [(from, to), (to, from)].into_iter().take(line.heads.max(1)) {
            (page.figures[from].has_exit, page.figures[to].has_entrance) = (true, true);
            page.arrows.push(Arrow {
                from,
                to,
                label: edge.content.text.clone(),
                has_head: line.heads > 0,
                at: edge.at(),
            });
        }
    }
    Ok(page)
}

fn title(name: &str) -> Option<String> {
    let letters = name.chars().filter(|c| c.is_alphabetic()).collect::<String>().to_lowercase();
    let is_default = letters.is_empty() || PAGE_WORDS.split(' ').any(|word| word == letters);
    (!is_default).then(|| label::tidy(name).replace('\n', " "))
}

/// An arrow that is drawn in pieces is traced once from each piece. A piece with a label is the one to keep.
fn drop_repeats(lines: &mut Vec<Line>, cells: &[Cell]) {
    let label = |line: &Line| cells[line.edge].content.text.as_str();
    let mut kept: HashMap<(usize, usize), HashSet<&str>> = HashMap::new();
    for line in lines.iter().filter(|line| !line.is_shared || !label(line).is_empty()) {
        let labels = kept.entry((line.from, line.to)).or_default();
        if !line.is_shared {
            labels.insert(label(line));
        }
    }
    lines.retain(|line| {
        let ends = (line.from, line.to);
        let adds_nothing = label(line).is_empty() && kept.contains_key(&ends);
        !line.is_shared || (!adds_nothing && kept.entry(ends).or_default().insert(label(line)))
    });
}

fn figure(cell: &Cell) -> Figure {
    let Cell { kind, content, bounds, .. } = cell;
    let is_blank = content.text.is_empty();
    let form = match kind {
        Kind::Decision => Form::Decision,
        Kind::Dot | Kind::Text if is_blank => Form::Marker,
        Kind::Round if is_blank && bounds.width.max(bounds.height) <= MAX_MARKER_SIZE => Form::Marker,
        Kind::Note | Kind::Text => Form::Note,
        _ => Form::Box,
    };
    let text = if is_blank && form == Form::Box { &content.tooltip } else { &content.text };
    Figure {
        shape: Shape { id: cell.id.to_owned(), text: text.clone(), form, link: content.address.clone(), at: cell.at() },
        corner: bounds.corner,
        is_off_page_connector: *kind == Kind::OffPage,
        page_link: content.page.clone(),
        has_entrance: false,
        has_exit: false,
    }
}
