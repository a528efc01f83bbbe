//! A scripted client of shared rooms. It follows `docs/protocol.md`, and shares no code with the server.

use std::{
    collections::BTreeMap,
    io::{ErrorKind, Read, Write},
    net::{SocketAddr, TcpStream},
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tungstenite::{Error, Message, WebSocket, protocol::WebSocketConfig};

/// A wait fails after this long. It only bounds a test that is going to fail anyway.
const PATIENCE: Duration = Duration::from_secs(60);

/// Where a room is, and its server's token.
#[derive(Clone, Debug)]
pub struct Door {
    /// The server's address.
    pub address: SocketAddr,
    /// The token.
    pub token: String,
    /// The room's name.
    pub room: String,
}

/// An answer to an HTTP request.
#[derive(Debug)]
pub struct Response {
    /// The status code.
    pub status: u16,
    /// The headers, in lower case.
    pub headers: String,
    /// The body.
    pub body: Vec<u8>,
}

impl Response {
    /// The body as JSON.
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body)
            .unwrap_or_else(|_| panic!("{}: {}", self.status, self.text()))
    }

    /// The body as text.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into()
    }
}

impl Door {
    /// Makes a request with exactly these extra headers, each ending in CRLF.
    pub fn raw(&self, method: &str, path: &str, headers: &str, body: &[u8]) -> Response {
        let (mut stream, address) = (TcpStream::connect(self.address).unwrap(), self.address);
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let length = if headers.contains("Content-Length") {
            String::new()
        } else {
            format!("Content-Length: {}\r\n", body.len())
        };
        let head = format!(
            "{method} {path} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n{length}{headers}\r\n"
        );
        // A server that refuses may close before it has read all of the body.
        let _ = stream.write_all(&[head.as_bytes(), body].concat());
        let mut bytes = Vec::new();
        let _ = stream.read_to_end(&mut bytes);
        let end = bytes.windows(4).position(|four| four == b"\r\n\r\n").expect("an HTTP response");
        let headers = String::from_utf8_lossy(&bytes[..end]).to_lowercase();
        Response {
            status: headers[9..12].parse().unwrap(),
            headers,
            body: bytes.split_off(end + 4),
        }
    }

    /// Makes a request with the token. A path without a leading slash is below the room's.
    pub fn http(&self, method: &str, path: &str, body: &[u8]) -> Response {
        let below = format!("/api/rooms/{}/{path}", self.room);
        let path = if path.starts_with('/') { path } else { below.trim_end_matches('/') };
        self.raw(method, path, &format!("Authorization: Bearer {}\r\n", self.token), body)
    }

    /// Posts JSON below the room's path.
    pub fn post(&self, path: &str, body: &Value) -> Response {
        self.http("POST", path, body.to_string().as_bytes())
    }

    /// The value of each metric, under its name with its labels.
    pub fn metrics(&self) -> BTreeMap<String, f64> {
        let text = self.http("GET", "/metrics", b"").text();
        let samples = text
            .lines()
            .filter(|line| !line.starts_with('#'))
            .map(|line| line.rsplit_once(' ').unwrap());
        samples.map(|(name, value)| (name.to_owned(), value.parse().unwrap())).collect()
    }

    /// Opens a socket, and says nothing.
    pub fn knock(&self) -> Peer {
        let stream = TcpStream::connect(self.address).unwrap();
        stream.set_nodelay(true).unwrap();
        let url = format!("ws://{}/api/rooms/{}/socket", self.address, self.room);
        let config = WebSocketConfig::default().read_buffer_size(16 << 10).max_frame_size(None);
        let (socket, _) =
            tungstenite::client::client_with_config(url, stream, Some(config)).unwrap();
        Peer { socket, view: View::default(), last_ref: 0 }
    }

    /// Sends a `hello`, with these members added or replaced.
    pub fn greet(&self, members: Value) -> Peer {
        let (mut peer, mut hello) =
            (self.knock(), json!({"type": "hello", "protocol": 1, "token": self.token}));
        hello.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
        peer.send(&hello);
        peer
    }

    /// Greets, and waits for the room's state.
    #[track_caller]
    pub fn join(&self, members: Value) -> Peer {
        let mut peer = self.greet(members);
        peer.until(|view| !view.quest.is_null());
        peer.sync();
        peer
    }
}

/// All that a client has been told.
#[derive(Debug, Default)]
#[allow(missing_docs)]
pub struct View {
    pub welcome: Value,
    pub map: Value,
    pub quest: Value,
    pub transform: Value,
    /// The epoch of the map that the transform is known to fit.
    pub aligned_in: Value,
    pub controller: Value,
    /// The health and the score that a phone was last told.
    pub standing: Value,
    pub entities: BTreeMap<u64, Value>,
    /// Each chunk's header and arrays.
    pub chunks: BTreeMap<String, (Value, Vec<u8>)>,
    pub picture: Option<(Value, Vec<u8>)>,
    pub events: Vec<Value>,
    /// Each `ok` and `error` that has not been taken.
    pub answers: Vec<Value>,
    /// How often all entities were sent anew.
    pub resets: usize,
    pub moves: usize,
    pub bytes: usize,
    /// The close code, or 1006 if there was none.
    pub closed: Option<u16>,
    /// Set this to count moves without applying them.
    pub skims: bool,
}

impl View {
    /// The entities of a kind.
    pub fn all(&self, kind: &str) -> Vec<Value> {
        self.entities.values().filter(|entity| entity["kind"] == kind).cloned().collect()
    }

    /// One entity, or null.
    pub fn entity(&self, id: &Value) -> &Value {
        id.as_u64().and_then(|id| self.entities.get(&id)).unwrap_or(&Value::Null)
    }

    /// Whether an event of a kind has come.
    pub fn saw(&self, kind: &str) -> bool {
        self.events.iter().any(|event| event["kind"] == kind)
    }

    fn hear_text(&mut self, message: Value) {
        let list = |name: &str| message[name].as_array().unwrap();
        match message["type"].as_str().unwrap() {
            "welcome" => self.welcome = message,
            "map" => self.map = message,
            "quest" => self.quest = message,
            "transform" => {
                (self.transform, self.aligned_in) =
                    (message["matrix"].clone(), message["aligned_in"].clone())
            }
            "controller" => {
                self.controller = message["connected"].clone();
                self.standing = json!([message["health"], message["score"]]);
            }
            "event" => self.events.push(message),
            "ok" | "error" => self.answers.push(message),
            "chunks_removed" => {
                list("ids").iter().for_each(|id| drop(self.chunks.remove(id.as_str().unwrap())))
            }
            "entities" => {
                if message["reset"] == true {
                    self.entities.clear();
                    self.resets += 1;
                }
                list("removed")
                    .iter()
                    .for_each(|id| drop(self.entities.remove(&id.as_u64().unwrap())));
                self.entities.extend(
                    list("set")
                        .iter()
                        .map(|entity| (entity["id"].as_u64().unwrap(), entity.clone())),
                );
            }
            other => panic!("the protocol has no message `{other}`"),
        }
    }

    fn hear_binary(&mut self, bytes: &[u8]) {
        let (header, arrays) = split(bytes);
        match header["type"].as_str().unwrap() {
            "chunk" => drop(
                self.chunks.insert(header["id"].as_str().unwrap().into(), (header, arrays.into())),
            ),
            "camera" => self.picture = Some((header, arrays.into())),
            "moves" => {
                assert_eq!(header["count"], arrays.len() / 24);
                self.moves += arrays.len() / 24;
                for record in arrays.chunks(24).filter(|_| !self.skims) {
                    let id = u32::from_le_bytes(record[..4].try_into().unwrap());
                    let entity = self.entities.get_mut(&id.into()).expect("a known entity");
                    let parts = record[16..]
                        .as_chunks()
                        .0
                        .iter()
                        .map(|&part| f64::from(i16::from_le_bytes(part)) / 32767.0);
                    (entity["position"], entity["rotation"]) =
                        (floats(&record[4..16]).into(), parts.collect());
                }
            }
            other => panic!("the protocol has no binary message `{other}`"),
        }
    }
}

/// One socket.
pub struct Peer {
    /// The socket itself, for sending what no client should.
    pub socket: WebSocket<TcpStream>,
    /// All that it has been told.
    pub view: View,
    last_ref: u64,
}

impl Peer {
    /// The id of its avatar.
    pub fn id(&self) -> Value {
        self.view.welcome["player"].clone()
    }

    /// Sends JSON. If the server has closed the socket, reading will tell.
    pub fn send(&mut self, message: &Value) {
        let _ = self.socket.send(Message::text(message.to_string()));
    }

    /// Sends a message, binary if it has arrays, and waits for its `ok` or `error`.
    #[track_caller]
    pub fn try_with(&mut self, mut message: Value, arrays: Option<&[u8]>) -> Value {
        self.last_ref += 1;
        let number = self.last_ref;
        message["ref"] = number.into();
        match arrays {
            Some(arrays) => drop(self.socket.send(Message::binary(binary(&message, arrays)))),
            None => self.send(&message),
        }
        self.until(|view| view.answers.iter().any(|answer| answer["ref"] == number));
        self.view.answers.extract_if(.., |answer| answer["ref"] == number).next().unwrap()
    }

    /// Sends a message that must succeed, and gives its `ok`.
    #[track_caller]
    pub fn ask(&mut self, message: Value) -> Value {
        let answer = self.try_with(message.clone(), None);
        assert_eq!(answer["type"], "ok", "{message} got {answer}");
        answer
    }

    /// Sends triangles as a `chunk` with these members, and gives the answer.
    #[track_caller]
    pub fn chunk(
        &mut self,
        mut header: Value,
        positions: &[[f32; 3]],
        triangles: &[[u32; 3]],
    ) -> Value {
        (header["type"], header["vertices"], header["triangles"]) =
            ("chunk".into(), positions.len().into(), triangles.len().into());
        let indices = triangles.as_flattened().iter().map(|index| index.to_le_bytes());
        let arrays: Vec<u8> = positions
            .as_flattened()
            .iter()
            .map(|at| at.to_le_bytes())
            .chain(indices)
            .flatten()
            .collect();
        self.try_with(header, Some(&arrays))
    }

    /// Waits for a tick, and so for all that happened before.
    #[track_caller]
    pub fn sync(&mut self) {
        self.ask(json!({"type": "ping"}));
    }

    /// Reads until a condition holds.
    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&View) -> bool) {
        let start = Instant::now();
        while !holds(&self.view) {
            let View { closed, answers, quest, entities, .. } = &self.view;
            let goes_on = closed.is_none() && start.elapsed() < PATIENCE;
            assert!(
                goes_on,
                "closed: {closed:?}\nanswers: {answers:?}\nquest: {quest}\n{}",
                json!(entities)
            );
            self.hear(Duration::from_secs(1));
        }
    }

    /// Reads until the socket closes, and gives the code.
    #[track_caller]
    pub fn close_code(&mut self) -> u16 {
        self.until(|view| view.closed.is_some());
        self.view.closed.unwrap()
    }

    /// Reads one message if it comes in time, and says whether it did.
    pub fn hear(&mut self, within: Duration) -> bool {
        self.socket.get_ref().set_read_timeout(Some(within.max(Duration::from_micros(1)))).unwrap();
        let message = self.socket.read();
        self.view.bytes +=
            message.as_ref().ok().filter(|message| !message.is_ping()).map_or(0, Message::len);
        match message {
            Ok(Message::Text(text)) => self.view.hear_text(serde_json::from_str(&text).unwrap()),
            Ok(Message::Binary(bytes)) => self.view.hear_binary(&bytes),
            Ok(Message::Close(frame)) => {
                self.view.closed = Some(frame.map_or(1005, |frame| frame.code.into()))
            }
            Ok(_) => {}
            Err(Error::Io(error))
                if matches!(
                    error.kind(),
                    ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted
                ) =>
            {
                return false;
            }
            Err(_) => self.view.closed = self.view.closed.or(Some(1006)),
        }
        self.view.closed.is_none()
    }
}

/// A binary message.
pub fn binary(header: &Value, arrays: &[u8]) -> Vec<u8> {
    let header = header.to_string();
    [&(header.len() as u32).to_le_bytes(), header.as_bytes(), arrays].concat()
}

/// The header and the arrays of a binary message from the server.
pub fn split(bytes: &[u8]) -> (Value, &[u8]) {
    let length = u32::from_le_bytes(bytes[..4].try_into().unwrap()) as usize;
    assert!(length.is_multiple_of(4), "the arrays are not aligned");
    (serde_json::from_slice(&bytes[4..4 + length]).unwrap(), &bytes[4 + length..])
}

/// Little-endian single-precision numbers.
pub fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&number| f32::from_le_bytes(number)).collect()
}
