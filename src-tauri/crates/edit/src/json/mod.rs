//! JSON, with comments and trailing commas.

mod parse;
mod read;
mod surrogates;
mod write;

use serde_json::Value;

use crate::braces::{Braces, Habits};
use crate::editor::{Editor, Source};
use crate::layout::{Entry, Map, Place};
use crate::text::{self, Comments, Splice};
use crate::tree;
pub use parse::{JsonFault, JsonRules, parse_json};
pub(crate) use read::read;
pub use surrogates::mask_lone_surrogates;
use write::Style;
pub(crate) use write::render;

pub(crate) struct Json {
    /// Absent while the file holds no value.
    root: Option<Box<Map>>,
}

impl Editor for Json {
    fn set(&self, text: &str, path: &[&str], value: &Value) -> Option<Vec<Splice>> {
        let Some(root) = &self.root else {
            let document = render(&tree::nest(path, value), text::line_break(text, 0));
            return Some(vec![Splice::insert(text::content_end(text), document)]);
        };
        let (place, braces) = self.locate(text, path)?;
        let style = style(text, root, &place);
        if let Some(entry) = place.entry {
            let written = style.value(value, own_indent(text, entry));
            let written = surrogates::keep_lone_surrogates(&text[entry.value.clone()], written);
            return Some(vec![Splice::replace(entry.value.clone(), written)]);
        }
        let habits = habits(text, &place, &style);
        let indent =
            place.map.entries.last().map_or(habits.first_indent.as_deref(), |last| own_indent(text, last));
        let pair = style.pair(place.key, &tree::nest(place.rest, value), indent);
        Some(braces.append(&pair.into(), &habits))
    }

    fn remove(&self, text: &str, path: &[&str]) -> Option<Vec<Splice>> {
        let (place, braces) = self.locate(text, path)?;
        Some(braces.remove(place.target()?))
    }

    fn excerpt(&self, text: &str, path: &[&str]) -> Option<Source> {
        let (place, braces) = self.locate(text, path)?;
        Some(Source::Pair(braces.excerpt(place.target()?)))
    }

    fn restore(&self, text: &str, path: &[&str], source: &Source) -> Option<Vec<Splice>> {
        let Source::Pair(pair) = source else { return None };
        let (place, braces) = self.locate(text, path)?;
        let style = style(text, self.root.as_ref()?, &place);
        Some(braces.restore(&place, pair, &habits(text, &place, &style)))
    }
}

impl Json {
    fn locate<'a>(&'a self, text: &'a str, path: &'a [&str]) -> Option<(Place<'a>, Braces<'a>)> {
        let place = self.root.as_ref()?.locate(path)?;
        let braces = Braces::of(text, Comments::Slashes, place.map)?;
        Some((place, braces))
    }
}

/// The entry's indentation, if it starts a line.
fn own_indent<'a>(text: &'a str, entry: &Entry) -> Option<&'a str> {
    text::starts_line(text, entry.key.start).then(|| text::indent(text, entry.key.start))
}

fn opening(map: &Map) -> usize {
    map.interior.as_ref().map_or(0, |interior| interior.start)
}

/// The style of the maps on the way to `place`; the nearer one wins.
fn style<'a>(text: &'a str, root: &Map, place: &Place) -> Style<'a> {
    let mut style = Style::plain(text::line_break(text, opening(place.map)));
    for map in [root].into_iter().chain(place.parents.iter().filter_map(|parent| parent.map.as_deref())) {
        let Some(last) = map.entries.last() else { continue };
        style.tight = &text[last.key.end..last.value.start] == ":";
        if let Some(indent) = own_indent(text, last) {
            let unit = indent.strip_prefix(text::indent(text, opening(map)));
            style.unit = unit.filter(|unit| !unit.is_empty()).unwrap_or(style.unit);
            style.trailing_comma =
                Braces::of(text, Comments::Slashes, map).is_some_and(|braces| braces.has_trailing_comma());
        }
    }
    style
}

fn habits(text: &str, place: &Place, style: &Style) -> Habits {
    let open = opening(place.map);
    let spread = place.parents.last().is_none_or(|parent| own_indent(text, parent).is_some())
        || Comments::Slashes.rest_of_line(text, open).is_some();
    Habits {
        first_indent: spread.then(|| [text::indent(text, open), style.unit].concat()),
        trailing_comma: style.trailing_comma,
        tight: style.tight,
        padding: "",
    }
}
