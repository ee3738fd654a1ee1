//! The handle: making it, polling it and freeing it.

use std::{
    ffi::c_char,
    mem::MaybeUninit,
    ptr,
    sync::{Arc, Mutex},
    time::Duration,
};

use gavel_cache::Cache;
use gavel_client_sim::{
    ClientConfig,
    quic::Trust,
    session::{Address, NativeClient, Transport},
    view::ViewModel,
};
use gavel_protocol::stream::JoinToken;
use gavel_sim::Rules;
use hex::FromHex;

use crate::{
    constants::{GAVEL_STATUS_PLAYING, GAVEL_STATUS_WAITING, Numbered},
    control::GavelInput,
    error::{Error, GAVEL_ERROR_SYSTEM, GavelResult, guard},
    memory::{self, Out, growable},
    values::GavelBool,
    view::{GavelFrame, Sample, View},
};

/// One connection to a server, and what it showed at the last poll.
pub struct GavelClient(Mutex<Session>);

// The header lets any thread use a client.
const _: fn() = || {
    fn is_shared<T: Send + Sync>() {}
    is_shared::<GavelClient>();
};

pub(crate) struct Session {
    pub client: NativeClient,
    pub view: View,
    joined_by_url: bool,
    /// For a panic on the client's thread. One on the caller's poisons the lock.
    has_panicked: bool,
}

impl Session {
    /// Those of the last poll, by which the caller's ids are read.
    pub fn rules(&self) -> Result<Arc<Rules>, Error> {
        Ok(Arc::clone(&self.model()?.rules))
    }

    pub fn model(&self) -> Result<&ViewModel, Error> {
        self.client.session.model().ok_or_else(Error::not_playing)
    }
}

/// Where to connect, and as whom. Set `url`, or else `host`, `port` and `cert_sha256`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelOptions {
    pub size: u32,
    /// The server's UDP port: `quic_port` in its /info.
    pub port: u32,
    /// A host name or an IP address, without brackets or a port. Of a name's addresses the first
    /// IPv4 one is used, or else the first.
    pub host: *const c_char,
    /// The player's name. A room shows up to 32 characters of it.
    pub name: *const c_char,
    /// `cert_sha256` from the server's /info: 64 hex digits. If null, the certificate must be valid
    /// for `host` and lead to one of the system's roots.
    pub cert_sha256: *const c_char,
    /// The class to play. If null or empty, the game chooses.
    pub class_name: *const c_char,
    /// A folder to keep levels in, so that each is downloaded once. If null or empty, none is kept.
    pub cache_folder: *const c_char,
    /// 1 to watch, until the intent `Action.Match.Play`.
    pub spectator: GavelBool,
    /// 1 to give up when the connection is lost. With 0 it tries for a minute to resume.
    pub never_resume: GavelBool,
    /// The room to join. If null or empty: the token's, or else any that has a place.
    pub room: *const c_char,
    /// A join token, for a server that needs one. It may be null or empty.
    pub token: *const c_char,
    /// The server's HTTP address, such as "http://localhost:7780". The port and the certificate are
    /// found from it, afresh for each connection.
    pub url: *const c_char,
    /// The `secret` of an earlier run's frame, to take the same seat. It may be null or empty.
    pub secret: *const c_char,
    /// With `url`: a `GAVEL_TRANSPORT_*`.
    pub transport: u32,
}
growable!(GavelOptions);

impl GavelOptions {
    /// # Safety
    /// Each of its pointers is null or a string.
    unsafe fn address(&self) -> Result<Address, Error> {
        // SAFETY: the caller's promise. The strings are copied before this returns.
        let (url, hash) = unsafe {
            (memory::text(self.url, "url")?, memory::text(self.cert_sha256, "cert_sha256")?)
        };
        if let Some(url) = url {
            let transport = Transport::from_number(self.transport);
            let unknown = || Error::argument("`transport` is no GAVEL_TRANSPORT_*");
            return Ok(Address::Url(url.to_owned(), transport.ok_or_else(unknown)?));
        }
        // SAFETY: as above.
        let host = unsafe { memory::required_text(self.host, "host") }?;
        if host.is_empty() {
            return Err(Error::argument("`host` is empty"));
        }
        let port = u16::try_from(self.port).ok().filter(|&port| port != 0);
        let port = port.ok_or_else(|| Error::argument("`port` must be from 1 to 65535"))?;
        let pin = hash.map(<[u8; 32]>::from_hex).transpose();
        let pin = pin.map_err(|_| Error::argument("`cert_sha256` must be 64 hex digits"))?;
        Ok(Address::Quic(host.to_owned(), port, pin.map_or(Trust::SystemRoots, Trust::Pinned)))
    }

    /// # Safety
    /// Each of its pointers is null or a string.
    unsafe fn config(&self) -> Result<(ClientConfig, Cache), Error> {
        let given = |pointer, name| {
            // SAFETY: the caller's promise. The strings are copied before this returns.
            Ok::<_, Error>(unsafe { memory::text(pointer, name) }?.filter(|it| !it.is_empty()))
        };
        // SAFETY: as above.
        let mut config = ClientConfig::new(unsafe { memory::required_text(self.name, "name") }?);
        config.class = given(self.class_name, "class_name")?.map(str::to_owned);
        config.spectator = flag(self.spectator, "spectator")?;
        config.room = given(self.room, "room")?.map(str::to_owned);
        config.token = given(self.token, "token")?.map(JoinToken::new);
        let secret = given(self.secret, "secret")?.map(str::parse).transpose();
        config.secret = secret.map_err(Error::argument)?;
        if flag(self.never_resume, "never_resume")? {
            config.resume_for = Duration::ZERO;
        }
        let folder = given(self.cache_folder, "cache_folder")?;
        Ok((config, folder.map(Cache::in_folder).unwrap_or_default()))
    }
}

pub(crate) fn flag(value: u32, name: &str) -> Result<bool, Error> {
    match value {
        0 | 1 => Ok(value == 1),
        _ => Err(Error::argument(format!("`{name}` must be 0 or 1"))),
    }
}

/// Starts to connect, and returns at once. `gavel_poll` tells how it goes. On an error `*client`
/// is null; otherwise give it to `gavel_free` in the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_connect(
    options: *const GavelOptions,
    client: Option<&mut MaybeUninit<*mut GavelClient>>,
) -> GavelResult {
    guard(|| {
        let client = client.ok_or_else(|| Error::null("client"))?.write(ptr::null_mut());
        // SAFETY: the header asks for a struct of its stated size, whose pointers are strings.
        let (address, (config, cache)) = unsafe {
            let options = memory::read(options, "options")?;
            (options.address()?, options.config()?)
        };
        let joined_by_url = matches!(address, Address::Url(..));
        let native = NativeClient::join(address, config, cache).map_err(|error| {
            Error::new(GAVEL_ERROR_SYSTEM, format!("cannot start a thread: {error}"))
        })?;
        let session =
            Session { client: native, view: View::default(), joined_by_url, has_panicked: false };
        *client = Box::into_raw(Box::new(GavelClient(Mutex::new(session))));
        Ok(())
    })
}

/// Leaves the game, and returns once the client's thread has ended: within about a second, or when
/// a look-up of the host's name that is under way has ended. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_free(client: *mut GavelClient) {
    if !client.is_null() {
        // SAFETY: the header asks for a handle from `gavel_connect` that nothing uses any more.
        let client = unsafe { Box::from_raw(client) };
        guard(|| {
            drop(client);
            Ok(())
        });
    }
}

/// Call it once a frame. It gives the controls that are held, and takes the frame that every
/// `gavel_get_*` then reads. A connection that fails or ends is no error: see `out->status`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_poll(
    client: Option<&GavelClient>,
    input: *const GavelInput,
    out: *mut GavelFrame,
) -> GavelResult {
    with_session(client, |session| {
        // SAFETY: the header asks for structs of their stated sizes.
        let (input, out) = unsafe { (memory::read(input, "input")?, Out::new(out)?) };
        let client = &mut session.client;
        input.apply(&mut client.session.controls)?;
        let update = client.update()?;
        let (stats, input_lead) = client.with(|_, core, _| (*core.stats(), core.input_lead()))?;
        session.view = View::new(client, &Sample { update, stats, input_lead });
        if session.view.frame.status == GAVEL_STATUS_WAITING && !session.joined_by_url {
            session.view.frame.status = GAVEL_STATUS_PLAYING;
        }
        out.fill(&session.view.frame);
        Ok(())
    })
}

/// Runs the body of an exported function that takes a client.
pub(crate) fn with_session(
    client: Option<&GavelClient>,
    body: impl FnOnce(&mut Session) -> Result<(), Error>,
) -> GavelResult {
    guard(|| {
        let session = client.ok_or_else(|| Error::null("client"))?.0.lock().ok();
        let mut session = session.filter(|it| !it.has_panicked).ok_or_else(Error::after_panic)?;
        body(&mut session).inspect_err(|error| session.has_panicked = error.is_panic())
    })
}
