//! Variables, and the values that they share with the fields of events.

use std::ffi::c_char;

use gavel_client_sim::view::{NamedValue, VariableView, ViewModel};
use gavel_protocol::{EntityId, Holder, PlayerId, TeamId};
use gavel_sim::defs::HolderKind;

use super::View;
use crate::{
    client::{GavelClient, with_session},
    error::{Error, GavelResult},
    memory::{self, Out, growable},
    values::{GAVEL_NONE, GavelString, GavelText, GavelVec3, Strings},
};

/// The value of a variable, or of an event's field.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelValue {
    pub size: u32,
    /// Of a position.
    pub position: GavelVec3,
    /// A flag as 0 or 1; a number; a deadline's seconds left; or the id of a text, a player, an
    /// entity or a team. An entity that the client cannot see is 0.
    pub number: f64,
    /// The variable's or the field's name in the game's data.
    pub name: GavelString,
    /// "flag", "integer", "number", "text", "position", "player", "entity", "team" or "deadline".
    /// A field that only has words, such as a cause, is a "name".
    pub kind: GavelString,
    /// In words. Only a "text" has a key.
    pub text: GavelText,
    /// What has the variable: "room", "team", "player" or "entity". Empty for a field.
    pub holder_kind: GavelString,
    /// The id of that team, player or entity, or `GAVEL_NONE`.
    pub holder: u32,
}
growable!(GavelValue);

impl GavelValue {
    pub(super) fn new(value: &NamedValue, strings: &mut Strings) -> Self {
        Self {
            position: value.position.into(),
            number: value.number,
            name: strings.keep(&value.name),
            kind: strings.keep(value.kind),
            text: strings.text(&value.text),
            holder: GAVEL_NONE,
            ..Self::default()
        }
    }

    fn of_variable(
        VariableView { holder, value, .. }: VariableView,
        strings: &mut Strings,
    ) -> Self {
        let (kind, holder) = holder.map_or(("room", GAVEL_NONE), |it| (it.kind, it.number as u32));
        Self { holder_kind: strings.keep(kind), holder, ..Self::new(&value, strings) }
    }
}

impl View {
    pub(super) fn add_variables(&mut self, model: &ViewModel) {
        let all = model.variables().into_iter();
        self.variables.extend(all.map(|it| GavelValue::of_variable(it, &mut self.strings)));
    }
}

/// The variable of this name, or its default. `holder` is the id of a team, a player or an entity,
/// whichever the variable is on, and is ignored for the room's. One that is unset, or not for this
/// client to read, gives `GAVEL_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_find_variable(
    client: Option<&GavelClient>,
    name: *const c_char,
    holder: u32,
    out: *mut GavelValue,
) -> GavelResult {
    with_session(client, |session| {
        // SAFETY: the header asks for a string, which is not kept, and a struct of its stated size.
        let (name, out) = unsafe { (memory::required_text(name, "name")?, Out::new(out)?) };
        let model = session.model()?;
        let id = model.rules.variables().id(name);
        let id = id.ok_or_else(|| Error::not_found(format!("the game has no variable {name}")))?;
        let holder = match model.rules.variables()[id].on {
            HolderKind::Room => Some(Holder::Room),
            HolderKind::Team => holder.try_into().ok().map(|it| Holder::Team(TeamId(it))),
            HolderKind::Player => Some(Holder::Player(PlayerId(holder))),
            HolderKind::Entity => Some(Holder::Entity(EntityId(holder))),
        };
        let found = holder.and_then(|holder| model.variable(id, holder));
        let found = found.ok_or_else(|| Error::not_found(format!("{name} has no known value")))?;
        out.fill(&GavelValue::of_variable(found, &mut session.view.strings));
        Ok(())
    })
}
