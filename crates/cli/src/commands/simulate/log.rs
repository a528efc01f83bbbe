//! The CSV log of positions.

use std::io::{self, Write};

use roomway::AgentState;

use crate::console::rounded;

/// Spreadsheets keep fifteen digits.
const EXACT_BELOW: u64 = 10u64.pow(15);
const MONTHS: &str =
    "january february march april may june july august september october november december";

pub struct Log<'a> {
    out: &'a mut dyn Write,
    /// Each agent's id, as a field.
    ids: Vec<String>,
}

impl<'a> Log<'a> {
    pub fn new(out: &'a mut dyn Write, ids: impl Iterator<Item = String>) -> io::Result<Self> {
        writeln!(out, "time,agent,x,y,z,heading")?;
        Ok(Self { out, ids: ids.map(field).collect() })
    }

    pub fn row(&mut self, time: f64, place: usize, agent: &AgentState<'_>) -> io::Result<()> {
        let [x, y, z] = agent.position().map(|at| rounded(at, 6));
        let (time, heading) = (rounded(time, 6), rounded(agent.heading(), 3) % 360.0);
        writeln!(self.out, "{time},{},{x},{y},{z},{heading}", self.ids[place])
    }
}

/// Whether a spreadsheet would run an id as a formula, or take it for a number, a date or a truth value
/// and write it back in another form.
fn would_change(id: &str) -> bool {
    if id
        .parse::<i64>()
        .is_ok_and(|number| number.to_string() == id && number.unsigned_abs() < EXACT_BELOW)
    {
        return false;
    }
    let lower = id.trim().to_lowercase();
    let words = || lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_month =
        |word: &str| word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word));
    let is_mark = |word: &str| ["e", "a", "am", "p", "pm", "t", "z"].contains(&word);
    let is_numeric = lower.contains(|c: char| c.is_ascii_digit())
        && words().all(|word| is_month(word) || is_mark(word))
        && (!lower.starts_with(char::is_alphabetic) || words().next().is_some_and(is_month));
    is_numeric
        || ["true", "false"].contains(&&*lower)
        || id.starts_with(|c: char| c.is_whitespace() || "=+-@#'".contains(c))
}

/// An id as CSV has it. One that a spreadsheet would change gets the apostrophe that marks text there.
fn field(id: String) -> String {
    let id = if would_change(&id) { format!("'{id}") } else { id };
    // Spreadsheets in many languages also part fields at semicolons.
    match id.contains([',', ';', '"', '\n', '\r', '\t']) {
        true => format!("\"{}\"", id.replace('"', "\"\"")),
        false => id,
    }
}
