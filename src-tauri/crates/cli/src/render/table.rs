use console::{Alignment, measure_text_width, pad_str, style};
use plugyard_manifest::visible;

/// Aligns by display width, so wide characters line up.
pub fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = [header.map(str::to_owned)]
        .into_iter()
        .chain(rows.map(|row| row.map(|cell| visible(&cell))))
        .collect();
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
