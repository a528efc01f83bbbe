//! Rooms on disk, in one SQLite file.

use std::{fs, path::Path, sync::Mutex, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Connection, ErrorCode, OptionalExtension, params};

use crate::lock;

const FILE: &str = "rooms.sqlite";
/// "rway", which marks the file as ours.
const APPLICATION_ID: i32 = 0x7277_6179;

/// Step `n` leads from schema version `n` to the next. Released steps never change.
/// Maps have their own table, so that saving entities does not write a map again.
const MIGRATIONS: &[&str] = &["
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
    CREATE TABLE rooms (name TEXT PRIMARY KEY, state TEXT NOT NULL) STRICT;
    CREATE TABLE maps (
        room TEXT PRIMARY KEY REFERENCES rooms (name) ON DELETE CASCADE,
        epoch INTEGER NOT NULL,
        origin TEXT NOT NULL,
        rway BLOB NOT NULL
    ) STRICT;
"];

/// A room's map, as it is stored.
pub struct StoredMap {
    pub epoch: u32,
    /// The digest of its [`crate::Origin`]; empty if no input is known to give this map.
    pub origin: String,
    pub rway: Vec<u8>,
}

/// The database, or nothing if rooms last only as long as the server.
pub struct Store(Option<Mutex<Connection>>);

impl Store {
    pub fn open(folder: Option<&Path>) -> Result<Self> {
        let Some(folder) = folder else { return Ok(Self(None)) };
        let path = folder.join(FILE);
        let opened =
            create(folder, &path).and_then(|()| connect(&path)).map_err(|error| {
                match error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code) {
                    Some(ErrorCode::DatabaseBusy) => {
                        anyhow::anyhow!("another server is using it; give each its own --data")
                    }
                    _ => error,
                }
            });
        Ok(Self(Some(Mutex::new(opened.with_context(|| path.display().to_string())?))))
    }

    pub fn is_lasting(&self) -> bool {
        self.0.is_some()
    }

    /// A stored value, which is made and stored if there is none.
    pub fn setting(&self, name: &str, make: impl FnOnce() -> Result<String>) -> Result<String> {
        let find = "SELECT value FROM settings WHERE name = ?";
        if let Some(value) =
            self.with(|db| db.query_row(find, [name], |row| row.get(0)).optional())?
        {
            return Ok(value);
        }
        let value = make()?;
        self.with(|db| db.execute("INSERT INTO settings VALUES (?, ?)", [name, &value]))?;
        Ok(value)
    }

    pub fn names(&self) -> Result<Vec<String>> {
        self.with(|db| {
            db.prepare("SELECT name FROM rooms ORDER BY name")?
                .query_map([], |row| row.get(0))?
                .collect()
        })
    }

    /// A room's state, as JSON, and its map.
    pub fn load(&self, name: &str) -> Result<Option<(String, StoredMap)>> {
        let find =
            "SELECT state, epoch, origin, rway FROM rooms JOIN maps ON room = name WHERE name = ?";
        let read = |row: &rusqlite::Row| {
            Ok((
                row.get(0)?,
                StoredMap { epoch: row.get(1)?, origin: row.get(2)?, rway: row.get(3)? },
            ))
        };
        self.with(|db| db.query_row(find, [name], read).optional())
    }

    /// Writes a room's state, and its map if that changed. Both are on disk on return, or neither.
    pub fn save(&self, name: &str, state: &str, map: Option<&StoredMap>) -> Result<()> {
        self.with(|db| {
            let change = db.transaction()?;
            let upsert =
                "INSERT INTO rooms VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET state = ?2";
            change.execute(upsert, [name, state])?;
            if let Some(StoredMap { epoch, origin, rway }) = map {
                change.execute(
                    "REPLACE INTO maps VALUES (?, ?, ?, ?)",
                    params![name, epoch, origin, rway],
                )?;
            }
            change.commit()
        })
    }

    pub fn set_origin(&self, name: &str, origin: &str) -> Result<()> {
        self.with(|db| {
            db.execute("UPDATE maps SET origin = ? WHERE room = ?", [origin, name]).map(drop)
        })
    }

    pub fn delete(&self, name: &str) -> Result<()> {
        self.with(|db| db.execute("DELETE FROM rooms WHERE name = ?", [name]).map(drop))
    }

    /// Without a database nothing is found, and writing does nothing.
    fn with<T: Default>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        Ok(self.0.as_ref().map(|db| work(&mut lock(db))).transpose()?.unwrap_or_default())
    }
}

/// Whether a file is a store's database, or its log.
pub fn is_own(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(FILE))
}

/// The file holds the token and maps of people's homes, so only its owner may read it.
fn create(folder: &Path, path: &Path) -> Result<()> {
    fs::create_dir_all(folder).context("cannot make its folder")?;
    // Closing any handle on a file drops all of the process's locks on it, so open none needlessly.
    if !path.exists() {
        let mut options = fs::OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.append(true).create(true).open(path).context("cannot write")?;
    }
    Ok(())
}

fn connect(path: &Path) -> Result<Connection> {
    let mut db = Connection::open(path)?;
    db.busy_timeout(Duration::from_millis(500))?;
    db.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    let number =
        |db: &Connection, name: &str| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let (owner, version) = (number(&db, "application_id")?, number(&db, "user_version")?);
    let is_new = owner == 0 && number(&db, "schema_version")? == 0;
    ensure!(
        is_new || owner == APPLICATION_ID,
        "this is another program's database; choose another --data"
    );
    let Some(steps) = usize::try_from(version).ok().and_then(|version| MIGRATIONS.get(version..))
    else {
        bail!(
            "its schema is version {version}, and this Roomway knows up to {}; use a newer one",
            MIGRATIONS.len()
        );
    };
    // FULL syncs the log at every commit, so an acknowledged save outlasts a power cut too.
    db.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 16777216;",
    )?;
    let change = db.transaction_with_behavior(rusqlite::TransactionBehavior::Exclusive)?;
    steps.iter().try_for_each(|step| change.execute_batch(step))?;
    change.pragma_update(None, "application_id", APPLICATION_ID)?;
    change.pragma_update(None, "user_version", MIGRATIONS.len() as i32)?;
    change.commit()?;
    Ok(db)
}
