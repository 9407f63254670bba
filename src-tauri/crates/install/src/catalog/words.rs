//! The words of a search.

const MAX_WORDS: usize = 12;

/// A word has only letters and digits, so nothing that is typed is ever read as a query's syntax.
pub fn search_words(text: &str) -> Vec<String> {
    let text = text.trim().trim_start_matches("registry:").trim_start_matches("io.github.");
    words_of(text).into_iter().take(MAX_WORDS).collect()
}

pub fn words_of(text: &str) -> Vec<String> {
    text.to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}
