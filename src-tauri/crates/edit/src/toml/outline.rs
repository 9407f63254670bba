//! Puts the blocks of an entry back among their former neighbours.

use std::collections::{HashMap, HashSet};

use super::blocks::Block;
use crate::editor::{Mark, Name, Outline};
use crate::text::{self, Splice};

impl Outline {
    pub(super) fn of(text: &str, blocks: &[Block], path: &[&str]) -> Option<Self> {
        let last = blocks.iter().rposition(|block| block.is_within(path))?;
        let mut end = 0;
        let marks = blocks[..=last].iter().zip(names(blocks, path)).map(|(block, name)| {
            let gap = text[end..block.lead.max(end)].matches('\n').count();
            end = block.lines.end;
            let source = || (text[block.lead..block.lines.start].into(), text[block.lines.clone()].into());
            Mark { name, gap, source: block.is_within(path).then(source) }
        });
        Some(Self(marks.collect()))
    }

    pub(super) fn restore(&self, text: &str, blocks: &[Block], path: &[&str]) -> Vec<Splice> {
        let present: HashMap<Name, usize> = names(blocks, path).into_iter().zip(0..).collect();
        let mut cursor = Cursor { text, ahead: blocks, at: 0 };
        let (mut splices, mut replaced, mut gap) = (Vec::new(), HashSet::new(), 0_usize);
        for mark in &self.0 {
            gap = gap.saturating_add(mark.gap);
            if let Some(&index) = present.get(&mark.name) {
                let block = &blocks[index];
                if let Some((_, lines)) = &mark.source {
                    splices.push(Splice::replace(block.lines.clone(), lines));
                    replaced.insert(index);
                }
                (cursor.at, cursor.ahead, gap) = (block.lines.end, &blocks[index + 1..], 0);
            } else if let Some((lead, lines)) = &mark.source {
                cursor.advance(std::mem::take(&mut gap), mark.name.is_table, &path[..path.len() - 1]);
                splices.push(Splice::insert(cursor.at, format!("{lead}{lines}")));
            }
        }
        let stale = blocks
            .iter()
            .enumerate()
            .filter(|(index, block)| block.is_within(path) && !replaced.contains(index));
        splices.extend(stale.map(|(_, block)| Splice::delete(block.with_lead())));
        splices
    }
}

/// A line start between two blocks.
struct Cursor<'a> {
    text: &'a str,
    ahead: &'a [Block<'a>],
    at: usize,
}

impl Cursor<'_> {
    /// Moves over `gap` lines between blocks, and over the siblings that were added among them since.
    fn advance(&mut self, mut gap: usize, for_table: bool, parent: &[&str]) {
        loop {
            let next = self.ahead.first();
            let limit =
                next.map_or(self.text.len(), |next| if for_table { next.lead } else { next.lines.start });
            while gap > 0 && self.at < limit {
                (self.at, gap) = (text::next_line(self.text, self.at), gap - 1);
            }
            let Some(next) = next else { return };
            // A header put before a pair would capture it.
            let would_capture = for_table && !next.first.is_header;
            if !(would_capture || (gap > 0 && next.first.is_header == for_table && next.is_within(parent))) {
                return;
            }
            (self.at, self.ahead) = (next.lines.end, &self.ahead[1..]);
        }
    }
}

/// A name for each block. The block that `set` would replace bears the name of its entry, so that it is
/// found again after the entry or a sibling was replaced.
fn names(blocks: &[Block], path: &[&str]) -> Vec<Name> {
    let parent = &path[..path.len() - 1];
    let mut named: HashSet<_> = blocks.iter().map(|block| &block.first.path[..]).collect();
    let mut counts = HashMap::new();
    let names = blocks.iter().map(|block| {
        let entry =
            block.first.path.get(..path.len()).filter(|entry| block.is_within(parent) && named.insert(entry));
        let keys = entry.unwrap_or(&block.first.path);
        let occurrence = *counts.entry(keys).and_modify(|count| *count += 1).or_insert(0);
        Name {
            path: keys.iter().map(|key| key.to_string()).collect(),
            is_table: block.first.is_header,
            occurrence,
        }
    });
    names.collect()
}
