//! The members of one object of a scenario, taken one by one so that none goes unnoticed.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use clap::{Arg, Args, Command, FromArgMatches, error::ErrorKind};
use roomway_formats::suggest;
use serde_json::{Map, Value};

/// The longest piece of a file that a message quotes, in characters.
const MAX_QUOTE: usize = 60;

pub struct Fields(Map<String, Value>);

impl Fields {
    /// Fails on a key that is neither one of `own` nor an option of `command`. In a key, `-` and `_`
    /// are alike, and a null is as good as nothing.
    pub fn new(value: Value, own: &[&str], command: &Command) -> Result<Self> {
        let Value::Object(members) = value else {
            bail!("expected an object, but found {}", quote(&value))
        };
        let keys: Vec<_> = options(command).map(|(key, _)| key).collect();
        let known = || own.iter().copied().chain(keys.iter().map(String::as_str));
        let mut fields = Map::new();
        for (written, value) in members.into_iter().filter(|member| !member.1.is_null()) {
            let flag = written.replace('_', "-");
            let has_alias =
                |option: &Arg| option.get_all_aliases().is_some_and(|all| all.contains(&&*flag));
            let aliased = options(command).find(|(_, option)| has_alias(option));
            let key = aliased.map_or_else(|| written.replace('-', "_"), |(key, _)| key);
            if !known().any(|name| name == key) {
                let all =
                    || format!("the keys here are {}", known().collect::<Vec<_>>().join(", "));
                bail!(
                    "{} is not a key; {}",
                    quote(&written.into()),
                    suggest(&key, known()).unwrap_or_else(all)
                );
            }
            ensure!(fields.insert(key, value).is_none(), "`{written}` is given twice; keep one");
        }
        Ok(Self(fields))
    }

    /// A member, if it is there and `read` accepts it.
    pub fn take<T>(
        &mut self,
        key: &str,
        expected: &str,
        read: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(value) = self.0.shift_remove(key) else { return Ok(None) };
        let kind = if value.is_string() { "the text " } else { "" };
        let wrong = || anyhow!("`{key}` is {kind}{}; it must be {expected}", quote(&value));
        read(&value).ok_or_else(wrong).map(Some)
    }

    pub fn number(&mut self, key: &str) -> Result<Option<f64>> {
        self.take(key, "a finite number", Value::as_f64)
    }

    pub fn flag(&mut self, key: &str) -> Result<bool> {
        Ok(self.take(key, "true or false", Value::as_bool)?.unwrap_or(false))
    }

    pub fn text(&mut self, key: &str) -> Result<Option<String>> {
        self.take(key, "a string", |value| value.as_str().map(String::from))
    }

    pub fn point(&mut self, key: &str) -> Result<Option<[f64; 3]>> {
        self.take(key, "three finite numbers, [x, y, z]", |value| {
            serde_json::from_value(value.clone()).ok()
        })
    }

    /// A string or a whole number, as it was written.
    pub fn id(&mut self, key: &str) -> Result<Option<Value>> {
        let is_id = |value: &&Value| value.is_string() || value.is_i64() || value.is_u64();
        self.take(key, "a string or a whole number", |value| Some(value).filter(is_id).cloned())
    }

    /// Makes a member that names a file relative to a folder.
    pub fn relative_to(&mut self, key: &str, folder: &Path) -> Result<()> {
        if let Some(name) = self.text(key)? {
            self.0.insert(key.into(), folder.join(name).to_string_lossy().into());
        }
        Ok(())
    }

    /// Reads all members that are left as options of the command line, which keeps the two alike.
    pub fn into_options<T: FromArgMatches>(
        mut self,
        command: &mut Command,
        input: Option<&Path>,
    ) -> Result<T> {
        let mut words: Vec<std::ffi::OsString> = Vec::new();
        for (key, option) in options(command) {
            let long = key.replace('_', "-");
            if !option.get_action().takes_values() {
                words.extend(self.flag(&key)?.then(|| format!("--{long}").into()));
            } else if let Some(value) = self.0.shift_remove(&key) {
                let parts = value
                    .as_array()
                    .map_or_else(|| vec![name(&value)], |all| all.iter().map(name).collect());
                let repeats = matches!(option.get_action(), clap::ArgAction::Append);
                let values = if repeats { parts } else { vec![parts.join(",")] };
                words.extend(values.iter().map(|value| format!("--{long}={value}").into()));
            }
        }
        words.extend(input.into_iter().flat_map(|path| ["--".into(), path.into()]));
        let matches = command.try_get_matches_from_mut(words).map_err(reword)?;
        T::from_arg_matches(&matches).map_err(reword)
    }
}

/// The options that help shows, each with its key: the long flag, with `_` for `-`.
fn options(command: &Command) -> impl Iterator<Item = (String, &Arg)> {
    let shown = command.get_arguments().filter(|option| !option.is_hide_set());
    shown.filter_map(|option| Some((option.get_long()?.replace('-', "_"), option)))
}

/// A command that has only the given options.
pub fn command_of<T: Args>() -> Command {
    let mut command =
        T::augment_args(Command::new("scenario").no_binary_name(true).disable_help_flag(true));
    command.build();
    command
}

/// The first paragraph of a complaint about an option; the rest is advice on the command line.
fn reword(error: clap::Error) -> anyhow::Error {
    let text = error.render().to_string();
    let first = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    let first = first.split_whitespace().collect::<Vec<_>>().join(" ");
    match error.kind() {
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => anyhow!(first.replace("'--", "'")),
        _ => anyhow!(first),
    }
}

/// A string without its quotes, or any other value as JSON has it.
pub fn name(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// A value, short and printable enough for a message.
pub fn quote(value: &Value) -> String {
    let text = name(value);
    let shown: String =
        text.chars().take(MAX_QUOTE).map(|c| if c.is_control() { '?' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(MAX_QUOTE).is_some() { "..." } else { "" })
}
