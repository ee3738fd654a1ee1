//! Requests to the server's HTTP side.

use std::{
    io::{self, Write},
    net::{SocketAddr, TcpStream},
};

use serde_json::Value;

use super::PATIENCE;

pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: Value,
}

/// `request` is a method and a path.
pub fn send(to: SocketAddr, request: &str, credentials: &str, body: &str) -> TcpStream {
    let mut stream = TcpStream::connect(to).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let headers = format!("Authorization: {credentials}\r\nContent-Length: {}", body.len());
    stream.write_all(format!("{request} HTTP/1.0\r\n{headers}\r\n\r\n{body}").as_bytes()).unwrap();
    stream
}

pub fn exchange(to: SocketAddr, request: &str, credentials: &str, body: &str) -> Answer {
    let text = io::read_to_string(send(to, request, credentials, body)).unwrap();
    let (head, body) = text.split_once("\r\n\r\n").unwrap();
    let status = head.split(' ').nth(1).unwrap().parse().unwrap();
    let body = serde_json::from_str(body).unwrap_or_else(|_| body.into());
    Answer { status, head: head.to_owned(), body }
}
