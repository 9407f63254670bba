use console::{Alignment, measure_text_width, pad_str, style};
use plugyard_manifest::visible;

/// A table, or the sentence `if_empty` where it would have no rows.
pub fn table_or<const N: usize>(
    if_empty: &str,
    header: [&str; N],
    rows: impl ExactSizeIterator<Item = [String; N]>,
) -> String {
    if rows.len() == 0 { if_empty.to_owned() } else { table(header, rows) }
}

/// Aligns by display width, so wide characters line up.
pub fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows = rows.map(|row| row.map(|cell| visible(&cell)));
    let rows: Vec<_> = [header.map(str::to_owned)].into_iter().chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |(index, row): (usize, &[String; N])| {
        let cells: Vec<_> =
            row.iter().zip(widths).map(|(cell, width)| pad_str(cell, width, Alignment::Left, None)).collect();
        let text = cells.join("  ").trim_end().to_owned();
        if index == 0 { style(text).dim().to_string() } else { text }
    };
    rows.iter().enumerate().map(line).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_and_combining_characters_keep_the_columns_in_line() {
        let rows = [["文件", "1"], ["e\u{301}", "2"], ["abcde", "3"]].map(|row| row.map(str::to_owned));
        let text = console::strip_ansi_codes(&table(["A", "B"], rows.into_iter())).into_owned();
        assert_eq!(text, "A      B\n文件   1\ne\u{301}      2\nabcde  3");
    }
}
