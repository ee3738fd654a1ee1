//! A server's HTTP address, as a player or a game gives it.

use hyper::Uri;

use super::ConnectError;

#[derive(Debug, PartialEq)]
pub(super) struct ServerUrl {
    pub is_https: bool,
    /// A name or an address, without brackets.
    pub host: String,
    pub port: u16,
    /// The host and port as they were written.
    pub authority: String,
    /// What comes before a route, with no last slash.
    pub base: String,
    pub room: Option<String>,
}

impl ServerUrl {
    pub fn parse(text: &str) -> Result<Self, ConnectError> {
        Self::read(text.trim()).ok_or_else(|| {
            let expected = "http://host:port, https://host/path/ or host:port";
            ConnectError::setup(format_args!(
                "{text:?} is not a server's address, such as {expected}"
            ))
        })
    }

    fn read(text: &str) -> Option<Self> {
        let is_bare = !text.split('?').next()?.contains("://");
        let uri: Uri =
            if is_bare { format!("http://{text}").parse() } else { text.parse() }.ok()?;
        let is_https = match uri.scheme_str()? {
            "http" => false,
            "https" => true,
            _ => return None,
        };
        let (authority, host) =
            (uri.authority()?.as_str(), uri.host().filter(|it| !it.is_empty())?);
        let port = match authority.strip_prefix(host)? {
            "" if is_bare => return None,
            "" => {
                if is_https {
                    443
                } else {
                    80
                }
            }
            port => port.strip_prefix(':')?.parse().ok().filter(|&it| it > 0)?,
        };
        // The address of the page is as good as that of its folder.
        let (folder, last) = uri.path().rsplit_once('/')?;
        let base = if last.is_empty() || last.ends_with(".html") { folder } else { uri.path() };
        let mut query = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
        let room = query.find(|(key, name)| key == "room" && !name.is_empty());
        Some(Self {
            is_https,
            host: host.trim_matches(['[', ']']).to_ascii_lowercase(),
            port,
            authority: authority.to_owned(),
            base: base.to_owned(),
            room: room.map(|(_, name)| name.into_owned()),
        })
    }

    /// The whole address of a route.
    pub fn of(&self, route: &str) -> String {
        let scheme = if self.is_https { "https" } else { "http" };
        format!("{scheme}://{}{}{route}", self.authority, self.base)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_forms_are_read() {
        for (text, info, host, port, room) in [
            (" localhost:7780\n", "http://localhost:7780/info", "localhost", 7780, None),
            ("[::1]:80?room=a%20b", "http://[::1]:80/info", "::1", 80, Some("a b")),
            ("http://A.example", "http://A.example/info", "a.example", 80, None),
            ("https://a.example/g", "https://a.example/g/info", "a.example", 443, None),
            ("https://a:1/g/?x=1&room=r#top", "https://a:1/g/info", "a", 1, Some("r")),
            ("https://a/g/index.html?room=", "https://a/g/info", "a", 443, None),
        ] {
            let url = ServerUrl::parse(text).unwrap();
            assert_eq!((&*url.of("/info"), &*url.host, url.port), (info, host, port));
            assert_eq!(url.room.as_deref(), room);
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for text in
            ["", "a", ":1", "a:0", "a:65536", "a:x", "ws://a:1", "http://", "http://u@a", "a b:1"]
        {
            assert_eq!(ServerUrl::parse(text).unwrap_err().key(), "setup", "{text}");
        }
    }
}
