//! A tree as an indented outline, or as rules.

use std::collections::VecDeque;

use id3::{NodeId, Tree};

use super::columns::GAP;
use super::page::{FAINT, PLAIN, Page, STRONG, class_ink};
use crate::figures::or_undefined;
use crate::letters::{safe, shorten, width, wrap};
use crate::outline::{Entry, Limits, outline};
use crate::words;

const INDENT: usize = 3;
/// With more classes than this, only the answer's share gets a column.
const MAX_SHARE_COLUMNS: usize = 3;
/// The most categories of a group that a shortened tree lists.
const BRIEF_CATEGORIES: usize = 6;

/// One node as it is drawn.
struct Line {
    /// The guides before the first line of the label, and before any further ones.
    guides: [String; 2],
    label: String,
    node: NodeId,
    is_leaf: bool,
}

/// Returns whether anything was left out.
pub(super) fn draw(page: &mut Page, tree: &Tree, limits: Limits) -> bool {
    let entries = outline(tree, limits);
    let is_cut = entries.iter().any(|entry| entry.hidden_leaves > 0);
    let figures = Figures::new(page, tree, &entries);
    let room = page.width.saturating_sub(figures.width()).max(page.width / 2);
    // Indenting without end would leave no room, so a deep branch goes on as a part of its own.
    let levels = ((room - room / 3) / INDENT).saturating_sub(2).max(3);
    let mut parts = VecDeque::from([(0, 1)]);
    let mut last_part = 1;
    while let Some((top, number)) = parts.pop_front() {
        let mut lines = Vec::new();
        let mut pending = vec![(top, [String::new(), String::new()])];
        while let Some((position, [first, mut further])) = pending.pop() {
            let entry = &entries[position];
            let mut label = match entry.phrase(tree).filter(|_| position != top) {
                Some(phrase) if is_cut => phrase.at_most(BRIEF_CATEGORIES).named(),
                Some(phrase) => phrase.named(),
                None if top == 0 => "all rows".into(),
                None => format!("part {number}"),
            };
            if entry.hidden_leaves > 0 {
                label += &format!(" … {}", words::more_leaves(entry.hidden_leaves));
            }
            let has_grandchildren = entry.children.iter().any(|&c| !entries[c].children.is_empty());
            if entry.depth - entries[top].depth >= levels && has_grandchildren {
                last_part += 1;
                parts.push_back((position, last_part));
                label += &format!(" … see part {last_part}");
            } else {
                for (index, &child) in entry.children.iter().rev().enumerate() {
                    let guides = if index == 0 { ["└─ ", "   "] } else { ["├─ ", "│  "] };
                    pending.push((child, guides.map(|guide| format!("{further}{guide}"))));
                }
                further += if entry.children.is_empty() { "" } else { "│" };
            }
            let is_leaf = tree.nodes()[entry.node].split.is_none();
            let label = safe(&label).into_owned();
            lines.push(Line { guides: [first, further], label, node: entry.node, is_leaf });
        }
        print(page, &lines, room, &figures);
    }
    is_cut
}

fn print(page: &mut Page, lines: &[Line], room: usize, figures: &Figures) {
    let natural = lines.iter().map(|line| width(&line.guides[0]) + width(&line.label));
    let room = natural.max().unwrap_or(0).min(room);
    page.end_line();
    page.space(room);
    figures.print_heads(page);
    page.end_line();
    for line in lines {
        let indent = width(&line.guides[0]);
        let fits = indent + width(&line.label) <= room;
        let cells = if fits { room } else { room.saturating_sub(indent + GAP) };
        for (index, text) in wrap(&line.label, cells).iter().enumerate() {
            let guide = &line.guides[index.min(1)];
            page.put(guide, FAINT);
            page.space(if index == 0 { 0 } else { (indent + GAP).saturating_sub(width(guide)) });
            page.put(text, PLAIN);
            if index == 0 {
                page.space(room.saturating_sub(indent + width(text)));
                figures.print(page, line);
            }
            page.end_line();
        }
    }
}

/// The columns beside the outline: a leaf's answer, then the rows and their class shares.
struct Figures<'a> {
    tree: &'a Tree,
    answers: Vec<String>,
    /// The classes that have a column of shares.
    shared: std::ops::Range<u32>,
    /// Each column's heading and width.
    heads: Vec<(String, usize)>,
}

impl<'a> Figures<'a> {
    fn new(page: &Page, tree: &'a Tree, entries: &[Entry]) -> Self {
        let classes = tree.schema().classes();
        let answers: Vec<_> = classes.iter().map(|class| shorten(class, page.width / 4)).collect();
        let given = entries.iter().filter_map(|entry| tree.class(entry.node));
        let widest = given.map(|class| width(&answers[class as usize])).max().unwrap_or(0);
        let column = |head: String, cells: usize| (head.clone(), cells.max(width(&head)));
        let mut heads = vec![column(shorten(&tree.schema().target().name, 12), widest + 2)];
        let mut shared = 0..0;
        if tree.has_counts() {
            let weights = entries.iter().map(|entry| tree.nodes()[entry.node].weight());
            let widest = weights.map(|rows| page.digits.count(rows).len()).max().unwrap_or(0);
            heads.push(column("rows".into(), widest));
            let percent = page.digits.0.map_or(6, |digits| digits.min(17) + 4);
            let shares: Vec<_> = answers.iter().map(|name| column(name.clone(), percent)).collect();
            let needed: usize = heads.iter().chain(&shares).map(|head| GAP + head.1).sum();
            if classes.len() <= MAX_SHARE_COLUMNS && needed <= page.width / 2 {
                shared = 0..classes.len() as u32;
                heads.extend(shares);
            } else {
                heads.push(column("share".into(), percent));
            }
        }
        Self { tree, answers, shared, heads }
    }

    fn width(&self) -> usize {
        self.heads.iter().map(|head| GAP + head.1).sum()
    }

    fn print_heads(&self, page: &mut Page) {
        for (column, (head, _)) in self.heads.iter().enumerate() {
            self.put(page, column, head, FAINT);
        }
    }

    fn print(&self, page: &mut Page, line: &Line) {
        let (tree, digits) = (self.tree, page.digits);
        let ink = if line.is_leaf { PLAIN } else { FAINT };
        match tree.class(line.node).map(|class| (class, &self.answers[class as usize])) {
            Some((class, name)) if line.is_leaf => {
                self.put(page, 0, &format!("→ {name}"), class_ink(class).bold());
            }
            // The one share shown is the answer's, so a split must name its own too.
            Some((_, name)) if self.shared.is_empty() => {
                self.put(page, 0, &format!("  {name}"), ink)
            }
            _ => self.put(page, 0, "", ink),
        }
        if !tree.has_counts() {
            return;
        }
        self.put(page, 1, &digits.count(tree.nodes()[line.node].weight()), ink);
        let answer = tree.class(line.node).filter(|_| self.shared.is_empty());
        for (column, class) in (2..).zip(self.shared.clone().chain(answer)) {
            let share = or_undefined(words::share(tree, line.node, class), |s| digits.percent(s));
            self.put(page, column, &share, ink);
        }
    }

    fn put(&self, page: &mut Page, column: usize, text: &str, ink: anstyle::Style) {
        let spare = self.heads[column].1.saturating_sub(width(text));
        let before = if column == 0 { 0 } else { spare };
        page.space(GAP + before);
        page.put(text, ink);
        page.space(spare - before);
    }
}

pub(super) fn rules(page: &mut Page, tree: &Tree) {
    const MARGIN: usize = "  then ".len();
    let (digits, total) = (page.digits, tree.nodes()[0].weight());
    let clause = |page: &mut Page, word: &str, text: &str, ink| {
        for (index, line) in wrap(&safe(text), page.width - MARGIN).iter().enumerate() {
            let word = if index == 0 { word } else { "" };
            page.space(MARGIN - 1 - word.len());
            page.put(word, FAINT);
            page.space(1);
            page.put(line, ink);
            page.end_line();
        }
    };
    for (rule, number) in crate::rules::rules(tree).into_iter().zip(1..) {
        let mut heading = format!("Rule {number}");
        if let Some(confidence) = words::confidence(tree, rule.leaf) {
            let rows = tree.nodes()[rule.leaf].weight();
            let (share, confidence) = (digits.percent(rows / total), digits.percent(confidence));
            let rows = words::rows(rows, digits);
            heading += &format!(": support {rows} ({share}), confidence {confidence}");
        }
        page.paragraph(&heading, STRONG);
        for (index, condition) in rule.conditions.iter().enumerate() {
            clause(page, if index == 0 { "if" } else { "and" }, condition, PLAIN);
        }
        let answer = words::answer(tree, rule.leaf).unwrap_or_default();
        let conclusion = format!("{} = {answer}", tree.schema().target().name);
        let word = if rule.conditions.is_empty() { "always" } else { "then" };
        clause(page, word, &conclusion, class_ink(tree.class(rule.leaf).unwrap_or(0)));
    }
}
