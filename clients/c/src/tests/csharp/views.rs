//! A safe copy of each struct that the library fills, and the reader that makes those copies.

use super::{
    Header, enums,
    interop::raw_type,
    words::{block, pascal, summary},
};
use crate::tests::declarations::{Declaration, Struct};

/// The kit has types of its own for these.
const HAND_WRITTEN: &[&str] = &[
    "GavelAnswer",
    "GavelInput",
    "GavelIntent",
    "GavelOptions",
    "GavelRange",
    "GavelReason",
    "GavelText",
    "GavelVec3",
];
/// These seldom repeat, so they become strings only if the game asks for them.
const DEFERRED: &[(&str, &str)] = &[("GavelEvent", "json"), ("GavelValue", "text")];
/// The getter that reads each range.
const RANGES: &[(&str, &str)] = &[
    ("blockers", "blocker"),
    ("choices", "menu_choice"),
    ("fields", "field"),
    ("terms", "term"),
    ("values", "field"),
];

/// A function that fills one struct.
struct Getter<'a> {
    /// Without `gavel_get_`.
    name: &'a str,
    fills: &'a Struct,
    takes_index: bool,
}

fn getters(header: &Header) -> impl Iterator<Item = Getter<'_>> {
    header.functions.iter().filter_map(|it| {
        let name = it.head.name.strip_prefix("gavel_get_")?;
        let (out, takes_index) = match &it.parameters[..] {
            [_, out] => (out, false),
            [_, index, out] if index.name == "index" => (out, true),
            _ => return None,
        };
        let fills = header.find_struct(out.c_type.trim_end_matches(" *"))?;
        (!HAND_WRITTEN.contains(&&*fills.name)).then_some(Getter { name, fills, takes_index })
    })
}

struct Property {
    doc: String,
    cs_type: String,
    name: String,
    value: String,
}

fn property(field: &Declaration, header: &Header) -> Property {
    let (raw, c_type) = (format!("raw.@{}", field.name), field.c_type.as_str());
    let (mut name, mut doc) = (pascal(&field.name), summary(&field.doc));
    let getter = |name| getters(header).find(|it| it.name == name);
    let list = |it: &Getter, range: &str| {
        let read = format!("reader.Read{}({range})", pascal(it.name));
        (format!("GavelList<{}>", it.fills.name), read)
    };
    let counted = field.name.strip_suffix("_count").and_then(getter);
    let (cs_type, value) = match (c_type, counted, enums::named_in(&field.doc)) {
        (_, Some(it), _) => {
            name = (pascal(it.name) + "s").replace("tys", "ties");
            doc = summary(&format!("Each is a `{}`.", it.fills.name));
            list(&it, &format!("new RawRange {{ count = {raw} }}"))
        }
        ("GavelRange", ..) => {
            let range = RANGES.iter().find(|it| it.0 == field.name).expect(&field.name);
            list(&getter(range.1).unwrap(), &raw)
        }
        ("uint32_t", _, Some(it)) => (it.into(), format!("({it}){raw}")),
        ("uint32_t", ..) => ("int".into(), format!("unchecked((int){raw})")),
        ("GavelBool", ..) => ("bool".into(), format!("{raw} != 0")),
        ("GavelString", ..) => ("string".into(), format!("reader.Intern({raw})")),
        ("GavelText", ..) => (c_type.into(), format!("reader.Intern({raw})")),
        ("uint32_t[4]", ..) => {
            doc = summary(&format!("Its {}, among the game's first 128.", field.name));
            (raw_type(c_type), raw)
        }
        _ if raw_type(c_type).starts_with("Raw") => {
            (c_type.into(), format!("new {c_type}({raw}, reader)"))
        }
        _ => (raw_type(c_type), raw),
    };
    Property { doc, cs_type, name, value }
}

fn view(of: &Struct, header: &Header) -> String {
    let (mut assignments, mut members) = (String::new(), String::new());
    for field in of.fields.iter().filter(|it| it.name != "size") {
        let Property { doc, cs_type, name, value } = property(field, header);
        if DEFERRED.contains(&(&of.name, &field.name)) {
            let (kept, kind) = (&field.name, &field.c_type["Gavel".len()..]);
            assignments += &format!("_{kept} = reader.Defer(raw.@{kept});\n");
            members += &format!(
                "\n{doc}/// <remarks>Read it before the next poll. It may make a new string.</remarks>\n\
                 public {cs_type} {name} => _{kept}.Resolve();\n\
                 private readonly Deferred{kind} _{kept};\n"
            );
        } else {
            assignments += &format!("{name} = {value};\n");
            members += &format!("\n{doc}public {cs_type} {name} {{ get; }}\n");
        }
    }
    let (name, raw) = (&of.name, raw_type(&of.name));
    let new = block(&format!("internal unsafe {name}(in {raw} raw, Reader reader)"), &assignments);
    // The client shows the frame as properties of its own.
    let access = if name == "GavelFrame" { "internal" } else { "public" };
    block(&format!("{}{access} readonly struct {name}", summary(&of.doc)), &(new + &members))
}

pub fn all(header: &Header) -> Vec<String> {
    let structs = header.structs.iter().filter(|it| !HAND_WRITTEN.contains(&&*it.name));
    structs.map(|it| view(it, header)).collect()
}

pub fn reader(header: &Header) -> String {
    let read = |Getter { name, fills, takes_index }| {
        let (view, raw, method) = (&fills.name, raw_type(&fills.name), pascal(name));
        let blank = format!("var raw = new {raw} {{ size = (uint)sizeof({raw}) }};\n");
        if !takes_index {
            let body = format!(
                "{blank}Check(Native.gavel_get_{name}(Client, &raw));\nreturn new {view}(raw, this);"
            );
            return block(&format!("public {view} Read{method}()"), &body);
        }
        let each = format!(
            "Check(Native.gavel_get_{name}(Client, range.first + i, &raw));\n\
             _{name}.Add(new {view}(raw, this));"
        );
        let each = block("for (uint i = 0; i < range.count; i++)", &each);
        let body = format!("{blank}{each}return _{name}.Last((int)range.count);");
        format!("private readonly Arena<{view}> _{name} = new Arena<{view}>();\n")
            + &block(&format!("public GavelList<{view}> Read{method}(RawRange range)"), &body)
    };
    let lists = getters(header).filter(|it| it.takes_index);
    let clear: String = lists.map(|it| format!("_{}.Clear();\n", it.name)).collect();
    let methods = getters(header).map(read).chain([block("private void ClearLists()", &clear)]);
    block("internal sealed unsafe partial class Reader", &methods.collect::<Vec<_>>().join("\n"))
}
