//! `hud`: what a script has clients show.

use gavel_protocol::{
    Amount, EntityId, EntityKind, Goal, Label, Marker, MarkerUse, MenuChoice, VariableId, Widget,
    WidgetKind, to_units,
};
use gavel_sim::{
    Viewers,
    defs::{HolderKind, Readers, ValueType},
};
use mlua::{Result, Value};

use super::declare;
use crate::{
    convert::{FromScript, Name, Options, Position, Ticks, choice},
    host::{Host, fault},
};

const MAX_CHOICES: usize = 32;
const BANNER_SECONDS: f32 = 3.0;
const STEPS_PER_WIDGET: usize = 20;

declare! { HUD of ["Hud"], |h|
    /// Points out a place or an entity, also through walls. With a `goal` bots act on it, and with a `prompt` it can be used.
    "marker(name: string, options: MarkerOptions)" => show(h, marker)?;
    /// A bar that is filled to `value` of `max`.
    "bar(name: string, options: BarOptions)" => show(h, |it, h| {
        Ok(WidgetKind::Bar { value: amount(it, h)?, max: it.get::<Option<f32>>("max", h)?.unwrap_or(1.0).max(f32::MIN_POSITIVE) })
    })?;
    /// A number with its label.
    "counter(name: string, options: CounterOptions)" => show(h, |it, h| Ok(WidgetKind::Counter { value: amount(it, h)? }))?;
    /// Counts down `seconds`, and then goes.
    "timer(name: string, options: TimerOptions)" => show(h, |it, h| {
        Ok(WidgetKind::Timer { ends_at: h.game.tick().after(it.get::<Ticks>("seconds", h)?.0) })
    })?;
    /// A column of the scoreboard, which shows a variable of each player's.
    "column(name: string, options: ColumnOptions)" => show(h, column)?;
    /// A list of choices, for which `on_choose` is called.
    "menu(name: string, options: MenuOptions)" => show(h, |it, h| match it.get::<Vec<MenuChoice>>("choices", h)? {
        choices if choices.len() <= MAX_CHOICES => Ok(WidgetKind::Menu { choices }),
        _ => fault(format!("a menu may have at most {MAX_CHOICES} choices")),
    })?;
    /// Shows news large, for 3 seconds unless the options say otherwise, in place of the same viewers' last banner.
    "banner(label: Label, options: WidgetOptions?)" => {
        let (label, options) = (h.arg()?, h.arg()?);
        put(h, Widget { label: Some(label), ..widget("banner".into(), WidgetKind::Banner, &options, h)? }, options)?
    };
    /// Takes away the widget of this name that was shown to these viewers, or to any.
    "hide(name: string, to: Viewers?)" => {
        h.charge(STEPS_PER_WIDGET + h.world().players().count())?;
        h.game.hide(&h.arg::<Name>()?.0, h.arg()?)
    };
}

fn show(host: &mut Host, kind: fn(&Options, &Host) -> Result<WidgetKind>) -> Result<()> {
    let (Name(name), options) = (host.arg()?, host.arg()?);
    put(host, widget(name, kind(&options, host)?, &options, host)?, options)
}

fn widget(name: String, kind: WidgetKind, options: &Options, host: &Host) -> Result<Widget> {
    let icon = options.get::<Option<Name>>("icon", host)?.map(|it| it.0);
    Ok(Widget {
        name,
        label: options.get("label", host)?,
        team: options.get("team", host)?,
        icon,
        kind,
    })
}

fn put(host: &mut Host, widget: Widget, options: Options) -> Result<()> {
    host.charge(STEPS_PER_WIDGET + host.world().players().count() / 4)?;
    let viewers = options.get::<Option<Viewers>>("to", host)?.unwrap_or(Viewers::All);
    let usual =
        (widget.kind == WidgetKind::Banner).then(|| host.rules().tick_rate().ticks(BANNER_SECONDS));
    let ticks = options.get::<Option<Ticks>>("seconds", host)?.map(|it| it.0).or(usual);
    options.finish()?;
    match viewers {
        // One who has just left has no screen, and that is no fault of the script's.
        Viewers::Player(player) if host.world().info(player).is_none() => Ok(()),
        _ => host.game.show(viewers, widget, ticks).or_else(fault),
    }
}

fn marker(options: &Options, host: &Host) -> Result<WidgetKind> {
    let (at, on): (Value, Option<EntityId>) = (options.get("at", host)?, options.get("on", host)?);
    let prop: Option<gavel_protocol::PropId> = options.get("prop", host)?;
    if [!at.is_nil(), on.is_some(), prop.is_some()].iter().filter(|&&it| it).count() != 1 {
        return fault("give a marker one of `at`, `on` and `prop`");
    }
    let place = options.get::<Option<Position>>("at", host)?.map(|it| it.0);
    let place = place.or(prop.map(|it| host.rules().props()[it].at));
    let marked = on.and_then(|it| host.game.entity(it));
    if marked.is_some_and(|it| it.kind == EntityKind::Character)
        && options.get::<Value>("to", host)?.is_nil()
    {
        return fault(
            "a marker shows a character through walls, so say to whom: `to = \"all\"`, a team or a player",
        );
    }
    let zone = gavel_protocol::PlaceId::read(at.clone(), host)
        .ok()
        .map(|it| host.world().game().places()[it].radius());
    let goal: Option<String> = options.get("goal", host)?;
    let (prompt, hold): (Option<Label>, Option<Ticks>) =
        (options.get("prompt", host)?, options.get("hold", host)?);
    if hold.is_some() && prompt.is_none() {
        return fault("a marker with `hold` needs a `prompt`");
    }
    Ok(WidgetKind::Marker(Marker {
        at: to_units(place.unwrap_or_default()),
        on,
        prop,
        radius: options
            .get::<Option<f32>>("radius", host)?
            .or(zone)
            .unwrap_or(0.0)
            .clamp(0.0, 10_000.0),
        goal: goal.map(|it| choice("goal", &it, Goal::NAMED)).transpose()?,
        weight: options.get::<Option<f32>>("weight", host)?.unwrap_or(1.0).clamp(0.0, 1000.0),
        usage: prompt.map(|prompt| MarkerUse { prompt, ticks: hold.map_or(0, |it| it.0) }),
    }))
}

fn amount(options: &Options, host: &Host) -> Result<Amount> {
    match (options.get("value", host)?, options.get::<Option<VariableId>>("variable", host)?) {
        (Some(value), None) => Ok(Amount::Fixed(value)),
        (None, Some(variable)) => {
            let def = &host.rules().variables()[variable];
            let is_a_number = matches!(def.value_type, ValueType::Integer | ValueType::Number);
            match is_a_number && def.audience != Readers::Server {
                true => Ok(Amount::Variable(variable)),
                false => fault("the variable must be a number that clients may read"),
            }
        }
        _ => fault("give either `value` or `variable`"),
    }
}

fn column(options: &Options, host: &Host) -> Result<WidgetKind> {
    let variable = options.get("variable", host)?;
    let def = &host.rules().variables()[variable];
    if def.on != HolderKind::Player || def.audience == Readers::Server {
        return fault("the variable must be one that each player has, and that clients may read");
    }
    Ok(WidgetKind::Column { variable })
}

impl FromScript for MenuChoice {
    fn read(value: Value, host: &Host) -> Result<Self> {
        host.charge(STEPS_PER_WIDGET)?;
        let it = Options::read(value, host)?;
        let choice = Self {
            name: it.get::<Name>("name", host)?.0,
            label: it.get("label", host)?,
            detail: it.get("detail", host)?,
            locked: it.get("locked", host)?,
            worth: it.get::<Option<f32>>("worth", host)?.unwrap_or(0.0),
        };
        it.finish().map(|()| choice)
    }
}
