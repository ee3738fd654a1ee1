//! The structs and functions as C has them. All are blittable, so nothing is marshalled.

use super::{
    Header,
    words::{block, c_summary},
};

const LIBRARY: &str = "\
// iOS links its plug-ins into the program.
#if (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS) && !UNITY_EDITOR
private const string Library = \"__Internal\";
#else
private const string Library = \"gavel_client\";
#endif
";

pub fn raw_type(c_type: &str) -> String {
    let c_type = c_type.trim_start_matches("const ");
    match c_type {
        "GavelClient *" => "void*",
        "void" | "float" | "double" | "GavelVec3" => c_type,
        "char" | "uint8_t" => "byte",
        "uint32_t" | "GavelBool" => "uint",
        "int32_t" | "GavelResult" => "int",
        "uint64_t" => "ulong",
        "GavelString" => "byte*",
        "uint32_t[4]" => "GavelIdSet",
        "float[4]" => "GavelQuaternion",
        _ => {
            return match c_type.strip_suffix('*') {
                Some(target) => raw_type(target.trim_end()) + "*",
                None => format!("Raw{}", c_type.strip_prefix("Gavel").expect(c_type)),
            };
        }
    }
    .to_owned()
}

pub fn all(header: &Header) -> Vec<String> {
    let structs = header.structs.iter().filter(|it| it.name != "GavelVec3").map(|it| {
        let fields = it.fields.iter();
        let fields = fields.map(|it| format!("public {} @{};\n", raw_type(&it.c_type), it.name));
        let name = raw_type(&it.name);
        let head = format!("[StructLayout(LayoutKind.Sequential)]\ninternal unsafe struct {name}");
        block(&head, &fields.collect::<String>())
    });
    let functions = header.functions.iter().map(|it| {
        let list = it.parameters.iter().map(|it| format!("{} @{}", raw_type(&it.c_type), it.name));
        format!(
            "\n{}[DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]\n\
             public static extern {} {}({});\n",
            c_summary(&it.head.doc),
            raw_type(&it.head.c_type),
            it.head.name,
            list.collect::<Vec<_>>().join(", ")
        )
    });
    let body = LIBRARY.to_owned() + &functions.collect::<String>();
    structs.chain([block("internal static unsafe class Native", &body)]).collect()
}
