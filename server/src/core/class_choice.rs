//! The class that a client asks for as it joins.

use gavel_protocol::{ClassId, Close, CloseReason, stream::Hello};
use gavel_sim::Rules;

/// Room kept in a close's detail to say how many classes the list omits.
const TAIL_BYTES: usize = " and 1000 more".len();

/// None if the client leaves the choice to the game.
pub(super) fn chosen_class(hello: &Hello, rules: &Rules) -> Result<Option<ClassId>, Close> {
    let Some(wanted) = &hello.class else { return Ok(None) };
    let classes = rules.classes();
    if let Some(class) = classes.id(wanted).filter(|&class| classes[class].playable) {
        return Ok(Some(class));
    }
    let playable = classes.iter().filter(|(_, def)| def.playable);
    let mut names = playable.map(|(class, _)| classes.name(class)).peekable();
    let mut detail = format!("\"{wanted}\" is not one of {}", names.next().unwrap_or_default());
    while let Some(name) =
        names.next_if(|name| detail.len() + 2 + name.len() + TAIL_BYTES <= Close::MAX_DETAIL_BYTES)
    {
        detail.extend([", ", name]);
    }
    if let omitted @ 1.. = names.count() {
        detail += &format!(" and {omitted} more");
    }
    Err(Close::new(CloseReason::UnknownClass, detail))
}
