//! Making hand-written JSON and TOML plain leaves their values as they are.

use roomway_formats::{from_json, plain_toml};
use serde_json::{Value, json};

#[test]
fn json_strings_keep_their_case_and_what_looks_like_comments() {
    let text = r#"{"NAME" : "A // \"B\" # é\\", // it's "odd
                   "List": ["X", TRUE, 1E2]} # the end"#;
    let due = json!({"name": "A // \"B\" # é\\", "list": ["X", true, 100.0]});
    assert_eq!(from_json::<Value>(text), Ok(due));
}

#[test]
fn toml_strings_of_every_kind_are_kept() {
    for value in [r#""A \" #B""#, r"'C:\'", "\"\"\"A\n# \"B\"\"\"\"", "'''It's // A\n'''", "\"\""] {
        let text = format!("[[TABLE]] // it's\n'Key' = {value} # \"\nNext = 1");
        assert_eq!(plain_toml(&text), format!("[[table]] \n'key' = {value} \nnext = 1"));
    }
}

#[test]
fn text_that_is_cut_anywhere_is_an_error() {
    let text = r#"{"é": "\"é\\"}"#;
    for (end, _) in text.char_indices() {
        assert!(from_json::<Value>(&text[..end]).is_err());
    }
}
