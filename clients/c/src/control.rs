//! What the player does: held controls, intents and messages.

use std::{f32::consts::FRAC_PI_2, ffi::c_char, mem::MaybeUninit};

use gavel_client_sim::{
    ClientStatus, IntentError,
    session::{Controls, Request, Subject},
};
use gavel_protocol::{ActionId, Buttons, Intent};
use gavel_sim::{Rules, defs::Verb};

use crate::{
    client::{GavelClient, Session, flag, with_session},
    constants::BUTTONS,
    error::{Error, GAVEL_ERROR_BUSY, GAVEL_ERROR_REFUSED, GavelResult},
    memory::{self, growable},
    values::{GAVEL_NONE, GavelBool},
};

/// As the `detail` of `Action.Ability.Use`: let go of an ability that is being held.
pub const GAVEL_DETAIL_RELEASE: u32 = 1;
const _: () = assert!(GAVEL_DETAIL_RELEASE == Intent::RELEASE);

/// The controls that are held.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelInput {
    pub size: u32,
    /// From -1, full speed back, to 1. A diagonal is no faster.
    pub forward: f32,
    /// From -1, full speed to the left, to 1.
    pub right: f32,
    /// Any finite angle. 0 faces -Z, and it grows to the left.
    pub yaw: f32,
    /// From -pi/2, straight down, to pi/2.
    pub pitch: f32,
    /// `GAVEL_BUTTON_*`, or-ed together.
    pub buttons: u32,
    /// `forward` goes along -Z and `right` along X, whichever way the pawn faces.
    pub top_down: GavelBool,
}

/// A request to do something once. docs/designer/gating.md lists the actions, and what each takes.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelIntent {
    pub size: u32,
    /// The action's id. It is read only if `action_name` is null.
    pub action: u32,
    /// Such as "Action.Weapon.Reload".
    pub action_name: *const c_char,
    /// Which one, where the action needs it: the id of an ability or an item, for instance.
    pub subject: u32,
    /// An entity, or 0.
    pub target: u32,
    /// A second number, for the few actions that need one.
    pub detail: u32,
    /// In place of `subject`: the name of an ability, a weapon, an item, a prop, a class or a team.
    /// With it, an ability that needs a target and has none takes the one nearest the crosshair.
    pub subject_name: *const c_char,
}
growable!(GavelInput, GavelIntent);

impl GavelInput {
    pub(crate) fn apply(self, controls: &mut Controls) -> Result<(), Error> {
        let within = |value: f32, limit: f32, name: &str| {
            let fault = || Error::argument(format!("`{name}` is {value}, which is out of range"));
            (value.abs() <= limit).then_some(value).ok_or_else(fault)
        };
        let (mut buttons, mut unknown) = (Buttons::NONE, self.buttons);
        for &(bit, button) in BUTTONS {
            buttons.set(button, self.buttons & bit != 0);
            unknown &= !bit;
        }
        if unknown != 0 {
            return Err(Error::argument(format!("`buttons` has the unknown bits {unknown:#x}")));
        }
        let aim = (within(self.yaw, f32::MAX, "yaw")?, within(self.pitch, FRAC_PI_2, "pitch")?);
        let is_top_down = flag(self.top_down, "top_down")?;
        controls.steer(within(self.forward, 1.0, "forward")?, within(self.right, 1.0, "right")?);
        controls.aim(aim.0, aim.1);
        (controls.buttons, controls.is_top_down) = (buttons, is_top_down);
        Ok(())
    }
}

impl GavelIntent {
    /// # Safety
    /// Each of its pointers is null or a string.
    unsafe fn request(self, rules: &Rules) -> Result<Request, Error> {
        // SAFETY: the caller's promise. The strings are copied.
        let (action, subject) = unsafe {
            let action = memory::text(self.action_name, "action_name")?;
            (action, memory::text(self.subject_name, "subject_name")?)
        };
        let id = self.action.try_into().ok().map(ActionId);
        let by_id = id.filter(|&it| rules.actions().get(it).is_some());
        let action = action.or(by_id.map(|it| rules.actions().name(it)));
        let unknown = || Error::not_found(format!("the game has no action {}", self.action));
        let too_large = |_| Error::argument("`subject` is over 65535");
        let subject = match subject {
            Some(name) => Subject::Name(name.to_owned()),
            None => Subject::Number(self.subject.try_into().map_err(too_large)?),
        };
        let Self { target, detail, .. } = self;
        Ok(Request { action: action.ok_or_else(unknown)?.to_owned(), subject, target, detail })
    }
}

/// Queues an intent, which leaves with the next polls. It gets one answer: a `GAVEL_EVENT_ACCEPTED`
/// or a `GAVEL_EVENT_REFUSED` whose `intent` is `*number`, which may be null. If the connection is lost
/// first, it is refused with a blocker of the kind "lost".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_give_intent(
    client: Option<&GavelClient>,
    intent: *const GavelIntent,
    number: Option<&mut MaybeUninit<u32>>,
) -> GavelResult {
    with_session(client, |session| {
        // SAFETY: the header asks for a struct of its stated size, whose pointers are strings.
        let request = unsafe { memory::read(intent, "intent")?.request(&*session.rules()?) }?;
        let intent =
            session.client.with(move |session, core, _| session.resolve(core, &request))?;
        queue(session, intent.map_err(Error::not_found)?, number)
    })
}

/// As `gavel_give_intent`, but an intent that cannot be sent is no error: it is refused, as "unknown",
/// "busy" or "lost". So every call gets one `GavelAnswer`, whose `intent` is `*number`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_act(
    client: Option<&GavelClient>,
    intent: *const GavelIntent,
    number: Option<&mut MaybeUninit<u32>>,
) -> GavelResult {
    with_session(client, |session| {
        let rules = session.rules().unwrap_or_default();
        // SAFETY: the header asks for a struct of its stated size, whose pointers are strings.
        let request = unsafe { memory::read(intent, "intent")?.request(&rules) }?;
        tell(number, session.client.with(move |session, core, _| session.act(core, &request))?);
        Ok(())
    })
}

/// Puts one of the named controls down, or with `down` 0 lets it up: "use", "ability_1", "reload" and
/// the like, which docs/programmer/kits.md lists. It does what that key does in Gavel's own page.
/// `*number`, which may be null, is that of the `GavelAnswer` to come, or `GAVEL_NONE` if the control
/// gave no intent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_set_control(
    client: Option<&GavelClient>,
    control: *const c_char,
    down: u32,
    number: Option<&mut MaybeUninit<u32>>,
) -> GavelResult {
    with_session(client, |session| {
        // SAFETY: the header asks for null or a string, which is not kept.
        let control = unsafe { memory::required_text(control, "control") }?.to_owned();
        let is_down = flag(down, "down")?;
        let given = session
            .client
            .with(move |session, core, _| session.set_control(core, &control, is_down))?;
        tell(number, given.map_err(Error::not_found)?.unwrap_or(GAVEL_NONE));
        Ok(())
    })
}

/// Lets every named control up, for a window that loses the focus. Nothing is thrown, and a held
/// ability is cancelled.
#[unsafe(no_mangle)]
pub extern "C" fn gavel_release_controls(client: Option<&GavelClient>) -> GavelResult {
    with_session(client, |session| Ok(session.client.with(|it, core, _| it.release_all(core))?))
}

/// Gives the intent that guesses at the open puzzle. `places` are indices into its symbols.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_guess(
    client: Option<&GavelClient>,
    places: *const u32,
    count: u32,
    number: Option<&mut MaybeUninit<u32>>,
) -> GavelResult {
    with_session(client, |session| {
        // SAFETY: the header asks for an array of the stated length, which is not kept.
        let places = unsafe { memory::array(places, count, "places") }?;
        let story = session.client.session.model().map(|it| &it.frame.hud.story);
        let open = story.and_then(|story| Some((story, story.puzzle.as_ref()?)));
        let (story, puzzle) = open.ok_or_else(|| Error::not_found("no puzzle is open"))?;
        // One more than an answer has is enough to be refused.
        let places = places.iter().take(usize::from(puzzle.length) + 1);
        let places: Vec<usize> = places.map(|&place| place as usize).collect();
        let intent = story.guess(&places).ok_or_else(|| {
            let (length, symbols) = (puzzle.length, puzzle.symbols.len());
            Error::argument(format!("an answer is {length} places, each below {symbols}"))
        })?;
        queue(session, intent, number)
    })
}

fn queue(
    session: &mut Session,
    intent: Intent,
    number: Option<&mut MaybeUninit<u32>>,
) -> Result<(), Error> {
    let given = session.client.with(move |session, core, _| session.try_give(core, intent))?;
    let seq = given.map_err(|error| match error {
        IntentError::QueueFull => Error::new(GAVEL_ERROR_BUSY, error),
        IntentError::NotPlaying => Error::not_playing(),
    })?;
    tell(number, seq.0.into());
    Ok(())
}

fn tell(out: Option<&mut MaybeUninit<u32>>, number: u32) {
    if let Some(out) = out {
        out.write(number);
    }
}

/// Says `text` to everyone, or with `team_only` 1 to the team. It comes back as a
/// `GAVEL_EVENT_MESSAGE`, or as a `GAVEL_EVENT_REFUSED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_chat(
    client: Option<&GavelClient>,
    text: *const c_char,
    team_only: u32,
) -> GavelResult {
    with_session(client, |session| {
        // SAFETY: the header asks for null or a string, which is not kept.
        let text = unsafe { memory::required_text(text, "text") }?;
        let verb = if flag(team_only, "team_only")? { Verb::TeamChat } else { Verb::Chat };
        send(session, verb.name(), text.as_bytes())
    })
}

/// Sends one of the game's own messages: the name of its action, and `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_send_message(
    client: Option<&GavelClient>,
    action: *const c_char,
    body: *const u8,
    length: u32,
) -> GavelResult {
    with_session(client, |session| {
        // SAFETY: the header asks for a string and an array of the stated length. Neither is kept.
        let (action, body) = unsafe {
            (memory::required_text(action, "action")?, memory::array(body, length, "body")?)
        };
        send(session, action, body)
    })
}

fn send(session: &mut Session, action: &str, body: &[u8]) -> Result<(), Error> {
    let (action, body) = (action.to_owned(), body.to_vec());
    session.client.with(move |_, core, now| {
        if *core.status() != ClientStatus::Playing {
            return Err(Error::not_playing());
        }
        let sent = core.send_message(&action, &body, now);
        sent.map_err(|refusal| Error::new(GAVEL_ERROR_REFUSED, refusal))
    })?
}
