//! An HTTP server on loopback, for the server under test to call.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use super::eventually;

#[derive(Clone, Debug)]
pub struct Request {
    /// The method and the path.
    pub route: String,
    /// By their names in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

pub struct Mock {
    pub port: u16,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    /// `answer` gives a status and a body, or nothing if it has seen to the stream itself.
    pub fn start(
        answer: impl Fn(&Request, &TcpStream) -> Option<(u16, String)> + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { port: listener.local_addr().unwrap().port(), requests: Arc::default() };
        let requests = mock.requests.clone();
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let Some(request) = read(&stream) else { continue };
                if let Some((status, body)) = answer(&request, &stream) {
                    let head = format!("Connection: close\r\nContent-Length: {}", body.len());
                    let _ = write!(stream, "HTTP/1.1 {status} X\r\n{head}\r\n\r\n{body}");
                    requests.lock().unwrap().push(request);
                }
            }
        });
        mock
    }

    /// Those that it has answered.
    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    #[track_caller]
    pub fn await_requests(&self, route: &str, count: usize) -> Vec<Request> {
        let those = || Vec::from_iter(self.requests().into_iter().filter(|it| it.route == route));
        let found = eventually(|| Some(those()).filter(|it| it.len() >= count));
        found.unwrap_or_else(|| panic!("too few of {route} in {:#?}", self.requests()))
    }
}

fn read(stream: &TcpStream) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    let mut head = reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty());
    let route = head.next()?.rsplit_once(' ')?.0.to_owned();
    let header = |line: String| line.split_once(": ").map(|(k, v)| (k.to_lowercase(), v.into()));
    let headers: BTreeMap<String, String> = head.filter_map(header).collect();
    let length = headers.get("content-length").map_or(0, |it| it.parse().unwrap());
    Some(Request { route, headers, body: std::io::read_to_string(reader.take(length)).ok()? })
}
