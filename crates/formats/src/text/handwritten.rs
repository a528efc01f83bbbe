//! JSON and TOML as people write them: with comments, with keys in any case, and with slips.
//!
//! The text is made plain before a strict parser sees it. Nothing moves, so the parser's lines hold.

use std::fmt;

use serde::de::DeserializeOwned;

/// The most characters of a wrong name that are compared with the known ones.
const MAX_COMPARED: usize = 60;
/// The Jaro-Winkler similarity above which one name is taken for a slip for another.
const ALIKE: f64 = 0.8;

/// Reads hand-written JSON. An error has the line, and for a mistyped key the likely one.
pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_str(&plain(text, &["\""], ':')).map_err(with_suggestion)
}

/// Hand-written TOML, as a TOML parser takes it.
pub fn plain_toml(text: &str) -> String {
    plain(text, &["\"\"\"", "'''", "\"", "'"], '=')
}

/// Drops a byte order mark, comments and trailing commas, and puts all but the strings that are values
/// in lower case. `quotes` open strings, and a string before `assignment` is a key.
fn plain(text: &str, quotes: &[&str], assignment: char) -> String {
    let (mut plain, mut rest) = (String::new(), text.trim_start_matches('\u{feff}'));
    while let Some(first) = rest.chars().next() {
        if first == '#' || rest.starts_with("//") {
            rest = &rest[rest.find(['\n', '\r']).unwrap_or(rest.len())..];
        } else if let Some(quote) = quotes.iter().find(|&quote| rest.starts_with(quote)) {
            let start = plain.len();
            let (string, after) = rest.split_at(string_length(rest, quote));
            plain.push_str(string);
            if after.trim_start().starts_with(assignment) {
                plain[start..].make_ascii_lowercase();
            }
            rest = after;
        } else {
            if matches!(first, ']' | '}')
                && let Some(before) = plain.trim_end().strip_suffix(',')
            {
                plain.replace_range(before.len()..=before.len(), " ");
            }
            // Text copied from a web page has spaces that do not break.
            plain.push(if first == '\u{a0}' { ' ' } else { first.to_ascii_lowercase() });
            rest = &rest[first.len_utf8()..];
        }
    }
    plain
}

/// The bytes of the string with which a text begins, with its quotes. One left open takes them all.
fn string_length(text: &str, quote: &str) -> usize {
    let (bytes, quote) = (text.as_bytes(), quote.as_bytes());
    let mut at = quote.len();
    while at < bytes.len() && !bytes[at..].starts_with(quote) {
        at += if bytes[at] == b'\\' && quote[0] == b'"' { 2 } else { 1 };
    }
    // Within triple quotes, the content may itself end in quotes.
    while quote.len() > 1 && bytes.get(at + quote.len()) == Some(&quote[0]) {
        at += 1;
    }
    bytes.len().min(at + quote.len())
}

/// A parser's message. Where it lists the names that it expected, it gains the likely one.
pub fn with_suggestion(error: impl fmt::Display) -> String {
    let message = error.to_string().trim_end().to_owned();
    // Serde writes "unknown field `wrong`, expected one of `a`, `b`", and keeps the parts to itself.
    let question = ["unknown field `", "unknown variant `"].iter().find_map(|opening| {
        let (wrong, known) = message.split_once(opening)?.1.split_once("`, expected ")?;
        suggest(wrong, known.lines().next()?.split('`').skip(1).step_by(2))
    });
    question.map_or_else(|| message.clone(), |question| format!("{message}; {question}"))
}

/// A question that offers the known name most like a wrong one, if any is like it.
pub fn suggest<'a>(wrong: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let wrong = wrong.chars().take(MAX_COMPARED).collect::<String>().to_lowercase();
    let rated = known.map(|name| (likeness(&wrong, &name.to_lowercase()), name));
    let (likeness, best) = rated.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (likeness >= ALIKE).then(|| format!("did you mean `{best}`?"))
}

/// Jaro-Winkler alone is too harsh on one slip in a short name.
fn likeness(wrong: &str, name: &str) -> f64 {
    let one_slip = name.len() > 1 && strsim::osa_distance(wrong, name) == 1;
    strsim::jaro_winkler(wrong, name).max(if one_slip { ALIKE } else { 0.0 })
}
