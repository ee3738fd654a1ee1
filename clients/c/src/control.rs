//! What the player does: held controls, intents and messages.

use std::{f32::consts::FRAC_PI_2, ffi::c_char, mem::MaybeUninit, sync::Arc};

use gavel_client_sim::{ClientStatus, IntentError};
use gavel_protocol::{ActionId, Angle, Buttons, EntityId, Input, Intent};
use gavel_sim::{Rules, defs::Verb};

use crate::{
    client::{GavelClient, Session, flag, with_session},
    constants::BUTTONS,
    error::{Error, GAVEL_ERROR_BUSY, GAVEL_ERROR_REFUSED, GavelResult},
    memory::{self, growable},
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
}
growable!(GavelInput, GavelIntent);

impl GavelInput {
    pub(crate) fn checked(self) -> Result<Input, Error> {
        let within = |value: f32, limit: f32, name: &str| {
            let fault = || Error::argument(format!("`{name}` is {value}, which is out of range"));
            (value.abs() <= limit).then_some(value).ok_or_else(fault)
        };
        let axis = |value, name| Ok::<i8, Error>((within(value, 1.0, name)? * 127.0).round() as i8);
        let angle = |value, limit, name| within(value, limit, name).map(Angle::from_radians);
        let (mut buttons, mut unknown) = (Buttons::NONE, self.buttons);
        for &(bit, button) in BUTTONS {
            buttons.set(button, self.buttons & bit != 0);
            unknown &= !bit;
        }
        if unknown != 0 {
            return Err(Error::argument(format!("`buttons` has the unknown bits {unknown:#x}")));
        }
        Ok(Input::looking(
            angle(self.yaw, f32::MAX, "yaw")?,
            angle(self.pitch, FRAC_PI_2, "pitch")?,
        )
        .moving(axis(self.forward, "forward")?, axis(self.right, "right")?)
        .holding(buttons))
    }
}

impl GavelIntent {
    fn checked(self, name: Option<&str>, rules: &Rules) -> Result<Intent, Error> {
        let actions = rules.actions();
        let action = match name {
            Some(name) => actions.id(name),
            None => {
                self.action.try_into().ok().map(ActionId).filter(|&it| actions.get(it).is_some())
            }
        };
        let action = action.ok_or_else(|| {
            let given = name.map_or_else(|| self.action.to_string(), str::to_owned);
            Error::not_found(format!("the game has no action {given}"))
        })?;
        let subject =
            self.subject.try_into().map_err(|_| Error::argument("`subject` is over 65535"))?;
        let mut intent = Intent::new(action).with_subject(subject).with_detail(self.detail);
        intent.target = Some(EntityId(self.target)).filter(|&it| it != EntityId::NOBODY);
        Ok(intent)
    }
}

/// Queues an intent, which leaves with the next polls. The server answers it with a
/// `GAVEL_EVENT_ACCEPTED` or a `GAVEL_EVENT_REFUSED` whose `intent` is `*number`, which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_give_intent(
    client: Option<&GavelClient>,
    intent: *const GavelIntent,
    number: Option<&mut MaybeUninit<u32>>,
) -> GavelResult {
    with_session(client, |session| {
        // SAFETY: the header asks for a struct of its stated size.
        let intent = unsafe { memory::read(intent, "intent") }?;
        // SAFETY: the header asks for null or a string, which is not kept.
        let name = unsafe { memory::text(intent.action_name, "action_name") }?;
        queue(session, intent.checked(name, &*session.rules()?)?, number)
    })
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
        let story = session.view.model.as_ref().map(|it| &it.frame.hud.story);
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
    mut intent: Intent,
    number: Option<&mut MaybeUninit<u32>>,
) -> Result<(), Error> {
    let seen = session.rules()?;
    let given = session.link.ask(move |client| {
        // The game was reloaded since the last poll, so the caller's ids may mean other things.
        if !client.core().rules().is_some_and(|rules| Arc::ptr_eq(rules, &seen)) {
            intent.outdate();
        }
        client.core_mut().give_intent(intent)
    })?;
    let seq = given.map_err(|error| match error {
        IntentError::QueueFull => Error::new(GAVEL_ERROR_BUSY, error),
        IntentError::NotPlaying => Error::not_playing(),
    })?;
    if let Some(number) = number {
        number.write(seq.0.into());
    }
    Ok(())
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
    session.link.ask(move |client| {
        if *client.core().status() != ClientStatus::Playing {
            return Err(Error::not_playing());
        }
        let now = client.now();
        let sent = client.core_mut().send_message(&action, &body, now);
        sent.map_err(|refusal| Error::new(GAVEL_ERROR_REFUSED, refusal))
    })?
}
